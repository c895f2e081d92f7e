import { describe, expect, test } from "vitest";
import { computeUtilities, GENIUSWEB, readFiles } from "./fixtures.ts";

test("a linear additive profile sums weights times utilities, without normalising", async () => {
  const { scenario, available, notes } = await readFiles(GENIUSWEB);
  expect({ available, notes }).toEqual({ available: ["a.json", "b.json"], notes: [] });
  expect(computeUtilities(scenario, { city: "Köln", nights: 2 })).toEqual([0.85, 0.25]);
  expect(computeUtilities(scenario, { city: "Oslo", nights: 6 })).toEqual([0.45, 0.9]);
});

test("a partial reservation bid sums only the issues that it names", async () => {
  const { profiles } = (await readFiles(GENIUSWEB)).scenario;
  expect(profiles.map(({ reservation }) => reservation)).toEqual([0, expect.closeTo(0.15, 12)]);
});

test.each([
  ['"Oslo": 1,', "", /b\.json, line 6: .*valueUtilities: "Oslo" is missing/],
  ['"high": 10', '"high": 8', /b\.json, line \d+: .*domain: the domain differs from the first profile's/],
  ['"highValue": 10', '"highValue": 8', /must cover the issue's range/],
  ["LinearAdditiveUtilitySpace", "DefaultPartialOrdering", /type "DefaultPartialOrdering"; expected Linear/],
])("readScenario rejects %j changed to %j", async (original, replacement, message) => {
  await expect(
    readFiles({ ...GENIUSWEB, "b.json": GENIUSWEB["b.json"].replace(original, replacement) }),
  ).rejects.toThrow(message);
});

test.each(["[2, 10, 2]", '["2", "10", "2"]'])("the range %s equals its object form", async (range) => {
  const arrayRangeProfile = GENIUSWEB["b.json"].replace(/(?<="range": )\{[^}]*\}/, range);
  const files = { "a.json": arrayRangeProfile, "b.json": GENIUSWEB["b.json"] };
  const { scenario } = await readFiles(files);
  expect(scenario.attributes[1]).toEqual({ name: "nights", type: "integer", min: 2, max: 10, step: 2 });
  expect(computeUtilities(scenario, { city: "Oslo", nights: 6 })).toEqual([0.9, 0.9]);
  await expect(readFiles({ "a.json": arrayRangeProfile.replace(range, "[2, 10]") })).rejects.toThrow(
    "expected [low, high, step]",
  );
});

describe("SumOfGroupsUtilitySpace", () => {
  const issuesValues = {
    dish: { values: ["fish", "stew"] },
    wine: { values: ["white", "red"] },
    hours: { range: ["0.1", "0.3", "0.1"] },
  };
  const createGroup = (issues, ...rows) => ({
    partsutils: { issues, utilslist: rows.map((row) => ({ values: row.slice(0, -1), util: row.at(-1) })) },
  });
  const readGroups = (partUtilities, issuevalues = undefined) =>
    readFiles({
      "a.json": JSON.stringify({
        SumOfGroupsUtilitySpace: {
          domain: { issuesValues },
          partUtilities,
          reservationBid: issuevalues && { issuevalues },
        },
      }),
    });
  const pair = createGroup(
    ["wine", "dish"],
    ["white", "fish", 0.6],
    ["red", "stew", 0.5],
    ["red", "fish", 0.1],
  );
  const hours = createGroup(["hours"], [0.2, 0.15], [0.3, 0.4]);

  test("sums one row per group, and counts a missing row as 0", async () => {
    const { scenario } = await readGroups({ pair, hours }, { dish: "stew", hours: 0.2 });
    expect(computeUtilities(scenario, { dish: "stew", wine: "red", hours: 0.3 })).toEqual([0.9]);
    expect(computeUtilities(scenario, { dish: "fish", wine: "red", hours: 0.1 })).toEqual([0.1]);
    expect(computeUtilities(scenario, { dish: "stew", wine: "white", hours: 0.2 })).toEqual([0.15]);
    expect(scenario.profiles[0].reservation).toBe(0.15);
  });

  test("groups of one issue make an additive utility", async () => {
    const { scenario } = await readGroups({
      hours,
      wine: createGroup(["wine"], ["red", 0.2]),
      dish: createGroup(["dish"], ["fish", 0.3], ["stew", 0.1]),
    });
    expect(scenario.profiles[0].utility.type).toBe("additive");
    expect(computeUtilities(scenario, { dish: "fish", wine: "white", hours: 0.3 })).toEqual([0.7]);
  });

  test.each([
    [{ pair }, 'issue "hours" must be in exactly 1 group, got 0'],
    [{ pair, hours, again: hours }, 'issue "hours" must be in exactly 1 group, got 2'],
    [{ pair, hours: createGroup(["hours"], [0.1, 0.5]) }, "the maximum utility must be at most 1, got 1.1"],
    [{ pair, hours: createGroup(["hour"]) }, 'unknown issue "hour"; did you mean "hours"?'],
    [{ pair, hours: createGroup(["hours"], [0.1, 0.2, 0]) }, "expected 1 values, one for each issue, got 2"],
  ])("rejects invalid groups (%#)", async (groups, message) => {
    await expect(readGroups(groups)).rejects.toThrow(message);
  });
});
