import type { ActionController } from "../../envs/core/codec.ts";
import type { Observation } from "../../envs/core/env.ts";
import type { OffersGame } from "../../envs/offers/game.ts";
import type { Agent, Move, Status } from "../../live/index.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { heuristic } from "../../policies/heuristic/offers/index.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { Trainer } from "../../training/learning/trainer.ts";
import type { ResolvedTrainingConfig } from "../../training/learning/training.ts";
import { InputResolver } from "../../training/setup/input-resolver.ts";
import type { TaskOptions } from "../../training/setup/options.ts";
import { Task } from "../../training/setup/task.ts";
import { ERRATIC, getRewardScheme } from "../envs/fixtures.ts";
import { LEARNER } from "../training/fixtures.ts";

const { environment: rules } = await InputResolver.create({});
const OPPONENTS = [ERRATIC, ...["linear", "boulware", "hardliner", "micro"].map(heuristic)];

/** Trains a small policy, which leaves many states to the fallback. Several scenarios produce a generalist. */
export function trainPolicy(
  scenarios: Scenario | Scenario[],
  config: Partial<ResolvedTrainingConfig> = {},
  options: TaskOptions = {},
): Policy {
  const task = Task.create(rules, [scenarios].flat(), OPPONENTS, { rounds: 20, ...options });
  return new Trainer(task, {
    ...LEARNER,
    episodes: 400,
    reward: getRewardScheme("utility"),
    seed: 0,
    ...config,
  }).finish().policy;
}

export const createOffer = (slices: number, primitive = "ModifReq"): Move => ({
  primitive,
  object: { slices },
});

/** A session from the learner's perspective. */
export interface RecordedEpisode {
  readonly side: number;
  readonly opens: boolean;
  readonly moves: readonly Move[];
  readonly status: Status;
  readonly payoff: number | undefined;
}

/** Creates the training environment for a policy, with its action controllers indexed by side. */
export function createTrainingEnv(policy: Policy, scenario: Scenario, options: TaskOptions = {}) {
  const { name: observation, sides } = policy.observation;
  const task = Task.create(rules, [scenario], OPPONENTS, { rounds: policy.frame.rounds, ...options });
  const codec = rules.definition.createCodec({ observation, sides, schedule: policy.actions.schedule });
  const controllers: ActionController<Message>[] = [];
  const attach = (view: unknown) => {
    const { side } = view as { side: number };
    controllers[side] = codec.attach(view);
    return controllers[side];
  };
  return { env: task.createEnv({ ...codec, attach }, getRewardScheme(policy.training.reward)), controllers };
}

/** Returns the messages of a game's session in the format of a live agent. */
export function getMoves({ log, turns }: { log: Message[]; turns: number }): Move[] {
  const moves: Move[] = JSON.parse(JSON.stringify(log.slice(0, turns)));
  return moves.map((move, turn) =>
    move.primitive === "Accept" ? { ...move, object: moves[turn - 1].object } : move,
  );
}

/** Records seeded training episodes. Reads the table independently of the code under test. */
export function recordTrainingEpisodes(policy: Policy, scenario: Scenario, count: number) {
  const { env, controllers } = createTrainingEnv(policy, scenario);
  const rows = new Map(policy.table.map((row) => [row.state.join(), row]));
  const counts = { decisions: 0, fallbacks: 0 };
  const selectAction = ({ features, mask }: Observation, side: number): number => {
    const { values = [], visits = [] } = rows.get(features.join()) ?? {};
    const isAllowed = (action: number) =>
      mask[action] && !controllers[side].getDominanceReason(action, false);
    const maskedValues = values.map((value, action) =>
      isAllowed(action) && visits[action] >= 5 ? value : -Infinity,
    );
    counts.decisions++;
    if (maskedValues.some(Number.isFinite)) return maskedValues.indexOf(Math.max(...maskedValues));
    counts.fallbacks++;
    return controllers[side].fallback();
  };
  const episodes = Array.from({ length: count }, (_, seed): RecordedEpisode => {
    let { observation, info } = env.reset({ seed });
    const { side, order } = info.pairing.seat;
    while (info.result === undefined) ({ observation, info } = env.step(selectAction(observation, side)));
    const { ending: status, utility } = info.result;
    const payoff = (env.game as OffersGame).preferences[side].toUnits(utility);
    return { side, opens: order === 0, moves: getMoves(env.game.session), status, payoff };
  });
  return { episodes, ...counts };
}

/**
 * Sends each episode's counterpart messages to live agents, interleaving all sessions round-robin.
 * Has no free variables, so that its source can run in a browser.
 * @param agents Indexed by side. @param otherAgents If set, sessions move between the two sets as JSON on every turn.
 */
export function replayEpisodes(
  episodes: readonly RecordedEpisode[],
  agents: Agent[],
  otherAgents?: Agent[],
): RecordedEpisode[] {
  const sessions = episodes.map(({ side, opens }) => agents[side].open({ opens }));
  const transcripts = sessions.map(({ opening }) => (opening === undefined ? [] : [opening]));
  for (let round = 0; sessions.some(({ status }) => status === "running"); round++) {
    episodes.forEach(({ side, moves }, i) => {
      if (sessions[i].status !== "running") return;
      const state = otherAgents && JSON.stringify(sessions[i]);
      if (state) sessions[i] = (round % 2 === 0 ? otherAgents : agents)[side].resume(JSON.parse(state));
      const message = moves[transcripts[i].length];
      const { move } = sessions[i].receive(message);
      transcripts[i].push(message, ...(move === undefined ? [] : [move]));
    });
  }
  return sessions.map(({ opens, status, payoff, moves }, i) => {
    if (JSON.stringify(moves) !== JSON.stringify(transcripts[i]))
      throw new Error(`session ${i} misreports its moves`);
    return { side: episodes[i].side, opens, moves, status, payoff };
  });
}
