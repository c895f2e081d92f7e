import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../../src/errors.ts";
import type { Database } from "./database.ts";
import { lockDirectory } from "./directory-lock.ts";
import { DATABASE_FILE, IN_MEMORY, isPostgresUrl } from "./location.ts";
import { SqliteDatabase } from "./sqlite-database.ts";
import { formatCause } from "./storage.ts";
import { syncDirectory } from "./write-file-atomic.ts";

/** How a data directory is opened: locked against other servers, without the lock, or only for reading. */
export type AccessMode = "exclusive" | "shared" | "read";

/** Opens the database that `data` names: a PostgreSQL URL, ":memory:", or a directory, which is created. */
export async function openDatabase(data: string, mode: AccessMode): Promise<Database> {
  if (data === "") throw new InputError('data must be a directory path or a PostgreSQL URL, got ""');
  if (data === IN_MEMORY) return new SqliteDatabase(IN_MEMORY);
  if (isPostgresUrl(data)) return new (await import("./postgres-database.ts")).PostgresDatabase(data);
  // SQLite reads a relative path that starts with "file:" as a URI.
  const path = resolve(data, DATABASE_FILE);
  let releaseLock: (() => Promise<void>) | undefined;
  try {
    if (mode === "read") return new SqliteDatabase(path, { directory: data, readOnly: true });
    const createdDirectory = mkdirSync(data, { recursive: true, mode: 0o700 });
    if (createdDirectory !== undefined) syncDirectory(dirname(createdDirectory));
    if (mode === "exclusive") releaseLock = await lockDirectory(data);
    createPrivateFile(path);
    return new SqliteDatabase(path, { directory: data, onClose: releaseLock });
  } catch (error) {
    await releaseLock?.();
    if (error instanceof InputError) throw error;
    throw mode === "read"
      ? new InputError(`${join(data, DATABASE_FILE)}: cannot read the database (${formatCause(error)})`)
      : new InputError(`${data}: sessions cannot be stored there (${formatCause(error)})`);
  }
}

/** SQLite would create a world-readable file. Its log files take the mode of this one. */
function createPrivateFile(path: string): void {
  try {
    // An existing file is not opened: closing it would drop the POSIX locks of this process's connections.
    closeSync(openSync(path, "wx", 0o600));
    syncDirectory(dirname(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}
