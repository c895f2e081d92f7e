import { InputError } from "../errors.ts";
import { getFileText, type SourceFile } from "../parsing/source-file.ts";
import { chooseProfiles, type ParsedScenario } from "./candidates.ts";
import { detectFormat, findForeignFiles, SCENARIO_JSON_PATTERN } from "./formats.ts";
import type { Descriptions, Scenario } from "./scenario.ts";

export interface ReadScenarioOptions {
  /** Profile names in side order; file extensions are optional. @defaultValue the first `parties` usable */
  readonly profiles?: readonly string[];
  /** The number of parties. @defaultValue 2 */
  readonly parties?: number;
}

export interface LoadedScenario {
  readonly scenario: Scenario;
  /** The name of every usable profile. */
  readonly available: string[];
  /** One-line warnings for the user, such as a skipped profile and the reason. */
  readonly notes: string[];
  readonly descriptions?: Descriptions;
}

/**
 * Reads and validates a YAML or JSON file, or the files of a Genius, GeniusWeb, NegMAS or NegoLog directory.
 * @param name Used in error messages, and as the scenario's name unless the files declare one.
 * @throws InputError that names the file and the cause.
 */
export async function readScenario(
  name: string,
  files: readonly SourceFile[],
  options: ReadScenarioOptions = {},
): Promise<LoadedScenario> {
  const parsed = await parseScenarioFiles(name, files);
  const { name: declaredName = name, space, candidates, counterpart, descriptions } = parsed;
  const { profiles, available, notes } = chooseProfiles(name, candidates, options.profiles, options.parties);
  const attributes = space.axes.map((axis) => axis.attribute);
  return {
    scenario: { name: declaredName, attributes, profiles, ...(counterpart && { counterpart }) },
    available,
    notes,
    ...(descriptions && { descriptions }),
  };
}

/** Imports each reader lazily, since loading a parser takes longer than reading a scenario. */
async function parseScenarioFiles(name: string, files: readonly SourceFile[]): Promise<ParsedScenario> {
  // The XML reader gives the best error message for unrecognisable XML.
  const isXml = files.some((file) => /\.xml$/i.test(file.name) && detectFormat(file) === undefined);
  const foreign = findForeignFiles(files) ?? (isXml ? { format: "genius", files } : undefined);
  switch (foreign?.format) {
    case "genius":
      return (await import("./genius/read.ts")).readGenius(name, foreign.files);
    case "geniusweb":
      return (await import("./geniusweb/read.ts")).readGeniusWeb(name, foreign.files);
    case "negolog":
      return (await import("./negolog.ts")).readNegoLog(name, foreign.files);
    case "negmas":
    case "negmasJson":
      return (await import("./negmas/read.ts")).readNegmas(name, foreign.files);
    default:
      if (files.length !== 1)
        throw new InputError(
          `${name}: expected 1 scenario file or the files of a supported format, got ${files.length} files`,
        );
      if (SCENARIO_JSON_PATTERN.test(getFileText(files[0])))
        return (await import("./scenario-json.ts")).readScenarioJson(files[0]);
      return (await import("./native/read.ts")).readNative(files[0]);
  }
}
