// The plain data that callers pass. `Society` and `Organisation` validate the values.
import * as z from "zod/mini";
import { withErrorContext } from "../../src/errors.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { TEXT_SCHEMA, TEXTS_SCHEMA } from "../core/dialogue-schemas.ts";
import type { ArgumentEvaluator } from "./model/arguments.ts";
import { type Appeal, type IllocutionContent, isAct } from "./model/illocutions.ts";
import type { Issues } from "./model/issues.ts";
import { AUTHORITY_MEASURES } from "./model/society.ts";
import { parseContent } from "./model/syntax.ts";

export const SOCIETY_SCHEMA = z.object({
  agents: NAMES_SCHEMA,
  roles: NAMES_SCHEMA,
  power: NAMES_SCHEMA,
  relations: z.array(z.tuple([z.string(), z.string(), z.string()])),
  measure: z._default(z.enum(AUTHORITY_MEASURES), "minimum"),
});

export const KNOWLEDGE_SCHEMA = z.array(z.object({ formula: z.string(), source: z.string() }));

export const APPEAL_FIELDS = { claim: TEXT_SCHEMA, grounds: TEXT_SCHEMA, sources: z.optional(TEXTS_SCHEMA) };

export interface StatedAppeal {
  /** A formula such as `time = 24`, or an illocution. */
  readonly claim: string;
  readonly grounds: string;
  /** For each sentence of `grounds`, the agent that stated it. @defaultValue the speaker */
  readonly sources?: readonly string[];
}

/** Parses an appeal's content, and records its `sources` in `argumentEvaluator`. */
export function parseAppeal(
  stated: StatedAppeal,
  issues: Issues,
  argumentEvaluator: ArgumentEvaluator,
): Pick<Appeal, "claim" | "grounds"> {
  const parseField = (field: "claim" | "grounds"): IllocutionContent =>
    withErrorContext(field, () => {
      const content = parseContent(stated[field]);
      if (!isAct(content)) for (const sentence of content) issues.validateSentence(sentence);
      return content;
    });
  const appeal = { claim: parseField("claim"), grounds: parseField("grounds") };
  const { sources } = stated;
  if (sources !== undefined)
    withErrorContext("sources", () => argumentEvaluator.citeSources(appeal.grounds, sources));
  return appeal;
}
