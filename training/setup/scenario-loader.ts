import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { AnyScenario, ScenarioFormat } from "../../envs/core/definition.ts";
import { assertIntegerInRange, createUnknownNameError, formatValue, InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { catchInputErrorAsync, chooseProfiles } from "../../src/scenarios/candidates.ts";
import {
  addGeneratedParties,
  generateScenario,
  generateVariedScenario,
} from "../../src/scenarios/generate.ts";
import { type LoadedScenario, type ReadScenarioOptions, readScenario } from "../../src/scenarios/read.ts";
import { listSiblingNames, readSourceFile } from "../support/read-file.ts";
import { getBundledPaths } from "./bundled-scenarios.ts";
import { isDirectory, listEntries, type ScenarioFileSet, ScenarioSearch } from "./scenario-search.ts";
import { findInstalledSuite, SUITES } from "./suites.ts";

export type { LoadedScenario, ReadScenarioOptions } from "../../src/scenarios/read.ts";
export { type BundledScenario, listBundledScenarios } from "./bundled-scenarios.ts";

/** The approximate attribute count of a generated scenario at scale 1. */
const DEFAULT_ATTRIBUTE_COUNT = 4;

/**
 * Loads every scenario of `sources`, in order. A source is a bundled name, a file, a scenario's directory,
 * a directory of scenarios, `generated:SEED` or `generated:FROM-TO`. An invalid scenario is skipped, with a
 * warning in the `notes` of the source's first valid scenario. A source without a valid scenario is an error.
 */
export async function loadScenarios(
  sources: readonly string[],
  options: ReadScenarioOptions = {},
): Promise<LoadedScenario[]> {
  const loaded: LoadedScenario[] = [];
  for (const source of sources) loaded.push(...(await loadSource(source, options)).values());
  return loaded;
}

/** Loads a `source` that resolves to exactly one scenario. */
export async function loadScenario(
  source: string,
  options: ReadScenarioOptions = {},
): Promise<LoadedScenario> {
  const [[path, loaded], ...others] = await loadSource(source, options);
  if (others.length > 0)
    throw new InputError(
      `${source}: expected 1 scenario, found ${others.length + 1}; name one, such as ${path}`,
    );
  return loaded;
}

/**
 * Loads the scenarios of an environment with its own `format`. A directory expands to its files in that format.
 * @param warnings Receives a line for each skipped invalid file. With no valid file, the first error is thrown.
 */
export async function loadScenariosWithFormat(
  source: string,
  environment: string,
  format: ScenarioFormat<AnyScenario>,
  warnings: string[] = [],
): Promise<AnyScenario[]> {
  if (source.startsWith("generated:"))
    return parseGeneratedSource(source).map(({ name, seed, scale }) => ({
      ...format.generate(seed, scale),
      name,
    }));
  const path = resolveScenarioPath(source, environment);
  const paths = (await isDirectory(path))
    ? (await listEntries(path)).filter((entry) => format.files.test(entry))
    : [path];
  if (paths.length === 0) throw new InputError(`${source}: the directory contains no scenario`);
  const scenarios: AnyScenario[] = [];
  const errors = new Map<string, InputError>();
  for (const file of paths) {
    const scenario = await catchInputErrorAsync(async () =>
      format.read(await readSourceFile(file, format.maxFileBytes ?? LIMITS.fileBytes)),
    );
    if (scenario instanceof InputError) errors.set(file, scenario);
    else scenarios.push(scenario);
  }
  if (scenarios.length === 0) throw errors.get(paths[0]);
  for (const [file, error] of errors) warnings.push(formatSkipWarning(file, error));
  return scenarios;
}

/** Resolves a bundled name, a path or a suite's name to a path. */
function resolveScenarioPath(source: string, environment?: string): string {
  const bundled = getBundledPaths(environment);
  const path = bundled.get(source) ?? source;
  if (existsSync(path) || basename(path) !== path || path.includes(".")) return path;
  const suiteDirectory = findInstalledSuite(source);
  if (suiteDirectory !== undefined) return suiteDirectory;
  const similarNames = listSiblingNames(path).filter((name) => name.startsWith(`${path}.`));
  throw createUnknownNameError(
    "scenario",
    source,
    similarNames.length > 0 ? similarNames : [...bundled.keys(), ...(environment ? [] : Object.keys(SUITES))],
  );
}

/** Loads the scenarios of `source`, each keyed by the path or name that selects only that scenario. */
async function loadSource(
  source: string,
  options: ReadScenarioOptions,
): Promise<Map<string, LoadedScenario>> {
  if (isGeneratedSource(source))
    return new Map(generateScenarios(source, options).map((loaded) => [loaded.scenario.name, loaded]));
  const search = new ScenarioSearch(options.profiles);
  await search.search(resolveScenarioPath(source));
  const loaded = new Map<string, LoadedScenario>();
  const failures: { path: string; error: InputError }[] = [];
  for (const fileSet of search.fileSets) {
    const result = await catchInputErrorAsync(() => readFileSet(fileSet, options));
    if (result instanceof InputError) failures.push({ path: fileSet.path, error: result });
    else loaded.set(fileSet.path, result);
  }
  const [first] = loaded.values();
  if (first === undefined) {
    const error =
      failures[0]?.error ??
      search.errors[0] ??
      new InputError(`${source}: the directory contains no scenario`);
    // A skipped file, such as the domain file, is often the cause.
    const skipped = search.errors.find(({ message }) => message !== error.message);
    throw skipped
      ? new InputError(`${error.message}; skipped ${skipped.message}`, { code: error.code })
      : error;
  }
  first.notes.push(
    ...failures.map(({ path, error }) => formatSkipWarning(path, error)),
    ...search.errors.map(({ message }) => `skipped ${message}`),
    ...search.warnings,
  );
  return loaded;
}

async function readFileSet(
  { name, files, readErrors }: ScenarioFileSet,
  options: ReadScenarioOptions,
): Promise<LoadedScenario> {
  const loaded = await readScenario(name, files, options);
  // The unreadable file is probably the missing side.
  if (!options.profiles && loaded.scenario.profiles.length < 2 && readErrors.length > 0) throw readErrors[0];
  return loaded;
}

function formatSkipWarning(path: string, { message }: InputError): string {
  const startsWithPath = message.startsWith(`${path}:`) || message.startsWith(`${path},`);
  return `skipped ${startsWithPath ? message : `${path}: ${message}`}`;
}

function generateScenarios(source: string, options: ReadScenarioOptions): LoadedScenario[] {
  return parseGeneratedSource(source).map(({ name, seed, scale }) => {
    const scenario = addGeneratedParties(
      source.startsWith("varied:")
        ? generateVariedScenario(seed)
        : generateScenario({ seed, ...getGeneratorSize(scale) }),
      options.parties ?? 2,
    );
    const candidates = scenario.profiles.map((profile) => ({ name: profile.name, profile }));
    const { profiles, available, notes } = chooseProfiles(
      name,
      candidates,
      options.profiles,
      options.parties,
    );
    return { scenario: { ...scenario, name, profiles }, available, notes };
  });
}

/** Past the attribute limit, more values per attribute give at least as many outcomes as more attributes would. */
function getGeneratorSize(scale: number): { attributes?: number; values?: number } {
  if (scale === 1) return {};
  const attributes = DEFAULT_ATTRIBUTE_COUNT * scale;
  if (attributes <= LIMITS.attributes) return { attributes };
  return { attributes: LIMITS.attributes, values: Math.ceil(2 ** (attributes / LIMITS.attributes)) };
}

/** Checks whether `source` names generated scenarios. */
export function isGeneratedSource(source: unknown): source is `${"generated" | "varied"}:${string}` {
  return typeof source === "string" && /^(generated|varied):/.test(source);
}

/** Parses `generated:` or `varied:` with `SEED` or `FROM-TO`. For the first, a suffix such as `x10` sets `scale`. */
export function parseGeneratedSource(source: string): { name: string; seed: number; scale: number }[] {
  const [, kind, firstSeed, lastSeed = firstSeed, scaleText = "1"] =
    /^(generated|varied(?!.*x)):(\d{1,15})(?:-(\d{1,15}))?(?:x(\d{1,15}))?$/.exec(source) ?? [];
  const count = Number(lastSeed) - Number(firstSeed) + 1;
  if (!(count >= 1)) {
    throw new InputError(
      `${formatValue(source)}: expected a seed or an ascending range, as in generated:7 or generated:1-20`,
    );
  }
  if (count > LIMITS.scenarios) {
    throw new InputError(`${source}: the range has ${count} scenarios; the limit is ${LIMITS.scenarios}`);
  }
  const scale = assertIntegerInRange(`${source}: the size`, Number(scaleText), 1, LIMITS.scale);
  return Array.from({ length: count }, (_, offset) => {
    const seed = Number(firstSeed) + offset;
    return { name: `${kind}:${seed}${scale === 1 ? "" : `x${scale}`}`, seed, scale };
  });
}
