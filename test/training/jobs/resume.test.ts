import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { listEnvironments } from "../../../envs/registry.ts";
import { formatPolicy } from "../../../policies/file/serialize.ts";
import { runCoroutine } from "../../../src/maybe-promise.ts";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { Interrupted } from "../../../training/jobs/executors/executor.ts";
import { type JobContext, runJob } from "../../../training/jobs/run-job.ts";
import { Trainer } from "../../../training/learning/trainer.ts";
import { readExperiment } from "../../../training/setup/experiment-file.ts";
import { InputResolver } from "../../../training/setup/input-resolver.ts";
import { loadEnvironment } from "../../../training/setup/loaded-environment.ts";
import { serializeAgent } from "../../../training/setup/negotiator-spec.ts";
import { Task } from "../../../training/setup/task.ts";
import { serializeTask } from "../../../training/setup/task-data.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const roundTripJson = <Data>(data: Data): Data => JSON.parse(JSON.stringify(data));

async function createTask(env: string, scenario?: string) {
  const sources = await InputResolver.create({ env });
  return Task.create(
    await loadEnvironment(env),
    await sources.resolveScenarios(scenario),
    await sources.resolveAgents(),
    {},
  );
}

async function expectSameWhenResumed(env: string, options: object, scenario?: string) {
  const config = { reward: "utility", seed: 3, episodes: 200, ...options };
  const uninterrupted = await Trainer.create(await createTask(env, scenario), config);
  while (uninterrupted.progress < 0.37) runCoroutine(uninterrupted.runIteration());
  const resumed = await Trainer.create(
    await createTask(env, scenario),
    config,
    roundTripJson(uninterrupted.createSnapshot()),
  );
  expect(resumed.progress).toBe(uninterrupted.progress);
  const [expected, actual] = [uninterrupted.finish(), resumed.finish()];
  expect(formatPolicy(actual.policy)).toBe(formatPolicy(expected.policy));
  expect(actual.curve).toEqual(expected.curve);
}

describe("training resumed from a snapshot on new game objects gives a byte-identical policy", () => {
  test.each(["sarsa", "double-q", "compound-q"])("by %s", (algorithm) =>
    expectSameWhenResumed("offers", { algorithm, episodes: 1000 }),
  );
  test("in self-play over several scenarios", () =>
    expectSameWhenResumed("offers", { selfPlay: 0.5 }, "used-car,job-offer"));
  test.each(listEnvironments().map(({ name }) => name))("in %s", (env) => expectSameWhenResumed(env, {}));
});

test.each(["ppo", "dqn"])("%s resumes from a snapshot with its weights and its log", async (algorithm) => {
  const config = { algorithm, reward: "utility", seed: 3, episodes: 100, hidden: [8], rollout: 64 };
  const first = await Trainer.create(await createTask("offers"), config);
  while (first.progress < 0.5) runCoroutine(first.runIteration());
  const snapshot = roundTripJson(first.createSnapshot());
  const resumed = await Trainer.create(await createTask("offers"), config, snapshot);
  expect(roundTripJson(resumed.createSnapshot())).toEqual(snapshot);
  const { curve, policy } = resumed.finish();
  expect(curve.slice(0, 50)).toEqual(snapshot.log.curve);
  expect(policy.training.episodes).toBe(100);
});

test.each(listEnvironments().map(({ name }) => name))(
  "in %s, a job gives the same result after a JSON round trip",
  async (env) => {
    const task = await createTask(env);
    const context: JobContext = {
      checkpoint: undefined,
      listener: { onProgress() {}, onCheckpoint() {} },
      isStopping: () => false,
      getCpuSeconds: () => 0,
    };
    const agents = (await InputResolver.create({ env })).getBaselines() ?? task.opponents;
    const scoring = {
      agents: agents.map((agent) => serializeAgent(agent, task.environment)),
      sessions: 2,
      seed: 1,
    };
    for (const job of [
      { kind: "learn", arena: serializeTask(task), course: { reward: "utility", seed: 1, episodes: 60 } },
      { kind: "score", arena: serializeTask(task), ...scoring },
    ] as const) {
      const expected = await runJob(job, context);
      expect(roundTripJson(await runJob(roundTripJson(job), context))).toEqual(roundTripJson(expected));
    }
  },
);

describe("an interrupted run", () => {
  const OPTIONS = {
    opponents: "basic",
    holdOutOpponents: "none",
    episodes: 12_000,
    seeds: 2,
    sessions: 5,
    report: false,
  };
  const readText = (directory: string, file: string) => readFileSync(join(directory, file), "utf8");

  async function createInterruptedRun(options: object = {}) {
    const out = createDirectory();
    const controller = new AbortController();
    const progress = (_: string, fraction: number) => fraction > 0.5 && controller.abort();
    const error = await train({ ...OPTIONS, ...options, out }, { progress, signal: controller.signal }).catch(
      (error) => error,
    );
    expect(error).toBeInstanceOf(Interrupted);
    expect(error.folder).toBe(out);
    return out;
  }

  test("saves completed work, and resumes to the files of an uninterrupted run", async () => {
    const out = await createInterruptedRun();
    expect(existsSync(join(out, "run-checkpoints/policy-seed0.json"))).toBe(true);
    expect(existsSync(join(out, "run.json"))).toBe(false);
    await expect(train({ ...OPTIONS, out })).rejects.toThrow("continue with --resume");
    await expect(train({ resume: out, episodes: 5 })).rejects.toThrow("episodes was 12000, not 5");
    await expect(bench({ resume: out })).rejects.toThrow("the file is not for negym bench");

    const resumed = await train({ resume: out });
    // The recorded settings are an experiment file that repeats the run.
    const uninterrupted = createDirectory();
    await train({ ...(await readExperiment(join(out, "run-settings.json"), "train")), out: uninterrupted });
    expect(readdirSync(out)).toEqual(readdirSync(uninterrupted));
    for (const file of [
      "policy-seed0.json",
      "policy-seed1.json",
      "training.csv",
      "pairings.csv",
      "run-settings.json",
    ])
      expect(readText(out, file), file).toBe(readText(uninterrupted, file));
    expect(await train({ resume: out })).toEqual(resumed);
  });

  test("names a corrupt checkpoint on resume", async () => {
    const out = await createInterruptedRun({ episodes: 40_000 });
    const directory = join(out, "run-checkpoints");
    for (const file of readdirSync(directory))
      writeFileSync(join(directory, file), readText(directory, file).replace('"turns":', '"turns":1'));
    await expect(train({ resume: out })).rejects.toThrow(
      /\.json \(delete the file to rerun its job\): the checkpoint is corrupt/,
    );
  });
});

test("a run that fails before saving any work removes its output directory", async () => {
  const out = join(createDirectory(), "run");
  await expect(train({ out, reward: "utility / 0 * 0", episodes: 10 })).rejects.toThrow("NaN");
  expect(existsSync(out)).toBe(false);
});

test("a benchmark never replaces the record of trained policies", async () => {
  const out = createDirectory();
  await train({ out, episodes: 10, sessions: 1, report: false });
  await expect(bench({ out, force: true })).rejects.toThrow("the directory holds trained policies");
});
