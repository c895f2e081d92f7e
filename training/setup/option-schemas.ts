// Declares each option of a run once. options.ts infers the types, with these doc comments.

import { z } from "zod";
import { formatValue } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { CONDUCT_SCHEMA, type ConductRules } from "../../src/negotiators/conduct-rules.ts";
import { parseRoundRange } from "../../src/protocol/round-range.ts";
import type { OneOrMany } from "../support/lists.ts";
import type { AgentSource, ScenarioSource } from "./options.ts";

function createIntegerSchema(min: number, max: number): z.ZodNumber {
  const error = `expected a whole number from ${min.toLocaleString("en")} to ${max.toLocaleString("en")}`;
  return z.number({ error }).int({ error }).min(min, { error }).max(max, { error });
}

function createOneOrManySchema<Item extends z.ZodType>(item: Item): z.ZodType<OneOrMany<z.output<Item>>> {
  return z.union([item, z.array(item).min(1)]);
}

/** Creates a schema for a string, or for an object that has the property `member`. */
function createSourceSchema<Source>(member: string, expected: string): z.ZodType<Source> {
  return z.custom<Source>(
    (value) => typeof value === "string" || member in Object(value),
    `expected ${expected}`,
  );
}

const scenarios = createOneOrManySchema(
  createSourceSchema<ScenarioSource>("name", "a scenario's name or path"),
);
const agents = createOneOrManySchema(createSourceSchema<AgentSource>("create", "an agent's name or path"));
const textOrNumber = z.union([z.string(), z.number()]);
export const ROUNDS_SCHEMA = createIntegerSchema(1, LIMITS.rounds);
/** Unlike a union, reports anything but a malformed range as an invalid number. */
const roundsOrRange = z.custom<number | string>().superRefine((value, context) => {
  if (typeof value !== "string" || !value.includes("-"))
    for (const issue of ROUNDS_SCHEMA.safeParse(value).error?.issues ?? []) context.addIssue({ ...issue });
  else if (parseRoundRange(value) === undefined)
    context.addIssue(
      `expected an ascending range within 1-${LIMITS.rounds}, such as 10-200, got ${formatValue(value)}`,
    );
});
const FRACTION_ERROR = "expected a number from 0 to 1";

export const TASK_OPTIONS = {
  /** A name, or a versioned id such as `offers-v1`. @defaultValue "offers" */
  env: z.string(),
  /** Modules whose default export is a list of components. Other options and policy files can then name those. */
  plugins: createOneOrManySchema(z.string().min(1, "expected a file")),
  /** @defaultValue the environment's: `used-car` in `offers` */
  scenario: scenarios,
  /** The profiles to play, in turn order, where a scenario has more. */
  profiles: createOneOrManySchema(z.string()),
  /** The number of parties, which have the scenario's first usable profiles or `profiles`. @defaultValue 2 */
  parties: createIntegerSchema(2, LIMITS.offersParties),
  /** @defaultValue the environment's: in `offers`, `population` for `train`, and otherwise `basic` */
  opponents: agents,
  /** The deadline, or a range such as `"10-200"` that each session draws one from. @defaultValue 40 in `offers` */
  rounds: roundsOrRange,
  /** What training knows of the other side: `known`, `unknown` or `ranges:WIDTH`. Scoring meets the true one. */
  counterpart: z.string(),
  /** `human` sets `rounds`, `hiddenDeadline`, `opponents` and `conduct` for short, open-ended negotiations with people. */
  preset: z.enum(["human"]),
  /** Whether the deadline is kept from the learner and the scored agents. Opponents know it. @defaultValue false */
  hiddenDeadline: z.boolean(),
  /** The conduct rules of the learner and the scored agents: `true` for the defaults, or the rules that differ. */
  conduct: z.union([z.boolean(), CONDUCT_SCHEMA as z.core.$ZodType<ConductRules>]),
  /** Plays only this side: its name, or its 1-based index. */
  side: textOrNumber,
  /** Plays only in this order. */
  order: z.enum(["opening", "answering"]),
  /** The seconds that an external or asynchronous agent has for each response. @defaultValue 30 */
  agentTimeout: z.number().gt(0, "expected seconds above 0").max(86_400, "expected at most 86,400 seconds"),
};

