import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError, withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { parseVersioned } from "../../src/parsing/versioned.ts";
import { OTHER_MEASURES } from "../evaluation/measures.ts";
import { readSourceFile } from "../support/read-file.ts";
import { POINTS_DIRECTORY, RUN_FILE, SWEEP_FILE, UNFINISHED_FILE } from "../support/run-files.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";

export const RUN_FORMAT = "negotiation-gym/run";
export const RUN_VERSION = 1;

const number = z.number();
const nullableNumber = number.nullable();
const count = z.int().min(0);
const name = z.string();
const names = z.array(name);
const numbers = z.array(number);
const pair = z.tuple([number, number]);
export const ESTIMATE = z.object({ value: number, interval: pair.readonly().nullable() });

const ending = z.enum(["deal", "walkaway", "deadline", "forfeit"]);

const LEADERBOARD_ROW = z.object({
  name,
  kind: z.enum(["fixed", "specialist", "generalist"]),
  sessions: count,
  utility: number,
  value: number.optional(),
  gain: number.optional(),
  agreementRate: number,
  opponentUtility: number,
  welfare: number,
  distanceToFront: nullableNumber,
  distanceToNash: nullableNumber,
  length: number,
  forfeits: count,
  opponentForfeits: count,
  utilityWithoutOpponentForfeits: number.optional(),
  interval: pair.nullable(),
  intervals: z.partialRecord(z.enum(OTHER_MEASURES), pair.nullable()).optional(),
  interquartileMean: ESTIMATE,
  fallbackRate: nullableNumber,
  bySeed: numbers,
  byScenario: numbers,
  byOpponent: numbers,
  underCeiling: nullableNumber,
  sawTrueCounterpart: z.boolean().nullable().optional(),
  bestResponse: z.object({ taken: number, left: number }).nullable(),
});

const PAIRWISE_COMPARISON = z.object({
  agent: name,
  rival: name,
  p: nullableNumber,
  adjustedP: nullableNumber,
  difference: ESTIMATE,
  margin: ESTIMATE.nullable(),
  probabilityOfImprovement: ESTIMATE,
  betweenBaselines: z.boolean().optional(),
  measures: z
    .partialRecord(
      z.enum(OTHER_MEASURES),
      z.object({ p: nullableNumber, difference: ESTIMATE, adjustedP: nullableNumber }),
    )
    .optional(),
});

const LEADERBOARD: z.ZodType<Leaderboard> = z
  .object({
    title: name,
    scenarios: names.min(1),
    opponents: names.min(1),
    seeds: numbers.min(1),
    sessions: count,
    agents: z.array(LEADERBOARD_ROW).min(1),
    comparisons: z.array(PAIRWISE_COMPARISON),
    profiles: z.object({ thresholds: numbers, agents: z.array(z.array(numbers.min(1).max(3))) }).optional(),
    ceiling: z.object({ utility: number, opponents: names, scenarios: names }).nullable(),
    approximate: names,
    drawnCounterparts: names.optional(),
    units: z.object({ unit: name.optional(), range: pair, walkAway: number }).optional(),
    faults: z.array(z.object({ agent: name, cause: z.string() })),
  })
  .refine(
    ({ agents, scenarios, opponents }) =>
      agents.every(
        ({ byScenario, byOpponent }) =>
          byScenario.length === scenarios.length && byOpponent.length === opponents.length,
      ),
    "each agent needs a utility for each scenario and opponent",
  );

const OFFER_REPLAY = z.object({
  agent: name,
  opponent: name,
  /** Among more than two parties, the negotiator of each side. */
  lineup: names.optional(),
  seat: z.object({ side: count, order: count }),
  /** `forfeit` if a negotiator threw or sent an illegal message. After `deal`, the last offer is the agreement. */
  ending,
  /** The round, the sender, then each side's undiscounted utility. Downsampled evenly for a long session. */
  offers: z.array(z.tuple([count, count], number)),
});

const SCENARIO_PLOT_DATA = z
  .object({
    scenario: name,
    sides: names.min(2),
    reservations: numbers,
    front: z.array(numbers),
    exact: z.boolean(),
    nash: numbers.nullable(),
    kalaiSmorodinsky: numbers.nullable(),
    replays: z.array(OFFER_REPLAY),
    /** Each agent's mean utility of its own offers per round, over the sessions that reached that round. */
    concessions: z.array(z.object({ agent: name, points: z.array(pair) })),
  })
  .refine(
    ({ sides: { length }, reservations, front, nash, kalaiSmorodinsky, replays }) =>
      [reservations, nash, kalaiSmorodinsky, ...front].every(
        (point) => point === null || point.length === length,
      ) &&
      replays.every(
        ({ seat, offers }) =>
          Math.max(seat.side, seat.order) < length &&
          offers.every(([, sender, ...utilities]) => sender < length && utilities.length === length),
      ),
    "expected one utility for each side, and side indices that are in range",
  );

const DIAGRAM = z
  .object({
    title: name,
    layout: z.enum(["tree", "graph"]),
    arguments: z
      .array(z.object({ label: name, status: z.enum(["in", "out", "undecided"]) }))
      .min(1)
      .max(1000),
    attacks: z.array(z.tuple([count, count])),
  })
  .refine(
    ({ arguments: nodes, attacks }) => attacks.flat().every((nodeIndex) => nodeIndex < nodes.length),
    "an attack's index is out of range for arguments",
  );

