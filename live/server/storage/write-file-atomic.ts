import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Error codes for a directory without read permission, or on a file system that cannot sync one. */
const UNSUPPORTED_CODES = ["EACCES", "EPERM", "EINVAL", "ENOTSUP"];

/** A string, or its chunks in order if the text may exceed the maximum string length. */
export type FileContent = string | Iterable<string | Uint8Array>;

/**
 * Replaces the file at `path` with `content` atomically.
 * The write-file-atomic package is unsuitable: it treats a short write on a full disk as a success.
 */
export function writeFileAtomic(path: string, content: FileContent, mode?: number): void {
  const temporaryPath = join(dirname(path), `.${basename(path)}.partial`);
  try {
    const file = openSync(temporaryPath, "w", mode);
    try {
      for (const chunk of typeof content === "string" ? [content] : content) writeFileSync(file, chunk);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(temporaryPath, path);
  } catch (error) {
    rmSync(temporaryPath, { force: true });
    throw error;
  }
  syncDirectory(dirname(path));
}

/** Makes the renames in `directory` survive a power failure, where the platform can sync a directory. */
export function syncDirectory(directory: string): void {
  if (process.platform === "win32") return;
  try {
    const descriptor = openSync(directory, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    if (!UNSUPPORTED_CODES.includes(`${(error as NodeJS.ErrnoException).code}`)) throw error;
  }
}
