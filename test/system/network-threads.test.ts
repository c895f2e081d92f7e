import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { runCoroutine } from "../../src/maybe-promise.ts";
import { Trainer } from "../../training/learning/trainer.ts";
import { ThreadPool } from "../../training/threads/thread-pool.ts";
import { createNetworkJob } from "../training/learning/fixtures.ts";
import { createFixtureRunner } from "../training/threads/fixture-runner.ts";

const FIXTURE_URL = new URL("../training/threads/fixture-runner.ts", import.meta.url).href;
/** Long enough to pass the first restart of the lanes, at which they move to the workers. */
const SMALL = {
  episodes: 20_000,
  rounds: 10,
  schedule: "every-round",
  hidden: [4],
  rollout: 1100,
  epochs: 1,
};

/** Groups open in order, so the trainer's is open once a later one is. */
async function waitForWorkers(pool: ThreadPool): Promise<void> {
  const source = { moduleUrl: FIXTURE_URL, exportName: createFixtureRunner.name };
  const group = pool.createGroup(createFixtureRunner(new Int32Array()), () => source);
  while ((await runCoroutine(group.runTeam("identify"))).length < pool.threadCount) await sleep(10);
}

async function trainOnThreads(options: object, threadCount: number) {
  const { task, config } = await createNetworkJob(options);
  const pool = new ThreadPool(threadCount);
  onTestFinished(() => pool.close());
  const trainer = await Trainer.create(task, config, undefined, pool);
  await waitForWorkers(pool);
  while (trainer.progress < 1) {
    await runCoroutine(trainer.runIteration());
    await runCoroutine(trainer.evaluateGreedyPolicy());
  }
  return { output: await trainer.finish(), snapshot: trainer.createSnapshot() };
}

test.each([
  { algorithm: "ppo", opponents: "hardliner,random", selfPlay: 0.3, bestResponses: 1 },
  { algorithm: "dqn", episodes: 45_000, opponents: "hardliner", scenario: "used-car,job-offer" },
])("a network is identical on one thread and on three: %j", async (options) => {
  const expected = await trainOnThreads({ ...SMALL, ...options }, 1);
  expect(expected.snapshot.trainer.learner.rollouts * SMALL.rollout).toBeGreaterThan(80_000);
  expect(await trainOnThreads({ ...SMALL, ...options }, 3)).toEqual(expected);
});
