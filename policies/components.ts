// Validates and registers a user's components.
import * as z from "zod/mini";
import { addRegistration, formatComponent, type Registration } from "../envs/core/plugins/registry.ts";
import type { RewardComponent } from "../envs/core/plugins/reward.ts";
import { SCHEMES } from "../envs/core/reward-schemes.ts";
import { OBSERVATION_NAMES } from "../envs/offers/codec.ts";
import { CLOSING_LABELS } from "../envs/offers/plugins/action-set-controller.ts";
import { findOffersComponent } from "../envs/offers/plugins/built-in.ts";
import type { OffersComponent } from "../envs/offers/plugins/types.ts";
import { VARIABLES } from "../envs/rewards/variables.ts";
import { formatValue, InputError, withErrorContext } from "../src/errors.ts";
import { parseWithSchema } from "../src/parsing/schema-issue.ts";
import type { LearnerComponent } from "./learner-component.ts";
import { NEURAL_ALGORITHMS } from "./neural/settings.ts";
import { ALGORITHMS } from "./tabular/algorithms.ts";

export type Component = OffersComponent | RewardComponent | LearnerComponent;

/** Bounds the size of a mask, of a table's row and of a network's input. */
const MAX_ITEM_COUNT = 1000;

function createCustomSchema<Value>(isValid: (value: Value) => boolean, expected: string): z.ZodMiniType {
  return z.custom((value) => isValid(value as Value), {
    error: ({ input }) => `expected ${expected}, got ${formatValue(input)}`,
  });
}

function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0 && value.length <= MAX_ITEM_COUNT;
}

function isAscending(value: number[]): boolean {
  return isList(value) && value.every((item, i) => Number.isFinite(item) && !(item <= value[i - 1]));
}

const functionSchema = createCustomSchema((value) => typeof value === "function", "a function");
const labelsSchema = createCustomSchema(
  (value) => isList(value) && new Set(value.filter((item) => typeof item === "string")).size === value.length,
  `1 to ${MAX_ITEM_COUNT} distinct strings`,
);
const rangeSchema = createCustomSchema<number[]>(
  (value) => isAscending(value) && value.length === 2,
  "[min, max] with min below max",
);
const featureSchema = z
  .strictObject({
    name: z.string(),
    labels: z.optional(labelsSchema),
    edges: z.optional(createCustomSchema(isAscending, `1 to ${MAX_ITEM_COUNT} ascending numbers`)),
    range: z.optional(rangeSchema),
  })
  .check(z.refine((feature) => Object.keys(feature).length === 2, "expected one of labels, edges and range"));
const featuresSchema = z.array(featureSchema).check(z.minLength(1), z.maxLength(MAX_ITEM_COUNT));
const optionalText = z.optional(z.string());

const HEADER_SHAPE = {
  kind: z.enum(["observation", "actions", "opponentModel", "reward", "learner"]),
  name: createCustomSchema(
    (value) => typeof value === "string" && /^[a-z][\w-]{0,63}$/i.test(value),
    'up to 64 letters, digits, "-" and "_", starting with a letter',
  ),
  summary: optionalText,
  version: z.optional(z.int()),
};

const SHAPES = {
  observation: { base: optionalText, features: featuresSchema, observe: functionSchema },
  actions: {
    labels: z.optional(labelsSchema),
    closingActions: z.optional(z.boolean()),
    features: z.optional(featuresSchema),
    observation: optionalText,
    schedule: optionalText,
    create: functionSchema,
  },
  opponentModel: { create: functionSchema },
  reward: {
    atEnd: functionSchema,
    perMessage: z.optional(functionSchema),
    hasTimeCost: z.optional(z.boolean()),
  },
  learner: { model: z.enum(["table", "network"]), create: functionSchema },
};

/** The names that options already accept, apart from the built-in components. */
const STOCK_NAMES: Readonly<Record<Component["kind"], readonly string[]>> = {
  observation: OBSERVATION_NAMES,
  actions: ["default"],
  opponentModel: [],
  reward: [...SCHEMES.map(({ name }) => name), ...Object.keys(VARIABLES)],
  learner: [...Object.keys(ALGORITHMS), ...Object.keys(NEURAL_ALGORITHMS), "tuned"],
};

/**
 * Registers components for this thread, so that options and policy files can name them. One replaces an earlier
 * component of its kind and name. @throws InputError If any is invalid, in which case none is registered.
 */
export function registerComponents(components: Component | readonly Component[]): void {
  for (const registration of validateComponents(components)) addRegistration(registration);
}

/** Validates one component or a list, such as a plugin's default export. */
export function validateComponents(input: unknown): Registration<Component>[] {
  const labels = new Set<string>();
  return [input].flat().map((item, index) => {
    withErrorContext(`component ${index + 1}`, () => parseWithSchema(z.object(HEADER_SHAPE), item));
    const component = item as Component;
    const label = formatComponent(component);
    if (labels.size === labels.add(label).size) throw new InputError(`${label} is defined twice`);
    withErrorContext(label, () => validateComponent(component));
    return { component };
  });
}

function validateComponent(component: Component): void {
  const { kind, name } = component;
  parseWithSchema(z.strictObject({ ...HEADER_SHAPE, ...SHAPES[kind] }), component);
  if (STOCK_NAMES[kind].includes(name) || findOffersComponent(kind as "actions", name)?.isBuiltIn)
    throw new InputError("name: the package already uses this name");
  if (component.kind !== "actions") return;
  const closingLabel = component.labels?.find((label) => CLOSING_LABELS.includes(label));
  if (closingLabel !== undefined)
    throw new InputError(`labels: ${formatValue(closingLabel)} is reserved for the closing action`);
  if (component.labels === undefined && component.closingActions)
    throw new InputError("closingActions: a continuous action set has none; add labels");
}
