// Prints the result tables of docs/market.md: node dist/bench/market.js result|constants
import { formatColumns } from "../cli/output.ts";
import { generateMarket, type LeaderboardRow, type TrainOptions, train } from "../index.ts";
import { lookUpByName } from "../src/errors.ts";
import { type ArgumentConstants, CONSTANT_NAMES, DEFAULT_CONSTANTS } from "../src/persuasion/constants.ts";
import { pairedTest } from "../training/statistics/paired.ts";

interface ExperimentBudget {
  /** Numbers of training societies and of held-out evaluation societies. */
  readonly trainingScenarioCount: number;
  readonly heldOutScenarioCount: number;
  readonly episodes: number;
  readonly seeds: number;
}

const FULL_BUDGET: ExperimentBudget = {
  trainingScenarioCount: 100,
  heldOutScenarioCount: 200,
  episodes: 50_000,
  seeds: 5,
};
const REDUCED_BUDGET: ExperimentBudget = {
  trainingScenarioCount: 50,
  heldOutScenarioCount: 100,
  episodes: 20_000,
  seeds: 1,
};

function generateSocieties(firstSeed: number, count: number, constants: Partial<ArgumentConstants>) {
  return Array.from({ length: count }, (_, i) => ({
    ...generateMarket(firstSeed + i),
    name: `generated:${firstSeed + i}`,
    constants,
  }));
}

/** Trains a learner, and evaluates it and the baselines on the held-out societies. */
async function trainAndEvaluate(
  budget: ExperimentBudget,
  constants: Partial<ArgumentConstants>,
  options: TrainOptions = {},
) {
  const { leaderboards } = await train({
    env: "market",
    scenario: generateSocieties(1001, budget.trainingScenarioCount, constants),
    holdOutScenarios: generateSocieties(2001, budget.heldOutScenarioCount, constants),
    episodes: budget.episodes,
    seed: 1000,
    seeds: budget.seeds,
    sessions: 1,
    workers: 1,
    save: false,
    ...options,
  });
  const [learned, ...baselines] = leaderboards[1].agents;
  return {
    learned,
    baselines: baselines.sort((a, b) => b.utility - a.utility),
    leaderboard: leaderboards[1],
  };
}

async function trainWithoutArguments(budget: ExperimentBudget): Promise<LeaderboardRow> {
  const { learned } = await trainAndEvaluate(budget, {}, { schedule: "silent" });
  return { ...learned, name: "learned, without arguments" };
}

function formatLead(agent: LeaderboardRow, baseline: LeaderboardRow): string {
  const [agentUtilities, baselineUtilities] = [agent, baseline].map(({ bySeed }) =>
    bySeed.map((utility) => [utility]),
  );
  const { margin } = pairedTest(agentUtilities, baselineUtilities);
  const formatPercent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;
  if (margin === null) return "-";
  return (
    formatPercent(margin.value) +
    (margin.interval ? ` (${margin.interval.map(formatPercent).join(" to ")})` : "")
  );
}

async function createResultTable(): Promise<string[][]> {
  const { learned, baselines, leaderboard } = await trainAndEvaluate(FULL_BUDGET, {});
  const rows = [learned, await trainWithoutArguments(FULL_BUDGET), ...baselines].map((agent) => [
    agent.name,
    ...[agent.utility, ...agent.byOpponent].map((utility) => utility.toFixed(3)),
    agent === learned ? "" : formatLead(learned, agent),
  ]);
  return [["agent", "utility", ...leaderboard.opponents, "the learner's lead"], ...rows];
}

async function createSensitivityTable(): Promise<string[][]> {
  // The constants affect only arguments, so one learner without arguments serves every row.
  const silent = await trainWithoutArguments(REDUCED_BUDGET);
  const changes = CONSTANT_NAMES.flatMap((name) =>
    [0.5, 2].map((factor) => ({ [name]: factor * DEFAULT_CONSTANTS[name] })),
  );
  const rows = [["change", "utility", "over no arguments", "over the best baseline", "which is"]];
  for (const change of [{}, ...changes]) {
    const { learned, baselines } = await trainAndEvaluate(REDUCED_BUDGET, change);
    const [best] = baselines;
    const leads = [formatLead(learned, silent), formatLead(learned, best)];
    rows.push([JSON.stringify(change), learned.utility.toFixed(3), ...leads, best.name]);
  }
  return rows;
}

const table = await lookUpByName("table", process.argv[2] ?? "result", {
  result: createResultTable,
  constants: createSensitivityTable,
})();
console.log(formatColumns(table).join("\n"));
