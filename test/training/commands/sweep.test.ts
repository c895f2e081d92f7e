import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { report } from "../../../training/commands/report.ts";
import { sweep } from "../../../training/commands/sweep.ts";
import { train } from "../../../training/commands/train.ts";
import { expandGrid } from "../../../training/records/sweep-grid.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const SMALL = { opponents: "linear", episodes: 300, sessions: 2, seeds: 2 };

test("a grid has every combination once, under a name that is safe in a path", () => {
  const points = expandGrid({ lambda: [0, 0.9], scenario: ["../deals/lease.yaml", ["a", "b"]] });
  expect(points.map(({ name }) => name)).toEqual([
    "1-0-lease-yaml",
    "2-0-a-b",
    "3-0-9-lease-yaml",
    "4-0-9-a-b",
  ]);
  expect(points[3].options).toEqual({ lambda: 0.9, scenario: ["a", "b"] });
  expect(() => expandGrid({ seed: Array(101).fill(0), rounds: Array(100).fill(1) })).toThrow("10,100 points");
});

test("each point equals a standalone run with its options, and one report compares the points", async () => {
  const out = createDirectory();
  const result = await sweep("train", { ...SMALL, out, sweep: { lambda: [0, 0.9], rounds: [5, 8] } });
  const standaloneRun = await train({ ...SMALL, lambda: 0.9, rounds: 5, save: false });
  expect(result.rows.map(({ values }) => values.join())).toEqual(["0,5", "0,8", "0.9,5", "0.9,8"]);
  expect(result.rows[2].utility.value).toBe(standaloneRun.leaderboards[0].agents[0].utility);
  expect(result.runs).toHaveLength(8);
  expect(readFileSync(join(out, "sweep.csv"), "utf8")).toMatch(
    /^point,lambda,rounds,leaderboard,agent,.*\n1-0-5,0,5,/,
  );

  const page = readFileSync(join(out, "report.html"), "utf8");
  const best = result.heldOutRows.toSorted((a, b) => b.utility.value - a.utility.value)[0];
  expect(page).toContain(
    `<h1>lambda ${best.values[0]}, rounds ${best.values[1]} scores best on held-out opponents`,
  );
  await report(out);
  expect(readFileSync(join(out, "report.html"), "utf8") === page).toBe(true);

  // Finished points are loaded, including their CPU times, and a missing point is run again.
  rmSync(join(out, "sweep-points", "4-0-9-8"), { recursive: true });
  const resumed = await sweep("train", { resume: out } as never);
  expect(resumed.rows).toEqual(result.rows);
  expect(resumed.runs.slice(0, 6)).toEqual(result.runs.slice(0, 6));
});

test("a benchmark's sweep has a row for each agent", async () => {
  const options = { agents: "boulware,conceder", sessions: 2, save: false };
  const { rows } = await sweep("bench", { ...options, sweep: { opponents: ["linear", "micro,linear"] } });
  expect(rows.map(({ values, agent }) => `${values} ${agent}`).sort()).toEqual([
    "linear boulware",
    "linear conceder",
    "micro,linear boulware",
    "micro,linear conceder",
  ]);
});

test.each([
  [{ algorithm: ["sarsa", "sarse"] }, 'at algorithm sarse: unknown algorithm "sarse"'],
  [{ exploration: [0.1, "linear:2"] }, "at exploration linear:2: exploration"],
  [{ lambda: [0.5, 2] }, "expected a number from 0 to 1"],
  [{ lambda: [] }, "sweep.lambda"],
  [{ out: ["a"] }, "out"],
  [{}, "expected at least one option"],
])("the grid %j is rejected before any point runs", async (grid, expectedError) => {
  const out = createDirectory();
  await expect(sweep("train", { ...SMALL, out, sweep: grid })).rejects.toThrow(expectedError);
  expect(readdirSync(out)).toEqual([]);
});
