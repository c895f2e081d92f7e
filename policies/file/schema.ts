// Digests of a policy depend on the order of the keys in these schemas.
import * as z from "zod/mini";
import { InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { CONDUCT_SCHEMA } from "../../src/negotiators/conduct-rules.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import {
  assertSupportedVersion,
  COUNT_SCHEMA,
  COUNTS_SCHEMA,
  createNumberArraySchema,
  NAMES_SCHEMA,
} from "../../src/parsing/schemas.ts";
import { GAUSSIAN_OUTPUT_COUNT } from "../neural/gaussian.ts";
import type { SavedNetwork } from "../neural/player.ts";
import {
  type NetworkPolicy,
  POLICY_FORMAT,
  POLICY_VERSION,
  type Policy,
  type SpaceDefinitions,
  type TablePolicy,
} from "./policy.ts";

const NUMBERS_SCHEMA = createNumberArraySchema("number", Number.isFinite);
const ROUNDS_SCHEMA = z.int().check(z.gte(1), z.lte(LIMITS.rounds));
const SCHEDULE_SCHEMA = z.union([z.string(), z.number()]);
const SCHEDULE_FIELDS = { exploration: SCHEDULE_SCHEMA, stepSize: SCHEDULE_SCHEMA };

const PROVENANCE_SCHEMA = z.object({
  scenarios: NAMES_SCHEMA,
  /** The digest of each scenario's content, in the order of `scenarios`. */
  digests: z.optional(NAMES_SCHEMA),
  /** The digest of the outcome space, if trained on one multi-attribute scenario. */
  spaceDigest: z.optional(z.string()),
  /** The digest of each profile of that scenario, so that a single side can be recognised. */
  profileDigests: z.optional(NAMES_SCHEMA),
  /** Absent if training met the true counterparts. Otherwise `unknown`, `ranges`, `ranges:WIDTH` or `partly known`. */
  counterpart: z.optional(z.string()),
  preset: z.optional(z.string()),
  opponents: NAMES_SCHEMA,
  reward: z.string(),
  episodes: COUNT_SCHEMA,
  seed: z.int(),
  algorithm: z.string(),
  /** A network that another library has trained may lack these three. */
  lambda: z.optional(z.number()),
  exploration: z.optional(SCHEDULE_SCHEMA),
  stepSize: z.optional(SCHEDULE_SCHEMA),
  hidden: z.optional(COUNTS_SCHEMA),
  rollout: z.optional(COUNT_SCHEMA),
  batchSize: z.optional(COUNT_SCHEMA),
  epochs: z.optional(COUNT_SCHEMA),
  /** The fraction of episodes played against the learner's past policies. */
  selfPlay: z.optional(z.number()),
  /** The number of best responses to past policies that joined the opponents. */
  bestResponses: z.optional(COUNT_SCHEMA),
  /** The network backend. Backends round differently, so the same seed gives a different network on each. */
  backend: z.optional(z.string()),
  /** Later online learning by live agents, oldest first. Not reproducible from `seed`. */
  online: z.optional(
    z.array(z.object({ scenario: z.string(), side: z.string(), sessions: COUNT_SCHEMA, ...SCHEDULE_FIELDS })),
  ),
});

const TRAINING_SCHEMA = z.extend(PROVENANCE_SCHEMA, {
  /** The trainings that this one continued, oldest first. */
  earlier: z.optional(z.array(PROVENANCE_SCHEMA)),
});

const COMPONENT_SCHEMA = z.object({
  kind: z.string(),
  name: z.string(),
  version: z.int(),
  behaviour: z.optional(z.string()),
  source: z.optional(z.string()),
  hasTimeCost: z.optional(z.boolean()),
});

export const HEADER_SCHEMA = z.object({
  format: z.literal(POLICY_FORMAT),
  version: z.literal(POLICY_VERSION),
  /** A versioned id, such as `offers-v1`. */
  environment: z.string(),
  frame: z.object({
    name: z.string(),
    /** The deadline of training or, with `roundRange`, the default deadline. */
    rounds: ROUNDS_SCHEMA,
    /** The shortest and the longest deadline of training, if each episode drew its own. */
    roundRange: z.optional(z.tuple([ROUNDS_SCHEMA, ROUNDS_SCHEMA])),
  }),
  /** The seats used in training. */
  seats: z.array(z.object({ side: COUNT_SCHEMA, order: COUNT_SCHEMA })).check(z.minLength(1)),
  /** The option `parties` of training, if it was above 2. */
  parties: z.optional(z.int().check(z.gte(3), z.lte(LIMITS.offersParties))),
  /** Set if the policy is never told the deadline. It then plays under any. */
  hiddenDeadline: z.optional(z.boolean()),
  /** The conduct rules of training, which the policy obeys wherever it plays. */
  conduct: z.optional(CONDUCT_SCHEMA),
  observation: z.object({
    name: z.string(),
    /** The side names that the policy distinguishes; empty if trained on several scenarios. */
    sides: NAMES_SCHEMA,
    features: z.array(z.object({ name: z.string(), labels: NAMES_SCHEMA })),
    /** The names of a network's real-valued inputs, if any. `features` then describes the summary space. */
    readings: z.optional(NAMES_SCHEMA),
  }),
  actions: z.object({ schedule: z.string(), labels: NAMES_SCHEMA }),
  /** The components of training. Playing needs all but the reward scheme and the learner. See `ComponentRecord`. */
  components: z.optional(z.array(COMPONENT_SCHEMA)),
  training: TRAINING_SCHEMA,
});

