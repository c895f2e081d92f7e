// Schemas that the translators of several environments share.
import * as z from "zod/mini";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";

/** The maximum length of a rule, a formula or a name in a message. */
const MAX_TEXT_LENGTH = 10_000;
/** The maximum length of a list in a message. */
const MAX_LIST_LENGTH = 5_000;

export const TEXT_SCHEMA = z.string().check(z.maxLength(MAX_TEXT_LENGTH));
export const TEXTS_SCHEMA = z.array(TEXT_SCHEMA).check(z.maxLength(MAX_LIST_LENGTH));

/** Requires only the name of each party, because the others' data may be absent. */
export const PARTIES_SCHEMA = z.array(z.looseObject({ name: z.string() })).check(z.minLength(2));

/** Creates the schema of a message with `fields`, which rejects any other field. */
export function createMessageSchema<Fields extends z.core.$ZodShape>(
  fields: Fields,
): z.ZodMiniObject<Fields, z.core.$strict> {
  return z.strictObject({ primitive: z.string(), ...fields }) as z.ZodMiniObject<Fields, z.core.$strict>;
}

export const EMPTY_MESSAGE_SCHEMA = createMessageSchema({});

/** Returns the names in the list `parties` of an unvalidated `scenario`. */
export function listPartyNames(scenario: unknown): string[] {
  return parseWithSchema(z.object({ parties: PARTIES_SCHEMA }), scenario).parties.map(({ name }) => name);
}
