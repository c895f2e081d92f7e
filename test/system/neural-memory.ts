import { execFileSync } from "node:child_process";

/**
 * Measures the growth in tensors and resident memory over about 1,000 training updates, after a warm-up.
 * Leaking one hidden layer's tensor at each update would add 60 MB.
 */
export function measureMemoryGrowth(
  backend: string,
  algorithm: string,
): { tensors: number; megabytes: number } {
  const script = `
    import { loadBackend } from "./dist/training/learning/backends.js";
    import { makeEnv } from "./dist/training/setup/make-env.js";
    import { DqnLearner } from "./dist/policies/neural/dqn.js";
    import { PpoLearner } from "./dist/policies/neural/ppo.js";
    const backend = await loadBackend("${backend}");
    const env = await makeEnv("offers", { opponents: "linear" });
    const Learner = { ppo: PpoLearner, dqn: DqnLearner }.${algorithm};
    const learner = new Learner(env, backend, { hidden: [64], rollout: 256, batchSize: 256, epochs: ${algorithm === "ppo" ? 5 : 10} });
    let { observation } = env.reset();
    const after = (rollouts) => {
      for (let made = 0; made < 256 * rollouts; made++) {
        const step = env.step(learner.act(observation));
        learner.observe(step);
        ({ observation } = step.terminated ? env.reset() : step);
      }
      gc();
      return [backend.kernels.countTensors(), process.memoryUsage.rss() / 1e6];
    };
    const [before, now] = [after(40), after(100)];
    console.log(JSON.stringify({ tensors: now[0] - before[0], megabytes: now[1] - before[1] }));`;
  const flags = ["--expose-gc", "--max-semi-space-size=2", "--input-type=module"];
  return JSON.parse(execFileSync(process.execPath, [...flags, "-e", script], { encoding: "utf8" }));
}
