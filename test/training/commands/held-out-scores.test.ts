import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LEAGUE } from "../../../policies/heuristic/offers/index.ts";
import { bench } from "../../../training/commands/bench.ts";
import { sweep } from "../../../training/commands/sweep.ts";
import { TRAIN_DEFINITION, train } from "../../../training/commands/train.ts";
import { groupSweepRows } from "../../../training/records/sweep-record.ts";
import { readExperiment } from "../../../training/setup/experiment-file.ts";
import { splitScenarios } from "../../../training/setup/hold-out.ts";
import { InputResolver } from "../../../training/setup/input-resolver.ts";
import { createTemporaryDirectoryFactory, parseCsvRows } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK = { rounds: 4, episodes: 20, sessions: 1 };
const { basic, competition, league, population } = LEAGUE.groups;
const randomisedNames = LEAGUE.entries
  .filter((entry) => entry.isRandomised)
  .map(({ factory }) => factory.name);
const trainWithoutSaving = (options = {}) => train({ ...QUICK, save: false, ...options });
const listNames = (items) => items.map(({ name }) => name);
const listTitles = ({ leaderboards }) => leaderboards.map(({ title }) => title);
const readHeadline = (path) => /<h1>(.*?)<\/h1>/s.exec(readFileSync(path, "utf8"))?.[1];

test("train meets the population, and is compared with the league against the competition agents", async () => {
  const { leaderboards, policies, runs, report } = await train({ ...QUICK, out: createDirectory() });
  expect(policies[0].training.opponents).toEqual(population);
  expect(leaderboards).toMatchObject([
    { title: "training", opponents: population },
    { title: "held-out opponents", opponents: competition },
  ]);
  expect(listNames(leaderboards[1].agents)).toEqual(expect.arrayContaining([...league]));
  for (const { agents } of leaderboards)
    expect(listNames(agents).filter((name) => randomisedNames.includes(name))).toEqual([]);
  expect(runs[0].utility).toBeCloseTo(leaderboards[0].agents[0].utility, 12);
  expect(runs[0].heldOutUtility).toBeCloseTo(leaderboards[1].agents[0].utility, 12);
  expect(readHeadline(report)).toMatch(
    new RegExp(`${leaderboards[1].comparisons[0].rival}.* on held-out opponents$`),
  );
});

test.each([
  ["population", 300_000],
  ["basic", 500_000],
])("against %s, a table trains for %i episodes by default", async (opponents, episodes) => {
  expect((await TRAIN_DEFINITION.createPlan({ opponents })).settings.episodes).toBe(episodes);
});

test("bench, and a learner that it trains, meet basic", async () => {
  expect((await bench({ ...QUICK, agents: "q-learning", seeds: 1, save: false })).opponents).toEqual(basic);
});

test.each([
  ["cuhk,atlas3", competition.filter((name) => !["cuhk", "atlas3"].includes(name))],
  ["league", population.filter((name) => !league.includes(name))],
  ["competition,population", undefined],
])("with the opponents %s, all are trained on and others are held out", async (opponents, expected) => {
  const { leaderboards } = await trainWithoutSaving({ opponents });
  expect(leaderboards[0].opponents).toEqual(
    opponents.split(",").flatMap((name) => LEAGUE.groups[name] ?? name),
  );
  expect(leaderboards[1]?.opponents).toEqual(expected);
});

test("none turns a hold-out off, and changes neither the policy nor its training scores", async () => {
  const options = { scenario: "generated:1-2", opponents: "linear" };
  const withHoldOuts = await trainWithoutSaving(options);
  expect(withHoldOuts.leaderboards).toMatchObject([
    { title: "training", scenarios: ["generated:1", "generated:2"], opponents: ["linear"] },
    {
      title: "held-out scenarios",
      scenarios: ["generated:1000000", "generated:1000001"],
      opponents: ["linear"],
    },
    { title: "held-out opponents", scenarios: ["generated:1", "generated:2"], opponents: competition },
    {
      title: "held-out scenarios and opponents",
      scenarios: ["generated:1000000", "generated:1000001"],
      opponents: competition,
    },
  ]);
  expect(withHoldOuts.runs[0].heldOutUtility).toBeCloseTo(withHoldOuts.leaderboards[3].agents[0].utility, 12);
  const { leaderboards, policies, runs } = await trainWithoutSaving({
    ...options,
    holdOutOpponents: "none",
    holdOutScenarios: "none",
  });
  expect(leaderboards).toEqual(withHoldOuts.leaderboards.slice(0, 1));
  expect(policies).toEqual(withHoldOuts.policies);
  expect(runs[0].heldOutUtility).toBeNull();
});

