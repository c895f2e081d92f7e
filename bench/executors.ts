// Times one sweep on each job executor.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MAIN, type Row, timeCommand } from "./subprocess.ts";

/** 16 jobs of about two seconds each. */
const SWEEP = {
  opponents: "basic",
  holdOutOpponents: "none",
  episodes: 300_000,
  sessions: 10,
  seeds: 4,
  sweep: { lambda: [0.3, 0.6, 0.9, 1] },
};

/** Times `SWEEP` on threads and, if `queue` is the address of a Valkey or Redis server, on that queue. */
export async function timeExecutors(directory: string, queue: string | undefined): Promise<Row[]> {
  const file = join(directory, "sweep.json");
  writeFileSync(file, JSON.stringify(SWEEP));
  const timeSweep = (...flags: string[]): number =>
    timeCommand(["train", file, "--out", join(directory, "sweep"), "--force", ...flags]).seconds;
  const times: Record<string, number> = {
    "one thread": timeSweep("--workers=1"),
    "two threads": timeSweep("--workers=2"),
  };
  if (queue !== undefined) {
    const worker = spawn(process.execPath, [MAIN, "worker", "--workers=1"], {
      env: { ...process.env, NEGYM_QUEUE: queue },
    });
    try {
      await once(worker.stderr, "data");
      times["the queue, with one worker"] = timeSweep("--queue", queue);
    } finally {
      worker.kill();
    }
  }
  return Object.entries(times).map(([executor, seconds]) => ({
    place: executor,
    seconds,
    speedUp: times["one thread"] / seconds,
  }));
}
