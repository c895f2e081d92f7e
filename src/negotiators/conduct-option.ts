import { parseWithSchema } from "../parsing/schema-issue.ts";
import { CONDUCT_SCHEMA, type ConductRules } from "./conduct-rules.ts";

/** Parses a live agent's or a session's `conduct`: rules, `true` for the default rules, or nothing. */
export function parseConductOption(conduct: unknown): ConductRules | undefined {
  if (conduct === undefined || conduct === false) return undefined;
  return conduct === true ? {} : parseWithSchema(CONDUCT_SCHEMA, conduct, ["conduct"]);
}
