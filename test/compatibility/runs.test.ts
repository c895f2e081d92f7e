import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bench, loadRecord, report, type SweepOptions, sweep, train } from "../../index.ts";
import { readExperiment } from "../../training/setup/experiment-file.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { copyFixture, getFixturePath, hashParameters, readFixture } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();

test.each(["train-run", "bench-run", "sweep-run/sweep-points/2-sarsa"])(
  "loadRecord returns every key of %s",
  async (name) => {
    expect(await loadRecord(getFixturePath(name))).toMatchObject(readFixture(`${name}/run.json`));
  },
);

test.each([
  ["train-run", "learned (utility)"],
  ["bench-run", "conceder"],
  ["sweep-run", "sarsa"],
])("report renders %s", async (name, expected) => {
  const directory = copyFixture(name, createDirectory());
  await report(directory);
  expect(readFileSync(join(directory, "report.html"), "utf8")).toContain(expected);
});

test("resuming a finished run returns its stored results", async () => {
  const trained = await train({ resume: copyFixture("train-run", createDirectory()) });
  expect(trained.leaderboards).toMatchObject(readFixture("train-run/run.json").leaderboards);
  expect(trained.policies).toMatchObject(
    [0, 1].map((seed) => readFixture(`train-run/policy-seed${seed}.json`)),
  );

  const scored = await bench({ resume: copyFixture("bench-run", createDirectory()) });
  expect(scored).toMatchObject(readFixture("bench-run/run.json").leaderboards[0]);
});

test("bench enters the policies of a stored run, one for each seed", async () => {
  const { seeds } = await bench({ agents: getFixturePath("train-run"), rounds: 4, sessions: 1, save: false });
  expect(seeds).toEqual([0, 1]);
});

test("a stored sweep resumes from its experiment file with the stored rows", async () => {
  const options = (await readExperiment(getFixturePath("experiment.yaml"), "train")) as SweepOptions;
  const resume = copyFixture("sweep-run", createDirectory());
  const { rows } = await sweep("train", { ...options, resume });
  expect(rows).toMatchObject(readFixture("sweep-run/sweep.json").rows);
});

test("stored settings repeat their run, with no warning of changed inputs", async () => {
  const options = await readExperiment(getFixturePath("train-run/run-settings.json"), "train");
  const { policies, notes } = await train({ ...options, save: false });
  expect(notes.join()).not.toContain("settings");
  expect(hashParameters(policies[1])).toBe(hashParameters(readFixture("train-run/policy-seed1.json")));
});

test("an interrupted run resumes to the policies of an uninterrupted one", async () => {
  const { policies } = await train({ resume: copyFixture("interrupted-run", createDirectory()) });
  expect(policies.map(hashParameters)).toEqual(readFixture("interrupted-run-hashes.json"));
});

// A job whose digest has changed would find no checkpoint and silently start again.
test.each(
  readdirSync(getFixturePath("interrupted-run/run-checkpoints")).filter((name) => !name.startsWith("policy")),
)("resuming reads checkpoint %s", async (name) => {
  const resume = copyFixture("interrupted-run", createDirectory());
  writeFileSync(join(resume, "run-checkpoints", name), "{}");
  await expect(train({ resume })).rejects.toThrow(name);
});
