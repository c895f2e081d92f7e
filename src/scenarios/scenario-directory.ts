import { formatValue, InputError } from "../errors.ts";
import { getBaseName, type SourceFile } from "../parsing/source-file.ts";
import { catchInputError } from "./candidates.ts";

/** One file of a multi-file scenario. */
export interface ParsedFile<Root> {
  readonly file: SourceFile;
  readonly root: Root;
}

/** Parses `files` in code-unit (locale-independent) order of name. An invalid file's `root` is its error. */
export function parseFiles<Root>(
  files: readonly SourceFile[],
  parse: (file: SourceFile) => Root,
): ParsedFile<Root | InputError>[] {
  return files
    .toSorted((a, b) => (getBaseName(a.name) < getBaseName(b.name) ? -1 : 1))
    .map((file) => ({ file, root: catchInputError(() => parse(file)) }));
}

/** Returns the file that declares the attributes. Throws unless exactly one satisfies `isDomain`. */
export function getDomainFile<Root>(
  scenarioName: string,
  parsedFiles: readonly ParsedFile<Root | InputError>[],
  isDomain: (root: Root) => boolean,
): ParsedFile<Root> {
  const domains = parsedFiles.flatMap(({ file, root }) =>
    root instanceof InputError || !isDomain(root) ? [] : [{ file, root }],
  );
  if (domains.length > 1) {
    const [first, second] = domains.map(({ file }) => formatValue(getBaseName(file.name)));
    throw new InputError(
      `${scenarioName}: ${first} and ${second} are both domains; use one directory per scenario`,
    );
  }
  if (domains.length === 1) return domains[0];
  // A file that could not be parsed is most likely the domain.
  throw (
    parsedFiles.find(({ root }) => root instanceof InputError)?.root ??
    new InputError(`${scenarioName}: no domain file found`)
  );
}
