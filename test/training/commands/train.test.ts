import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { train } from "../../../training/commands/train.ts";
import { OutputDirectory } from "../../../training/records/output-directory.ts";
import { loadPolicy } from "../../../training/setup/input-resolver.ts";
import type { TrainOptions } from "../../../training/setup/options.ts";
import { createNegotiator, createPieScenario, createScriptedNegotiator } from "../../envs/fixtures.ts";
import {
  createTemporaryDirectoryFactory,
  LEARNER,
  parseCsvRows,
  readDirectoryContents,
} from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK_OPTIONS = {
  ...LEARNER,
  scenario: createPieScenario(),
  opponents: "linear,random",
  rounds: 10,
  episodes: 250,
  sessions: 2,
};
const trainWithoutSaving = (options: TrainOptions) => train({ ...QUICK_OPTIONS, save: false, ...options });

async function trainAndSave(options: TrainOptions = {}, out = createDirectory()) {
  const result = await train({ ...QUICK_OPTIONS, out, ...options });
  return { ...result, out, files: readDirectoryContents(out) };
}

test("a learned policy beats every basic agent on a bundled scenario", async () => {
  const { leaderboards } = await train({
    ...LEARNER,
    scenario: "used-car",
    holdOutOpponents: "none",
    episodes: 20_000,
    sessions: 20,
    save: false,
  });
  const [learned, ...baselines] = leaderboards[0].agents;
  expect(baselines.map(({ name }) => name)).toEqual([
    "boulware",
    "linear",
    "conceder",
    "hardliner",
    "tit-for-tat",
    "micro",
  ]);
  expect(learned.utility).toBeGreaterThan(1.05 * Math.max(...baselines.map(({ utility }) => utility)));
});

describe("seeds", () => {
  test("the same seed produces identical files, and another seed a different table", async () => {
    const [first, repeated, other] = [
      await trainAndSave({ seed: 7 }),
      await trainAndSave({ seed: 7 }),
      await trainAndSave({ seed: 8 }),
    ];
    expect(repeated.files["policy.json"]).toBe(first.files["policy.json"]);
    expect(repeated.files["training.csv"]).toBe(first.files["training.csv"]);
    expect(other.policies[0].table).not.toEqual(first.policies[0].table);
    expect(await loadPolicy(String(first.runs[0].policy))).toEqual(first.policies[0]);
  });

  test("a policy does not depend on earlier policies of the same run", async () => {
    const together = await trainAndSave({ scenario: "used-car", reward: "paper,utility,paper", seeds: 2 });
    const alone = await trainAndSave({ scenario: "used-car", seed: 1 });
    expect(together.runs.map(({ reward, seed }) => `${reward} ${seed}`)).toEqual([
      "paper 0",
      "paper 1",
      "utility 0",
      "utility 1",
    ]);
    expect(together.files["policy-utility-seed1.json"]).toBe(alone.files["policy.json"]);
    expect(together.runs[3].utility).toBe(alone.runs[0].utility);
  });

  test("policy.training reproduces the policy", async () => {
    const [policy] = (
      await trainWithoutSaving({ scenario: "job-offer", algorithm: "sarsa", stepSize: 0.1, seed: 3 })
    ).policies;
    const { scenarios, digests, spaceDigest, profileDigests, ...training } = policy.training;
    const repeated = await train({
      ...training,
      scenario: scenarios,
      rounds: policy.frame.rounds,
      sessions: 1,
      save: false,
    });
    expect(repeated.policies).toEqual([policy]);
  });
});

test("the log and the counts account for every episode, with true utilities under any reward", async () => {
  // The opener's best offer is accepted at once, so every episode is one step of two turns.
  const opponents = [createNegotiator("soft", () => ({ primitive: "Accept" }))];
  const { runs, files, policies } = await trainAndSave({
    opponents,
    order: "opening",
    exploration: 0,
    reward: "3 * turns",
  });
  const log = parseCsvRows(files["training.csv"]);
  expect(runs).toMatchObject([{ episodes: 250, steps: 250, turns: 500, utility: 1 }]);
  expect(policies[0].table.flatMap(({ visits }) => visits).reduce((sum, count) => sum + count)).toBe(250);
  expect(log.at(-1)?.episode).toBe("250");
  for (const row of log) {
    expect(row).toMatchObject({
      return: "6",
      utility: "1",
      opponent_utility: "0",
      agreement_rate: "1",
      length: "2",
    });
  }
});

test("train rejects an overflowed table and saves nothing", async () => {
  const out = createDirectory();
  await expect(trainAndSave({ reward: "1e308", algorithm: "compound-q" }, out)).rejects.toThrow(
    "the table overflowed",
  );
  expect(readdirSync(out)).toEqual([]);
});

