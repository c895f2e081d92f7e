// The workloads on which `offers` is compared with NegMAS and negmas-rl.
import { join } from "node:path";
import type { BenchResult, TrainResult } from "../index.ts";
import { LEAGUE } from "../policies/heuristic/offers/index.ts";
import { loadScenarios } from "../training/setup/scenario-loader.ts";
import { type Row, selectMedianRun, timeCall } from "./subprocess.ts";

const LIBRARY = "../index.js";

/** Measures evaluation, training and `env.step` rates on two Genius scenarios. */
export function measurePeerRates(dataDirectory: string): Row[] {
  return ["2010/ItexvsCypress", "2011/Energy"].flatMap((name) => {
    const scenario = join(dataDirectory, "genius", name);
    const boulware = { agents: "boulware", opponents: "boulware", rounds: 100, sessions: 25_000 };
    const createStepBenchmark = (offersOnly: boolean) => (): number =>
      timeCall<number>("./loops.js", "measureStepRate", scenario, offersOnly).result;
    const benchmarks = {
      "Boulware against Boulware, turns": () => measureScoringRate({ scenario, ...boulware }),
      "default training, turns": () => measureTrainingRate({ scenario, opponents: "basic" }).rate,
      "training against population, turns": () =>
        measureTrainingRate({ scenario, opponents: "population" }).rate,
      "env.step, random legal actions": createStepBenchmark(false),
      "env.step, random offers": createStepBenchmark(true),
    };
    return Object.entries(benchmarks).map(([work, run]) => ({
      scenario: name,
      work,
      perCpuSecond: selectMedianRun(run, Number),
    }));
  });
}

/** Measures the league's round robin, and the three slowest agent-scenario pairs in self-play. */
export async function measureLeagueRates(dataDirectory: string): Promise<Row[]> {
  const scenario = ["2010", "2011"].map((year) => join(dataDirectory, "genius", year));
  const league = { agents: "league", opponents: "league" };
  const rows = [{ work: "round robin", perCpuSecond: measureScoringRate({ scenario, ...league }) }];
  const selfPlayRows = [];
  for (const loaded of await loadScenarios(scenario)) {
    const rates = timeCall<number[]>("./loops.js", "measureSelfPlayRates", loaded.scenario).result;
    for (const [i, perCpuSecond] of rates.entries())
      selfPlayRows.push({
        work: `${LEAGUE.entries[i].factory.name} on ${loaded.scenario.name}`,
        perCpuSecond,
      });
  }
  return [...rows, ...selfPlayRows.sort((a, b) => a.perCpuSecond - b.perCpuSecond).slice(0, 3)];
}

/** Measures the time to compute the Pareto front of two large scenarios. */
export function measureAnalysisTimes(dataDirectory: string): Row[] {
  return ["2011/Energy", "2014/30issues"].map((scenario) => ({
    scenario,
    milliseconds: selectMedianRun(
      () =>
        timeCall<number>("./loops.js", "timeFirstAnalysis", join(dataDirectory, "genius", scenario)).result,
      Number,
    ),
  }));
}

/** Measures peak memory as the episode count and the outcome space grow. */
export function measurePeakMemory(dataDirectory: string): Row[] {
  const runs = [
    { scenario: "2010/ItexvsCypress", episodes: 200_000 },
    { scenario: "2010/ItexvsCypress", episodes: 2_000_000 },
    { scenario: "2014/30issues", episodes: 500_000 },
  ];
  return runs.map(({ scenario, episodes }) => {
    const { turns, rate, megabytes } = measureTrainingRate({
      scenario: join(dataDirectory, "genius", scenario),
      episodes,
    });
    return { scenario, turns, perCpuSecond: rate, megabytes };
  });
}

function measureScoringRate(options: object): number {
  const { turns, cpuSeconds } = timeCall<BenchResult>(LIBRARY, "bench", { ...options, save: false }).result;
  return turns / cpuSeconds;
}

/** Calls `train` with `options` in a new process, and returns its turn count, rate, CPU time and memory. */
export function measureTrainingRate(
  options: object,
): Record<"turns" | "rate" | "seconds" | "megabytes", number> {
  const { result, megabytes } = timeCall<TrainResult>(LIBRARY, "train", {
    sessions: 1,
    holdOutScenarios: "none",
    holdOutOpponents: "none",
    ...options,
    save: false,
  });
  const [{ turns, cpuSeconds }] = result.runs;
  return { turns, rate: turns / cpuSeconds, seconds: cpuSeconds, megabytes };
}
