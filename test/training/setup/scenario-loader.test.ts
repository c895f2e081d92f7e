import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { listEnvironments } from "../../../envs/registry.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { getBundledPaths } from "../../../training/setup/bundled-scenarios.ts";
import {
  listBundledScenarios,
  loadScenario,
  loadScenarios,
  loadScenariosWithFormat,
} from "../../../training/setup/scenario-loader.ts";
import { readSourceFile } from "../../../training/support/read-file.ts";
import {
  computeUtilities,
  type FileContents,
  GENIUS,
  GENIUSWEB,
  NATIVE,
  NEGMAS,
} from "../../src/scenarios/fixtures.ts";

const root = mkdtempSync(join(tmpdir(), "scenarios-"));
afterAll(() => rmSync(root, { recursive: true }));

function writeDirectory(name: string, files: FileContents): string {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name, file)), { recursive: true });
    writeFileSync(join(root, name, file), content);
  }
  return join(root, name);
}

const dinner = writeDirectory("all/dinner", { ...GENIUS, "._a.xml": "\0", "README.txt": "hello" });
writeDirectory("all/more/trip", GENIUSWEB);
writeDirectory("all/split", NEGMAS);
const treeDirectory = writeDirectory("all", {
  "named.yaml": NATIVE,
  "bare.yml": NATIVE.replace("name: café\n", ""),
  "run.yaml": "seed: 1",
});

test.each(listBundledScenarios())(
  "$name is bundled, with two sides and its own description",
  async ({ name, description }) => {
    const { scenario, notes } = await loadScenario(name);
    expect([scenario.name, scenario.profiles.length, notes]).toEqual([name, 2, []]);
    expect(description).toBe(parse(readFileSync(getBundledPaths().get(name) ?? "", "utf8")).description);
  },
);

test("the examples in the manual load", async () => {
  const manual = readFileSync(new URL("../../../docs/scenarios.md", import.meta.url), "utf8");
  const [first, second] = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
  const { available } = await loadScenario(writeDirectory("manual", { "deal.yaml": first + second }));
  expect(available).toEqual(["buyer", "supplier", "wholesaler"]);
});

test("a directory of scenarios expands in order, and reports skipped files", async () => {
  symlinkSync(treeDirectory, join(treeDirectory, "more", "loop"), "junction");
  const loaded = await loadScenarios([treeDirectory, "used-car"]);
  expect(loaded.map(({ scenario }) => scenario.name)).toEqual([
    "bare",
    "dinner",
    "trip",
    "café",
    "split",
    "used-car",
  ]);
  expect(loaded.flatMap(({ notes }) => notes)).toEqual([
    `skipped ${join(treeDirectory, "run.yaml")}: not a scenario file`,
  ]);
  await expect(loadScenario(treeDirectory)).rejects.toThrow("expected 1 scenario, found 5");
});

test.each(["domain.xml", "b.xml", "."])("%s in a Genius directory loads the directory", async (file) => {
  expect(await loadScenario(`${dinner}/${file}`)).toEqual(await loadScenario(dinner));
});

describe("an oversized file", () => {
  const large = new Uint8Array(2_000_001);

  test.each(["policy.json", "log.xml"])("%s beside a scenario is skipped with a note", async (name) => {
    const directory = writeDirectory(`oversized-${name}/dinner`, { ...GENIUS, [name]: large });
    for (const source of [directory, join(directory, "a.xml")]) {
      expect(await loadScenario(source)).toEqual({
        ...(await loadScenario(dinner)),
        notes: [`skipped ${join(directory, name)}: the file has 2,000,001 bytes; the limit is 2,000,000`],
      });
    }
  });

  test.each(["domain.xml", "b.xml"])("%s, which the scenario needs, is an error", async (name) => {
    const directory = writeDirectory(`required-${name}`, { ...GENIUS, [name]: large });
    await expect(loadScenario(directory)).rejects.toThrow(`${name}: the file has 2,000,001 bytes`);
  });
});

