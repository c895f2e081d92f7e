import type { MultiAgentEnv } from "../../envs/core/multi-agent-env.ts";
import { assertIntegerInRange, InputError } from "../../src/errors.ts";
import type { Seed } from "../../src/random.ts";
import type { TabularLearner } from "./learner.ts";

export interface IndependentLearningOptions {
  readonly episodes: number;
  /** The environment's seed. Each learner is seeded separately. @defaultValue 0 */
  readonly seed?: Seed;
  /** The party that opens every episode. @defaultValue sampled per episode */
  readonly opener?: number;
}

export interface IndependentLearningResult {
  /** The number of decisions by all learners. Each decision is one table update. */
  readonly updates: number;
  /** Each party's mean utility, exploration included. */
  readonly utilities: readonly number[];
  readonly agreementRate: number;
}

/** Trains independent learners, one per party, simultaneously on the same episodes. */
export function learnTogether(
  env: MultiAgentEnv,
  learners: readonly TabularLearner[],
  { episodes, seed = 0, opener }: IndependentLearningOptions,
): IndependentLearningResult {
  assertIntegerInRange("episodes", episodes, 1, Number.MAX_SAFE_INTEGER);
  if (learners.length !== env.partyCount || new Set(learners).size !== env.partyCount)
    throw new InputError(
      `learners must hold ${env.partyCount} distinct learners, one per party, got ${new Set(learners).size} distinct of ${learners.length}`,
    );
  const totals = new Float64Array(env.partyCount);
  let updates = 0;
  let dealCount = 0;
  env.reset({ seed });
  for (let episode = 0; episode < episodes; episode++) {
    for (const learner of learners) learner.progress = episode / episodes;
    for (let turn = env.reset({ opener, inPlace: true }); turn !== undefined; updates++) {
      const learner = learners[turn.party];
      if (!turn.first) learner.observe(turn);
      turn = env.step(learner.act(turn.observation));
    }
    const { frame, session } = env.game;
    for (let party = 0; party < frame.parties.length; party++) {
      const finalTurn = env.ending(party);
      if (!finalTurn.first) learners[party].observe(finalTurn);
      totals[party] += finalTurn.info.result?.utility ?? 0;
    }
    dealCount += Number(session.ending === "deal");
  }
  return {
    updates,
    utilities: Array.from(totals, (total) => total / episodes),
    agreementRate: dealCount / episodes,
  };
}
