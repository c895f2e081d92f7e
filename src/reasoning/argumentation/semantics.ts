import { createUnknownNameError } from "../../errors.ts";

/** Which sets of arguments count as extensions (Dung, 1995). */
export const SEMANTICS = [
  "conflict-free",
  "admissible",
  "complete",
  "grounded",
  "stable",
  "preferred",
] as const;
export type Semantics = (typeof SEMANTICS)[number];

/** Parses a semantics name, ignoring case. Throws an `InputError` if `name` is unknown. */
export function parseSemantics(name: string): Semantics {
  const semantics = SEMANTICS.find((candidate) => candidate === name.toLowerCase());
  if (semantics === undefined) throw createUnknownNameError("semantics", name, SEMANTICS);
  return semantics;
}
