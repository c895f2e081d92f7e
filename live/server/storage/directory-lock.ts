import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdir, realpath, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../../src/errors.ts";

/** Six hexadecimal digits of the holder's PID, then six random ones. A busy holder could not answer a query. */
const LOCK_NAME_PATTERN = /^lock-([0-9a-f]{6})[0-9a-f]{6}$/;
/** A Unix socket's path is limited to about 100 bytes. */
const MAX_DIRECTORY_PATH_BYTES = 80;

/**
 * Locks `directory` for this process, and returns a function that releases the lock.
 *
 * The lock is a listening socket: the operating system closes it however the process exits, and unlike a PID it
 * works across containers. Each process listens before it checks for other locks, so if two start together, at
 * least one detects the other.
 * @param formatConflict Formats the error message from the holder's PID, which is `undefined` on Windows.
 */
export async function lockDirectory(
  directory: string,
  formatConflict: (pid: number | undefined) => string = () =>
    `${directory}: another server is using this directory`,
): Promise<() => Promise<void>> {
  const realPath = await realpath(directory);
  const name = `lock-${process.pid.toString(16).padStart(6, "0")}${randomBytes(3).toString("hex")}`;
  const server = createServer((socket) => socket.destroy()).unref();
  const releaseLock = async (): Promise<void> => {
    await new Promise((resolve) => server.close(resolve));
    await rm(join(realPath, name), { force: true });
  };

  if (process.platform === "win32") {
    // Windows named pipes are not files, and only one process can listen on each.
    const pipe = `\\\\.\\pipe\\negym-${createHash("sha256").update(realPath).digest("hex")}`;
    await once(server.listen(pipe), "listening").catch(() =>
      Promise.reject(new InputError(formatConflict(undefined))),
    );
    return releaseLock;
  }

  const shortPath = Buffer.byteLength(realPath) > MAX_DIRECTORY_PATH_BYTES ? join(tmpdir(), name) : realPath;
  if (shortPath !== realPath) await symlink(realPath, shortPath);
  try {
    await once(server.listen(join(shortPath, name)), "listening");
    for (const otherLock of (await readdir(realPath)).filter(
      (file) => LOCK_NAME_PATTERN.test(file) && file !== name,
    )) {
      if (await isListening(join(shortPath, otherLock)))
        throw new InputError(formatConflict(Number.parseInt(otherLock.replace(LOCK_NAME_PATTERN, "$1"), 16)));
      await rm(join(realPath, otherLock), { force: true });
    }
    return releaseLock;
  } catch (error) {
    await releaseLock();
    throw error;
  } finally {
    if (shortPath !== realPath) await rm(shortPath);
  }
}

/** Returns whether a process listens on the socket at `path`. An unexpected error counts as true. */
async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT", "ENOTSOCK"].includes(`${(error as NodeJS.ErrnoException).code}`);
  } finally {
    socket.destroy();
  }
}