const DIALOGUE = z.object({
  scenario: name,
  agent: name,
  opponent: name,
  /** The agent's party index. */
  side: count,
  ending,
  /** The agent's utility, or `null` if the session was forfeited. */
  utility: nullableNumber,
  /** The agent's payoff in its own units, as text, if its utility is a formula. */
  amount: name.optional(),
  /** For a long session, only the first and last lines. `omitted` counts the lines between them. */
  lines: z.array(
    z.object({
      party: count.optional(),
      speaker: name,
      round: number,
      day: number.optional(),
      primitive: name,
      text: name,
    }),
  ),
  omitted: count,
  diagram: DIAGRAM.nullable(),
});

const POLICY_SUMMARY = z
  .object({
    agent: name,
    features: z.array(z.object({ name, labels: names })),
    actions: names,
    /** The number of entries before the least visited were dropped. */
    size: count,
    /** Each entry is a state, an action, its value and its visit count. */
    states: z.array(z.tuple([z.array(count).min(1), count, number, z.number().positive()])),
  })
  .refine(
    ({ states, features, actions }) =>
      states.every(
        ([state, action]) =>
          action < actions.length &&
          state.length === features.length &&
          state.every((value, i) => value < features[i].labels.length),
      ),
    "a state does not fit the features and actions",
  );

// Declaration files keep the doc comments of a plain object, but not those of an argument to `z.object`.
const TRAINING_RUN_FIELDS = {
  /** The agent's name on the leaderboards. */
  agent: name,
  reward: name,
  seed: number,
  /** The policy file, if saved: a path in a result, and in a record a plain file name, because readers open it. */
  policy: z
    .string()
    .regex(/^[\w.-]+\.json$/, "expected a file's name")
    .nullable(),
  episodes: count,
  steps: count,
  turns: count,
  /** The CPU time of training, including scenario setup. */
  cpuSeconds: number,
  /** The mean utility in the evaluation after training. */
  utility: number,
};

export const TRAINING_RUN = z.object({
  ...TRAINING_RUN_FIELDS,
  curve: z.array(
    z.object({
      episode: number,
      return: number,
      utility: number,
      opponentUtility: number,
      agreementRate: number,
      length: number,
      greedyReturn: number.optional(),
      greedyUtility: number.optional(),
      greedyAgreementRate: number.optional(),
    }),
  ),
});

const option = z.union([z.string(), number, z.boolean(), z.null(), z.record(z.string(), z.unknown())]);

const RUN_RECORD_FIELDS = {
  format: z.literal(RUN_FORMAT),
  version: z.literal(RUN_VERSION),
  command: z.enum(["train", "bench"]),
  environment: name,
  rounds: count,
  /** Set if each session drew its deadline. `rounds` is then that of the replays in `exhibits`. */
  roundRange: z.tuple([count, count]).optional(),
  /** The settings. Scenario and agent objects are replaced by their names. */
  options: z.record(z.string(), z.union([option, z.array(option)])) as z.ZodType<Record<string, unknown>>,
  /** The CPU time of the scored sessions, including scenario setup and analysis. */
  cpuSeconds: number,
  runs: z.array(TRAINING_RUN).refine((runs) => {
    const lengths = new Map(runs.map(({ agent, curve }) => [agent, curve.length]));
    return runs.every(({ agent, curve }) => curve.length === lengths.get(agent));
  }, "an agent's curves differ in length"),
  /** The main leaderboard, then any for held-out scenarios or opponents. */
  leaderboards: z.array(LEADERBOARD).min(1),
  exhibits: z.array(SCENARIO_PLOT_DATA),
  dialogues: z.array(DIALOGUE),
  /** Each entry of `counts` is an opponent, a round, a primitive and its count. */
  usage: z.array(z.object({ agent: name, counts: z.array(z.tuple([name, number, name, count])) })),
  portraits: z.array(POLICY_SUMMARY),
  /** The notes of the run's result. Records from version 0.1.0 have none. */
  notes: z.array(z.string()).optional(),
};

/** The content of run.json: all results of a run, and the only input of its report. */
export type RunRecord = InferRecord<typeof RUN_RECORD_FIELDS>;
/** The training of one agent under one seed. */
export type TrainingRun = InferRecord<typeof TRAINING_RUN_FIELDS>;
/** The data that a report plots for one scenario. */
export type ScenarioPlotData = RunRecord["exhibits"][number];
/** The offers of one scored session. */
export type OfferReplay = ScenarioPlotData["replays"][number];
/** The transcript of one scored session. */
export type Dialogue = RunRecord["dialogues"][number];
/** How often an agent used each primitive, in a sample of its scored sessions. */
export type PrimitiveUsage = RunRecord["usage"][number];
/** A policy's actions in its most visited states. */
export type PolicySummary = RunRecord["portraits"][number];

type InferRecord<Shape extends z.ZodRawShape> = DeepReadonly<z.output<z.ZodObject<Shape>>>;
type DeepReadonly<Value> = Value extends object
  ? { readonly [Key in keyof Value]: DeepReadonly<Value[Key]> }
  : Value;

/** Reads and validates the whole record in a run's output directory, which may be untrusted. */
export async function loadRecord(directory: string): Promise<RunRecord> {
  const hasFile = (name: string): boolean => existsSync(join(directory, name));
  if (hasFile(SWEEP_FILE))
    throw new InputError(
      `${directory}: expected a run, got a sweep; its runs are in ${join(directory, POINTS_DIRECTORY)}`,
    );
  if (!hasFile(RUN_FILE) && hasFile(UNFINISHED_FILE))
    throw new InputError(`${directory}: the run is unfinished; continue with --resume`);
  const { name, bytes } = await readSourceFile(join(directory, RUN_FILE), LIMITS.policyBytes);
  return withErrorContext(name, () =>
    parseWithSchema(z.object(RUN_RECORD_FIELDS), parseVersioned(bytes, RUN_FORMAT, RUN_VERSION)),
  );
}
