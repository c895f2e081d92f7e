import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { listEnvironments } from "../../envs/registry.ts";
import { LiveAgent } from "../../live/index.ts";
import { train } from "../../training/commands/train.ts";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";
import { measureMemoryGrowth } from "./neural-memory.ts";

const createDirectory = createTemporaryDirectoryFactory();
afterEach(() => vi.unstubAllEnvs());

test("PPO beats every basic agent, and its file is scored, explained and exported like a table's", async () => {
  const cwd = createDirectory();
  const { runs, leaderboards } = await runNegymJson(
    cwd,
    "train --algorithm ppo --opponents basic --episodes 8000 --sessions 5 --out run",
  );
  const [learned, ...baselines] = leaderboards[0].agents;
  for (const { utility } of baselines) expect(learned.utility).toBeGreaterThan(utility);
  expect(readFileSync(join(cwd, "run/report.html"), "utf8")).toContain("Policy actions by state");

  const { agents } = await runNegymJson(cwd, "bench --agents run/policy.json --sessions 5 --no-save");
  expect(agents[0].utility).toBe(runs[0].utility);
  expect((await runNegym(cwd, "explain run/policy.json")).stdout).toContain(
    "a 32-64-64-9 network from 8,000 episodes",
  );

  await runNegymJson(cwd, "export run/policy.json --scenario used-car --out agent.mjs");
  const { createAgent, policy } = await import(pathToFileURL(join(cwd, "agent.mjs")).href);
  const live = new LiveAgent(policy, (await loadScenario("used-car")).scenario);
  const [exported, expected] = [createAgent(), live].map((agent) => agent.open({ opens: true }).explain(0));
  expect(exported).toEqual({ ...expected, chosenBy: "network" });
});

test.each(listEnvironments().map(({ name }) => name))("both algorithms train and play in %s", async (env) => {
  const small = { episodes: 100, hidden: [8], rollout: 32, sessions: 1, workers: 1, save: false };
  const scenario = "generated:1";
  for (const algorithm of ["ppo", "dqn"]) {
    const { notes, policies, runs } = await train({ ...small, env, scenario, algorithm });
    expect(notes).toEqual([]);
    expect(policies[0]).toHaveProperty("network.outputs", algorithm === "ppo" ? "logits" : "values");
    expect(Number.isFinite(runs[0].utility)).toBe(true);
  }
});

test("training on wasm leaks no tensors or memory", () => {
  const { tensors, megabytes } = measureMemoryGrowth("wasm", "dqn");
  expect(tensors).toBe(0);
  expect(megabytes).toBeLessThan(30);
});

test("TensorFlow is loaded only to train a network", async () => {
  const cwd = writeFiles(createDirectory(), {
    "spy.cjs": `process.on("exit", () => Object.keys(require.cache).some((path) => path.includes("@tensorflow")) && console.error("TensorFlow is loaded"));`,
  });
  vi.stubEnv("NODE_OPTIONS", "--require ./spy.cjs");
  const loadsTensorFlow = async (algorithm: string) =>
    (
      await runNegym(cwd, `train --algorithm ${algorithm} --episodes 10 --sessions 1 --no-save`)
    ).stderr.includes("TensorFlow is loaded");
  expect([await loadsTensorFlow("sarsa"), await loadsTensorFlow("dqn")]).toEqual([false, true]);
});

test("a missing or broken native backend exits 2 with one line that names the fix", async () => {
  const cwd = createDirectory();
  vi.stubEnv("NODE_PATH", cwd);
  const trainWithNativeBackend = () => runNegym(cwd, "train --algorithm ppo --backend native --no-save");
  expect(await trainWithNativeBackend()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^negym: .*`npm install @tensorflow\/tfjs-node`, or use --backend wasm\n$/),
  });

  const broken = join(cwd, "@tensorflow/tfjs-node");
  mkdirSync(broken, { recursive: true });
  // The install script, which provides the addon, has not run.
  writeFiles(broken, { "index.js": "" });
  expect(await trainWithNativeBackend()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(
      /^negym: .*does not run \(Cannot find module .*tfjs_binding.node'\).*npm rebuild.*--backend wasm\n$/,
    ),
  });
});
