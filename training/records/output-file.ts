// The checks of every command that writes a single file: export, report and play.
import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { InputError } from "../../src/errors.ts";
import { CHECKPOINTS_DIRECTORY, RESULT_FILES, SETTINGS_FILE, UNFINISHED_FILE } from "../support/run-files.ts";
import { isRunDirectory } from "./output-directory.ts";
import { loadRecord } from "./record.ts";

/** The files that a scenario directory is read from. */
const SCENARIO_FILES = /\.(xml|ya?ml|json)$/i;

/**
 * Checks that writing `path` loses nothing. `force` allows replacing a regular file, but never an input or a run's file.
 * @param inputPaths The files and scenario directories that the command reads.
 */
export async function assertWritableFile(
  path: string,
  force: boolean,
  inputPaths: readonly string[] = [],
): Promise<void> {
  const exists = existsSync(path);
  if (exists && !statSync(path).isFile()) {
    const kind = statSync(path).isDirectory() ? "a directory" : "a special file";
    throw new InputError(`${path}: expected a regular file, got ${kind}`);
  }
  // A dangling symbolic link counts as an existing file.
  const isListed = exists || (isDirectory(dirname(path)) && lstatSync(path, { throwIfNoEntry: false }));
  if (isListed && !force)
    throw new InputError(`${path}: the file exists; choose another file, or replace it with --force`);
  const input = exists ? inputPaths.find((inputPath) => isReadThrough(path, inputPath)) : undefined;
  if (input !== undefined)
    throw new InputError(`${path}: --out would overwrite the input ${input}; choose another file`);
  if (await isRunFile(path))
    throw new InputError(`${path}: --out would overwrite a file of a saved run; choose another file`);
}

function isDirectory(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function isReadThrough(path: string, inputPath: string): boolean {
  if (!existsSync(inputPath)) return false;
  const [output, input] = [realpathSync.native(path), realpathSync.native(inputPath)];
  return output === input || (output.startsWith(join(input, sep)) && SCENARIO_FILES.test(output));
}

/** A run's report.html is not protected, because `report` writes it again from the record. */
async function isRunFile(path: string): Promise<boolean> {
  const directory = dirname(resolve(path));
  if (basename(directory) === CHECKPOINTS_DIRECTORY) return isRunDirectory(dirname(directory));
  if (!isRunDirectory(directory)) return false;
  const record = await loadRecord(directory).catch(() => undefined);
  const names = [
    ...RESULT_FILES.filter((name) => !name.endsWith(".html")),
    SETTINGS_FILE,
    UNFINISHED_FILE,
    ...(record?.runs.flatMap(({ policy }) => policy ?? []) ?? []),
  ];
  return names.includes(basename(path).toLowerCase());
}
