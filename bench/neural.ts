import { rewardScheme } from "../envs/rewards/resolve.ts";
import { getErrorMessage } from "../src/errors.ts";
import { runCoroutine } from "../src/maybe-promise.ts";
import { loadBackend } from "../training/learning/backends.ts";
import { Trainer } from "../training/learning/trainer.ts";
import type { ResolvedTrainingConfig } from "../training/learning/training.ts";
import { InputResolver } from "../training/setup/input-resolver.ts";
import { Task } from "../training/setup/task.ts";
import type { EpisodeTotals } from "../training/statistics/learning-curve.ts";
import { startProcessCpuClock } from "../training/support/cpu.ts";

/** A backend that fails to load has one row, with the error message in `settings`. */
export interface NeuralRate {
  readonly algorithm?: string;
  readonly backend: string;
  readonly settings: string;
  /** A step is one observation, one action from the network and one negotiation round. */
  readonly steps?: number;
  /** Includes both rollouts and updates. */
  readonly stepsPerCpuSecond?: number;
}

/** Stable-Baselines3's 64 environments of 128 steps make one rollout of 8,192. */
const STABLE_BASELINES_CONFIG = { hidden: [64, 64], rollout: 64 * 128, batchSize: 2048, epochs: 4 };
const ROWS: readonly (readonly [
  settings: string,
  config: Partial<ResolvedTrainingConfig> & { algorithm: string },
])[] = [
  [
    "two 64x64 networks, rollout 8,192, batch 2,048, 4 epochs",
    { algorithm: "ppo", ...STABLE_BASELINES_CONFIG },
  ],
  ["defaults", { algorithm: "ppo" }],
  ["defaults", { algorithm: "dqn" }],
];
/** A whole number of rollouts under the settings of every row. */
const WARM_UP_STEPS = 3 * 8192;
const TIMED_STEPS = 12 * 8192;

/** Measures the training rate of networks on a scenario of `offers` against `basic`, deciding in every round. */
export async function measureNeuralRates(
  scenario: string,
  backendName: string,
  rows = ROWS,
): Promise<NeuralRate[]> {
  const backend = await loadBackend(backendName).catch(getErrorMessage);
  if (typeof backend === "string") return [{ backend: backendName, settings: backend }];
  const resolver = await InputResolver.create({});
  const task = Task.create(
    resolver.environment,
    await resolver.resolveScenarios(scenario),
    await resolver.resolveAgents(),
    {},
  );
  const reward = await rewardScheme("utility");
  return rows.map(([settings, config]) => {
    const trainer = new Trainer(task, { ...config, schedule: "every-round", backend, reward, seed: 0 });
    let stepCount = 0;
    const playUntil = (steps: number): number => {
      while (stepCount < steps)
        stepCount += (runCoroutine(trainer.runEpisodes(20)) as EpisodeTotals).stepCount;
      return stepCount;
    };
    const start = playUntil(WARM_UP_STEPS);
    const clock = startProcessCpuClock();
    const steps = playUntil(WARM_UP_STEPS + TIMED_STEPS) - start;
    return {
      algorithm: config.algorithm,
      backend: backendName,
      settings,
      steps,
      stepsPerCpuSecond: steps / clock(),
    };
  });
}
