import { SingleBar } from "cli-progress";
import type { Progress, TrainingMetrics } from "../training/setup/options.ts";
import { formatDecimal } from "../training/support/format.ts";
import { sanitizeLine } from "./output.ts";

const TICK_COUNT = 1000;
const LINE_INTERVAL_MS = 10_000;

/** Runs `job` with its progress on stderr: as a bar that is cleared afterward in a terminal, and otherwise as lines. */
export async function runWithProgress<Result>(job: (progress: Progress) => Promise<Result>): Promise<Result> {
  if (!process.stderr.isTTY) return job(createLineReporter(console.error));
  const bar = new SingleBar({
    format: "{bar} {percentage}% {task}",
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 30,
    stream: process.stderr,
    clearOnComplete: true,
    // Otherwise cli-progress disables the terminal's line wrapping, and Ctrl-C would leave wrapping disabled.
    linewrap: true,
  });
  let isStarted = false;
  try {
    return await job((task, fraction) => {
      const payload = { task: sanitizeLine(task) };
      if (isStarted) bar.update(fraction * TICK_COUNT, payload);
      else bar.start(TICK_COUNT, fraction * TICK_COUNT, payload);
      isStarted = true;
    });
  } finally {
    bar.stop();
  }
}

/** Creates a progress callback for logs. It prints a line when the percentage has changed, at most every 10 seconds. */
export function createLineReporter(printLine: (line: string) => void): Progress {
  let nextLineTime = Date.now() + LINE_INTERVAL_MS;
  let lastStatus = "";
  let latest: { task: string; metrics: TrainingMetrics } | undefined;
  return (task, fraction, metrics) => {
    if (metrics !== undefined) latest = { task, metrics };
    const status = `${sanitizeLine(task)} ${Math.floor(100 * fraction)}%`;
    if (Date.now() < nextLineTime || status === lastStatus) return;
    nextLineTime = Date.now() + LINE_INTERVAL_MS;
    lastStatus = status;
    printLine(`progress: ${status}${latest?.task === task ? formatMetrics(latest.metrics) : ""}`);
  };
}

function formatMetrics({ seed, episode, utility }: TrainingMetrics): string {
  return ` (seed ${seed}, episode ${episode.toLocaleString("en")}, exploring utility ${formatDecimal(utility)})`;
}
