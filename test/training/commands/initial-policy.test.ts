import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { readExperiment } from "../../../training/setup/experiment-file.ts";
import { loadPolicy } from "../../../training/setup/input-resolver.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK = { sessions: 1, report: false, holdOutOpponents: "none" };
const countVisits = ({ table }) => table.flatMap(({ visits }) => visits).reduce((sum, count) => sum + count);

let from = "";
beforeAll(async () => {
  const out = createDirectory();
  await train({
    ...QUICK,
    scenario: "job-offer",
    opponents: "linear",
    rounds: 9,
    side: 2,
    episodes: 1000,
    out,
  });
  from = join(out, "policy.json");
});

test("a table keeps its visits and settings, and records the earlier training", async () => {
  const initial = await loadPolicy(from);
  const [policy] = (await train({ ...QUICK, from, episodes: 10, save: false })).policies;
  expect(countVisits(policy) - countVisits(initial)).toBeGreaterThanOrEqual(10);
  expect(policy).toMatchObject({
    frame: initial.frame,
    seats: initial.seats,
    observation: initial.observation,
  });
  expect(policy.training).toMatchObject({
    scenarios: ["job-offer"],
    opponents: ["linear"],
    episodes: 10,
    earlier: [initial.training],
  });
});

test("pretrained starts from its own weights, and what it trained against is not held out", async () => {
  const { policies, notes, leaderboards } = await train({
    from: "pretrained",
    scenario: "used-car",
    opponents: "linear",
    rounds: 10,
    episodes: 2,
    sessions: 1,
    save: false,
  });
  expect(policies[0].network.layers).toEqual((await loadPolicy("pretrained")).network.layers);
  expect(leaderboards).toHaveLength(1);
  expect(notes).toContainEqual(expect.stringMatching(/^not held out.*cuhk/));
});

test.each([
  [{ algorithm: "ppo" }, 'algorithm must be the policy\'s, "q-learning", got "ppo"'],
  [{ env: "split" }, 'env must be the policy\'s, "offers-v1", got "split-v1"'],
  [{ scenario: "used-car" }, /distinguishes the sides .* but "used-car" has/],
  [{ actions: "rlboa" }, "other observations or actions"],
])("rejects %j", async (options, message) => {
  await expect(train({ ...QUICK, ...options, from, save: false })).rejects.toThrow(message);
});

test.each([
  { counterpart: "unknown" },
  { counterpart: "ranges:0.2" },
  { preset: "human" },
  { preset: "human", hiddenDeadline: false, conduct: false },
  { hiddenDeadline: true, rounds: 6 },
])("the training continues under %j", async (terms) => {
  const out = createDirectory();
  const options = { ...QUICK, opponents: "linear", side: 1, order: "opening", episodes: 5 };
  const [initial] = (await train({ ...options, ...terms, out })).policies;
  const [policy] = (await train({ ...options, from: join(out, "policy.json"), save: false })).policies;
  const getTerms = ({ training: { counterpart, preset }, hiddenDeadline, conduct, frame }) => ({
    counterpart,
    preset,
    hiddenDeadline,
    conduct,
    frame,
  });
  expect(getTerms(policy)).toEqual(getTerms(initial));
});

test("a table continues alike with and without an interruption", async () => {
  const options = { ...QUICK, from, episodes: 400, exploration: "visits:0.5:0.1", workers: 1 };
  const { policies } = await train({ ...options, save: false });
  const [out, controller] = [createDirectory(), new AbortController()];
  const progress = (task, fraction) => task === "training" && fraction > 0.2 && controller.abort();
  await expect(train({ ...options, out }, { progress, signal: controller.signal })).rejects.toThrow();
  expect((await train({ resume: out })).policies).toEqual(policies);
});

test("a run resumes, and its settings repeat it", async () => {
  const out = createDirectory();
  const { policies } = await train({ ...QUICK, from: relative(".", from), episodes: 10, out });
  expect((await train({ resume: out })).policies).toEqual(policies);
  const settings = await readExperiment(join(out, "run-settings.json"), "train");
  expect((await train({ ...settings, save: false })).policies).toEqual(policies);
});

test("an experiment file names policies relative to itself, also in a sweep", async () => {
  const directory = createDirectory();
  mkdirSync(directory, { recursive: true });
  const [path, copy] = ["study.json", "a,b.json"].map((name) => join(directory, name));
  copyFileSync(from, copy);
  writeFileSync(path, JSON.stringify({ from: "a,b.json", sweep: { from: ["a,b.json", "pretrained"] } }));
  expect(await readExperiment(path, "train")).toEqual({ from: copy, sweep: { from: [copy, "pretrained"] } });
});

test("a run does not replace the policy that it continues", async () => {
  await expect(train({ ...QUICK, from, out: join(from, ".."), force: true })).rejects.toThrow(
    "would replace this input",
  );
});

test("a directory of policy files is one agent over its seeds, unless they differ otherwise", async () => {
  const directory = createDirectory();
  const policy = JSON.parse(readFileSync(from, "utf8"));
  const writePolicy = (name, changes) =>
    writeFileSync(
      join(directory, name),
      JSON.stringify({ ...policy, training: { ...policy.training, ...changes } }),
    );
  const runBench = () =>
    bench({ agents: directory, scenario: "job-offer", rounds: 9, side: 2, sessions: 1, save: false });
  writePolicy("policy-a.json", { seed: 1 });
  writePolicy("policy-b.json", { seed: 2 });
  expect((await runBench()).agents[0].bySeed).toHaveLength(2);
  writePolicy("policy-c.json", { seed: 2 });
  await expect(runBench()).rejects.toThrow("policy-b.json and policy-c.json both have the seed 2");
  writePolicy("policy-c.json", { seed: 3, algorithm: "sarsa" });
  await expect(runBench()).rejects.toThrow("differ in more than their seed");
});