test("an invalid scenario is skipped in a tree, and is an error when named", async () => {
  writeDirectory("mixed/good", NEGMAS);
  const broken = writeDirectory("mixed/broken", {
    ...NEGMAS,
    "a.yml": NEGMAS["a.yml"].replace("'10_90': 0.0, ", ""),
  });
  const tree = writeDirectory("mixed", {
    "typo.yaml": NATIVE.replace("min", "mn"),
    "large.json": new Uint8Array(2_000_001),
  });
  const { scenario, notes } = await loadScenario(tree);
  expect(scenario.name).toBe("good");
  expect(notes).toEqual([
    expect.stringMatching(/^skipped .*broken: .*a\.yml, line 8: .*"10_90" is missing/),
    expect.stringMatching(/^skipped .*typo\.yaml, line 4: .*unknown key "mn"/),
    expect.stringMatching(/^skipped .*large\.json: the file has 2,000,001 bytes/),
  ]);
  await expect(loadScenarios([broken])).rejects.toThrow('"10_90" is missing');
});

test("a Genius profile without a domain does not hide the scenarios below it", async () => {
  writeDirectory("templates/dinner", GENIUS);
  const { scenario, notes } = await loadScenario(
    writeDirectory("templates", { "stray.xml": GENIUS["a.xml"] }),
  );
  expect(scenario.name).toBe("dinner");
  expect(notes).toEqual([expect.stringContaining("no domain file found")]);
});

test("an invalid file among another environment's scenarios is skipped with a note", async () => {
  const { scenarios: format } = await listEnvironments()
    .find(({ name }) => name === "market")
    .load();
  const valid = readFileSync(getBundledPaths("market").get("flour-mill"));
  const directory = writeDirectory("markets", { "broken.yaml": "a: [", "mill.yaml": valid });
  const notes = [];
  const scenarios = await loadScenariosWithFormat(directory, "market", format, notes);
  expect(scenarios).toEqual(await loadScenariosWithFormat(join(directory, "mill.yaml"), "market", format));
  expect(notes).toEqual([expect.stringMatching(/^skipped .*broken\.yaml, line 1/)]);
  await expect(loadScenariosWithFormat(join(directory, "broken.yaml"), "market", format)).rejects.toThrow(
    "line 1",
  );
});

describe("a directory with several Genius domains", () => {
  const createVariant = (name, reservation) => ({
    [`${name}-domain.xml`]: GENIUS["domain.xml"],
    [`${name}-prof1.xml`]: GENIUS["a.xml"].replace('value="0.25"', `value="${reservation}"`),
    [`${name}-prof2.xml`]: GENIUS["b.xml"],
  });
  const summariseScenario = ({ scenario }) => [scenario.name, scenario.profiles[0].reservation];
  const directory = writeDirectory("variants", {
    ...createVariant("Meal-1", 0.2),
    ...createVariant("Meal-10", 0.4),
  });

  test("expands to one scenario per domain", async () => {
    const loaded = await loadScenarios([directory]);
    expect(loaded.map(summariseScenario)).toEqual([
      ["Meal-1", 0.2],
      ["Meal-10", 0.4],
    ]);
    expect(loaded.flatMap(({ notes }) => notes)).toEqual([]);
    await expect(loadScenario(directory)).rejects.toThrow(`such as ${join(directory, "Meal-1-domain.xml")}`);
  });

  test("a file or the profiles select one", async () => {
    const selected = await loadScenario(directory, { profiles: ["Meal-10-prof1", "Meal-10-prof2.xml"] });
    expect(summariseScenario(selected)).toEqual(["Meal-10", 0.4]);
    expect(selected.notes).toEqual([]);
    for (const name of ["Meal-10-domain.xml", "Meal-10-prof2.xml"])
      expect(await loadScenario(join(directory, name))).toEqual(selected);
  });

  test.each(["<negotiation_template>", ""])("the malformed domain %j keeps its profiles", async (text) => {
    const files = {
      ...createVariant("A", 0.2),
      ...createVariant("B", 0.4),
      "A-domain.xml": text,
    };
    const loaded = await loadScenario(writeDirectory("malformed-variant", files));
    expect(summariseScenario(loaded)).toEqual(["B", 0.4]);
    expect(loaded.notes).toEqual([expect.stringMatching(/^skipped .*A-domain\.xml, line 1/)]);
  });

  test("a profile with an unrelated name is matched by its issues, unless that is ambiguous", async () => {
    const createFile = (value, evaluation) =>
      `<utility_space><issue index="1" name="day"><item value="${value}" ${evaluation}/></issue><weight index="1" value="1"/></utility_space>`;
    const createDomain = (value) => `<negotiation_template>${createFile(value, "")}</negotiation_template>`;
    const files = {
      "early.xml": createDomain("Monday"),
      "late.xml": createDomain("Friday"),
      "p.xml": createFile("Friday", 'evaluation="3"'),
      "q.xml": createFile("Monday", 'evaluation="3"'),
    };
    const { scenario } = await loadScenario(join(writeDirectory("by-issues", files), "p.xml"));
    expect([scenario.name, computeUtilities(scenario, { day: "Friday" })]).toEqual(["late", [1]]);
    const ambiguous = writeDirectory("ambiguous", { ...files, "later.xml": createDomain("Friday") });
    await expect(loadScenario(join(ambiguous, "p.xml"))).rejects.toThrow("matches no single one");
  });
});

