import type { Policy } from "../../policies/file/policy.ts";
import { InputError } from "../../src/errors.ts";
import { getAlgorithms } from "../learning/training.ts";
import { withPairingsFile } from "../records/pairings-file.ts";
import { loadRecord, type RunRecord, type TrainingRun } from "../records/record.ts";
import { InputResolver } from "../setup/input-resolver.ts";
import { BENCH_OPTIONS } from "../setup/option-schemas.ts";
import { type BenchOptions, DEFAULTS, listSeeds, type RunCallbacks } from "../setup/options.ts";
import { applyPreset } from "../setup/presets.ts";
import { computeMeanCurve } from "../statistics/learning-curve.ts";
import { computeSum } from "../statistics/scores.ts";
import { validateFamily } from "../tournament/comparisons.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";
import { rankEntrants } from "../tournament/ranking.ts";
import { resolveSessionsPerPairing } from "../tournament/tournament.ts";
import { EntrantLoader, type TrainingResults } from "./bench-entrants.ts";
import {
  createRunResult,
  createValidatedTask,
  executeRun,
  type RunDefinition,
  type RunPlan,
  type RunResult,
} from "./run-lifecycle.ts";
import { saveRunOutputs } from "./save-run.ts";

export interface BenchResult extends Leaderboard, RunResult {
  /** The number of turns in all scored sessions. */
  readonly turns: number;
  /** The CPU time of the scored sessions, including scenario setup and analysis. */
  readonly cpuSeconds: number;
  /** The learners that the benchmark trained: one entry for each seed, summed over the scenarios. */
  readonly runs: readonly TrainingRun[];
}

export const BENCH_DEFINITION: RunDefinition<BenchOptions, BenchResult> = {
  command: "bench",
  schema: BENCH_OPTIONS,
  createPlan: createBenchPlan,
  loadResult: async (directory) => createBenchResult(await loadRecord(directory), directory),
};

/** Scores agents against opponents, on every scenario, in every seat and under every seed. */
export function bench(options: BenchOptions = {}, callbacks: RunCallbacks = {}): Promise<BenchResult> {
  return executeRun(BENCH_DEFINITION, options, callbacks);
}

async function createBenchPlan(input: BenchOptions): Promise<RunPlan<BenchResult>> {
  const options = applyPreset(input);
  if (options.transcripts && options.save === false)
    throw new InputError("transcripts needs a run directory, but save is false");
  const sources = await InputResolver.create(options);
  const scenarios = await sources.resolveScenarios(options.scenario);
  const opponents = await sources.resolveAgents(options.opponents);
  const reader = new EntrantLoader(sources, options);
  const entries = await reader.loadSpecs(opponents);
  const seedCounts = entries.map((entry) => entry.seedCount).filter((count) => count > 1);
  const seeds = listSeeds({
    ...options,
    seeds: options.seeds ?? (seedCounts.length > 0 ? Math.min(...seedCounts) : 1),
  });

  validateFamily(
    options,
    entries.map(({ name }) => name),
    seeds.length,
  );
  const algorithms = entries.map(({ name }) => name).filter((name) => Object.hasOwn(getAlgorithms(), name));
  const { task, setupSeconds } = createValidatedTask(sources, scenarios, opponents, algorithms, options);
  const entrants = entries.map((entry) => entry.createEntrant(task, seeds));
  const settings = sources.applyDefaults({
    ...options,
    seeds: seeds.length,
    sessions: resolveSessionsPerPairing(task, options.sessions, entrants),
  });

  const execute: RunPlan<BenchResult>["execute"] = async (dispatcher, directory, notes) => {
    const { tournament, leaderboard } = await withPairingsFile(directory, (file) =>
      rankEntrants("benchmark", task, entrants, settings, dispatcher, file),
    );
    const outputs = {
      command: "bench",
      settings,
      cpuSeconds: setupSeconds + tournament.cpuSeconds,
      runs: reader.trainingResults.map((trainingResults) => createTrainingRun(trainingResults, leaderboard)),
      tournaments: [tournament],
      leaderboards: [leaderboard],
      policies: new Map<string, Policy>(
        entries.flatMap(({ name, policy }) => (policy ? [[name, policy]] : [])),
      ),
      notes: [...notes, ...sources.notes],
    } as const;
    if (directory !== null) await saveRunOutputs(directory, outputs);
    return createBenchResult(outputs, directory);
  };
  return {
    label: "bench",
    settings,
    ...sources.describeInputs(),
    execute,
  };
}

function createBenchResult(
  {
    cpuSeconds,
    runs,
    leaderboards: [leaderboard],
    notes,
  }: Pick<RunRecord, "cpuSeconds" | "runs" | "leaderboards" | "notes">,
  directory: string | null,
): BenchResult {
  return {
    ...createRunResult(directory, notes),
    turns: computeSum(leaderboard.agents.map(({ sessions, length }) => Math.round(sessions * length))),
    cpuSeconds,
    runs: runs.map(({ curve, ...run }) => run),
    ...leaderboard,
  };
}

function createTrainingRun(
  { agent, seed, scenarioResults: learned }: TrainingResults,
  { agents, seeds }: Leaderboard,
): RunRecord["runs"][number] {
  const row = agents[agents.findIndex(({ name }) => name === agent)];
  return {
    agent,
    reward: DEFAULTS.reward,
    seed,
    policy: null,
    episodes: computeSum(learned.map(({ curve }) => curve[curve.length - 1].episode)),
    steps: computeSum(learned.map(({ steps }) => steps)),
    turns: computeSum(learned.map(({ turns }) => turns)),
    cpuSeconds: computeSum(learned.map(({ cpuSeconds }) => cpuSeconds)),
    utility: row.bySeed[seeds.indexOf(seed)],
    curve: computeMeanCurve(learned.map(({ curve }) => curve)),
  };
}