test("a requested hold-out keeps its index beside a default one", async () => {
  const result = await trainWithoutSaving({
    scenario: "generated:1-2",
    opponents: "linear",
    holdOutOpponents: "random",
  });
  expect(listTitles(result).slice(1, 3)).toEqual(["held-out opponents", "held-out scenarios"]);
});

test("exploit gives an agent the same best response against seen and held-out opponents", async () => {
  const { leaderboards } = await trainWithoutSaving({ opponents: "linear", exploit: 20 });
  const [seen, heldOut] = leaderboards.map(({ agents }) =>
    agents.filter(({ bestResponse }) => bestResponse !== null),
  );
  expect(listNames(heldOut)).toEqual(["learned (utility)", "linear"]);
  expect(heldOut.map(({ bestResponse }) => bestResponse)).toEqual(
    seen.map(({ bestResponse }) => bestResponse),
  );
});

describe("the default held-out scenarios", () => {
  async function listHeldOutNames(scenario, env = "offers") {
    return listNames((await splitScenarios(await InputResolver.create({ env }), { scenario })).heldOut);
  }

  test.each([
    ["generated:7", []],
    ["used-car,job-offer", []],
    ["used-car,generated:1-3", []],
    ["generated:999999-1000001", ["generated:1000002", "generated:1000003", "generated:1000004"]],
    ["generated:1x2,varied:1-2", ["generated:1000000x2", "varied:1000000", "varied:1000001"]],
  ])("of %s are %j", async (scenario, expected) => {
    expect(await listHeldOutNames(scenario)).toEqual(expected);
  });

  test("are at most 50", async () => {
    expect(await listHeldOutNames("generated:1-120")).toHaveLength(50);
  });

  test("are scored in another environment, which holds out no opponents", async () => {
    const result = await trainWithoutSaving({ env: "barter", scenario: "generated:1-2" });
    expect(listTitles(result)).toEqual(["training", "held-out scenarios"]);
  });
});

test("a sweep leads with the held-out leaderboard that all of its points have", async () => {
  const options = { ...QUICK, opponents: "linear", holdOutOpponents: "random", out: createDirectory() };
  const { rows, heldOutRows, report } = await sweep("train", {
    ...options,
    sweep: { scenario: ["used-car", "generated:1-2"] },
  });
  expect(rows.map(({ leaderboard }) => leaderboard)).toEqual([
    "training",
    "held-out opponents",
    "training",
    "held-out opponents",
  ]);
  const csvRows = parseCsvRows(readFileSync(join(options.out, "sweep.csv"), "utf8"));
  expect(csvRows.map((row) => row.held_out_utility === "")).toEqual([true, true, false, false]);
  expect(Number(csvRows[2].held_out_utility)).toBeCloseTo(heldOutRows[1].utility.value, 4);
  expect(groupSweepRows({ rows, heldOutRows }).map(([{ leaderboard }]) => leaderboard)).toEqual([
    "held-out opponents",
    "training",
    "held-out scenarios and opponents",
    "held-out scenarios",
  ]);
  expect(readHeadline(report)).toContain("scores best on held-out opponents");
});

test("the settings of a 0.1.0 sweep, which name no opponents, keep basic and hold nothing out", async () => {
  const path = join(createDirectory(), "run-settings.json");
  const settings = { ...QUICK, scenario: ["generated:1-2"], sweep: { lambda: [0.5] } };
  writeFileSync(path, JSON.stringify({ package: "0.1.0", command: "train", ...settings }));
  const out = createDirectory();
  const { rows, heldOutRows } = await sweep("train", {
    ...(await readExperiment(path, "train")),
    out,
    report: false,
  });
  expect(rows.map(({ leaderboard }) => leaderboard)).toEqual(["training"]);
  expect(heldOutRows).toEqual([]);
  expect(
    await readExperiment(join(out, "sweep-points", rows[0].point, "run-settings.json"), "train"),
  ).toMatchObject({ opponents: ["basic"], defaultsVersion: 1 });
  expect((await sweep("train", { resume: out })).rows).toEqual(rows);
});
