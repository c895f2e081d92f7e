import { computeResult } from "../envs/core/result.ts";
import { learnTogether } from "../policies/tabular/independent-learning.ts";
import { TabularLearner } from "../policies/tabular/learner.ts";
import { Random } from "../src/random.ts";
import { makeTurnEnv } from "../training/setup/make-env.ts";
import { startProcessCpuClock } from "../training/support/cpu.ts";

export interface SplitRate {
  readonly work: string;
  readonly unit: "moves" | "updates";
  readonly count: number;
  /** Includes JIT warm-up and the growth of the Q-tables. */
  readonly perCpuSecond: number;
}

const EPISODE_COUNT = 2_000_000;

// The workloads on which `split` is compared with OpenSpiel's `bargaining`: 121 actions, ten turns, side A opens.
// For an exact match, the scenario is OpenSpiel's own instance file.

/** Measures random legal moves per CPU-second. `inPlace` reuses one observation buffer. */
export async function measureRandomPlay(scenario: string, inPlace: boolean): Promise<SplitRate> {
  const env = await makeTurnEnv("split", { scenario, observation: "openspiel" });
  const random = new Random(0, "moves");
  env.reset({ seed: 0 });
  return measureRate(
    `random legal moves, with the 93-cell observation written ${inPlace ? "in place" : "afresh"} at each`,
    "moves",
    () => {
      let moveCount = 0;
      for (let episode = 0; episode < EPISODE_COUNT; episode++) {
        for (let turn = env.reset({ opener: 0, inPlace }); turn !== undefined; moveCount++) {
          turn = env.step(random.pick(env.legalActions()));
        }
        computeResult(env.game, 0);
      }
      return moveCount;
    },
  );
}

/** Measures Q-updates per CPU-second on OpenSpiel's states. More `exploration` visits more states, and is slower. */
export async function measureTwoLearners(scenario: string, exploration: string | number): Promise<SplitRate> {
  const env = await makeTurnEnv("split", { scenario, observation: "exact" });
  return measureRate(`two Q-learners, with exploration ${exploration}`, "updates", () => {
    const learners = [0, 1].map((seed) => new TabularLearner(env, { seed, exploration }));
    return learnTogether(env, learners, { episodes: EPISODE_COUNT, opener: 0 }).updates;
  });
}

function measureRate(work: string, unit: SplitRate["unit"], run: () => number): SplitRate {
  const getCpuSeconds = startProcessCpuClock();
  const count = run();
  return { work, unit, count, perCpuSecond: count / getCpuSeconds() };
}
