import { mkdir, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lockDirectory } from "../../live/server/storage/directory-lock.ts";
import { InputError } from "../../src/errors.ts";
import { hashContent } from "../support/digest.ts";

/** Error codes of `bind` on a file system without sockets, such as FAT or a virtual machine's shared directory. */
const UNSUPPORTED_CODES = ["EPERM", "ENOTSUP", "ENOSYS", "EINVAL"];

/**
 * Locks an existing output directory, and returns the function that releases the lock.
 * @throws InputError If another process holds the lock. The message names its PID.
 */
export async function lockOutputDirectory(directory: string): Promise<() => Promise<void>> {
  const formatConflict = (pid: number | undefined): string =>
    `${directory}: the directory is in use by ${pid === undefined ? "another process" : `process ${pid}`}; wait for it to end, or choose another --out`;
  try {
    return await lockDirectory(directory, formatConflict);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    if (!UNSUPPORTED_CODES.includes(code))
      throw new InputError(`${directory}: cannot create a lock (${code})`);
    const fallbackDirectory = join(tmpdir(), `negym-${hashContent(await realpath(directory))}`);
    await mkdir(fallbackDirectory, { recursive: true });
    return lockDirectory(fallbackDirectory, formatConflict);
  }
}
