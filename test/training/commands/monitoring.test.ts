import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { createLineReporter } from "../../../cli/progress.ts";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { createTemporaryDirectoryFactory, parseCsvRows } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const OPTIONS = {
  opponents: "conceder",
  holdOutOpponents: "none",
  episodes: 2000,
  sessions: 1,
  report: false,
};

afterEach(() => vi.useRealTimers());

test("the progress callback gets each curve point once, and training.csv has the same points", async () => {
  const out = createDirectory();
  const points = [];
  await train(
    { ...OPTIONS, seeds: 2, out },
    { progress: (_, __, metrics) => metrics && points.push(metrics) },
  );
  const rows = parseCsvRows(readFileSync(join(out, "training.csv"), "utf8"));
  expect(points).toHaveLength(200);
  expect(
    points.map(
      ({ seed, episode, utility, greedyUtility }) => `${seed} ${episode} ${utility} ${greedyUtility ?? ""}`,
    ),
  ).toEqual(rows.map((row) => `${row.seed} ${row.episode} ${row.utility} ${row.greedy_utility}`));
  expect(points.filter(({ greedyUtility }) => greedyUtility !== undefined)).toHaveLength(40);
});

test("the last greedy point is the saved policy's score, and the evaluations do not change the policy", async () => {
  const out = createDirectory();
  const task = { opponents: "conceder", side: 1, order: "opening" };
  const options = { ...OPTIONS, ...task, exploration: 0.9 };
  let last = null;
  const { policies } = await train(
    { ...options, out },
    { progress: (_, __, metrics) => (last = metrics ?? last) },
  );
  const benchmark = await bench({
    ...task,
    agents: join(out, "policy.json"),
    sessions: 1,
    save: false,
  });
  expect(last.greedyUtility).toBeCloseTo(benchmark.agents[0].utility, 9);
  expect(last.utility).toBeLessThan(last.greedyUtility);
  const unevaluated = await train({ ...options, defaultsVersion: 1, save: false });
  expect(unevaluated.policies).toEqual(policies);
});

test("a forced run replaces the earlier run's event files, and keeps the user's", async () => {
  const out = createDirectory();
  await train({ ...OPTIONS, episodes: 100, seeds: 2, out });
  mkdirSync(join(out, "tensorboard", "mine"));
  writeFileSync(join(out, "tensorboard", "mine", "events.out.tfevents.1.host"), "");
  await train({ ...OPTIONS, episodes: 100, out, force: true });
  expect(readdirSync(join(out, "tensorboard"), { recursive: true }).sort()).toEqual([
    "mine",
    join("mine", "events.out.tfevents.1.host"),
    "policy",
    expect.stringMatching(/^policy.events\.out\.tfevents\.[\d.]+\.negym$/),
  ]);
});

test("outside a terminal, progress is a line for each new percentage, at most every 10 seconds", () => {
  vi.useFakeTimers();
  const lines = [];
  const report = createLineReporter((line) => lines.push(line));
  for (const [seconds, ...event] of [
    [9, "training", 0.1, { seed: 3, episode: 1000, utility: 0.5 }],
    [2, "training", 0.2],
    [9, "training", 0.3],
    [60, "training", 0.2],
    [1, "scoring\n", 0.5],
  ]) {
    vi.advanceTimersByTime(1000 * seconds);
    report(...event);
  }
  expect(lines).toEqual([
    "progress: training 20% (seed 3, episode 1,000, exploring utility 0.500)",
    "progress: scoring  50%",
  ]);
});
