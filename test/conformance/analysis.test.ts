import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { UtilityPair } from "../../src/analysis/solutions.ts";
import { inspect } from "../../training/commands/inspect.ts";
import { getDataPath, readDataJson } from "./data.ts";

interface ExpectedAnalysis {
  pair?: { profiles: string[]; paretoSize: number; nash: UtilityPair[]; kalaiSmorodinsky: UtilityPair[] };
}

interface Specials {
  size: number;
  nash: { utility: UtilityPair };
  pareto_front: { utility: UtilityPair }[];
}

const createCloseMatcher = (pair: UtilityPair | undefined) =>
  pair?.map((utility) => expect.closeTo(utility, 9)) ?? null;
const sortByFirstUtility = (pairs: UtilityPair[]): UtilityPair[] => pairs.toSorted((p, q) => p[0] - q[0]);

describe("Genius scenarios", () => {
  const pairs = Object.entries(
    readDataJson<Record<string, ExpectedAnalysis>>("genius", "expected.json"),
  ).flatMap(([directory, { pair }]) => (pair ? [[directory, pair] as const] : []));

  test.each(pairs)("%s has the front and points that brute force gives", async (directory, expected) => {
    const actual = await inspect(getDataPath("genius", directory), { profiles: expected.profiles });
    expect(actual.exact).toBe(true);
    expect(actual.pareto).toHaveLength(expected.paretoSize);
    expect(actual.nash).toEqual(createCloseMatcher(sortByFirstUtility(expected.nash).at(-1)));
    expect(actual.kalaiSmorodinsky).toEqual(
      createCloseMatcher(sortByFirstUtility(expected.kalaiSmorodinsky).at(-1)),
    );
  });

  test.each(readdirSync(getDataPath("genius", "2014")))(
    "searchFront reaches the reference front of %s",
    async (name) => {
      const { exact, pareto } = await inspect(getDataPath("genius", "2014", name));
      const reference = readFileSync(getDataPath("genius", "2014", name, "pareto.xml"), "utf8")
        .trim()
        .split("\n")
        .map((line) => line.split(",").map(Number));
      const missed = reference.filter(([x, y]) => !pareto?.some(([a, b]) => a > x - 1e-6 && b > y - 1e-6));
      expect(exact).toBe(false);
      expect(missed).toEqual([]);
    },
  );
});

describe("GeniusWeb scenarios", () => {
  const directories = readdirSync(getDataPath("geniusweb")).filter((name) => name.startsWith("domain"));

  test.each(directories)("%s has its authors' front and Nash point", async (directory) => {
    const expected = readDataJson<Specials>("geniusweb", directory, "specials.json");
    expect(await inspect(getDataPath("geniusweb", directory))).toMatchObject({
      outcomes: expected.size,
      exact: true,
      pareto: sortByFirstUtility(expected.pareto_front.map(({ utility }) => utility)).map(createCloseMatcher),
      nash: createCloseMatcher(expected.nash.utility),
    });
  });
});
