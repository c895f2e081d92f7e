// The server exits when its input closes, but cannot notice that while an opponent blocks the main thread.
import { Worker, workerData } from "node:worker_threads";
import { assertIntegerInRange } from "../../../src/errors.ts";

const POLL_INTERVAL_MS = 250;
/** The time that the main thread gets to close its environments. */
const GRACE_PERIOD_MS = 2000;

interface WatchedProcesses {
  /** Undefined if the client is not visible from this process, as in a container. */
  readonly clientPid: number | undefined;
  /** Differs from `clientPid` under a launcher such as `npx`. */
  readonly parentPid: number;
}

/** Starts a thread that kills this process, and the process group that it leads, after `clientPid` has ended. */
export function startWatchdog(clientPid: number): void {
  assertIntegerInRange("--parent", clientPid, 1, 2 ** 31 - 1);
  const watchedProcesses: WatchedProcesses = {
    clientPid: isProcessRunning(clientPid) ? clientPid : undefined,
    parentPid: process.ppid,
  };
  new Worker(new URL(import.meta.url), { workerData: { watchedProcesses } }).unref();
}

function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function killServer(): void {
  process.kill(isProcessRunning(-process.pid) ? -process.pid : process.pid, "SIGKILL");
}

function watchProcesses({ clientPid, parentPid }: WatchedProcesses): void {
  const timer = setInterval(() => {
    // A client that has ended but is not yet reaped still accepts signals, but its children have a new parent.
    if (process.ppid === parentPid && (clientPid === undefined || isProcessRunning(clientPid))) return;
    clearInterval(timer);
    setTimeout(killServer, GRACE_PERIOD_MS);
  }, POLL_INTERVAL_MS);
}

if (workerData?.watchedProcesses !== undefined) watchProcesses(workerData.watchedProcesses);
