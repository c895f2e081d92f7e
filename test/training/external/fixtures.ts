import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Returns the name of scripted-agent.mjs as an external agent. */
export function createAgentName(behaviour: string, logPath = ""): string {
  return `process:"${process.execPath}" "${join(import.meta.dirname, "scripted-agent.mjs")}" ${behaviour} ${logPath}`.trim();
}

export function readLog(path: string) {
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Returns the logged processes that are still running. A zombie has exited, although it still has an id. */
export function listRunningPids(logPath: string): number[] {
  return readLog(logPath)
    .flatMap(({ pids = [] }) => pids)
    .filter((pid) => {
      try {
        process.kill(pid, 0);
        return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
      } catch {
        return false;
      }
    });
}