export const CODEC_OPTIONS = {
  /** In `offers`: `default`, `front-bins`, `paper` or, for networks, `window`, which is their default, or `front`. */
  observation: z.string(),
  /** In `offers`: `default`, `target`, `attributes`, `rlboa` or a registered action set. */
  actions: z.string(),
  /** In `offers`, the model that selects offers: `weighted-frequency`, `frequency` or a registered one. */
  opponentModel: z.string(),
  /** When the learner decides: `every-round`, or `sparse`, `dense` or `endgame`, which hold a tactic between decision points. */
  schedule: z.string(),
  /** In `persuasion`, the kinds of argument that the learner may send, or `none`. @defaultValue all six */
  arguments: createOneOrManySchema(z.string()),
};

export const EXECUTOR_OPTIONS = {
  /** The maximum thread count. Results do not depend on it. @defaultValue NEGYM_WORKERS, or one for each core, as memory allows */
  workers: createIntegerSchema(1, LIMITS.threads),
  /** Sends the jobs to `negym worker` processes, through the Valkey or Redis server at this address. */
  queue: z.string(),
};

/** The options that control execution and do not affect results. `queue` may contain a password. */
export const EXECUTION_OPTIONS = {
  ...EXECUTOR_OPTIONS,
  /** The output directory. @defaultValue a new one under runs/ */
  out: z.string().min(1, "expected a directory"),
  /** Resumes the run in this directory. `true` resumes the run in `out`, or starts one if there is none. */
  resume: z.union([z.boolean(), z.string().min(1, "expected a directory")]),
  /** The digest of an earlier run's scenarios and agents, from its settings. A mismatch gives a warning. */
  inputs: z.string(),
  /** The name of each agent file, by absolute path. A run's settings set it, so that the names stay as first typed. */
  agentNames: z.record(z.string(), z.string()),
  /** The defaults of `train`'s opponents, hold-outs and baselines: 1 is 0.1.0's. A run's settings set it. @defaultValue 2 */
  defaultsVersion: z.literal([1, 2]),
  /** The `process:` agents that an experiment file or a resumed run's settings may start. Files cannot set this. */
  allowAgents: z.array(z.string()),
  /** Replaces an earlier run in `out`. @defaultValue false */
  force: z.boolean(),
  /** Whether to write any file. @defaultValue true */
  save: z.boolean(),
};

export const LEARNING_OPTIONS = {
  ...CODEC_OPTIONS,
  /** Training episodes for each policy. @defaultValue the environment's, and more for several scenarios */
  episodes: createIntegerSchema(1, 1e10),
  /** The weight of sampled returns, from 0 to 1. */
  lambda: z.number(FRACTION_ERROR).min(0, FRACTION_ERROR).max(1, FRACTION_ERROR),
  /** A number or a schedule, such as `linear:0.6:0.1`. */
  exploration: textOrNumber,
  /** A number or a schedule, such as `visits:0.8:0.001`. */
  stepSize: textOrNumber,
  /** The backend that trains a network: `wasm`, or `native` (needs @tensorflow/tfjs-node). @defaultValue "wasm" */
  backend: z.string(),
  /** The number of units in each hidden layer. */
  hidden: z.array(z.int()) as z.ZodType<readonly number[]>,
  /** The number of decisions between two rounds of updates. */
  rollout: z.int(),
  /** The number of decisions in one update. */
  batchSize: z.int(),
  /** A round of updates trains on `epochs * rollout` decisions. */
  epochs: z.int(),
  /** The fraction of training episodes against the learner's past policies, from 0 to 1. @defaultValue 0 */
  selfPlay: z.number(FRACTION_ERROR).min(0, FRACTION_ERROR).max(1, FRACTION_ERROR),
  /** The number of best responses to the learner's past policies that join its opponents (PSRO). @defaultValue 0 */
  bestResponses: createIntegerSchema(0, 50),
};

