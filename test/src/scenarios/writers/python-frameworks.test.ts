import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../../src/errors.ts";
import type { Attribute } from "../../../../src/outcomes/attribute.ts";
import { OutcomeSpace } from "../../../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../../../src/scenarios/preferences.ts";
import type { Scenario } from "../../../../src/scenarios/scenario.ts";
import { writeGeniusWebScenario } from "../../../../src/scenarios/writers/geniusweb.ts";
import { writeNegmasScenario } from "../../../../src/scenarios/writers/negmas.ts";
import type { WrittenScenario } from "../../../../src/scenarios/writers/written-scenario.ts";
import type { Term } from "../../../../src/utilities/additive.ts";
import { attributeLists, createAdditiveArbitrary, createSeededParameters } from "../../arbitraries.ts";
import { GENIUS_DOMAIN, GENIUS_PROFILE, readFiles } from "../fixtures.ts";

const createTerm = (weight: number, ...scores: [number, number][]): Term => ({ weight, scores });
const RISING_TERM = createTerm(1, [0, 0], [1, 1]);
const BOOLEAN: Attribute = { name: "x", type: "boolean" };

function createScenario(attributes: Attribute[], terms: readonly Term[], overrides = {}): Scenario {
  const profile = { name: "p", utility: { type: "additive" as const, terms }, reservation: 0, discount: 1 };
  return { name: "s", attributes, profiles: [{ ...profile, ...overrides }] };
}

async function loadBundledScenario(name: string): Promise<Scenario> {
  const bytes = readFileSync(new URL(`../../../../scenarios/${name}.yaml`, import.meta.url));
  return (await readFiles({ "a.yaml": bytes })).scenario;
}

/** Reads `written` back, and compares the utilities of outcomes that together cover every value. */
async function expectSameUtilities(scenario: Scenario, written: WrittenScenario): Promise<Scenario> {
  const { scenario: copy } = await readFiles(Object.fromEntries(written.files));
  const [space, copySpace] = [scenario, copy].map(({ attributes }) => new OutcomeSpace(attributes));
  expect(copy.profiles.map(({ name }) => name)).toEqual(written.profileFiles);
  expect(copySpace.searchSize).toBe(space.searchSize);
  scenario.profiles.forEach((profile, side) => {
    const { utility } = new Preferences(space, profile);
    const { utility: copyUtility } = new Preferences(copySpace, copy.profiles[side]);
    for (let level = 0; level < 130; level++) {
      const values = space.axes.map((axis, i) => axis.decode(axis.getCode((level + i) % axis.levelCount)));
      const entries = values.map((value, i) => [scenario.attributes[i].name, value ?? "(absent)"]);
      const actual = copyUtility.of(copySpace.parseOutcome(Object.fromEntries(entries)));
      expect(actual).toBeCloseTo(utility.of(space.encodeValues(values)), 10);
    }
  });
  return copy;
}

function expectValidGeniusWebProfile({ files, profileFiles }: WrittenScenario): void {
  const { issueWeights, issueUtilities } = JSON.parse(
    files.get(profileFiles[0]) ?? "",
  ).LinearAdditiveUtilitySpace;
  const weights = Object.values<number>(issueWeights);
  expect(weights.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 12);
  const scores = Object.keys(issueWeights).flatMap((name) =>
    Object.values<number>(issueUtilities[name].DiscreteValueSetUtilities.valueUtilities),
  );
  expect([...weights, ...scores].filter((value) => !(value >= 0 && value <= 1))).toEqual([]);
}

