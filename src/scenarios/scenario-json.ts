// The JSON form of `Scenario`: written by `negym export --format scenario`, and accepted in place of a file.
import * as z from "zod/mini";
import { withErrorContext } from "../errors.ts";
import { OutcomeSpace } from "../outcomes/outcome-space.ts";
import { parseWithSchema } from "../parsing/schema-issue.ts";
import { assertSupportedVersion } from "../parsing/schemas.ts";
import type { SourceFile } from "../parsing/source-file.ts";
import { parseJson } from "../parsing/versioned.ts";
import type { ParsedScenario } from "./candidates.ts";
import { Preferences } from "./preferences.ts";
import type { Scenario } from "./scenario.ts";
import { SCENARIO_SCHEMA } from "./schema.ts";

const HEADER = { format: "negotiation-gym/scenario", version: 1 };

const BOUND_SCHEMA = z.number().check(z.gte(0));
const RANGE_SCHEMA = z.tuple([BOUND_SCHEMA, BOUND_SCHEMA]);
const TERM_RANGES_SCHEMA = z.partial(
  z.object({
    weight: RANGE_SCHEMA,
    scores: z.array(z.tuple([z.number(), RANGE_SCHEMA])),
    absent: RANGE_SCHEMA,
  }),
);
const COUNTERPART_SCHEMA = z.object({
  name: z.string(),
  terms: z.optional(z.array(TERM_RANGES_SCHEMA)),
  reservation: z.optional(RANGE_SCHEMA),
  discount: z.optional(RANGE_SCHEMA),
});
const SCHEMA = z.extend(SCENARIO_SCHEMA, { counterpart: z.optional(COUNTERPART_SCHEMA) });

/** Serialises `scenario` as one line of JSON with a format header. */
export function formatScenario(scenario: Scenario): string {
  return `${JSON.stringify({ ...HEADER, ...scenario })}\n`;
}

/** Returns `data` as a `Scenario`. Throws an `InputError` on a missing key or a wrong type. */
export function validateScenario(data: unknown): Scenario {
  return parseWithSchema(SCHEMA, data);
}

/** Reads a file written by `formatScenario`. The format header is optional. */
export function readScenarioJson(file: SourceFile): ParsedScenario {
  return withErrorContext(file.name, () => {
    const data = parseJson(file.bytes, "scenario");
    assertSupportedVersion({ ...HEADER, ...Object(data) }, HEADER.format, HEADER.version);
    const { name, attributes, profiles, counterpart } = validateScenario(data);
    const space = new OutcomeSpace(attributes);
    const candidates = profiles.map((profile) => ({ name: new Preferences(space, profile).name, profile }));
    return { name, space, candidates, counterpart };
  });
}
