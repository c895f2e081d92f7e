import { hash } from "node:crypto";
import { join } from "node:path";
import type { Policy } from "../../policies/file/policy.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import type { Logger } from "./logger.ts";
import { writeFileAtomic } from "./storage/write-file-atomic.ts";

/** Saves a policy that a server no longer learns with in the data directory, and logs its path. */
export function saveLearnedPolicy(directory: string, policy: Policy, logger: Logger): void {
  const path = join(directory, `learned-${computePolicyDigest(policy)}.json`);
  writeFileAtomic(path, formatPolicy(policy), 0o600);
  logger.logEvent("warn", "learned-policy-saved", {
    message: `the agent has changed, so the previously learned policy is saved in ${path}`,
  });
}

/** Computes the digest by which a journal identifies a policy. */
export function computePolicyDigest(policy: unknown): string {
  return hash("sha256", JSON.stringify(policy)).slice(0, 16);
}