describe.each([
  ["GeniusWeb", writeGeniusWebScenario],
  ["NegMAS", writeNegmasScenario],
])("the %s writer", (format, writeScenario) => {
  it.each(["used-car", "job-offer", "fresh-produce", "business-loan"])("preserves %s", async (name) => {
    const scenario = await loadBundledScenario(name);
    await expectSameUtilities(scenario, writeScenario(scenario));
  });

  it("preserves a Genius scenario with one profile", async () => {
    const { scenario } = await readFiles({ "domain.xml": GENIUS_DOMAIN, "a.xml": GENIUS_PROFILE });
    await expectSameUtilities(scenario, writeScenario(scenario));
  });

  it("preserves generated utilities, unless GeniusWeb's range excludes them", async () => {
    const scenarios = attributeLists.chain((attributes) =>
      createAdditiveArbitrary(attributes).map(({ terms }) => createScenario(attributes, terms)),
    );
    const property = fc.asyncProperty(scenarios, async (scenario) => {
      const { best, worst } = new Preferences(new OutcomeSpace(scenario.attributes), scenario.profiles[0])
        .index;
      if (format === "GeniusWeb" && (worst < -1e-9 || best > 1 + 1e-9)) {
        expect(() => writeScenario(scenario)).toThrow(
          'profile "p": GeniusWeb requires utilities from 0 to 1',
        );
        return;
      }
      const written = writeScenario(scenario);
      await expectSameUtilities(scenario, written);
      if (format === "GeniusWeb") expectValidGeniusWebProfile(written);
    });
    await fc.assert(property, createSeededParameters(150));
  });

  it("keeps choices that resemble other types as text", async () => {
    const choices = ["yes", "10_90", "1e3", "null", "1:30", "a: b", '"é"\n', "007", "<<", "="];
    const scenario = createScenario(
      [{ name: "no", type: "choice", choices }],
      [createTerm(1, [0, 0], [9, 1])],
    );
    const copy = await expectSameUtilities(scenario, writeScenario(scenario));
    expect(copy.attributes).toEqual(scenario.attributes);
  });

  it("writes a large linear attribute as a range, and rejects a large non-linear one", async () => {
    const attributes: Attribute[] = [{ name: "x", type: "integer", min: 0, max: 1e6, step: 2 }];
    const scenario = createScenario(attributes, [createTerm(1, [0, 0], [1e6, 1])]);
    expect((await expectSameUtilities(scenario, writeScenario(scenario))).attributes).toEqual(attributes);
    expect(() => writeScenario(createScenario(attributes, [RISING_TERM]))).toThrow(
      'attribute "x": must be written as a table of at most 5000 values, got 500001',
    );
  });

  it("warns that a continuous non-linear attribute is written as a grid", async () => {
    expect(writeScenario(await loadBundledScenario("business-loan")).warnings).toContain(
      'attribute "interest rate": the continuous range is written as its 101 search values',
    );
  });

  it("warns of weights that exceed the cap by a rounding error", () => {
    const utility = { type: "additive", terms: [{ ...RISING_TERM, weight: 1.00005 }], cap: 1 };
    expect(writeScenario(createScenario([BOOLEAN], [], { utility })).warnings).toEqual([
      'profile "p": the cap 1 is not written, so utilities reach 1.00005',
    ]);
  });

  it("gives profiles distinct portable file names in their order", () => {
    const scenario = createScenario([BOOLEAN], [RISING_TERM]);
    const profiles = ["../z:z.xml", "../z:z.xml", "日本"].map((name) => ({ ...scenario.profiles[0], name }));
    const { profileFiles } = writeScenario({ ...scenario, profiles });
    expect(profileFiles.map((name) => name.split(".")[0])).toEqual(["1-z-z", "2-z-z", "3"]);
  });

  it("rejects a non-additive utility, a cap that applies, and the reserved label", async () => {
    const lease = await loadBundledScenario("office-lease");
    expect(() => writeScenario(lease)).toThrow(InputError);
    expect(() => writeScenario(lease)).toThrow('profile "tenant": expected an additive utility');
    const utility = { type: "additive", terms: [RISING_TERM], cap: 0.5 };
    expect(() => writeScenario(createScenario([BOOLEAN], [], { utility }))).toThrow("exceeds the cap 0.5");
    const optional: Attribute = { name: "x", type: "choice", choices: ["(absent)"], optional: true };
    expect(() => writeScenario(createScenario([optional], [RISING_TERM]))).toThrow('the choice "(absent)"');
  });
});

describe("writeGeniusWebScenario", () => {
  const attributes: Attribute[] = [{ name: "x", type: "integer", min: 0, max: 4 }];
  const terms = [createTerm(1, [0, 0], [4, 1])];

  it.each([
    [0, 0, 0],
    [0.5, 0.5, 0],
    [0.3, 0.5, 1],
    [2, 1, 1],
  ])(
    "writes the reservation value %d as a bid of utility %d",
    async (reservation, expected, warningCount) => {
      const scenario = createScenario(attributes, terms, { reservation });
      const written = writeGeniusWebScenario(scenario);
      expect((await expectSameUtilities(scenario, written)).profiles[0].reservation).toBe(expected);
      expect(written.warnings).toHaveLength(warningCount);
    },
  );

  it("warns of a lost discount", () => {
    expect(writeGeniusWebScenario(createScenario(attributes, terms, { discount: 0.9 })).warnings).toEqual([
      'profile "p": GeniusWeb has no discount, so 0.9 is not written',
    ]);
  });

  it("rejects an empty choice", () => {
    const scenario = createScenario([{ name: "x", type: "choice", choices: [""] }], terms);
    expect(() => writeGeniusWebScenario(scenario)).toThrow('attribute "x": cannot write the choice ""');
  });
});

describe("writeNegmasScenario", () => {
  it("keeps the reservation value, and discounts by relative time", async () => {
    const scenario = createScenario([BOOLEAN], [RISING_TERM], { reservation: 0.3, discount: 0.9 });
    const written = writeNegmasScenario(scenario);
    const copy = await expectSameUtilities(scenario, written);
    expect(copy.profiles).toMatchObject([{ reservation: 0.3, discount: 0.9 }]);
    expect(written.files.get("1-p.yml")).toContain("factor: relative_time");
  });

  it("writes floats and strings so that PyYAML keeps their types", () => {
    const attributes: Attribute[] = [
      { name: "no", type: "real", min: 0, max: 2 },
      { name: "y", type: "choice", choices: ["10_90", "="] },
    ];
    const { files } = writeNegmasScenario(
      createScenario(attributes, [createTerm(1e-7, [0, 1]), RISING_TERM]),
    );
    expect(files.get("domain.yml")).toMatch(/name: "no"\s+values:\s+- 0\.0\s+- 2\.0\s.*"10_90"\s+- "="/s);
    expect(files.get("1-p.yml")).toContain("- 1.0e-7\n");
  });

  it.each(["type", "_private"])("rejects the choice %s, which NegMAS drops from a table", (choice) => {
    const scenario = createScenario([{ name: "x", type: "choice", choices: [choice] }], [RISING_TERM]);
    expect(() => writeNegmasScenario(scenario)).toThrow(`cannot write the choice "${choice}"`);
  });
});
