import { join, parse } from "node:path";
import { listRewardSchemes, rewardScheme } from "../../envs/rewards/resolve.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { InputError, withErrorContext } from "../../src/errors.ts";
import type { Dispatcher } from "../jobs/dispatcher.ts";
import type { JobResult, LearnJob } from "../jobs/job.ts";
import { computeEpisodeCount, createTrainingConfig } from "../learning/training.ts";
import { getStagingPath } from "../records/output-directory.ts";
import { withPairingsFile } from "../records/pairings-file.ts";
import { loadRecord, type RunRecord, type TrainingRun } from "../records/record.ts";
import { type EventFiles, withEventFiles } from "../records/tensorboard.ts";
import { hasLegacyDefaults, splitOpponents, splitScenarios } from "../setup/hold-out.ts";
import { assertContinuable, excludeSeenItems, loadInitialPolicy } from "../setup/initial-policy.ts";
import { InputResolver, loadPolicy } from "../setup/input-resolver.ts";
import { TRAIN_OPTIONS } from "../setup/option-schemas.ts";
import { DEFAULTS, listSeeds, type RunCallbacks, type TrainOptions } from "../setup/options.ts";
import { applyPreset } from "../setup/presets.ts";
import { serializeTask } from "../setup/task-data.ts";
import { computeSum } from "../statistics/scores.ts";
import { parseList } from "../support/lists.ts";
import { writeAtomically } from "../support/write-file.ts";
import { validateFamily } from "../tournament/comparisons.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";
import { sortHeldOutFirst } from "../tournament/leaderboard-summary.ts";
import type { Entrant } from "../tournament/tournament.ts";
import {
  createRunResult,
  createValidatedTask,
  executeRun,
  type RunDefinition,
  type RunPlan,
  type RunResult,
} from "./run-lifecycle.ts";
import { saveRunOutputs } from "./save-run.ts";
import { type Evaluation, planEvaluations, runEvaluations } from "./train-evaluations.ts";

export interface TrainResult extends RunResult {
  /** Ordered by reward scheme, then by seed. `heldOutUtility` is from the strictest held-out leaderboard, if any. */
  readonly runs: readonly (TrainingRun & { readonly heldOutUtility: number | null })[];
  /** One for each run. */
  readonly policies: readonly Policy[];
  /** The learned agents and their baselines: on the training task, then on any held-out scenarios, opponents and both. */
  readonly leaderboards: readonly Leaderboard[];
}

/** The loaded inputs of a training run. */
interface TrainingSetup {
  readonly sources: InputResolver;
  readonly settings: TrainOptions & { readonly algorithm: string; readonly reward: readonly string[] };
  /** The first has the training task. */
  readonly evaluations: readonly Evaluation[];
  /** The CPU-seconds spent setting up the training task. */
  readonly setupSeconds: number;
  readonly initialPolicy: Policy | undefined;
}

export const TRAIN_DEFINITION: RunDefinition<TrainOptions, TrainResult> = {
  command: "train",
  schema: TRAIN_OPTIONS,
  createPlan: createTrainPlan,
  async loadResult(directory) {
    const record = await loadRecord(directory);
    const policies = await Promise.all(
      record.runs.map(({ policy }) => loadPolicy(join(directory, `${policy}`))),
    );
    return createTrainResult(record, policies, directory);
  },
};

/**
 * Trains a policy for each reward scheme and seed, over all the scenarios together. Then evaluates the policies and
 * the heuristics on new sessions without learning, and saves the results.
 */
export function train(options: TrainOptions = {}, callbacks: RunCallbacks = {}): Promise<TrainResult> {
  return executeRun(TRAIN_DEFINITION, options, callbacks);
}

async function createTrainPlan(givenOptions: TrainOptions): Promise<RunPlan<TrainResult>> {
  const { from } = givenOptions;
  const { policy: initialPolicy, options: input } =
    from === undefined
      ? { policy: undefined, options: givenOptions }
      : await loadInitialPolicy(from, givenOptions);
  const { algorithm = DEFAULTS.algorithm, seeds = 1 } = input;
  const sources = await InputResolver.create(input);
  const trainingGroup = hasLegacyDefaults(input) ? undefined : sources.environment.heuristics.trainingGroup;
  const presetOptions = applyPreset(input);
  const options = { ...presetOptions, opponents: presetOptions.opponents ?? trainingGroup };
  if (from !== undefined && initialPolicy !== undefined) sources.addPolicyInput(from, initialPolicy);
  const splits = {
    scenarios: await splitScenarios(sources, options),
    opponents: await splitOpponents(sources, options),
  };
  const { scenarios, opponents } = initialPolicy
    ? excludeSeenItems(initialPolicy, splits, sources.notes)
    : splits;
  const reward = [...new Set(parseList<never>(options.reward ?? DEFAULTS.reward))];
  await Promise.all(reward.map(rewardScheme));

  const { task, setupSeconds } = createValidatedTask(
    sources,
    scenarios.training,
    opponents.training,
    [algorithm],
    options,
  );
  if (initialPolicy !== undefined)
    withErrorContext(`from ${from}`, () => assertContinuable(initialPolicy, task, options, sources.notes));
  const evaluations = planEvaluations(sources, task, scenarios, opponents, options);
  const baselineNames = evaluations.flatMap(({ baselines }) => baselines.map(({ name }) => name));
  validateFamily(options, [...new Set([...reward.map(formatLearnerName), ...baselineNames])], seeds);
  const settings = sources.applyDefaults({
    ...options,
    algorithm,
    reward,
    seeds,
    episodes: computeEpisodeCount(task, options),
  });
  return {
    label: task.games.length === 1 ? task.games[0].name : "generalist",
    settings,
    ...sources.describeInputs(),
    execute: (dispatcher, directory, notes) =>
      withEventFiles(directory, (events) =>
        executeTraining(
          { sources, settings, evaluations, setupSeconds, initialPolicy },
          dispatcher,
          directory,
          events,
          notes,
        ),
      ),
  };
}

