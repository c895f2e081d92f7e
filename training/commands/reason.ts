import { InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import type { SourceFile } from "../../src/parsing/source-file.ts";
import { type Accepted, findAcceptedArguments } from "../../src/reasoning/argumentation/acceptance.ts";
import { countExtensions, extensions } from "../../src/reasoning/argumentation/extensions.ts";
import {
  detectFrameworkFormat,
  getFormatByExtension,
  readFramework,
} from "../../src/reasoning/argumentation/read.ts";
import { parseSemantics, type Semantics } from "../../src/reasoning/argumentation/semantics.ts";
import { readProgram } from "../../src/reasoning/delp/program.ts";
import type { QueryResult } from "../../src/reasoning/delp/query.ts";
import { type ProgramQueryOptions, queryNamedProgram } from "../../src/reasoning/delp/query-program.ts";
import { readSourceFile } from "../support/read-file.ts";

/** For a .delp file. */
export interface ProgramOptions extends ProgramQueryOptions {
  /** A literal, which may contain variables. */
  readonly query: string;
}

/** For an .apx, .tgf or .af file. */
export interface FrameworkOptions {
  /** @defaultValue "preferred" */
  readonly semantics?: string;
  /** Returns the accepted arguments instead of the extensions. */
  readonly accepted?: boolean;
  /** Returns the extension count instead of the extensions. */
  readonly count?: boolean;
  /** The timeout of the search. @defaultValue 120 */
  readonly seconds?: number;
}

export type ReasonOptions = Partial<ProgramOptions> & FrameworkOptions;

export interface ExtensionList {
  readonly semantics: Semantics;
  readonly extensions: readonly (readonly string[])[];
}

export interface ExtensionCount {
  readonly semantics: Semantics;
  /** A decimal string from 2^53 on. */
  readonly count: number | string;
}

export interface AcceptedArguments extends Accepted {
  readonly semantics: Semantics;
}

export type ReasonResult = QueryResult | ExtensionList | ExtensionCount | AcceptedArguments;

const PROGRAM_FILE_PATTERN = /\.delp$/i;
const PROGRAM_OPTIONS = ["query", "criterion", "steps"] as const;
const FRAMEWORK_OPTIONS = ["semantics", "accepted", "count", "seconds"] as const;

/** Queries the defeasible logic program, or solves the argumentation framework, in the file at `path`. */
export function reason(path: string, options: ProgramOptions): Promise<QueryResult>;
export function reason(
  path: string,
  options: FrameworkOptions & { accepted: true },
): Promise<AcceptedArguments>;
export function reason(path: string, options: FrameworkOptions & { count: true }): Promise<ExtensionCount>;
export function reason(
  path: string,
  options?: Pick<FrameworkOptions, "semantics" | "seconds">,
): Promise<ExtensionList>;
export function reason(path: string, options: ReasonOptions): Promise<ReasonResult>;
export async function reason(path: string, options: ReasonOptions = {}): Promise<ReasonResult> {
  const file = await readSourceFile(path, LIMITS.fileBytes);
  const rejectOptions = (keys: readonly (keyof ReasonOptions)[], extensionList: string): void => {
    const unexpectedKey = keys.find((key) => options[key] !== undefined);
    if (unexpectedKey) throw new InputError(`${path}: --${unexpectedKey} is for ${extensionList} files`);
  };
  if (isProgram(file, options)) {
    rejectOptions(FRAMEWORK_OPTIONS, ".apx, .tgf and .af");
    return queryProgramFile(file, options);
  }
  rejectOptions(PROGRAM_OPTIONS, ".delp");
  return solveFramework(file, options);
}

/** Decides by the extension, then the options, then the content: ASPARTIX facts are a valid program too. */
function isProgram(file: SourceFile, options: ReasonOptions): boolean {
  if (PROGRAM_FILE_PATTERN.test(file.name)) return true;
  if (getFormatByExtension(file.name) !== undefined) return false;
  if (PROGRAM_OPTIONS.some((key) => options[key] !== undefined)) return true;
  if (FRAMEWORK_OPTIONS.some((key) => options[key] !== undefined)) return false;
  if (detectFrameworkFormat(file) !== undefined) return false;
  throw new InputError(
    `${file.name}: expected a .delp, .apx, .tgf or .af file; for a program with another extension, give --query`,
  );
}

function queryProgramFile(file: SourceFile, options: ReasonOptions): QueryResult {
  const program = readProgram(file);
  if (options.query === undefined)
    throw new InputError(`${file.name}: give a literal to decide, with --query`);
  return queryNamedProgram(file.name, program, options.query, options);
}

async function solveFramework(file: SourceFile, options: FrameworkOptions): Promise<ReasonResult> {
  if (options.accepted && options.count) throw new InputError("give --accepted or --count, not both");
  const semantics = parseSemantics(options.semantics ?? "preferred");
  const framework = readFramework(file);
  const budget = { seconds: options.seconds };
  try {
    if (options.accepted)
      return { semantics, ...(await findAcceptedArguments(framework, semantics, budget)) };
    if (!options.count) return { semantics, extensions: await extensions(framework, semantics, budget) };
    const count = await countExtensions(framework, semantics, budget);
    return { semantics, count: count <= Number.MAX_SAFE_INTEGER ? Number(count) : String(count) };
  } catch (error) {
    throw error instanceof InputError ? error.addContext(file.name) : error;
  }
}
