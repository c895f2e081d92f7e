import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { PACKAGE_ROOT } from "../support/package.ts";

export interface BundledScenario {
  readonly name: string;
  readonly description: string;
}

/** Lists the scenarios that ship with the package, sorted by name. */
export function listBundledScenarios(environment?: string): BundledScenario[] {
  return [...getBundledPaths(environment)].map(([name, path]) => ({
    name,
    // Each bundled file has a single-line description, so listing needs no YAML parser.
    description: /^description: (.*)$/m.exec(readFileSync(path, "utf8"))?.[1] ?? "",
  }));
}

/** Maps bundled scenario names to paths. An `environment` with its own format has its own subdirectory. */
export function getBundledPaths(environment = ""): Map<string, string> {
  const directory = join(PACKAGE_ROOT, "scenarios", environment);
  const files = existsSync(directory) ? readdirSync(directory).filter((file) => file.endsWith(".yaml")) : [];
  return new Map(files.sort().map((file) => [basename(file, ".yaml"), join(directory, file)]));
}