test.each([50, 51, 100])(
  "generated:1x%i has at least the outcomes of 4 binary attributes per unit",
  async (scale) => {
    const { scenario } = await loadScenario(`generated:1x${scale}`);
    expect(new OutcomeSpace(scenario.attributes).size).toBeGreaterThanOrEqual(2n ** BigInt(4 * scale));
  },
);

test("loadScenarios generates scenarios for a seed or a range", async () => {
  const loaded = await loadScenarios(["generated:9", "generated:3-4"]);
  expect(loaded.map(({ scenario }) => scenario)).toEqual([9, 3, 4].map((seed) => generateScenario({ seed })));
});

test.each([
  ["used-car", ["dealer", "buyer"]],
  ["generated:1", ["b"]],
])("loadScenario selects the requested profiles of %s", async (source, profiles) => {
  expect((await loadScenario(source, { profiles })).scenario.profiles.map(({ name }) => name)).toEqual(
    profiles,
  );
});

test.each([
  ["used-cra", 'unknown scenario "used-cra"; did you mean "used-car"?'],
  ["", 'unknown scenario ""; choose from'],
  [join(treeDirectory, "diner"), 'diner: no such file or directory; did you mean "dinner"?'],
  [join(treeDirectory, "nowhere", "x.yaml"), /x\.yaml: no such file or directory$/],
  [writeDirectory("none", { "notes.txt": "" }), "none: the directory contains no scenario"],
  [
    writeDirectory("large", { "big.yaml": new Uint8Array(2_000_001) }),
    "big.yaml: the file has 2,000,001 bytes",
  ],
  [
    writeDirectory("broken", { "x.yaml": NATIVE.replace("min", "mn") }),
    'x.yaml, line 4: attributes.price: unknown key "mn"',
  ],
  ["generated:5-2", "expected a seed or an ascending range"],
  ["generated:1-99999999", "the limit is 10000"],
])("loadScenarios rejects an invalid source (%#)", async (source, message) => {
  await expect(loadScenarios([source])).rejects.toThrow(message);
});

test("readSourceFile reads up to maxBytes, and rejects a larger file or a directory", async () => {
  const path = join(treeDirectory, "run.yaml");
  expect((await readSourceFile(path, 7)).bytes).toHaveLength(7);
  await expect(readSourceFile(path, 6)).rejects.toThrow("the file has 7 bytes; the limit is 6");
  await expect(readSourceFile(treeDirectory, 6)).rejects.toThrow("expected a file, got a directory");
});
