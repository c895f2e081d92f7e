import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Policy } from "../../index.ts";

export const getFixturePath = (name: string) => join(import.meta.dirname, "v0.1.0", name);

export const readFixture = (name: string) => JSON.parse(readFileSync(getFixturePath(name), "utf8"));

/** Copies a stored directory, so that a test can write to it. */
export function copyFixture(name: string, directory: string): string {
  cpSync(getFixturePath(name), directory, { recursive: true });
  return directory;
}

/** Hashes what a policy has learned. The header is left out, because later versions may add keys to it. */
export function hashParameters(policy: Policy): string {
  const parameters =
    "table" in policy
      ? policy.table.map(({ state, values, visits }) => [state, values, visits])
      : policy.network;
  return createHash("sha256").update(JSON.stringify(parameters)).digest("hex");
}
