import type { SweepOptions, SweepResult } from "../training/commands/sweep.ts";
import type { RunCommand } from "../training/records/settings.ts";
import type { SweepRow } from "../training/records/sweep-record.ts";
import type { RunCallbacks, RunOptions } from "../training/setup/options.ts";
import { formatDecimal, formatPercent } from "../training/support/format.ts";
import { formatInterval } from "../training/tournament/interval-scope.ts";
import { formatColumns, printResult, sanitizeLine } from "./output.ts";
import { getExplicitOptions, type RunFlags } from "./run-flags.ts";
import { waitForSignal } from "./signals.ts";

/** The shell convention for termination by SIGINT: 128 + 2. */
const INTERRUPTED_EXIT_CODE = 130;

/** Runs `train` or `bench`, or a sweep of either, with progress output and signal handling. */
export async function runCommand<
  Options extends RunOptions,
  Result extends Pick<SweepResult, "report" | "notes">,
>(
  command: RunCommand,
  file: string | undefined,
  flags: RunFlags<Options>,
  run: (options: Options, callbacks: RunCallbacks) => Promise<Result>,
  formatLines: (result: Result) => string[],
): Promise<void> {
  const { Interrupted } = await import("../training/jobs/executors/executor.ts");
  const { runWithProgress } = await import("./progress.ts");
  const options = await resolveOptions(command, file, getExplicitOptions(flags));
  if (file !== undefined && options.out !== undefined && options.save !== false) {
    const { assertInputsPreserved } = await import("../training/records/output-directory.ts");
    assertInputsPreserved(options.out, [file]);
  }
  const abortController = new AbortController();
  waitForSignal().then(() => abortController.abort());
  const notify = (notice: string): void => console.error(`note: ${sanitizeLine(notice)}`);
  const runWithCallbacks = <Value>(job: (callbacks: RunCallbacks) => Promise<Value>): Promise<Value> =>
    runWithProgress((progress) => job({ progress, notify, signal: abortController.signal }));
  const printRunResult = (result: Pick<SweepResult, "report" | "notes">, lines: string[]): void => {
    const reportLines = result.report === null ? [] : ["", `Report: ${result.report}`];
    printResult(flags.json, result, () => [...lines, ...reportLines], result.notes);
  };
  try {
    if (isSweep(options)) {
      const { sweep } = await import("../training/commands/sweep.ts");
      const { groupSweepRows } = await import("../training/records/sweep-record.ts");
      const result = await runWithCallbacks((callbacks) => sweep(command, options, callbacks));
      printRunResult(result, formatSweepLines(result.swept, groupSweepRows(result)));
    } else {
      const result = await runWithCallbacks((callbacks) => run(options, callbacks));
      printRunResult(result, formatLines(result));
    }
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    const queue = options.queue === undefined ? "" : " --queue ADDRESS";
    const resumeHint =
      error.folder && `. To resume: negym ${command} --resume ${quoteShellArgument(error.folder)}${queue}`;
    console.error(`negym: interrupted${sanitizeLine(resumeHint ?? "")}`);
    process.exitCode = INTERRUPTED_EXIT_CODE;
  }
}

/** Merges saved settings, the experiment file and `flags`. A flag removes its option from the file's sweep. */
async function resolveOptions<Options extends RunOptions>(
  command: RunCommand,
  file: string | undefined,
  flags: Options,
): Promise<Options> {
  const { readApprovedExperiment } = await import("../training/setup/experiment-file.ts");
  const { mergeSavedSettings: withSavedSettings } = await import("../training/records/settings.ts");
  const { sweep, ...fileOptions }: Partial<SweepOptions<RunOptions>> =
    file === undefined ? {} : await readApprovedExperiment(file, command, flags);
  const axes = Object.entries(sweep ?? {}).filter(([key]) => !(key in flags));
  return withSavedSettings(command, {
    ...fileOptions,
    ...flags,
    ...(axes.length > 0 && { sweep: Object.fromEntries(axes) }),
  });
}

function isSweep(options: RunOptions): options is SweepOptions<RunOptions> {
  return "sweep" in options;
}

function formatSweepLines(swept: readonly string[], rowsByLeaderboard: readonly SweepRow[][]): string[] {
  const hasMultipleLeaderboards = rowsByLeaderboard.length > 1;
  const lines = rowsByLeaderboard
    .flat()
    .map(({ values, leaderboard, agent, utility, agreementRate, rival, margin }) => [
      ...values,
      hasMultipleLeaderboards ? `${agent} on ${leaderboard}` : agent,
      rival ?? "-",
      formatDecimal(utility.value),
      formatInterval(utility.interval),
      formatPercent(agreementRate),
      margin === null ? "-" : formatPercent(margin.value, 1),
    ]);
  return formatColumns(
    [[...swept, "agent", "best rival", "utility", "95% interval", "deals", "lead"], ...lines],
    swept.length + 2,
  );
}

/** Quotes `text` as one POSIX shell argument, if necessary. */
function quoteShellArgument(text: string): string {
  return /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
