import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { syncDirectory } from "../../live/server/storage/write-file-atomic.ts";
import { InputError } from "../../src/errors.ts";
import type { RunOptions } from "../setup/options.ts";
import {
  CHECKPOINTS_DIRECTORY,
  POINTS_DIRECTORY,
  POLICY_FILES,
  RESULT_FILES,
  RUNS_DIRECTORY,
  SETTINGS_FILE,
  UNFINISHED_FILE,
  UNFINISHED_POINTS_DIRECTORY,
} from "../support/run-files.ts";
import { withWriteErrorContext } from "../support/write-file.ts";
import { lockOutputDirectory } from "./directory-lock.ts";

/** The subdirectories that a run deletes or replaces as a whole. */
const MANAGED_DIRECTORIES = [CHECKPOINTS_DIRECTORY, POINTS_DIRECTORY, UNFINISHED_POINTS_DIRECTORY];

const REMOVE_OPTIONS = { recursive: true, force: true };

/** A run's output directory. Call `lock`, `validate`, `createAndLock`, `finish` or `discardIfEmpty`, and `release`. */
export class OutputDirectory {
  private path: string | undefined;
  private readonly command: string;
  private readonly force: boolean;
  private isResumed = false;
  private isNew = true;
  private isDiscarded = false;
  private unlock: (() => Promise<void>) | undefined;

  constructor({ out, force = false }: Pick<RunOptions, "out" | "force">, command: string) {
    this.path = out;
    this.command = command;
    this.force = force;
    withWriteErrorContext(out ?? RUNS_DIRECTORY, () => assertWritableDirectory(out ?? RUNS_DIRECTORY));
  }

  /** Locks the directory if it exists. Otherwise `createAndLock` locks it. */
  async lock(): Promise<void> {
    if (this.path !== undefined && existsSync(this.path))
      this.unlock ??= await lockOutputDirectory(this.path);
  }

  /**
   * Rejects a directory that the run must not write to, before any work is done.
   * @param isResumed Whether the run continues the one in the directory.
   * @param isNested Whether the run is a point of a sweep.
   */
  validate(isResumed: boolean, isNested: boolean): void {
    const { path } = this;
    this.isResumed = isResumed;
    if (path === undefined || isResumed) return;
    if (!isNested) assertOutsideManagedDirectories(path);
    if (!containsRun(path)) return;
    this.assertReplaceable(path);
    if (this.force) return;
    const alternative = existsSync(join(path, UNFINISHED_FILE))
      ? "continue with --resume"
      : "choose another --out";
    throw new InputError(
      `${path}: the directory holds an earlier run; ${alternative}, or replace that run with --force`,
    );
  }

  get checkpointDirectory(): string {
    return join(this.path ?? RUNS_DIRECTORY, CHECKPOINTS_DIRECTORY);
  }

  /** Whether the resumed run has already finished. */
  get isFinished(): boolean {
    return !existsSync(join(this.path ?? RUNS_DIRECTORY, UNFINISHED_FILE));
  }

  /** Creates the directory and returns its path. The default is the first unused of runs/LABEL-1, runs/LABEL-2... */
  async createAndLock(label: string): Promise<string> {
    this.path ??= createNumberedDirectory(join(RUNS_DIRECTORY, createSlug(label) || "run"));
    if (this.unlock === undefined) {
      const { path } = this;
      withWriteErrorContext(path, () => mkdirSync(path, { recursive: true }));
      await this.lock();
      // Another run may have finished there since `validate`.
      if (containsRun(path) && !this.force) {
        await this.release();
        this.path = createNumberedDirectory(resolve(path));
        return this.createAndLock(label);
      }
      this.assertReplaceable(path);
    } else this.isNew = false;
    withWriteErrorContext(this.path, () => mkdirSync(this.checkpointDirectory, { recursive: true }));
    if (!this.isResumed && existsSync(join(this.path, POINTS_DIRECTORY))) {
      const pointsDirectory = join(this.path, UNFINISHED_POINTS_DIRECTORY);
      rmSync(pointsDirectory, REMOVE_OPTIONS);
      withWriteErrorContext(pointsDirectory, () => mkdirSync(pointsDirectory));
    }
    return this.path;
  }

  finish(): void {
    const { path = RUNS_DIRECTORY } = this;
    const pointsDirectory = join(path, UNFINISHED_POINTS_DIRECTORY);
    if (existsSync(pointsDirectory)) {
      rmSync(join(path, POINTS_DIRECTORY), REMOVE_OPTIONS);
      if (hasMatchingEntry(pointsDirectory, /./)) renameSync(pointsDirectory, join(path, POINTS_DIRECTORY));
      else rmdirSync(pointsDirectory);
    }
    if (!this.isFinished) renameSync(join(path, UNFINISHED_FILE), join(path, SETTINGS_FILE));
    withWriteErrorContext(path, () => syncDirectory(path));
    rmSync(this.checkpointDirectory, REMOVE_OPTIONS);
  }

  /** Removes a failed run's files if it saved no work, and returns whether they were removed. */
  discardIfEmpty(): boolean {
    const { path = RUNS_DIRECTORY } = this;
    const pointsDirectory = getPointsDirectory(path);
    if (this.isResumed || hasCheckpoints(path) || hasMatchingEntry(pointsDirectory, /./)) return false;
    for (const entry of [this.checkpointDirectory, pointsDirectory, join(path, UNFINISHED_FILE)])
      rmSync(entry, REMOVE_OPTIONS);
    this.isDiscarded = true;
    return true;
  }

  /** Releases the lock, and removes a directory that was created for a discarded run. */
  async release(): Promise<void> {
    const { path = RUNS_DIRECTORY } = this;
    await this.unlock?.();
    this.unlock = undefined;
    if (this.isDiscarded && this.isNew && !hasMatchingEntry(path, /./)) rmdirSync(path);
  }

