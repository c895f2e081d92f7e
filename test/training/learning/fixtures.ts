import { createTrainingConfig } from "../../../training/learning/training.ts";
import { resolveTask } from "../../../training/setup/make-env.ts";

/** Creates the task and the training configuration of `train(options)`. The algorithm defaults to PPO. */
export async function createNetworkJob(options) {
  const task = await resolveTask(options);
  return { task, config: createTrainingConfig(options, options.algorithm ?? "ppo", "utility", 0) };
}
