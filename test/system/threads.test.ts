import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { ALGORITHMS } from "../../policies/tabular/algorithms.ts";
import { runCoroutine } from "../../src/maybe-promise.ts";
import { Interrupted } from "../../training/jobs/executors/executor.ts";
import { runJob } from "../../training/jobs/run-job.ts";
import { ThreadPool } from "../../training/threads/thread-pool.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { createLaneJob, createLaneTrainer, runBatches } from "../training/learning/lane-fixtures.ts";
import { runNegymJson } from "./negym.ts";

const createDirectory = createTemporaryDirectoryFactory();
const OFFERS = { scenario: "used-car,job-offer", opponents: "basic", rounds: 5 };

describe("a table in lanes", () => {
  // The caller steals from two of the three workers, so the third always has to play.
  const pool = new ThreadPool(4);
  afterAll(() => pool.close());

  test.each([
    ...Object.keys(ALGORITHMS).map((algorithm) => ({ ...OFFERS, algorithm })),
    { ...OFFERS, opponents: "population,league", rounds: "3-9", reward: "utility - 0.01 * rounds" },
    { ...OFFERS, counterpart: "unknown" },
    { ...OFFERS, scenario: "generated:1-2", parties: 3 },
    {
      ...OFFERS,
      plugins: [fileURLToPath(new URL("../components/plugin.ts", import.meta.url))],
      actions: "thirds",
    },
  ])("is the same on one thread, and resumed on four: %j", async (options) => {
    const trainer = await createLaneTrainer(options);
    const snapshot = JSON.parse(JSON.stringify((await runBatches(trainer, 1, 50)).snapshot));
    const actual = await runBatches(await createLaneTrainer(options, snapshot, pool), 2, 310);
    expect(actual).toEqual(await runBatches(trainer, 2, 310));
    expect(actual.snapshot.usesTableLanes).toBe(true);
  });

  test("meets the same past selves and best responses on every thread, and has the same greedy curve", async () => {
    const options = { ...OFFERS, rounds: 2, selfPlay: 0.3, bestResponses: 20 };
    const trainers = [await createLaneTrainer(options), await createLaneTrainer(options, undefined, pool)];
    for (const trainer of trainers) {
      while (trainer.progress < 0.06) {
        await runCoroutine(trainer.runIteration());
        await runCoroutine(trainer.evaluateGreedyPolicy());
      }
    }
    const [expected, actual] = trainers.map((trainer) => trainer.createSnapshot());
    expect(actual).toEqual(expected);
    expect([actual.pastSelves.length, actual.responsePopulation.responses.length]).toEqual([2, 1]);
    expect(actual.log.curve[4].greedyUtility).toBeGreaterThan(0);
  });
});

test("a job that is interrupted while it waits for its threads saves a checkpoint", async () => {
  const job = await createLaneJob(OFFERS);
  const progresses: number[] = [];
  let callCount = 0;
  const result = runJob(job, {
    checkpoint: undefined,
    // The first batch waits for the third worker to start.
    threadCount: 4,
    listener: { onProgress() {}, onCheckpoint: ({ share }) => progresses.push(share) },
    isStopping: () => callCount++ > 0,
    getCpuSeconds: () => 0,
  });
  await expect(result).rejects.toThrow(Interrupted);
  expect(progresses).toEqual([0.01]);
});

test("train writes the same policy and curve with any --workers", async () => {
  const cwd = createDirectory();
  const line =
    "train --scenario used-car job-offer --opponents linear --hold-out-opponents none --rounds 2 --episodes 200000 --sessions 1 --no-report";
  await Promise.all(
    [1, 2].map((workers) => runNegymJson(cwd, `${line} --workers ${workers} --out ${workers}`)),
  );
  for (const file of ["policy.json", "training.csv"])
    expect(readFileSync(join(cwd, "2", file), "utf8")).toBe(readFileSync(join(cwd, "1", file), "utf8"));
});

test("a program's own version of a built-in environment trains on the program's thread", () => {
  const program = `
    import { registerEnvironment, train } from "./dist/index.js";
    import { OFFERS } from "./dist/envs/offers/definition.js";
    registerEnvironment("offers", 99, async () => OFFERS);
    const options = { opponents: "linear", episodes: 100, sessions: 1, seeds: 2, workers: 2, save: false };
    console.log((await train(options)).policies.map(({ environment }) => environment).join());`;
  const cwd = new URL("../..", import.meta.url);
  const output = execFileSync(process.execPath, ["--input-type=module", "--eval", program], { cwd });
  expect(`${output}`).toBe("offers-v99,offers-v99\n");
});
