import { readFileSync } from "node:fs";
import { join } from "node:path";
import { studentt } from "jstat";
import { beforeAll, expect, test } from "vitest";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { loadRecord } from "../../../training/records/record.ts";
import { formatLeaderboard } from "../../../training/report/tables.ts";
import { holm } from "../../../training/statistics/holm.ts";
import { performanceProfile } from "../../../training/statistics/performance-profile.ts";
import { listFamilyTests } from "../../../training/tournament/comparisons.ts";
import { getFeaturedAgents } from "../../../training/tournament/leaderboard-summary.ts";
import { createTemporaryDirectoryFactory, parseCsvRows } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const OPTIONS = {
  agents: "boulware,linear,conceder",
  opponents: "random",
  side: 1,
  order: "opening",
  rounds: 10,
  seeds: 5,
  sessions: 4,
  report: false,
};

let out = "";
let result = null;
beforeAll(async () => {
  out = createDirectory();
  result = await bench({
    ...OPTIONS,
    out,
    compare: "boulware vs linear",
    measures: "Welfare,agreement_rate,utility",
  });
});

test("a measure's test is the paired t-test of its means by seed, apart from the allowance for skewness", () => {
  const rows = parseCsvRows(readFileSync(join(out, "pairings.csv"), "utf8"));
  const getWelfares = (name) =>
    rows.filter(({ agent }) => agent === name).map(({ welfare }) => Number(welfare));
  const { agent, rival, measures } = result.comparisons.find(({ betweenBaselines }) => betweenBaselines);
  const differences = getWelfares(agent).map((welfare, i) => welfare - getWelfares(rival)[i]);
  const mean = differences.reduce((sum, value) => sum + value) / 5;
  const variance = differences.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 4;
  const { value, interval } = measures.welfare.difference;
  expect(value).toBeCloseTo(mean, 9);
  expect(Math.min(value - interval[0], interval[1] - value)).toBeCloseTo(
    studentt.inv(0.975, 4) * Math.sqrt(variance / 5),
    8,
  );
});

test("Holm's method covers exactly the chosen pairs and measures, and the record keeps them", async () => {
  const tests = listFamilyTests(result.comparisons);
  expect(tests.map(({ agent, rival, measure }) => `${[agent, rival].sort()} ${measure}`)).toEqual(
    ["utility", "agreementRate", "welfare"].map((measure) => `boulware,linear ${measure}`),
  );
  expect(tests.map(({ adjustedP }) => adjustedP)).toEqual(holm(tests.map(({ p }) => p)));
  expect(getFeaturedAgents(result)).toEqual(["conceder"]);
  const [{ comparisons, agents, profiles }] = (await loadRecord(out)).leaderboards;
  expect(result).toMatchObject({ comparisons, agents, profiles });
});

test("with one seed, every measure has an interval over sessions that contains its mean", async () => {
  const [row] = (await bench({ ...OPTIONS, seeds: 1, sessions: 30, save: false })).agents;
  expect(Object.keys(row.intervals)).toHaveLength(6);
  for (const [measure, [low, high]] of Object.entries(row.intervals)) {
    expect(row[measure]).toBeGreaterThanOrEqual(low);
    expect(row[measure]).toBeLessThanOrEqual(high);
  }
  expect(row.intervals.welfare[0]).toBeLessThan(row.intervals.welfare[1]);
});

test("the interval of a distance or a length is never negative", async () => {
  const { agents } = await bench({ ...OPTIONS, seeds: 2, sessions: 1, save: false });
  const lowerBounds = agents.flatMap(({ intervals }) =>
    ["distanceToFront", "distanceToNash", "length"].map((measure) => intervals[measure][0]),
  );
  expect(Math.min(...lowerBounds)).toBe(0);
});

test.each([
  [{ compare: "boulwar vs linear" }, 'compare: unknown agent "boulwar"; did you mean "boulware"?'],
  [{ compare: "linear vs linear" }, 'expected "AGENT" or "AGENT vs RIVAL"'],
  [{ measures: "welfar" }, 'unknown measure "welfar"'],
  [{ measures: "all", seeds: 1 }, "need seeds of 2 or more, got 1"],
])("rejects %j before any work", async (options, message) => {
  await expect(bench({ ...OPTIONS, ...options, save: false })).rejects.toThrow(message);
});

test("train checks the names in compare before it trains", async () => {
  await expect(train({ compare: "learned", seeds: 2, episodes: 1e9, save: false })).rejects.toThrow(
    'unknown agent "learned"',
  );
});

test("a performance profile is the fraction of scores above each threshold", () => {
  const profile = performanceProfile(
    [
      [0.1, 0.5],
      [0.5, 0.9],
    ],
    [0, 0.1, 0.5, 0.9],
  );
  expect(profile.map(({ value }) => value)).toEqual([1, 0.75, 0.25, 0]);
  expect(result.profiles.agents.map((points) => [points[0][0], points.at(-1)[0]])).toEqual(
    Array(3).fill([1, 0]),
  );
});

test("names stay text in Markdown and LaTeX", () => {
  const name = "[a]|<b>_*\n\\input{x} 5% $&#~^";
  const leaderboard = { ...result, agents: [{ ...result.agents[0], name }] };
  expect(formatLeaderboard(leaderboard, "markdown")).toContain(
    "| \\[a\\]\\|\\<b\\>\\_\\* \\\\input{x} 5% \\$\\&#\\~^ |",
  );
  const latex = formatLeaderboard(leaderboard, "latex");
  expect(latex).toContain(
    "{[}a]\\textbar{}\\textless{}b\\textgreater{}\\_{*} \\textbackslash{}input\\{x\\} 5\\% \\$\\&\\#\\textasciitilde{}\\textasciicircum{} &",
  );
  expect(latex).toContain("a family of 3 tests");
});
