// These schemas check types only. Values are validated when the scenario is compiled.
// Session digests depend on the order of the keys.
import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { COUNT_SCHEMA, NAMES_SCHEMA } from "../parsing/schemas.ts";
import { PERSUASION_SCHEMA } from "../persuasion/profile.ts";
import type { RectangleGroup } from "../utilities/rectangles.ts";

const ATTRIBUTE_FIELDS = {
  name: z.string(),
  modifiable: z.optional(z.boolean()),
  value: z.optional(z.union([z.string(), z.number(), z.boolean()])),
  optional: z.optional(z.boolean()),
};
const RANGE_FIELDS = { min: z.number(), max: z.number() };

export const ATTRIBUTES_SCHEMA = z.array(
  z.discriminatedUnion("type", [
    z.object({ ...ATTRIBUTE_FIELDS, type: z.literal("choice"), choices: NAMES_SCHEMA }),
    z.object({ ...ATTRIBUTE_FIELDS, type: z.literal("boolean") }),
    z.object({
      ...ATTRIBUTE_FIELDS,
      type: z.literal(["integer", "real"]),
      ...RANGE_FIELDS,
      step: z.optional(z.number()),
    }),
  ]),
);

const RECTANGLE_SCHEMA = z.object({
  utility: z.number(),
  bounds: z.array(z.object({ attribute: COUNT_SCHEMA, ...RANGE_FIELDS })),
  excludes: z.optional(z.boolean()),
});

/** Creates the schema of a group at nesting level `depth`. A recursive schema would overflow the stack. */
function createGroupSchema(depth: number): z.ZodMiniType<RectangleGroup> {
  if (depth > LIMITS.nesting) {
    return z.custom(() => {
      throw new InputError(`rectangle groups are nested more than ${LIMITS.nesting} levels deep`);
    });
  }
  return z.object({
    aggregation: z.literal(["sum", "min", "max"]),
    rectangles: z.array(RECTANGLE_SCHEMA),
    children: z.optional(
      z.array(z.object({ weight: z.number(), group: z.lazy(() => createGroupSchema(depth + 1)) })),
    ),
  });
}

const PAIR_SCHEMA = z.array(z.number()).check(z.minLength(2)) as z.ZodMiniType as z.ZodMiniType<
  [number, number]
>;
const TERM_SCHEMA = z.object({
  weight: z.number(),
  scores: z.array(PAIR_SCHEMA),
  absent: z.optional(z.number()),
});

const NAMED_VALUE_SCHEMA = z.object({
  name: z.string(),
  value: z.optional(z.number()),
  table: z.optional(z.array(z.number())),
  absent: z.optional(z.number()),
});
const FORMULA_SCHEMA = z.object({
  type: z.literal("formula"),
  formula: z.string(),
  values: z.optional(z.array(NAMED_VALUE_SCHEMA)),
  unit: z.optional(z.string()),
  range: PAIR_SCHEMA,
});

export const PROFILE_SCHEMA = z.object({
  name: z.string(),
  utility: z.discriminatedUnion("type", [
    z.object({ type: z.literal("additive"), terms: z.array(TERM_SCHEMA), cap: z.optional(z.number()) }),
    z.object({ type: z.literal("rectangles"), root: createGroupSchema(1), scale: z.number() }),
    FORMULA_SCHEMA,
  ]),
  reservation: z.number(),
  discount: z.number(),
  persuasion: z.optional(PERSUASION_SCHEMA),
});

export const SCENARIO_SCHEMA = z.object({
  name: z.string(),
  attributes: ATTRIBUTES_SCHEMA,
  profiles: z.array(PROFILE_SCHEMA).check(z.minLength(1)),
});
