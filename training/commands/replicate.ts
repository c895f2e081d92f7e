// The experiment of Pilotti, Casali and Chesñevar's section 6: two agents of one kind, on random scenarios.
import { BarterGame } from "../../envs/barter/game.ts";
import { generateBarterScenario, type ScenarioSizes } from "../../envs/barter/model/generate.ts";
import { compareBeliefs, type Revision } from "../../envs/barter/model/mental-state.ts";
import { EXPERIMENT_INTERPRETATION } from "../../envs/barter/model/paper-interpretation.ts";
import { BALANCED_WEIGHTS } from "../../envs/barter/model/score.ts";
import { BeliefRevisionNegotiator } from "../../policies/heuristic/barter/belief-revision-negotiator.ts";
import { assertIntegerInRange } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { IllegalMove } from "../../src/protocol/engine.ts";
import { computeAverage } from "../statistics/scores.ts";

export interface ReplicateOptions {
  /** @defaultValue 1000 */
  readonly scenarios?: number;
  /** The first scenario's seed. @defaultValue 0 */
  readonly seed?: number;
  /** The deadline. The paper has none, and no dialogue reaches the default. @defaultValue 100 */
  readonly rounds?: number;
}

/** Means over scenarios. Ratios are the first agent's, and exclude scenarios with a denominator of 0. */
export interface ReplicationMetrics {
  readonly agreementRate: number;
  /** The number of messages per dialogue. */
  readonly length: number;
  /** Missing and wrong beliefs about the opponent's resources: the final count divided by the initial count. */
  readonly mistakenRatio: number | null;
  /** The same for correct beliefs. */
  readonly correctRatio: number | null;
}

export interface Replication extends Required<ReplicateOptions> {
  readonly agents: readonly (ReplicationMetrics & {
    readonly name: string;
    /** The fraction of dialogues that ended at the deadline. */
    readonly deadlineRate: number;
    /** Null for a kind of agent that the paper does not report. */
    readonly paper: ReplicationMetrics | null;
  })[];
}

const AGENTS: readonly { name: string; revision: Revision; paper: ReplicationMetrics | null }[] = [
  {
    name: "no-revision",
    revision: "none",
    paper: { agreementRate: 0.15, length: 35.47, mistakenRatio: 1, correctRatio: 1 },
  },
  {
    name: "partial-revision",
    revision: "resources",
    paper: { agreementRate: 0.93, length: 18.67, mistakenRatio: 0.5705, correctRatio: 1.7889 },
  },
  {
    name: "full-revision",
    revision: "cumulative",
    paper: { agreementRate: 0.96, length: 15.93, mistakenRatio: 0.6065, correctRatio: 1.7648 },
  },
  // Full revision without line 9 of Algorithm 2, which separates the effects of `uses` and of `goals`.
  { name: "resource-revision", revision: "support", paper: null },
];

/** Fitted to the paper's results: the generator's smallest sets, with 6 objects and 4 plans in all. */
const SIZES: ScenarioSizes = {
  f: { objectCount: 2, planSides: [0] },
  s: { objectCount: 2, planSides: [1] },
  t: { objectCount: 2, planSides: [0, 1] },
};

/** Runs each kind of agent against itself on random scenarios, and returns the means beside the paper's. */
export function replicateBarter({
  scenarios = 1000,
  seed = 0,
  // One side has 3 kernels and at most 5 resources, so it withdraws after at most 3 * 2^5 proposals.
  rounds = 100,
}: ReplicateOptions = {}): Replication {
  assertIntegerInRange("scenarios", scenarios, 1, LIMITS.scenarios);
  assertIntegerInRange("seed", seed, 0, 1e15);
  const trials = Array.from({ length: scenarios }, (_, offset) => {
    const scenario = { ...generateBarterScenario(seed + offset, 1, SIZES), name: `seed ${seed + offset}` };
    const game = new BarterGame(scenario, rounds);
    return AGENTS.map(({ revision }) => runTrial(game, revision));
  });
  const agents = AGENTS.map(({ name, paper }, agent) => {
    const getColumn = (key: keyof Trial): number[] => trials.map((row) => row[agent][key]);
    return {
      name,
      agreementRate: computeAverage(getColumn("agreed")),
      length: computeAverage(getColumn("length")),
      mistakenRatio: computeMeanRatio(getColumn("mistakenRatio")),
      correctRatio: computeMeanRatio(getColumn("correctRatio")),
      deadlineRate: computeAverage(getColumn("timedOut")),
      paper,
    };
  });
  return { scenarios, seed, rounds, agents };
}

type Trial = Record<"agreed" | "timedOut" | "length" | "mistakenRatio" | "correctRatio", number>;

function runTrial(game: BarterGame, revision: Revision): Trial {
  const { session } = game;
  const agents = [0, 1].map(
    (side) =>
      new BeliefRevisionNegotiator(game.view(side), revision, BALANCED_WEIGHTS, EXPERIMENT_INTERPRETATION),
  );
  const compareCurrentBeliefs = () =>
    compareBeliefs(agents[0].mentalState.believes.resources, agents[1].mentalState.resources);
  const start = compareCurrentBeliefs();
  game.reset();
  while (session.ending === undefined) {
    const violation = game.step(agents[session.toMove].respond());
    if (violation !== undefined) throw new IllegalMove("an agent", violation);
  }
  const end = compareCurrentBeliefs();
  return {
    agreed: Number(session.ending === "deal"),
    timedOut: Number(session.ending === "deadline"),
    length: session.turns,
    mistakenRatio: (end.missing.length + end.wrong.length) / (start.missing.length + start.wrong.length),
    correctRatio: end.correct.length / start.correct.length,
  };
}

function computeMeanRatio(ratios: readonly number[]): number | null {
  const finiteRatios = ratios.filter(Number.isFinite);
  return finiteRatios.length === 0 ? null : computeAverage(finiteRatios);
}