const ROW_SCHEMA = z.object({
  state: COUNTS_SCHEMA,
  values: NUMBERS_SCHEMA,
  visits: COUNTS_SCHEMA,
  memory: z._default(NUMBERS_SCHEMA, []),
});
const HISTOGRAM_SCHEMA = z.object({ state: COUNTS_SCHEMA, choices: COUNTS_SCHEMA });
const FLOATS_SCHEMA = createNumberArraySchema(
  "32-bit number",
  (item) => typeof item === "number" && Number.isFinite(Math.fround(item)),
).check(z.minLength(1));
const NETWORK_SCHEMA = z.object({
  outputs: z.literal(["logits", "values", "gaussian"]),
  unit: z.optional(z.number()),
  activation: z.optional(z.literal("tanh")),
  layers: z.array(z.object({ weights: FLOATS_SCHEMA, biases: FLOATS_SCHEMA })).check(z.minLength(1)),
});

/** Returns a validated copy of a policy or of a policy file's parsed JSON. @throws InputError If `data` is invalid. */
export function validatePolicy(data: unknown): Policy {
  assertSupportedVersion(data, POLICY_FORMAT, POLICY_VERSION);
  const header = parseWithSchema(HEADER_SCHEMA, data);
  const fields = data as Record<string, unknown>;
  // One row at a time, because `z.array` would collect an issue for each of a million invalid rows.
  const parseRows = <Row>(key: string, schema: z.ZodMiniType<Row>): Row[] =>
    parseWithSchema(z.array(z.unknown()), fields[key], [key]).map((row, index) =>
      parseWithSchema(schema, row, [key, index]),
    );
  if (!("network" in fields)) return validateTable({ ...header, table: parseRows("table", ROW_SCHEMA) });
  const network = parseNetwork(fields.network, header);
  return validateHabits({ ...header, network, habits: parseRows("habits", HISTOGRAM_SCHEMA) });
}

function validateTable(policy: TablePolicy): Policy {
  const { table, actions } = policy;
  const seenStates = new Set<string>();
  table.forEach(({ state, values, visits, memory }, row) => {
    const createRowError = (message: string): InputError => new InputError(`table[${row}]: ${message}`);
    if (!isValidState(state, policy))
      throw createRowError(`state [${state}] is outside the observation space`);
    if (values.length !== actions.labels.length || visits.length !== values.length) {
      throw createRowError(
        `expected ${actions.labels.length} values and visits, got ${values.length} and ${visits.length}`,
      );
    }
    if (memory.length !== table[0].memory.length)
      throw createRowError(
        `memory has length ${memory.length}, expected ${table[0].memory.length} as in table[0]`,
      );
    if (seenStates.size === seenStates.add(state.join()).size)
      throw createRowError(`duplicate state [${state}]`);
  });
  return policy;
}

/** Returns a validated copy of a network for these spaces. @throws InputError If `data` is invalid. */
export function parseNetwork(data: unknown, { observation, actions }: SpaceDefinitions): SavedNetwork {
  const network = parseWithSchema(NETWORK_SCHEMA, data, ["network"]);
  let inputCount =
    observation.readings?.length ?? observation.features.flatMap(({ labels }) => labels).length;
  network.layers.forEach(({ weights, biases }, layer) => {
    if (weights.length !== inputCount * biases.length) {
      throw new InputError(
        `network.layers[${layer}]: expected ${inputCount} inputs x ${biases.length} outputs of weights, got ${weights.length}`,
      );
    }
    inputCount = biases.length;
  });
  if (network.outputs === "gaussian" && inputCount !== GAUSSIAN_OUTPUT_COUNT)
    throw new InputError(`network: expected 2 outputs, a mean and a deviation, got ${inputCount}`);
  if (network.outputs !== "gaussian" && inputCount !== actions.labels.length)
    throw new InputError(
      `network: expected ${actions.labels.length} outputs, one per action, got ${inputCount}`,
    );
  return network;
}

function validateHabits(policy: NetworkPolicy): Policy {
  const { habits, actions } = policy;
  const invalidIndex = habits.findIndex(
    ({ state, choices }) => !isValidState(state, policy) || choices.length !== actions.labels.length,
  );
  if (invalidIndex >= 0)
    throw new InputError(
      `habits[${invalidIndex}]: expected a state in the observation space and ${actions.labels.length} choices`,
    );
  return policy;
}

function isValidState(state: readonly number[], { observation: { features } }: Policy): boolean {
  return state.length === features.length && state.every((value, i) => value < features[i].labels.length);
}
