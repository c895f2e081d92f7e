// Schemas of the plain data that callers pass. `MediationDispute` validates the values.
import * as z from "zod/mini";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { TEXT_SCHEMA, TEXTS_SCHEMA } from "../core/dialogue-schemas.ts";
import { AGREED_SEMANTICS, INFERENCES } from "./model/scenario.ts";

export const ARGUMENT_SCHEMA = z.strictObject({
  name: TEXT_SCHEMA,
  beliefs: TEXTS_SCHEMA,
  inference: z._default(z.enum(INFERENCES), "MMP"),
  conclusions: TEXTS_SCHEMA,
});

export const DISPUTE_FIELDS = {
  issues: z.array(z.object({ name: z.string(), options: NAMES_SCHEMA })),
  contraries: z._default(z.array(z.tuple([z.string(), z.string()])), []),
  semantics: z._default(z.enum(AGREED_SEMANTICS), "preferred"),
};