export const RUN_OPTIONS = {
  ...TASK_OPTIONS,
  ...LEARNING_OPTIONS,
  /** The first seed, which determines all randomness. @defaultValue 0 */
  seed: createIntegerSchema(0, 1e15),
  /** Repeats the run under this many consecutive seeds. */
  seeds: createIntegerSchema(1, 1000),
  /** Scored sessions for each scenario, opponent and seat. @defaultValue 100, and fewer for many pairings */
  sessions: createIntegerSchema(1, 1e8),
  /** The pairs in the family of tests: `"A vs B"`, or `"A"` for all of A's. @defaultValue each of your agents with every other */
  compare: createOneOrManySchema(z.string()),
  /** The measures in the family of tests, such as `welfare`, or `all`. @defaultValue "utility" */
  measures: createOneOrManySchema(z.string()),
  /** Trains a best response to each agent, for this many episodes or the default, and reports its utility. */
  exploit: z.union([z.boolean(), createIntegerSchema(1, 1e10)]),
  /** Whether to write report.html. `report` can do that later. @defaultValue true */
  report: z.boolean(),
  ...EXECUTION_OPTIONS,
};

export const TRAIN_ONLY_OPTIONS = {
  /** A policy file, `pretrained` or `pretrained-table` to go on training. Its settings are the defaults. */
  from: z.string().min(1, "expected a policy file"),
  /** @defaultValue "q-learning" */
  algorithm: z.string(),
  /** Schemes or formulas; a policy is trained for each. @defaultValue "utility" */
  reward: createOneOrManySchema(z.string()),
  /**
   * Excluded from training, and scored separately. An entry may be the name of one of `scenario`.
   * @defaultValue new generated scenarios if `scenario` is several generated ones, and otherwise `none`
   */
  holdOutScenarios: scenarios,
  /** Excluded from training, and scored separately; or `none`. @defaultValue in `offers`, heuristics outside `opponents` */
  holdOutOpponents: agents,
};

export const BENCH_ONLY_OPTIONS = {
  /**
   * The agents to score: any opponent, a training run's directory, or an algorithm or `tuned`, which is trained
   * for each scenario and seed. @defaultValue the group `baselines`, or else the opponents
   */
  agents,
  /** Whether to write every scored session to transcripts.jsonl, which `fit` reads. @defaultValue false */
  transcripts: z.boolean(),
};

export const ENV_OPTIONS = z
  .strictObject({ ...TASK_OPTIONS, ...CODEC_OPTIONS, reward: z.unknown() })
  .partial();
export const TRAIN_OPTIONS = z.strictObject({ ...RUN_OPTIONS, ...TRAIN_ONLY_OPTIONS }).partial();
export const BENCH_OPTIONS = z.strictObject({ ...RUN_OPTIONS, ...BENCH_ONLY_OPTIONS }).partial();

export const COMMAND_OPTIONS = { train: TRAIN_OPTIONS, bench: BENCH_OPTIONS };

/** Creates the schema of a command's options plus `sweep`: lists of values for options that affect results. */
export function createSweepSchema(command: keyof typeof COMMAND_OPTIONS): z.ZodObject {
  const { shape } = COMMAND_OPTIONS[command];
  const sweepableOptions = Object.entries(shape).filter(
    ([key]) => !(key in EXECUTION_OPTIONS) && key !== "plugins",
  );
  const grid = Object.fromEntries(
    sweepableOptions.map(([key, value]) => [key, z.array(value.unwrap()).min(1).optional()]),
  );
  return z.strictObject({ ...shape, sweep: z.strictObject(grid) });
}
