import { expect, test } from "vitest";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { loadScenario, loadScenarios } from "../../training/setup/scenario-loader.ts";
import { computeUtilities } from "../src/scenarios/fixtures.ts";
import { getDataPath } from "./data.ts";

const loadDataScenario = async (...pathSegments: string[]) =>
  (await loadScenario(getDataPath(...pathSegments))).scenario;

test("every scenario loads without a skipped profile", async () => {
  const loaded = await loadScenarios([getDataPath("negmas-yaml")]);
  expect(loaded).toHaveLength(13);
  expect(loaded.flatMap(({ available }) => available)).toHaveLength(29);
  expect(loaded.flatMap(({ notes }) => notes).join()).not.toMatch(/skipped|unusable/);
});

// The files were rescaled, so only the outcome spaces and discounts can match those of the originals.
test.each([
  ["anac2010/Travel", "2010/Travel"],
  ["anac2010/ItexvsCypress", "2010/ItexvsCypress"],
  ["anac2011/Car", "2011/Car"],
  ["anac2011/Energy", "2011/Energy"],
  ["anac2011/Laptop", "2011/Laptop"],
  ["anac2012/BarterA", "2012/Barter-A"],
  ["anac2012/FiftyFiftyA", "2012/FiftyFifty-A"],
  ["other/IntegerDomain", "other/IntegerDomain"],
])("%s has the size and discounts of the Genius original", async (yaml, xml) => {
  const [converted, original] = [
    await loadDataScenario("negmas-yaml", yaml),
    await loadDataScenario("genius", xml),
  ].map(({ attributes, profiles }) => ({
    size: new OutcomeSpace(attributes).size,
    discounts: profiles.map(({ discount }) => discount),
  }));
  expect(converted).toEqual(original);
});

test("quoted keys stay text, and minus infinity becomes 0", async () => {
  const scenario = await loadDataScenario("negmas-yaml", "anac2011/NiceOrDie");
  expect(computeUtilities(scenario, { NiceOrDie: "100_16" })).toEqual([1, 0]);
  expect(scenario.profiles.map(({ reservation }) => reservation)).toEqual([0, 0]);
});

test("affine utilities range from 0 to 1 over inclusive bounds", async () => {
  const scenario = await loadDataScenario("negmas-yaml", "other/IntegerDomain");
  expect(computeUtilities(scenario, { price: 5, otherprice: 5 })).toEqual([1, 1]);
  expect(computeUtilities(scenario, { price: -5, otherprice: -5 }).map(Math.abs)).toEqual([0, 0]);
});
