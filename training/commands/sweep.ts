import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../src/errors.ts";
import type { Dispatcher } from "../jobs/dispatcher.ts";
import { getPointsDirectory } from "../records/output-directory.ts";
import type { TrainingRun } from "../records/record.ts";
import { getResultAffectingOptions } from "../records/settings.ts";
import { expandGrid, type SweepGrid, type SweepPoint } from "../records/sweep-grid.ts";
import {
  createSweepRows,
  formatPointName,
  loadSweep,
  SWEEP_FORMAT,
  SWEEP_VERSION,
  type SweepRow,
} from "../records/sweep-record.ts";
import { getSourceOptions } from "../setup/experiment-file.ts";
import { createSweepSchema } from "../setup/option-schemas.ts";
import type { BenchOptions, RunCallbacks, RunOptions, TrainOptions } from "../setup/options.ts";
import { computeDigest } from "../support/digest.ts";
import { POINTS_DIRECTORY, REPORT_FILE, UNFINISHED_FILE } from "../support/run-files.ts";
import { LEADERBOARD_TITLES } from "../tournament/leaderboard-summary.ts";
import { BENCH_DEFINITION, type BenchResult } from "./bench.ts";
import {
  createRunResult,
  executeRun,
  executeRunWithDispatcher,
  type RunDefinition,
  type RunPlan,
  type RunResult,
} from "./run-lifecycle.ts";
import { loadBestRuns, saveSweep } from "./save-sweep.ts";
import { TRAIN_DEFINITION, type TrainResult } from "./train.ts";

export type SweepOptions<Options extends RunOptions> = Options & { readonly sweep: SweepGrid<Options> };

export interface SweepResult extends RunResult {
  /** The options that vary. */
  readonly swept: readonly string[];
  /** The rows of the main leaderboard, and of the hold-outs that the options requested. */
  readonly rows: readonly SweepRow[];
  /** The rows of the other held-out leaderboards of `train`. */
  readonly heldOutRows: readonly SweepRow[];
  /** The training runs of all points, in order. */
  readonly runs: readonly (TrainingRun & { readonly point: string })[];
}

type PointRunDefinition = RunDefinition<RunOptions, TrainResult | BenchResult>;
type PlanInputs = Pick<RunPlan<unknown>, "inputs" | "inputsWithoutImports" | "inputPaths">;

/** Bounds memory: each running point holds its games and agents. */
const MAX_CONCURRENT_POINTS = 64;

/** Runs `train` or `bench` concurrently at every point of a grid of options, and compares the points. */
export function sweep(
  command: "train",
  options: SweepOptions<TrainOptions>,
  callbacks?: RunCallbacks,
): Promise<SweepResult>;
export function sweep(
  command: "bench",
  options: SweepOptions<BenchOptions>,
  callbacks?: RunCallbacks,
): Promise<SweepResult>;
export function sweep(
  command: "train" | "bench",
  options: SweepOptions<RunOptions>,
  callbacks?: RunCallbacks,
): Promise<SweepResult>;
export function sweep(
  command: "train" | "bench",
  options: SweepOptions<RunOptions>,
  callbacks: RunCallbacks = {},
): Promise<SweepResult> {
  const createPlan = async (settings: SweepOptions<RunOptions>): Promise<RunPlan<SweepResult>> => {
    const inputsBySources = new Map<string, PlanInputs>();
    const definition = withInputChangeCheck(
      command === "train" ? TRAIN_DEFINITION : BENCH_DEFINITION,
      inputsBySources,
    );
    const points = expandGrid(settings.sweep ?? {});
    await validateGridValues(definition, settings, points);
    const distinctInputs = [...inputsBySources.values()];
    return {
      label: "sweep",
      settings,
      inputs: computeDigest(distinctInputs.map(({ inputs }) => inputs)),
      inputsWithoutImports: computeDigest(
        distinctInputs.map(({ inputsWithoutImports }) => inputsWithoutImports),
      ),
      inputPaths: distinctInputs.flatMap(({ inputPaths }) => inputPaths),
      execute: (dispatcher: Dispatcher, directory: string | null, notes: readonly string[]) =>
        executeSweep(definition, settings, points, dispatcher, directory, notes),
    };
  };
  return executeRun(
    { command, schema: createSweepSchema(command).partial(), createPlan },
    options,
    callbacks,
  );
}

/**
 * Rejects inputs that change during the sweep. Points read files as they start, so an edit would confound the results.
 * @param inputsBySources Collects the digest of each combination of scenarios and agents.
 */
function withInputChangeCheck(
  definition: PointRunDefinition,
  inputsBySources: Map<string, PlanInputs>,
): PointRunDefinition {
  const createPlan: PointRunDefinition["createPlan"] = async (options) => {
    const runPlan = await definition.createPlan(options);
    const sourcesKey = JSON.stringify(getSourceOptions(getResultAffectingOptions(options)));
    const { inputs, inputsWithoutImports, inputPaths } = runPlan;
    if (
      inputsBySources.getOrInsert(sourcesKey, { inputs, inputsWithoutImports, inputPaths }).inputs !== inputs
    )
      throw new InputError("a scenario or an agent has changed since the sweep began");
    return runPlan;
  };
  return { ...definition, createPlan };
}

