// No handler runs after SIGKILL or when a thread is terminated, but the end of a pipe is always seen. So a separate
// process holds the list of child processes and temporary directories, and removes them when its stdin closes.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";

const ENTRY_PATH = join(import.meta.dirname, `reaper-entry${extname(import.meta.filename)}`);

/** Arguments of `process.kill`, and directories. */
const resources = new Set<number | string>();
let reaper: ChildProcess | undefined;

/**
 * Kills the process group of `child` when this thread ends, however it ends. Spawn `child` with `detached`.
 * @returns A function that kills it now.
 */
export function registerProcess(pid: number): () => void {
  // Windows has no process groups.
  const target = process.platform === "win32" ? pid : -pid;
  return registerResource(target, () => {
    try {
      process.kill(target, "SIGKILL");
    } catch {
      // The group has already exited.
    }
  });
}

/** A directory that is created on first use, and deleted by `remove` or when this thread ends. */
export class TemporaryDirectory {
  private created: { path: string; remove: () => void } | undefined;

  get path(): string {
    if (this.created === undefined) {
      const path = mkdtempSync(join(tmpdir(), "negym-agent-"));
      const remove = registerResource(path, () =>
        rmSync(path, { recursive: true, force: true, maxRetries: 3 }),
      );
      this.created = { path, remove };
    }
    return this.created.path;
  }

  remove(): void {
    this.created?.remove();
    this.created = undefined;
  }
}

function registerResource(resource: number | string, release: () => void): () => void {
  reaper ??= startReaper();
  resources.add(resource);
  reaper.stdin?.write(`${JSON.stringify(["add", resource])}\n`);
  return () => {
    if (!resources.delete(resource)) return;
    release();
    reaper?.stdin?.write(`${JSON.stringify(["delete", resource])}\n`);
    if (resources.size > 0) return;
    reaper?.kill("SIGKILL");
    reaper = undefined;
  };
}

function startReaper(): ChildProcess {
  // Detached, so that a signal to the terminal's process group does not reach it.
  const child = spawn(process.execPath, [ENTRY_PATH], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { ...process.env, NODE_OPTIONS: "" },
    windowsHide: true,
  });
  child.stdin.on("error", () => {});
  (child.stdin as Socket).unref();
  child.unref();
  return child;
}
