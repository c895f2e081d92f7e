import { expect, test } from "vitest";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { loadScenarios } from "../../training/setup/scenario-loader.ts";
import { computeUtilities } from "../src/scenarios/fixtures.ts";
import { getDataPath, readDataJson } from "./data.ts";

interface DomainStatistics {
  size: number;
  pareto_front: { bid: unknown; utility: number[] }[];
}

const loaded = await loadScenarios([getDataPath("geniusweb")]);

test.each(loaded)("$scenario.name has its authors' size and utilities", ({ scenario, available, notes }) => {
  const { size, pareto_front } = readDataJson<DomainStatistics>("geniusweb", scenario.name, "specials.json");
  expect({ available, notes }).toEqual({ available: ["profileA.json", "profileB.json"], notes: [] });
  expect(new OutcomeSpace(scenario.attributes).size).toBe(BigInt(size));
  for (const { bid, utility } of pareto_front) {
    expect(computeUtilities(scenario, bid)).toEqual(utility.map((value) => expect.closeTo(value, 9)));
  }
});
