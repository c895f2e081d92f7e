import { globSync, readdirSync } from "node:fs";
import { FITTED_SUFFIX, type FittedModel, validateFittedModel } from "../../policies/fitted/file.ts";
import { withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { parseJson } from "../../src/parsing/versioned.ts";
import { createReadError, readSourceFile } from "../support/read-file.ts";
import { POLICY_FILES, RUN_FILE } from "../support/run-files.ts";

/** Tests whether `path` has the name of a fitted agent's file. */
export function isFittedFile(path: string): boolean {
  return path.toLowerCase().endsWith(FITTED_SUFFIX);
}

/** Lists the fitted agents' file names in `directory`, sorted. A training run stands for its policies, so it has none. */
export function listFittedFiles(directory: string): string[] {
  try {
    const names = readdirSync(directory);
    const hasPolicy = names.some((name) => POLICY_FILES.test(name) && !isFittedFile(name));
    return hasPolicy && names.includes(RUN_FILE) ? [] : names.filter(isFittedFile).sort();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EACCES") throw createReadError(directory, error);
    return [];
  }
}

/** Lists the names of the policy files in `directory`, or none if it is not a directory. */
export function listPolicyFiles(directory: string): string[] {
  return globSync("*", { cwd: directory }).filter((name) => POLICY_FILES.test(name) && !isFittedFile(name));
}

/** Reads and validates a fitted agent's file. */
export async function loadFittedModel(path: string): Promise<FittedModel> {
  const { bytes } = await readSourceFile(path, LIMITS.fileBytes);
  return withErrorContext(path, () => validateFittedModel(parseJson(bytes, "fitted-agent")));
}