  /** Rejects what not even `force` may replace. */
  private assertReplaceable(path: string): void {
    if (this.command !== "train" && containsTraining(path))
      throw new InputError(
        `${path}: the directory holds trained policies, and their record would be lost; choose another --out`,
      );
    const foreignRun = listPointDirectories(path).find(
      (point) => !/^\d+(-|$)/.test(basename(point)) && containsRun(point),
    );
    if (foreignRun !== undefined)
      throw new InputError(
        `${path}: replacing the sweep would delete the separate run ${foreignRun}; move it`,
      );
  }
}

/** Checks whether `directory` holds the settings of a run, finished or not. */
export function isRunDirectory(directory: string): boolean {
  return [SETTINGS_FILE, UNFINISHED_FILE].some((name) => existsSync(join(directory, name)));
}

/** Checks whether the unfinished run in `directory` has saved any work. */
export function hasCheckpoints(directory: string): boolean {
  return hasMatchingEntry(join(directory, CHECKPOINTS_DIRECTORY), /./);
}

/** Rejects input files that a run in `outputDirectory` may overwrite or delete. */
export function assertInputsPreserved(outputDirectory: string, inputPaths: readonly string[]): void {
  const root = resolveRealPath(outputDirectory);
  const isReplaced = (path: string): boolean => {
    const [name] = relative(root, path).split(sep);
    return [...RESULT_FILES, ...MANAGED_DIRECTORIES].includes(name) || POLICY_FILES.test(name);
  };
  for (const input of inputPaths.filter((path) => existsSync(path))) {
    // For a symbolic link, both the link and its target must survive.
    if ([resolveRealPath(input), join(resolveRealPath(dirname(input)), basename(input))].some(isReplaced))
      throw new InputError(
        `${input}: a run in ${outputDirectory} would replace this input; copy it elsewhere, or choose another --out`,
      );
  }
}

function assertOutsideManagedDirectories(outputDirectory: string): void {
  for (let path = resolveRealPath(outputDirectory); path !== dirname(path); path = dirname(path)) {
    if (MANAGED_DIRECTORIES.includes(basename(path)) && isRunDirectory(dirname(path)))
      throw new InputError(
        `${outputDirectory}: ${basename(path)} belongs to the run in ${dirname(path)}; choose another --out`,
      );
  }
}

/** Resolves the symbolic links in the part of `path` that exists. */
function resolveRealPath(path: string): string {
  const existing = findExistingAncestor(path);
  return join(realpathSync.native(existing), relative(existing, resolve(path)));
}

function findExistingAncestor(path: string): string {
  let existing = resolve(path);
  while (!existsSync(existing)) existing = dirname(existing);
  return existing;
}

function listPointDirectories(directory: string): string[] {
  return [POINTS_DIRECTORY, UNFINISHED_POINTS_DIRECTORY]
    .map((name) => join(directory, name))
    .filter((parent) => existsSync(parent))
    .flatMap((parent) => readdirSync(parent, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** Checks for policies, in a sweep's points too, and for an unfinished training, whose checkpoints hold its policies. */
function containsTraining(directory: string): boolean {
  const unfinished = join(directory, UNFINISHED_FILE);
  return (
    hasMatchingEntry(directory, POLICY_FILES) ||
    (existsSync(unfinished) && /"command":\s*"train"/.test(readFileSync(unfinished, "utf8"))) ||
    listPointDirectories(directory).some(containsTraining)
  );
}

/** Returns the path of a file until its run finishes, so that the file never mixes with an earlier run's files. */
export function getStagingPath(directory: string, name: string): string {
  return join(directory, CHECKPOINTS_DIRECTORY, name);
}

/** Moves the file `name` from its staging path into `directory`. */
export function publishStagedFile(directory: string, name: string): void {
  withWriteErrorContext(join(directory, name), () =>
    renameSync(getStagingPath(directory, name), join(directory, name)),
  );
}

/** Returns the directory that holds the running sweep's points. */
export function getPointsDirectory(directory: string): string {
  return join(
    directory,
    existsSync(join(directory, UNFINISHED_POINTS_DIRECTORY)) ? UNFINISHED_POINTS_DIRECTORY : POINTS_DIRECTORY,
  );
}

/** Converts `name` to a path segment that is safe on every platform. */
export function createSlug(name: string): string {
  return name.normalize("NFD").replace(/\p{M}/gu, "").replace(/\W+/g, "-").slice(0, 60).replace(/^-|-$/g, "");
}

function containsRun(directory: string): boolean {
  const names = [...RESULT_FILES, SETTINGS_FILE, UNFINISHED_FILE, POINTS_DIRECTORY];
  return names.some((name) => existsSync(join(directory, name))) || hasMatchingEntry(directory, POLICY_FILES);
}

function hasMatchingEntry(directory: string, pattern: RegExp): boolean {
  return existsSync(directory) && readdirSync(directory).some((name) => pattern.test(name));
}

function assertWritableDirectory(directory: string): void {
  const existing = findExistingAncestor(directory);
  if (!statSync(existing).isDirectory())
    throw new InputError(`${directory}: cannot create the directory, because ${existing} is a file`);
  accessSync(existing, constants.W_OK);
}

function createNumberedDirectory(stem: string): string {
  for (let suffix = 1; ; suffix++) {
    const directory = `${stem}-${suffix}`;
    // `mkdirSync` returns `undefined` if the directory existed, so two runs never get the same one.
    if (
      !existsSync(directory) &&
      withWriteErrorContext(directory, () => mkdirSync(directory, { recursive: true })) !== undefined
    )
      return directory;
  }
}
