// The lifecycle of every run: output directory, settings, checkpoints, interruption and resumption.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import type { AnyScenario } from "../../envs/core/definition.ts";
import { InputError } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { AgentScope } from "../external/agent-scope.ts";
import { CheckpointStore } from "../jobs/checkpoints.ts";
import { Dispatcher } from "../jobs/dispatcher.ts";
import { Interrupted } from "../jobs/executors/executor.ts";
import { validateLearningOptions } from "../learning/training.ts";
import { assertInputsPreserved, OutputDirectory } from "../records/output-directory.ts";
import {
  assertMatchesSavedRun,
  findResumeDirectory,
  matchesInputs,
  mergeSavedSettings,
  type RunCommand,
  type RunInputs,
  writeSettings,
} from "../records/settings.ts";
import type { InputResolver } from "../setup/input-resolver.ts";
import type { RunCallbacks, RunOptions } from "../setup/options.ts";
import { type AgentFactory, Task } from "../setup/task.ts";
import { startProcessCpuClock } from "../support/cpu.ts";
import { REPORT_FILE } from "../support/run-files.ts";

/** A run whose input has been read and validated. */
export interface RunPlan<Result> extends RunInputs {
  /** The prefix of the default output directory's name. */
  readonly label: string;
  /** The files and directories that the run reads. */
  readonly inputPaths: readonly string[];
  /**
   * @param directory Null if nothing is to be saved.
   * @param warnings Precede the run's own warnings in `notes`, in the result and in the record.
   */
  execute(dispatcher: Dispatcher, directory: string | null, warnings: readonly string[]): Promise<Result>;
}

/** Defines how a command validates, plans and loads its runs. */
export interface RunDefinition<Options extends RunOptions, Result> {
  readonly command: RunCommand;
  readonly schema: z.ZodType;
  createPlan(options: Options): Promise<RunPlan<Result>>;
  /** Loads a finished run's result. If this is absent, resuming a finished run executes its plan again. */
  loadResult?(directory: string): Promise<Result>;
}

/** The fields that the result of every run has. */
export interface RunResult {
  /** The output directory, or null if nothing was saved. */
  readonly folder: string | null;
  /** The path of report.html, or null if there is none. */
  readonly report: string | null;
  /** Warnings for the user, one line each. */
  readonly notes: readonly string[];
}

const CHANGED_INPUTS_WARNING =
  "the scenarios or agents are not those of the run that these settings come from";

/** Validates `input`, merges in a resumed run's saved settings, and executes the run. */
export async function executeRun<Options extends RunOptions, Result extends RunResult>(
  definition: RunDefinition<Options, Result>,
  input: Options,
  callbacks: RunCallbacks,
): Promise<Result> {
  parseWithSchema(definition.schema, input);
  const options = await mergeSavedSettings(definition.command, input);
  parseWithSchema(definition.schema, options);
  return Dispatcher.withDispatcher(options, callbacks, (dispatcher) =>
    executeRunWithDispatcher(definition, options, dispatcher, false),
  );
}

/**
 * Executes a run with validated options, on a dispatcher that other runs may share.
 * @param isNested Whether the run is a point of a sweep, in which case the user resumes the sweep.
 */
export function executeRunWithDispatcher<Options extends RunOptions, Result extends RunResult>(
  definition: RunDefinition<Options, Result>,
  options: Options,
  dispatcher: Dispatcher,
  isNested = true,
): Promise<Result> {
  return AgentScope.runAndClose(() => executeWithAgents(definition, options, dispatcher, isNested));
}

async function executeWithAgents<Options extends RunOptions, Result extends RunResult>(
  definition: RunDefinition<Options, Result>,
  options: Options,
  dispatcher: Dispatcher,
  isNested: boolean,
): Promise<Result> {
  const resumeDirectory = findResumeDirectory(options);
  if (options.save === false && resumeDirectory === undefined) {
    const plan = await definition.createPlan(options);
    return plan.execute(dispatcher, null, getInputNotes(options, plan));
  }
  const outputDirectory = new OutputDirectory(
    { ...options, out: resumeDirectory ?? options.out },
    definition.command,
  );
  try {
    await outputDirectory.lock();
    return await executeInDirectory(definition, options, dispatcher, outputDirectory, isNested);
  } finally {
    await outputDirectory.release();
  }
}

async function executeInDirectory<Options extends RunOptions, Result extends RunResult>(
  { command, createPlan, loadResult }: RunDefinition<Options, Result>,
  options: Options,
  dispatcher: Dispatcher,
  outputDirectory: OutputDirectory,
  isNested: boolean,
): Promise<Result> {
  // Read under the lock, because another run may have changed the directory before that.
  const resumeDirectory = findResumeDirectory(options);
  outputDirectory.validate(resumeDirectory !== undefined, isNested);
  const plan = await createPlan(options);
  if (resumeDirectory === undefined && options.out !== undefined)
    assertInputsPreserved(options.out, plan.inputPaths);
  const inputs =
    resumeDirectory === undefined ? plan.inputs : await assertMatchesSavedRun(resumeDirectory, command, plan);
  if (resumeDirectory !== undefined && loadResult !== undefined && outputDirectory.isFinished)
    return loadResult(resumeDirectory);
  const directory = await outputDirectory.createAndLock(plan.label);
  try {
    if (resumeDirectory === undefined) writeSettings(directory, command, plan);
    const checkpoints = new CheckpointStore(outputDirectory.checkpointDirectory, inputs);
    const result = await plan.execute(
      dispatcher.withCheckpoints(checkpoints),
      directory,
      getInputNotes(options, plan),
    );
    outputDirectory.finish();
    return result;
  } catch (error) {
    if (error instanceof Interrupted) throw new Interrupted(directory);
    if (!outputDirectory.discardIfEmpty() && error instanceof InputError && !isNested)
      error.setMessage(`${error.message}. Completed work is saved in ${directory}; continue with --resume`);
    throw error;
  }
}

/** Creates the shared fields of the result of the run in `directory`. */
export function createRunResult(directory: string | null, notes: readonly string[] = []): RunResult {
  const report = directory && join(directory, REPORT_FILE);
  return { folder: directory, report: report !== null && existsSync(report) ? report : null, notes };
}

/** Creates and times the task that `algorithms` train on, and checks that `options` are valid for it. */
export function createValidatedTask(
  { environment }: InputResolver,
  scenarios: readonly AnyScenario[],
  opponents: readonly AgentFactory[],
  algorithms: readonly string[],
  options: RunOptions,
): { task: Task; setupSeconds: number } {
  const clock = startProcessCpuClock();
  const task = Task.create(environment, scenarios, opponents, options);
  const setupSeconds = clock();
  validateLearningOptions(task, algorithms, options);
  if (options.exploit && (options.conduct || options.hiddenDeadline))
    throw new InputError("exploit cannot be combined with conduct or hiddenDeadline, which a preset may set");
  if (options.exploit) task.assertAllSeatsPlayable("exploit");
  return { task, setupSeconds };
}

function getInputNotes({ inputs }: RunOptions, runInputs: RunInputs): string[] {
  return inputs === undefined || matchesInputs(inputs, runInputs) ? [] : [CHANGED_INPUTS_WARNING];
}
