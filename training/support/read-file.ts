import { existsSync, readdirSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { createUnknownNameError, InputError } from "../../src/errors.ts";
import { createFileSizeError, type SourceFile } from "../../src/parsing/source-file.ts";
import { type OneOrMany, parseList } from "./lists.ts";

/** Reads a regular file of at most `maxBytes`. @throws InputError If the file is unreadable or too large. */
export async function readSourceFile(path: string, maxBytes: number): Promise<SourceFile> {
  const throwReadError = (error: unknown): never => {
    throw createReadError(path, error);
  };
  const stats = await stat(path).catch(throwReadError);
  if (stats.isDirectory()) throw new InputError(`${path}: expected a file, got a directory`);
  // A pipe or a device has no size to check, and may never end.
  if (!stats.isFile()) throw new InputError(`${path}: not a regular file`);
  if (stats.size > maxBytes) throw createFileSizeError(path, stats.size, maxBytes);
  return { name: path, bytes: await readFile(path).catch(throwReadError) };
}

/** Converts a file system error to a one-line `InputError`. For a missing path, suggests a sibling's name. */
export function createReadError(path: string, error: unknown): InputError {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "EACCES" || code === "EPERM") return new InputError(`${path}: no permission to read`);
  if (code !== "ENOENT" && code !== "ENOTDIR") return new InputError(`${path}: cannot be read (${code})`);
  const { suggestion } = createUnknownNameError("file", basename(path), listSiblingNames(path));
  return new InputError(`${path}: no such file or directory`, { suggestion });
}

/** Lists the other entries in the parent directory of `path`, sorted. */
export function listSiblingNames(path: string): string[] {
  try {
    return readdirSync(dirname(path))
      .filter((name) => name !== basename(path))
      .sort();
  } catch {
    return [];
  }
}

/** Parses a list like `parseList`, but does not split a path that exists relative to `baseDirectory`. */
export function parsePathList<Item>(input: OneOrMany<string | Item>, baseDirectory = "."): (string | Item)[] {
  const items = (Array.isArray(input) ? input : [input]) as (string | Item)[];
  return items.flatMap((item) =>
    typeof item === "string" && item !== "" && existsSync(resolve(baseDirectory, item))
      ? [item]
      : parseList<Item>(item),
  );
}
