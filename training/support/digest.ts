import { createHash } from "node:crypto";
import type { AnyScenario } from "../../envs/core/definition.ts";

const digestCache = new WeakMap<object, string>();

/** Hashes the JSON of `data`. The digest is cached by identity, so `data` must not be mutated. */
export function computeDigest(data: object): string {
  return digestCache.getOrInsertComputed(data, () => hashContent(JSON.stringify(data)));
}

const scenarioDigestCache = new WeakMap<AnyScenario, string>();

/** Hashes a scenario, to detect an edited copy with the same name. Keys are sorted, as their order varies by source. */
export function computeScenarioDigest(scenario: AnyScenario): string {
  return scenarioDigestCache.getOrInsertComputed(scenario, () =>
    hashContent(JSON.stringify(scenario, sortObjectKeys)),
  );
}

/** Returns the first 128 bits of the SHA-256 hash of `content`, in hexadecimal. */
export function hashContent(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 32);
}

function sortObjectKeys(_: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).sort(([leftKey], [rightKey]) => (leftKey < rightKey ? -1 : 1)),
  );
}
