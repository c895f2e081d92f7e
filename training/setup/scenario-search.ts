import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, parse, resolve } from "node:path";
import { InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { getBaseName, getFileStem, type SourceFile } from "../../src/parsing/source-file.ts";
import { catchInputErrorAsync } from "../../src/scenarios/candidates.ts";
import {
  detectFormat,
  EXTENSIONS,
  type ForeignFormat,
  findForeignFiles,
  selectFiles,
} from "../../src/scenarios/formats.ts";
import { createReadError, readSourceFile } from "../support/read-file.ts";

/** The files of one scenario, not yet parsed. */
export interface ScenarioFileSet {
  readonly name: string;
  /** The file or directory, for messages. */
  readonly path: string;
  readonly files: readonly SourceFile[];
  /** The errors of unreadable files that may be part of the scenario. */
  readonly readErrors: readonly InputError[];
}

interface DirectoryContent {
  readonly files: Map<string, SourceFile>;
  readonly readErrors: Map<string, InputError>;
}

const SCENARIO_FILE_PATTERN = /\.(xml|json|ya?ml)$/i;

/** Finds the scenarios at a path. A file in another tool's format selects the scenario that contains the file. */
export class ScenarioSearch {
  readonly fileSets: ScenarioFileSet[] = [];
  /** Warnings about skipped files that have a scenario extension. */
  readonly warnings: string[] = [];
  /** The errors of unreadable files and subdirectories. Each message starts with the path. */
  readonly errors: InputError[] = [];
  /** Real paths of the searched directories, to detect symlink cycles. */
  private readonly visited = new Set<string>();
  private readonly profiles: readonly string[];

  /** @param profiles In a directory with several Genius domains, these select the domain. */
  constructor(profiles: readonly string[] = []) {
    this.profiles = profiles.map((name) => name.normalize());
  }

  async search(path: string): Promise<void> {
    if (await isDirectory(path)) return this.searchDirectory(path, await listEntries(path));
    const file = await readSourceFile(path, LIMITS.fileBytes);
    const format = detectFormat(file) ?? (/\.xml$/i.test(path) ? "genius" : "native");
    if (format === "native") return this.addFile(file);
    const siblings = (await listEntries(dirname(path))).filter((entry) => basename(entry) !== basename(path));
    const { files, readErrors } = await this.readFiles(siblings);
    const parts = [file, ...selectFiles([...files.values()], format)];
    await this.addDirectory(dirname(path), format, parts, readErrors, file);
  }

  private async searchDirectory(directory: string, entries: readonly string[]): Promise<void> {
    const realPath = await realpath(directory);
    if (this.visited.has(realPath)) return;
    this.visited.add(realPath);
    const { files, readErrors } = await this.readFiles(entries);
    const foreign = findForeignFiles([...files.values()]);
    const isScenario =
      foreign && (await this.addDirectory(directory, foreign.format, foreign.files, readErrors));
    for (const entry of entries) {
      const file = files.get(entry);
      if (file === undefined) {
        if (isScenario || !(await isDirectory(entry))) continue;
        const children = await catchInputErrorAsync(() => listEntries(entry));
        if (children instanceof InputError) this.errors.push(children);
        else await this.searchDirectory(entry, children);
      } else if (detectFormat(file) === "native") this.addFile(file);
      else if (!foreign) this.warnings.push(`skipped ${entry}: not a scenario file`);
    }
  }

  /**
   * Adds the scenarios of another tool's directory, or only the one that contains `namedFile`.
   * @returns False for Genius profiles without a domain, whose subdirectories may still hold scenarios.
   */
  private async addDirectory(
    directory: string,
    format: ForeignFormat,
    files: readonly SourceFile[],
    allReadErrors: DirectoryContent["readErrors"],
    namedFile?: SourceFile,
  ): Promise<boolean> {
    const readErrors = [...allReadErrors].flatMap(([path, error]) =>
      EXTENSIONS[format].test(path) ? [error] : [],
    );
    // Imported when needed, since the XML parser is slow to load.
    const genius =
      format === "genius" ? await import("../../src/scenarios/genius/split-domains.ts") : undefined;
    const domains = genius?.findDomainFiles(files) ?? [];
    if (genius === undefined || domains.length < 2) {
      this.addFileSet({ name: basename(resolve(directory)), path: directory, files, readErrors });
      return genius === undefined || domains.length === 1;
    }
    const { groups, unmatched } = genius.splitDomains(files, domains);
    if (namedFile && unmatched.has(namedFile)) throw unmatched.get(namedFile);
    this.errors.push(...unmatched.values());
    const isRequested = (file: SourceFile): boolean =>
      namedFile
        ? file === namedFile
        : this.profiles.includes(getBaseName(file.name)) || this.profiles.includes(getFileStem(file.name));
    const requested = groups.filter((group) => group.files.some(isRequested));
    for (const group of requested.length > 0 ? requested : groups)
      this.addFileSet({ ...group, path: group.files[0].name, readErrors });
    return true;
  }

  private addFile(file: SourceFile): void {
    this.addFileSet({ name: parse(file.name).name, path: file.name, files: [file], readErrors: [] });
  }

  private addFileSet(fileSet: ScenarioFileSet): void {
    if (this.fileSets.push({ ...fileSet, name: fileSet.name.normalize() }) > LIMITS.scenarios) {
      throw new InputError(`${fileSet.files[0].name}: there are more than ${LIMITS.scenarios} scenarios`);
    }
  }

  /** Reads those of `paths` that may belong to a scenario. */
  private async readFiles(paths: readonly string[]): Promise<DirectoryContent> {
    const content: DirectoryContent = { files: new Map(), readErrors: new Map() };
    for (const path of paths) {
      if (!SCENARIO_FILE_PATTERN.test(path) || (await isDirectory(path))) continue;
      const file = await catchInputErrorAsync(() => readSourceFile(path, LIMITS.fileBytes));
      if (file instanceof InputError) content.readErrors.set(path, file);
      else content.files.set(path, file);
    }
    this.errors.push(...content.readErrors.values());
    return content;
  }
}

/** Returns whether `path` is an accessible directory, following symlinks. */
export async function isDirectory(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Lists the paths in `directory` in code-unit order, except dotfiles, node_modules and __MACOSX. */
export async function listEntries(directory: string): Promise<string[]> {
  const names = await readdir(directory).catch((error) => {
    throw createReadError(directory, error);
  });
  if (names.length > LIMITS.scenarios) {
    throw new InputError(
      `${directory}: the directory has ${names.length} entries; the limit is ${LIMITS.scenarios}`,
    );
  }
  return names
    .filter((name) => !/^\.|^node_modules$|^__MACOSX$/.test(name))
    .sort()
    .map((name) => join(directory, name));
}
