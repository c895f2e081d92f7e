import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { z } from "zod";
import { formatValue, InputError, lookUpByName, withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { catchInputError } from "../../src/scenarios/candidates.ts";
import { detectFormat, EXTENSIONS } from "../../src/scenarios/formats.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { writeGeniusScenario } from "../../src/scenarios/writers/genius.ts";
import { writeGeniusWebScenario } from "../../src/scenarios/writers/geniusweb.ts";
import { writeNegmasScenario } from "../../src/scenarios/writers/negmas.ts";
import type { WrittenScenario } from "../../src/scenarios/writers/written-scenario.ts";
import { writeYamlScenario } from "../../src/scenarios/writers/yaml.ts";
import { assertWritableFile } from "../records/output-file.ts";
import { getBundledPaths } from "../setup/bundled-scenarios.ts";
import { loadScenarios } from "../setup/scenario-loader.ts";
import { parseList } from "../support/lists.ts";
import { readSourceFile } from "../support/read-file.ts";
import { withWriteErrorContext, writeAtomically } from "../support/write-file.ts";

const WRITERS = {
  genius: writeGeniusScenario,
  geniusweb: writeGeniusWebScenario,
  negmas: writeNegmasScenario,
  yaml: writeYamlScenario,
};
const MAX_DIRECTORY_NAME_LENGTH = 60;

export interface ConvertOptions {
  readonly format: keyof typeof WRITERS;
  /** The output directory. If the source has several scenarios, each gets a subdirectory. */
  readonly out: string;
  /** The profiles to write, if the scenario has more than two. */
  readonly profiles?: string | readonly string[];
  /** Overwrites existing files, but never the input. @defaultValue false */
  readonly force?: boolean;
}

export interface ConvertedScenario {
  readonly name: string;
  readonly directory: string;
  /** The paths written. */
  readonly files: readonly string[];
  readonly domainFile: string;
  /** One path for each profile, in the scenario's order. */
  readonly profileFiles: readonly string[];
}

export interface ConvertResult {
  readonly format: ConvertOptions["format"];
  readonly scenarios: readonly ConvertedScenario[];
  /** Warnings, one line each. */
  readonly notes: readonly string[];
}

interface Conversion extends WrittenScenario {
  readonly name: string;
  readonly directory: string;
}

const OPTIONS_SCHEMA = z.strictObject({
  format: z.string(),
  out: z.string().min(1, "expected a directory"),
  profiles: z.union([z.string(), z.array(z.string())]).optional(),
  force: z.boolean().optional(),
});

/**
 * Writes the scenarios of `source` in another format. Every check precedes the first write.
 * A scenario that the format cannot express is skipped with a warning.
 * @throws InputError If no scenario can be written, or an output file exists or belongs to the input.
 */
export async function convert(source: string, options: ConvertOptions): Promise<ConvertResult> {
  const { out, profiles, force = false } = parseWithSchema(OPTIONS_SCHEMA, options);
  const writeScenario = lookUpByName("format", options.format, WRITERS);
  const loaded = await loadScenarios([source], {
    profiles: profiles === undefined ? undefined : parseList<never>(profiles),
  });
  const notes = loaded.flatMap((entry) => entry.notes);
  for (const { scenario } of options.format === "yaml" ? [] : loaded) {
    if (scenario.counterpart !== undefined)
      notes.push(`${scenario.name}: only the format yaml stores the key counterpart, so it is omitted`);
    if (scenario.profiles.some(({ persuasion }) => persuasion !== undefined))
      notes.push(
        `${scenario.name}: only the format yaml stores desires, promises and threats, so they are omitted`,
      );
  }
  const directoryNames = createDirectoryNames(loaded.map(({ scenario }) => scenario));
  const results = loaded.map(({ scenario }, index) =>
    catchInputError((): Conversion => {
      const { name } = scenario;
      const written = withErrorContext(`scenario ${formatValue(name)}`, () => writeScenario(scenario));
      return { ...written, name, directory: loaded.length === 1 ? out : join(out, directoryNames[index]) };
    }),
  );
  const conversions = results.filter((result): result is Conversion => !(result instanceof InputError));
  if (conversions.length === 0) throw results[0];
  for (const result of results) {
    if (result instanceof InputError) notes.push(`skipped ${result.message}`);
    else notes.push(...result.warnings.map((warning) => `${result.name}: ${warning}`));
  }

  const inputPaths = await listInputPaths(source);
  for (const conversion of conversions) notes.push(...(await checkOutput(conversion, inputPaths, force)));
  return { format: options.format, scenarios: conversions.map(saveConversion), notes };
}

/** Creates names that are valid and distinct on every file system, including those that ignore case. */
function createDirectoryNames(scenarios: readonly Scenario[]): string[] {
  const usedNames = new Set<string>();
  return scenarios.map(({ name }) => {
    const stem = [...name.replace(/[^\p{L}\p{N}_-]+/gu, "-")]
      .slice(0, MAX_DIRECTORY_NAME_LENGTH)
      .join("")
      .replace(/^(con|prn|aux|nul|com\d|lpt\d|node_modules|)$/i, "$1_");
    let candidate = stem;
    for (let suffix = 2; usedNames.has(candidate.toLowerCase()); suffix++) candidate = `${stem}-${suffix}`;
    usedNames.add(candidate.toLowerCase());
    return candidate;
  });
}

/** Lists the real paths that `source` is read from. A file of another tool is read with its whole directory. */
async function listInputPaths(source: string): Promise<string[]> {
  const path = getBundledPaths().get(source) ?? source;
  if (!existsSync(path)) return [];
  const isSelfContained =
    statSync(path).isDirectory() || detectFormat(await readSourceFile(path, LIMITS.fileBytes)) === "native";
  return [realpathSync.native(isSelfContained ? path : dirname(path))];
}

/** Throws unless writing `conversion` loses nothing. Returns a warning if other scenario files stay beside it. */
async function checkOutput(
  { directory, files }: Conversion,
  inputPaths: readonly string[],
  force: boolean,
): Promise<string[]> {
  if (!existsSync(directory)) return [];
  if (!statSync(directory).isDirectory())
    throw new InputError(`${directory}: expected a directory, got a file`);
  const scenarioFiles = withWriteErrorContext(directory, () => readdirSync(directory)).filter((name) =>
    Object.values(EXTENSIONS).some((extension) => extension.test(name)),
  );
  // Even a new file would change which scenario the input directory loads as.
  const realPath = join(realpathSync.native(directory), sep);
  if (scenarioFiles.length > 0 && inputPaths.some((inputPath) => realPath.startsWith(join(inputPath, sep))))
    throw new InputError(`${directory}: --out would change the input; choose another directory`);
  for (const name of files.keys()) await assertWritableFile(join(directory, name), force, inputPaths);
  const otherFile = scenarioFiles.find((name) => !files.has(name));
  return otherFile === undefined
    ? []
    : [`${directory} also contains ${formatValue(otherFile)}, which may be read as part of the scenario`];
}

function saveConversion({ name, directory, files, domainFile, profileFiles }: Conversion): ConvertedScenario {
  const getPath = (fileName: string): string => join(directory, fileName);
  for (const [fileName, text] of files) writeAtomically(getPath(fileName), text);
  return {
    name,
    directory,
    files: [...files.keys()].map(getPath),
    domainFile: getPath(domainFile),
    profileFiles: profileFiles.map(getPath),
  };
}
