import { readdirSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { installSuite } from "../../training/commands/data.ts";
import { loadScenarios } from "../../training/setup/scenario-loader.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { getDataPath } from "./data.ts";

const createDirectory = createTemporaryDirectoryFactory();
afterEach(() => vi.unstubAllEnvs());

function listVariantDirectories(variant) {
  const names = readdirSync(getDataPath("genius/2012")).filter((name) => name.endsWith(variant));
  return names.sort().map((name) => `genius/2012/${name}`);
}

test.each([
  ...[2010, 2011, 2012, 2014, 2015].map((year) => [`anac${year}`, [`genius/${year}`]]),
  ...["A", "B", "C"].map((variant) => [`anac2012-${variant.toLowerCase()}`, listVariantDirectories(variant)]),
  ["anl2022", ["geniusweb"]],
])("the suite %s has the scenarios of the public data", async (name, directories) => {
  vi.stubEnv("NEGYM_SUITES", createDirectory());
  await installSuite(name, { from: getDataPath() });
  const actual = await loadScenarios([name]);
  const expected = await loadScenarios(directories.map((directory) => getDataPath(directory)));
  expect(actual.map(({ scenario }) => scenario)).toEqual(expected.map(({ scenario }) => scenario));
});
