import { join } from "node:path";
import { PACKAGE_ROOT } from "../support/package.ts";

/** The policies that ship with the package, by agent name. */
const PRETRAINED_POLICIES = new Map([
  ["pretrained", { file: "network.json", summary: "the bundled network, trained for any scenario" }],
  ["pretrained-table", { file: "table.json", summary: "the bundled table, trained for any scenario" }],
]);

/** Checks whether `source` names a bundled policy. A file of the same name is written `./pretrained`. */
export function isPretrainedName(source: string): boolean {
  return PRETRAINED_POLICIES.has(source);
}

/** Returns the file of the bundled policy called `source`, or else `source` itself. */
export function resolvePolicyPath(source: string): string {
  const entry = PRETRAINED_POLICIES.get(source);
  return entry === undefined ? source : join(PACKAGE_ROOT, "pretrained", entry.file);
}

/** Lists the bundled policies of the environment called `environmentName`. */
export function listPretrainedPolicies(environmentName: string): { name: string; summary: string }[] {
  if (environmentName !== "offers") return [];
  return [...PRETRAINED_POLICIES].map(([name, { summary }]) => ({ name, summary }));
}