async function executeTraining(
  setup: TrainingSetup,
  dispatcher: Dispatcher,
  directory: string | null,
  events: EventFiles | undefined,
  notes: readonly string[],
): Promise<TrainResult> {
  const { sources, settings, evaluations, setupSeconds, initialPolicy } = setup;
  const { algorithm, reward: rewards } = settings;
  const seeds = listSeeds(settings);
  const task = serializeTask(evaluations[0].task);
  const configs = rewards.flatMap((reward) =>
    seeds.map((seed) => ({ ...createTrainingConfig(settings, algorithm, reward, seed), initialPolicy })),
  );
  // External agents are too slow for more episodes, and may learn from them.
  const evaluatesGreedily =
    !hasLegacyDefaults(settings) && !task.opponents.some(({ kind }) => kind === "external");
  const trained = await dispatcher.mapConcurrently("training", configs, (config, dispatcher) =>
    trainPolicy(
      { kind: "learn", arena: task, course: config, ...(evaluatesGreedily && { evaluatesGreedily }) },
      formatPolicyFileName(config, rewards, seeds),
      dispatcher,
      directory,
      events,
    ),
  );
  const policies = trained.map(({ policy }) => policy);

  const learners = rewards.map((reward, rewardIndex): Entrant => {
    const name = formatLearnerName(reward);
    const agents = seeds.map((_, run) =>
      sources.createPolicyAgent(name, policies[rewardIndex * seeds.length + run]),
    );
    return { name, kind: "generalist", getAgent: (_, run) => agents[run] };
  });
  const rankings = await withPairingsFile(directory, (file) =>
    runEvaluations(evaluations, learners, settings, dispatcher, file),
  );
  const leaderboards = rankings.map(({ leaderboard }) => leaderboard);

  const outputs = {
    command: "train",
    settings,
    cpuSeconds: setupSeconds + computeSum(rankings.map(({ tournament }) => tournament.cpuSeconds)),
    runs: trained.map(({ policy: { training }, steps, turns, cpuSeconds, curve }, i) => {
      const { name: agent, bySeed } = leaderboards[0].agents[rewards.indexOf(training.reward)];
      const { reward, seed, episodes } = training;
      const policy = formatPolicyFileName(configs[i], rewards, seeds);
      const utility = bySeed[seeds.indexOf(seed)];
      return {
        agent,
        reward,
        seed,
        policy,
        episodes,
        steps,
        turns,
        cpuSeconds: setupSeconds + cpuSeconds,
        utility,
        curve,
      };
    }),
    tournaments: rankings.map(({ tournament }) => tournament),
    leaderboards,
    policies: new Map(learners.map(({ name }, rewardIndex) => [name, policies[rewardIndex * seeds.length]])),
    notes: [...new Set([...notes, ...sources.notes, ...trained.flatMap((run) => run.notes)])],
  } as const;
  if (directory !== null) await saveRunOutputs(directory, outputs, events);
  return createTrainResult(outputs, policies, directory);
}

/** Trains one policy and stages its file immediately, so that a later failure does not lose it. */
async function trainPolicy(
  job: LearnJob,
  file: string,
  dispatcher: Dispatcher,
  directory: string | null,
  events: EventFiles | undefined,
): Promise<JobResult<"learn">> {
  const result = await dispatcher.run(job, (point) => events?.appendPoint(parse(file).name, point));
  const { policy, stopped } = result;
  const path = directory && getStagingPath(directory, stopped === undefined ? file : `stopped-${file}`);
  if (path !== null) writeAtomically(path, formatPolicy(policy));
  if (stopped === undefined) return result;
  throw new InputError(
    path === null ? stopped : `${stopped}. The last weights with a finite loss are in ${path}`,
  );
}

function formatLearnerName(reward: string): string {
  return `learned (${reward})`;
}

function formatPolicyFileName(
  { reward, seed }: LearnJob["course"],
  rewards: readonly string[],
  seeds: readonly number[],
): string {
  // A formula is not a valid file name.
  const label = listRewardSchemes().some(({ name }) => name === reward)
    ? reward
    : `formula${rewards.indexOf(reward) + 1}`;
  return `policy${rewards.length > 1 ? `-${label}` : ""}${seeds.length > 1 ? `-seed${seed}` : ""}.json`;
}

function createTrainResult(
  { runs, leaderboards, notes }: Pick<RunRecord, "runs" | "leaderboards" | "notes">,
  policies: readonly Policy[],
  directory: string | null,
): TrainResult {
  const [{ agents, seeds }] = sortHeldOutFirst(leaderboards);
  const getHeldOutUtility = ({ agent, seed }: TrainingRun): number | null =>
    (leaderboards.length > 1
      ? agents.find(({ name }) => name === agent)?.bySeed[seeds.indexOf(seed)]
      : null) ?? null;
  return {
    ...createRunResult(directory, notes),
    runs: runs.map(({ curve, ...run }) => ({
      ...run,
      policy: directory && join(directory, `${run.policy}`),
      heldOutUtility: getHeldOutUtility(run),
    })),
    policies,
    leaderboards,
  };
}