function getPointOptions(
  point: SweepPoint<RunOptions>,
  { sweep, out, force, resume, inputs, ...shared }: SweepOptions<RunOptions>,
): RunOptions {
  return { ...shared, ...point.options };
}

/** Plans one point for each value, so that an invalid value is rejected before any point runs. */
async function validateGridValues(
  definition: PointRunDefinition,
  settings: SweepOptions<RunOptions>,
  points: readonly SweepPoint<RunOptions>[],
): Promise<void> {
  const seen = new Set<string>();
  for (const point of points) {
    const previousSize = seen.size;
    for (const [axis, value] of point.values.entries()) seen.add(`${axis} ${value}`);
    if (seen.size > previousSize)
      await withPointContext(point, settings, () => definition.createPlan(getPointOptions(point, settings)));
  }
}

async function executeSweep(
  definition: PointRunDefinition,
  settings: SweepOptions<RunOptions>,
  points: readonly SweepPoint<RunOptions>[],
  dispatcher: Dispatcher,
  directory: string | null,
  initialWarnings: readonly string[],
): Promise<SweepResult> {
  const swept = Object.keys(settings.sweep);
  const run = async (point: SweepPoint<RunOptions>, dispatcher: Dispatcher) => {
    const outputOptions =
      directory === null
        ? {}
        : { out: join(getPointsDirectory(directory), point.name), resume: true, save: true };
    const options = { ...getPointOptions(point, settings), ...outputOptions, report: false };
    const result = await withPointContext(point, settings, () =>
      executeRunWithDispatcher(definition, options, dispatcher),
    );
    const leaderboards = "leaderboards" in result ? result.leaderboards : [result];
    const rows = createSweepRows({ point: point.name, values: [...point.values] }, leaderboards);
    return {
      notes: result.notes,
      rows: rows.filter(({ leaderboard }) => isRequestedLeaderboard(leaderboard, options)),
      heldOutRows: rows.filter(({ leaderboard }) => !isRequestedLeaderboard(leaderboard, options)),
      runs: result.runs.map((run) => ({
        point: point.name,
        ...run,
        policy:
          directory && run.policy && join(directory, POINTS_DIRECTORY, point.name, basename(run.policy)),
      })),
    };
  };
  const results = await dispatcher.mapConcurrently("sweeping", points, run, MAX_CONCURRENT_POINTS);
  const rows = results.flatMap((result) => result.rows);
  const heldOutRows = results.flatMap((result) => result.heldOutRows);
  // Resuming a finished sweep rewrites its files, and must keep its notes and its report.
  const isFinished = directory !== null && !existsSync(join(directory, UNFINISHED_FILE));
  const saved = isFinished ? await loadSweep(directory).catch(() => undefined) : undefined;
  const notes = [
    ...new Set([...(saved?.notes ?? initialWarnings), ...results.flatMap((result) => result.notes)]),
  ];
  if (directory !== null) {
    const report = settings.report !== false || (isFinished && existsSync(join(directory, REPORT_FILE)));
    const header = { format: SWEEP_FORMAT, version: SWEEP_VERSION, command: definition.command } as const;
    await saveSweep(
      directory,
      {
        ...header,
        swept,
        rows,
        heldOutRows,
        runs: await loadBestRuns(directory, { rows, heldOutRows }, swept),
        notes,
      },
      report,
    );
  }
  return {
    ...createRunResult(directory, notes),
    swept,
    rows,
    heldOutRows,
    runs: results.flatMap(({ runs }) => runs),
  };
}

function isRequestedLeaderboard(title: string, options: TrainOptions): boolean {
  if (title === LEADERBOARD_TITLES.scenarios) return options.holdOutScenarios !== undefined;
  if (title === LEADERBOARD_TITLES.opponents) return options.holdOutOpponents !== undefined;
  return title !== LEADERBOARD_TITLES.both;
}

/** The first failure rejects every running point with the same error object. */
const errorsWithPoint = new WeakSet<InputError>();

/** Prefixes an `InputError` with the name of the first point that throws it. */
async function withPointContext<Result>(
  point: SweepPoint<RunOptions>,
  { sweep }: SweepOptions<RunOptions>,
  operation: () => Promise<Result>,
): Promise<Result> {
  try {
    return await operation();
  } catch (error) {
    if (!(error instanceof InputError) || errorsWithPoint.has(error)) throw error;
    errorsWithPoint.add(error);
    throw error.addContext(`at ${formatPointName({ values: [...point.values] }, Object.keys(sweep))}`);
  }
}
