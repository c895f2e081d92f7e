import * as z from "zod/mini";
import {
  assertIntegerInRange,
  formatValue,
  InputError,
  lookUpByName,
  withErrorContext,
} from "../../errors.ts";
import { parseWithSchema } from "../../parsing/schema-issue.ts";
import { parseLiteral } from "../logic/syntax.ts";
import { CRITERIA, type Criterion, DEFAULT_CRITERION } from "./criteria.ts";
import { type Program, readProgram } from "./program.ts";
import { answerQuery, type QueryResult } from "./query.ts";

export interface ProgramQueryOptions {
  /** A criterion's name, or a custom criterion. @defaultValue "specificity" */
  readonly criterion?: string | Criterion;
  /** The step limit of the search. @defaultValue 50,000,000 */
  readonly steps?: number;
}

const OPTIONS_SCHEMA = z.strictObject({
  criterion: z.optional(
    z.custom((value) => ["string", "function"].includes(typeof value), "expected a name or a function"),
  ),
  steps: z.optional(z.number()),
});

/**
 * Answers a query on a defeasible logic program, with the marked dialectical trees.
 * @param program Facts and rules in the syntax of a .delp file.
 * @param query A literal, which may contain variables.
 * @throws InputError If either is malformed, the strict knowledge is inconsistent, or the search exceeds `steps`.
 */
export function queryProgram(program: string, query: string, options: ProgramQueryOptions = {}): QueryResult {
  for (const [name, text] of Object.entries({ program, query }))
    if (typeof text !== "string") throw new InputError(`${name}: expected string, got ${formatValue(text)}`);
  withErrorContext("options", () => parseWithSchema(OPTIONS_SCHEMA, options));
  const file = { name: "program", bytes: new TextEncoder().encode(program) };
  return queryNamedProgram(file.name, readProgram(file), query, options);
}

/** Does what `queryProgram` does, for a program that was read from the file `name`. */
export function queryNamedProgram(
  name: string,
  program: Program,
  query: string,
  { criterion = DEFAULT_CRITERION, steps }: ProgramQueryOptions,
): QueryResult {
  const literal = withErrorContext("the query", () => parseLiteral(query));
  const queryOptions = {
    criterion:
      typeof criterion === "string"
        ? lookUpByName("criterion", criterion.toLowerCase(), CRITERIA)
        : criterion,
    steps: steps === undefined ? undefined : assertIntegerInRange("steps", steps, 1, Number.MAX_SAFE_INTEGER),
  };
  return withErrorContext(name, () => answerQuery(program, literal, queryOptions));
}
