import * as z from "zod/mini";
import { checkMarket } from "../../envs/market/model/check.ts";
import type { MarketScenario } from "../../envs/market/model/scenario.ts";
import { formatValue } from "../../src/errors.ts";
import type { NegotiationObject } from "../../src/outcomes/attribute.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { ARGUMENTS } from "../../src/persuasion/arguments.ts";
import { ATTRIBUTES_SCHEMA, PROFILE_SCHEMA } from "../../src/scenarios/schema.ts";

/** Creates the schema of a field that the negotiator must not know: any value is replaced with `createValue()`. */
const createRedactedSchema = <Value>(createValue: () => Value): z.ZodMiniType<Value> =>
  z.pipe(z.optional(z.unknown()), z.transform(createValue));
const REDACTED_LIST_SCHEMA = createRedactedSchema((): never[] => []);
/** `checkMarket` validates the values. A spread keeps an attribute named `__proto__`, which `z.record` drops. */
const OFFER_SCHEMA = z.pipe(
  z.custom<NegotiationObject>((value) => typeof value === "object" && value !== null, {
    error: ({ input }) => `expected object, got ${formatValue(input)}`,
  }),
  z.transform((offer: NegotiationObject) => ({ ...offer })),
);
const ACTION_FIELDS = {
  name: z.string(),
  cost: z.number(),
  satisfies: NAMES_SCHEMA,
  thwarts: NAMES_SCHEMA,
};
const TRAIT_FIELDS = {
  desires: z.array(z.object({ name: z.string(), worth: z.number(), from: z.number(), until: z.number() })),
  abilities: NAMES_SCHEMA,
};

const NEGOTIATOR_SIDE_SCHEMA = z.object({
  name: z.string(),
  days: z.object({ min: z.int(), max: z.int() }),
  turnover: createRedactedSchema(() => 0),
  constants: z.object({ cost: z.optional(z.number()) }),
  desires: NAMES_SCHEMA,
  frames: z.array(
    z.object({
      name: z.string(),
      parties: z.number(),
      arguments: z.array(z.literal(ARGUMENTS)),
    }),
  ),
  actions: z.array(z.object(ACTION_FIELDS)),
  services: z.array(
    z.object({
      ...ACTION_FIELDS,
      frame: z.string(),
      attributes: ATTRIBUTES_SCHEMA,
      customer: PROFILE_SCHEMA,
      providers: REDACTED_LIST_SCHEMA,
      offered: z.array(OFFER_SCHEMA),
    }),
  ),
  negotiator: z.object({
    name: z.string(),
    ...TRAIT_FIELDS,
    beliefs: z.array(z.object({ about: z.string(), ...TRAIT_FIELDS })),
    intentions: NAMES_SCHEMA,
    acquaintances: NAMES_SCHEMA,
    plans: z.optional(
      z.array(
        z.object({
          name: z.string(),
          goal: z.string(),
          steps: z.array(NAMES_SCHEMA),
          attempts: z.number(),
          repeat: z.boolean(),
        }),
      ),
    ),
  }),
  partners: REDACTED_LIST_SCHEMA,
  debts: z.array(z.object({ debtor: z.string(), service: z.string() })),
});

/** Returns a validated copy of `scenario` without the partners and their profiles. */
export function extractNegotiatorSide(scenario: MarketScenario): MarketScenario {
  return checkMarket(parseWithSchema(NEGOTIATOR_SIDE_SCHEMA, scenario));
}
