import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { type FileContent, writeFileAtomic } from "../../live/server/storage/write-file-atomic.ts";
import { InputError } from "../../src/errors.ts";

/** Writes a file atomically, and creates its parent directory if needed. */
export function writeAtomically(path: string, content: FileContent): void {
  withWriteErrorContext(path, () => {
    if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic(path, content);
  });
}

/** Runs `operation`, and converts a file system error to an `InputError` about `path`. */
export function withWriteErrorContext<Result>(path: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new InputError(
      `${path}: cannot write to this path (${code === "ENOSPC" ? "the disk is full" : code})`,
    );
  }
}
