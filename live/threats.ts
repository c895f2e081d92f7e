import * as z from "zod/mini";
import { createUnknownNameError, formatValue, InputError, withErrorContext } from "../src/errors.ts";
import { parseWithSchema } from "../src/parsing/schema-issue.ts";
import { NAMES_SCHEMA } from "../src/parsing/schemas.ts";

/** The labels of the actions that threaten, in every environment. */
const THREAT_LABELS = ["threaten", "ThreatForbid", "ThreatDo"];

/** Validates the option `allowThreats`. @param knownThreats The acts that the agent can threaten. */
export function parseAllowedThreats(input: unknown, knownThreats: readonly string[]): string[] {
  const names = parseWithSchema(z.optional(NAMES_SCHEMA), input, ["allowThreats"]) ?? [];
  for (const name of names) {
    withErrorContext("allowThreats", () => {
      if (!knownThreats.includes(name)) throw createUnknownNameError("threat", name, knownThreats);
    });
  }
  return knownThreats.filter((name) => names.includes(name));
}

/**
 * Returns why the action `label` is forbidden, or `undefined`. A session selects among the `sessionThreats` that it
 * was opened with, so that it replays identically. Once the operator withdraws one of those, it makes no more threats.
 */
export function getThreatVetoReason(
  label: string,
  sessionThreats: readonly string[],
  allowedThreats: readonly string[],
): string | undefined {
  if (!THREAT_LABELS.includes(label)) return undefined;
  if (allowedThreats.length === 0 || sessionThreats.length === 0) return "the operator has allowed no threat";
  return sessionThreats.every((name) => allowedThreats.includes(name))
    ? undefined
    : "the operator has withdrawn a threat since the session opened";
}

/** Returns a session's `terms` with the list of `threats` that it may make, which its state then stores. */
export function addThreats(terms: unknown, threats: readonly string[]): object {
  if (terms !== undefined && Object.prototype.toString.call(terms) !== "[object Object]")
    throw new InputError(`terms: expected a plain object, got ${formatValue(terms)}`);
  if (Object(terms).threats !== undefined)
    throw new InputError('terms: unknown key "threats"; give allowThreats when creating the agent');
  return { ...(terms as object), threats };
}
