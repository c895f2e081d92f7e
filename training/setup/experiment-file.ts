// Experiment files: options in YAML or JSON.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { z } from "zod";
import { listEnvironments } from "../../envs/registry.ts";
import { InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import type { OneOrMany } from "../support/lists.ts";
import { parsePathList, readSourceFile } from "../support/read-file.ts";
import { RUN_FILE } from "../support/run-files.ts";
import { getBundledPaths } from "./bundled-scenarios.ts";
import { listFittedFiles, listPolicyFiles } from "./fitted-agents.ts";
import { type COMMAND_OPTIONS, createSweepSchema } from "./option-schemas.ts";
import type { AgentSource, RunOptions, ScenarioSource } from "./options.ts";
import { isPretrainedName } from "./pretrained.ts";

export const EXPERIMENT_FORMAT = "negotiation-gym/experiment";
export const EXPERIMENT_VERSION = 1;

type InputSource = ScenarioSource | AgentSource;

/** Options that may name files. */
const SOURCE_OPTIONS = [
  "scenario",
  "holdOutScenarios",
  "opponents",
  "holdOutOpponents",
  "agents",
  "plugins",
  "from",
];

/** Returns the values of the options that determine which files a run reads. */
export function getSourceOptions(options: Readonly<Record<string, unknown>>): unknown[] {
  return ["env", "profiles", "parties", ...SOURCE_OPTIONS].map((key) => options[key]);
}

/** Reads a command's options from a file. Paths resolve against the file's directory first. */
export async function readExperiment(
  path: string,
  command: keyof typeof COMMAND_OPTIONS,
): Promise<RunOptions> {
  const { parseDocument } = await import("../../src/parsing/document.ts");
  const header = {
    format: z.literal(EXPERIMENT_FORMAT),
    version: z.literal(
      EXPERIMENT_VERSION,
      `expected ${EXPERIMENT_VERSION}; upgrade negotiation-gym to read a newer file`,
    ),
    package: z.string(),
    command: z.literal(command, `the file is not for negym ${command}`),
  };
  const file = await readSourceFile(path, LIMITS.fileBytes);
  // Validate the header first: a wrong header explains the unknown keys that come with it.
  const document = parseDocument(file, z.looseObject(header).partial());
  // A scenario's `parties` is a map, and the option is a number.
  if ("attributes" in document || "issues" in document || typeof document.parties === "object")
    throw new InputError(`${path}: expected an experiment file, got a scenario; write --scenario before it`);
  // The result is discarded, because it would list a sweep's axes in the schema's order.
  parseDocument(file, createSweepSchema(command).extend(header).partial());
  const options = Object.fromEntries(
    Object.entries(document).filter(([key]) => !(key in header) && key !== "allowAgents"),
  );
  // Only a run's own settings have `package`, and those of 0.1.0 have no `defaultsVersion`.
  if ("package" in document) options.defaultsVersion ??= 1;
  const directory = dirname(path);
  const agentNames = Object.fromEntries(
    Object.entries(options.agentNames ?? {}).map(([source, name]) => [resolve(directory, source), name]),
  );
  return mapSources(
    "agentNames" in options ? { ...options, agentNames } : options,
    (source, key) => {
      if (typeof source !== "string") throw new InputError(`${path}: ${key}: expected a name or a path`);
      if (isAbsolute(source) || !isPath(source, key, directory)) return source;
      // The original spelling is kept if it still names the same file.
      const absolutePath = resolve(directory, source);
      const name = agentNames[absolutePath];
      return name !== undefined && resolve(name) === absolutePath ? name : joinSourcePath(directory, source);
    },
    directory,
  );
}

/**
 * Reads an experiment file like `readExperiment`. A `process:` agent is a command line, and a file alone runs none.
 * @param input The user's own options, which must name each such agent, in `allowAgents` or as an agent.
 */
export async function readApprovedExperiment(
  path: string,
  command: keyof typeof COMMAND_OPTIONS,
  input: RunOptions,
): Promise<RunOptions> {
  const options = await readExperiment(path, command);
  const approvedNames = new Set<unknown>([...(input.allowAgents ?? []), ...listSources(input)]);
  const name = listSources(options).find(
    (source) => `${source}`.startsWith("process:") && !approvedNames.has(source),
  );
  if (name === undefined) return options;
  throw new InputError(
    `${path}: the file names the command ${JSON.stringify(name)}; to run it, pass that name to --allow-agent`,
  );
}

function listSources(options: object): InputSource[] {
  const sources: InputSource[] = [];
  mapSources(options, (source) => {
    sources.push(source);
    return source;
  });
  return sources;
}

/** Applies `replace` to each scenario and agent in `options`, including a sweep's grid. Lists become arrays. */
export function mapSources(
  options: object,
  replace: (source: InputSource, key: string) => InputSource,
  directory = ".",
): Record<string, unknown> {
  const mapOption = (key: string, value: unknown): unknown => {
    if (!SOURCE_OPTIONS.includes(key)) return value;
    // The only one that is not a list.
    if (key === "from") return replace(value as string, key);
    return parsePathList(value as OneOrMany<InputSource>, directory).map((source) => replace(source, key));
  };
  const mapGrid = (grid: object): object =>
    Object.fromEntries(
      Object.entries(grid).map(([key, values]: [string, unknown[]]) => [
        key,
        values.map((value) => mapOption(key, value)),
      ]),
    );
  return Object.fromEntries(
    Object.entries(options).map(([key, value]) => [
      key,
      key === "sweep" ? mapGrid(value) : mapOption(key, value),
    ]),
  );
}

/** Checks whether `source` names a path in `directory`. A bundled scenario's or policy's name never does. */
export function isPath(source: string, key: string, directory: string): boolean {
  if (/[\\/.]/.test(source)) return existsSync(join(directory, source));
  if (!/scenario/i.test(key))
    return (
      !isPretrainedName(source) &&
      (existsSync(join(directory, source, RUN_FILE)) ||
        listPolicyFiles(join(directory, source)).length > 0 ||
        listFittedFiles(join(directory, source)).length > 0)
    );
  const environmentNames = ["", ...listEnvironments().map(({ name }) => name)];
  return (
    source !== "" &&
    existsSync(join(directory, source)) &&
    !environmentNames.some((environmentName) => getBundledPaths(environmentName).has(source))
  );
}

/** Joins the paths, and adds `./` if the result would otherwise be taken for a name. */
function joinSourcePath(directory: string, source: string): string {
  const path = join(directory, source);
  return /[\\/.]/.test(path) ? path : `./${path}`;
}