test("side accepts a name in any Unicode normalization, or a number", async () => {
  const [first, second] = createPieScenario().profiles;
  const scenario = { ...createPieScenario(), profiles: [first, { ...second, name: "cafe\u0301.xml" }] };
  for (const side of ["café", "café.xml", 2]) {
    const { policies } = await trainWithoutSaving({ scenario, side, order: "answering", episodes: 5 });
    expect(policies[0].seats).toEqual([{ side: 1, order: 1 }]);
  }
});

describe("a held-out scenario or opponent", () => {
  const scenario = [0.1, 0.2, 0.3].map((reservation, i) => ({
    ...createPieScenario([reservation, 0]),
    name: "abc"[i],
  }));

  test("is scored separately, and does not affect the policy", async () => {
    const { policies, leaderboards } = await trainWithoutSaving({
      scenario,
      holdOutScenarios: "c",
      holdOutOpponents: "random",
    });
    expect(leaderboards).toMatchObject([
      { title: "training", scenarios: ["a", "b"], opponents: ["linear"] },
      { title: "held-out scenarios", scenarios: ["c"], opponents: ["linear"] },
      { title: "held-out opponents", scenarios: ["a", "b"], opponents: ["random"] },
      { title: "held-out scenarios and opponents", scenarios: ["c"], opponents: ["random"] },
    ]);
    expect(policies).toEqual(
      (await trainWithoutSaving({ scenario: scenario.slice(0, 2), opponents: "linear" })).policies,
    );
  });

  test("is excluded from training under another name", async () => {
    const { policies } = await trainWithoutSaving({
      scenario,
      holdOutScenarios: { ...scenario[0], name: "copy" },
    });
    expect(policies[0].training.scenarios).toEqual(["b", "c"]);
  });

  test("is excluded from training under another path", async () => {
    const { out } = await trainAndSave();
    const { policies } = await trainWithoutSaving({
      opponents: ["linear", join(out, "policy.json")],
      holdOutOpponents: `${out}/./policy.json`,
    });
    expect(policies[0].training.opponents).toEqual(["linear"]);
  });

  test("is rejected if the training set would be empty", async () => {
    await expect(trainWithoutSaving({ holdOutOpponents: "league" })).rejects.toThrow(
      "no opponent is left to train on",
    );
    await expect(trainWithoutSaving({ holdOutScenarios: "test" })).rejects.toThrow(
      "no scenario is left to train on",
    );
  });
});

describe("an earlier run", () => {
  test("is unchanged, and the new run is rejected before training", async () => {
    const { out, files } = await trainAndSave();
    const tasks: string[] = [];
    await expect(train({ ...QUICK_OPTIONS, out, seed: 1 }, (task) => tasks.push(task))).rejects.toThrow(
      "the directory holds an earlier run",
    );
    expect([tasks, readDirectoryContents(out)]).toEqual([[], files]);
  });

  test("is replaced with force, including its policies, and unrelated files are unchanged", async () => {
    const { out } = await trainAndSave();
    writeFileSync(join(out, "policy-kept.json"), "mine");
    const { files } = await trainAndSave({ seeds: 2, force: true }, out);
    expect(
      Object.keys(files)
        .filter((name) => name.startsWith("policy"))
        .sort(),
    ).toEqual(["policy-kept.json", "policy-seed0.json", "policy-seed1.json"]);
    const repeated = await trainAndSave({ seeds: 2, seed: 1, force: true }, out);
    expect(repeated.files["policy-seed1.json"]).toBe(files["policy-seed1.json"]);
  });

  test("is unchanged if a forced run fails", async () => {
    const { out, files } = await trainAndSave();
    await expect(trainAndSave({ opponents: createScriptedNegotiator(11), force: true }, out)).rejects.toThrow(
      "illegal message",
    );
    expect(readDirectoryContents(out)).toEqual(files);
  });

  test("that is created concurrently is preserved", async () => {
    const parent = createDirectory();
    const out = join(parent, "run");
    const lateDirectory = new OutputDirectory({ out });
    mkdirSync(out);
    writeFileSync(join(out, "policy.json"), "first");
    expect(await lateDirectory.createAndLock("any")).toBe(`${out}-1`);
    await lateDirectory.release();
    expect(readdirSync(parent)).toEqual(["run", "run-1"]);
  });
});

test("train with save: false writes no file", async () => {
  const out = createDirectory();
  expect(await trainWithoutSaving({ out })).toMatchObject({
    folder: null,
    report: null,
    runs: [{ policy: null }],
  });
  expect(readdirSync(out)).toEqual([]);
});
