// A run's settings, stored in its output directory as an experiment file that repeats or resumes the run.
import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { formatValue, InputError } from "../../src/errors.ts";
import {
  EXPERIMENT_FORMAT,
  EXPERIMENT_VERSION,
  isPath,
  mapSources,
  readApprovedExperiment,
  readExperiment,
} from "../setup/experiment-file.ts";
import { EXECUTION_OPTIONS } from "../setup/option-schemas.ts";
import type { RunOptions } from "../setup/options.ts";
import { PACKAGE_VERSION } from "../support/package.ts";
import { SETTINGS_FILE, UNFINISHED_FILE } from "../support/run-files.ts";
import { writeAtomically } from "../support/write-file.ts";

export type RunCommand = "train" | "bench";

/** The settings and inputs that determine a run's results. */
export interface RunInputs {
  /** The options, with their defaults filled in. */
  readonly settings: RunOptions;
  /** A digest of the scenarios and agents that `settings` names. */
  readonly inputs: string;
  /** The same digest without the files that modules import. Settings from version 0.1.0 hold this one. */
  readonly inputsWithoutImports: string;
}

/** Checks a stored digest against the current scenarios and agents. */
export function matchesInputs(digest: string | undefined, runInputs: RunInputs): digest is string {
  return digest === runInputs.inputs || digest === runInputs.inputsWithoutImports;
}

/** Returns the options that affect results, sorted by key, with scenario and agent objects replaced by names. */
export function getResultAffectingOptions(options: object): Record<string, unknown> {
  const entries = Object.entries(options).filter(
    ([key, value]) => value !== undefined && !(key in EXECUTION_OPTIONS),
  );
  entries.sort(([leftKey], [rightKey]) => (leftKey < rightKey ? -1 : 1));
  return mapSources(Object.fromEntries(entries), (source) =>
    typeof source === "string" ? source : `<${source.name}>`,
  );
}

/** Writes the settings of a starting run to `UNFINISHED_FILE` in `directory`. */
export function writeSettings(directory: string, command: RunCommand, { settings, inputs }: RunInputs): void {
  const header = {
    format: EXPERIMENT_FORMAT,
    version: EXPERIMENT_VERSION,
    package: PACKAGE_VERSION,
    command,
    inputs,
    defaultsVersion: settings.defaultsVersion ?? 2,
    agentNames: collectAgentNames(directory, settings),
  };
  const text = JSON.stringify({ ...header, ...relativizeSettings(directory, settings) }, undefined, 2);
  writeAtomically(join(directory, UNFINISHED_FILE), `${text}\n`);
}

/**
 * Maps each relative agent path, seen from `directory`, to the agent's name: the path as it was first typed.
 * Names are part of jobs and results, so a resumed run needs the same ones.
 */
function collectAgentNames(directory: string, settings: RunOptions): Record<string, string> | undefined {
  const names = new Map<string, string>();
  mapSources(getResultAffectingOptions(settings), (source, key) => {
    if (typeof source === "string" && !/scenario|plugins/i.test(key) && isRelativePath(source, key))
      names.set(relative(directory, source), settings.agentNames?.[resolve(source)] ?? source);
    return source;
  });
  return names.size === 0 ? undefined : Object.fromEntries(names);
}

function isRelativePath(source: string, key: string): boolean {
  return !isAbsolute(source) && isPath(source, key, ".");
}

/** Returns the directory to resume, or `undefined` for a new run. Throws if a `resume` path holds no run. */
export function findResumeDirectory({ resume = false, out }: RunOptions): string | undefined {
  if (resume === false) return undefined;
  if (resume !== true && out !== undefined)
    throw new InputError(`out must be omitted when resume is a directory, got ${formatValue(out)}`);
  const directory = resume === true ? out : resume;
  if (directory === undefined) throw new InputError("resume needs a run's directory, as its value or in out");
  if (existsSync(getSettingsPath(directory))) return directory;
  if (resume === true) return undefined;
  throw new InputError(`${directory}: the directory holds no run to resume`);
}

/** Merges `input` over the saved settings of the run that it resumes, if any. */
export async function mergeSavedSettings<Options extends RunOptions>(
  command: RunCommand,
  input: Options,
): Promise<Options> {
  const directory = findResumeDirectory(input);
  if (directory === undefined) return input;
  return { ...(await readApprovedExperiment(getSettingsPath(directory), command, input)), ...input };
}

/** Rejects settings or inputs that differ from a run's saved ones, and returns the saved digest of its inputs. */
export async function assertMatchesSavedRun(
  directory: string,
  command: RunCommand,
  runInputs: RunInputs,
): Promise<string> {
  const savedOptions = await readExperiment(getSettingsPath(directory), command);
  const saved = relativizeSettings(directory, savedOptions);
  // `report` is saved as the default for a resumed run, but does not affect results.
  const { report, ...current } = relativizeSettings(directory, runInputs.settings);
  for (const [key, value] of Object.entries(current)) {
    if (JSON.stringify(value) === JSON.stringify(saved[key])) continue;
    const savedDescription = key in saved ? `was ${formatValue(saved[key])}` : "was not set";
    throw new InputError(
      `${directory}: a resumed run keeps its settings, and ${key} ${savedDescription}, not ${formatValue(value)}`,
    );
  }
  if (!matchesInputs(savedOptions.inputs, runInputs)) {
    throw new InputError(
      `${directory}: a scenario or an agent has changed since the run began; revert the change, or restart with --out and --force`,
    );
  }
  return savedOptions.inputs;
}

/** Makes relative paths relative to `directory`, because an experiment file's paths resolve against its directory. */
function relativizeSettings(directory: string, settings: object): Record<string, unknown> {
  return mapSources(getResultAffectingOptions(settings), (source, key) =>
    typeof source === "string" && isRelativePath(source, key) ? relative(directory, source) : source,
  );
}

function getSettingsPath(directory: string): string {
  return join(directory, existsSync(join(directory, UNFINISHED_FILE)) ? UNFINISHED_FILE : SETTINGS_FILE);
}
