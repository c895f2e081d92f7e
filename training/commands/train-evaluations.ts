// The leaderboards of a training run: seen and held-out scenarios, by seen and held-out opponents.
import type { AnyScenario } from "../../envs/core/definition.ts";
import { InputError } from "../../src/errors.ts";
import type { Dispatcher } from "../jobs/dispatcher.ts";
import type { PairingsFile } from "../records/pairings-file.ts";
import { type HoldOutSplit, hasLegacyDefaults } from "../setup/hold-out.ts";
import type { InputResolver } from "../setup/input-resolver.ts";
import type { TrainOptions } from "../setup/options.ts";
import { assertCanEvaluate } from "../setup/policy-scope.ts";
import { type AgentFactory, Task } from "../setup/task.ts";
import { LEADERBOARD_TITLES } from "../tournament/leaderboard-summary.ts";
import { type Ranking, rankEntrants } from "../tournament/ranking.ts";
import { createFixedEntrant, type Entrant } from "../tournament/tournament.ts";

/** What one leaderboard scores the learned policies on, and against which baselines. */
export interface Evaluation {
  readonly title: string;
  readonly task: Task;
  readonly baselines: readonly AgentFactory[];
}

/** Plans the evaluations of a policy that trains on `task`, starting with `task` itself. */
export function planEvaluations(
  resolver: InputResolver,
  task: Task,
  scenarios: HoldOutSplit<AnyScenario>,
  opponents: HoldOutSplit<AgentFactory>,
  options: TrainOptions,
): Evaluation[] {
  const league: AgentFactory[] = resolver.environment.heuristics.entries
    .filter(({ isRandomised }) => !isRandomised)
    .map(({ factory }) => factory);
  const namedOpponents = [...opponents.training, ...(opponents.isDefault ? [] : opponents.heldOut)];
  // The opponents of a preset are all randomised, which would leave no baseline.
  const baselines =
    resolver.getBaselines() ??
    (options.preset ? league : namedOpponents.filter((agent) => league.includes(agent)));
  const heldOutBaselines = hasLegacyDefaults(options) ? baselines : (resolver.getBaselines() ?? league);
  const withHeldOutOpponents = (title: string, seenTask: Task | undefined): Evaluation[] =>
    seenTask === undefined || opponents.heldOut.length === 0
      ? []
      : [{ title, task: seenTask.with({ opponents: opponents.heldOut }), baselines: heldOutBaselines }];

  const scenarioTask = createHeldOutScenarioTask(resolver, task, scenarios);
  const onScenarios = scenarioTask
    ? [{ title: LEADERBOARD_TITLES.scenarios, task: scenarioTask, baselines }]
    : [];
  const onOpponents = withHeldOutOpponents(LEADERBOARD_TITLES.opponents, task);
  const evaluations = [
    { title: LEADERBOARD_TITLES.training, task, baselines },
    // A default hold-out does not change the index of a requested one.
    ...(scenarios.isDefault && !opponents.isDefault
      ? [...onOpponents, ...onScenarios]
      : [...onScenarios, ...onOpponents]),
    ...(hasLegacyDefaults(options) ? [] : withHeldOutOpponents(LEADERBOARD_TITLES.both, scenarioTask)),
  ];
  for (const evaluation of evaluations) {
    assertCanEvaluate(task, evaluation.task);
    resolver.notes.push(...evaluation.task.getOpponentWarnings());
  }
  return evaluations;
}

/** Scenarios that the user did not request cannot fail the run: if the policy cannot play them, they are skipped. */
function createHeldOutScenarioTask(
  resolver: InputResolver,
  task: Task,
  { heldOut, isDefault }: HoldOutSplit<AnyScenario>,
): Task | undefined {
  if (heldOut.length === 0) return undefined;
  try {
    const heldOutTask = Task.create(task.environment, heldOut, task.opponents, task.options);
    assertCanEvaluate(task, heldOutTask);
    return heldOutTask;
  } catch (error) {
    if (!isDefault || !(error instanceof InputError)) throw error;
    resolver.notes.push(`no scenarios were held out: ${error.message}`);
    return undefined;
  }
}

/** Scores `learners` and the baselines in each evaluation. */
export async function runEvaluations(
  evaluations: readonly Evaluation[],
  learners: readonly Entrant[],
  options: TrainOptions,
  dispatcher: Dispatcher,
  pairingsFile: PairingsFile | undefined,
): Promise<Ranking[]> {
  const rankings: Ranking[] = [];
  for (const { title, task, baselines } of evaluations) {
    const entrants = [...learners, ...baselines.map(createFixedEntrant)];
    // A best response does not depend on the opponents, so it is trained once for each set of scenarios.
    const earlier = rankings.find(({ tournament }) => tournament.task.games === task.games)?.leaderboard;
    const rankingOptions = earlier === undefined ? options : { ...options, exploit: false };
    const { tournament, leaderboard } = await rankEntrants(
      title,
      task,
      entrants,
      rankingOptions,
      dispatcher,
      pairingsFile,
    );
    const agents = leaderboard.agents.map((row) => ({
      ...row,
      bestResponse: (earlier?.agents.find(({ name }) => name === row.name) ?? row).bestResponse,
    }));
    rankings.push({ tournament, leaderboard: { ...leaderboard, agents } });
  }
  return rankings;
}
