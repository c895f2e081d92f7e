import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { NegotiationObject } from "../../src/outcomes/attribute.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import { loadScenario, loadScenarios } from "../../training/setup/scenario-loader.ts";
import { getDataPath, readDataJson } from "./data.ts";

interface GeniusReference {
  outcomes: number | string | null;
  samples: NegotiationObject[];
  profiles: Record<string, { reservation: number; discount: number; utilities: number[] }>;
  pair?: { profiles: string[] };
}

const loadGeniusScenario = (directory: string, profiles?: string[]) =>
  loadScenario(getDataPath("genius", directory), { profiles });

describe.each(Object.entries(readDataJson<Record<string, GeniusReference>>("genius", "expected.json")))(
  "%s",
  (directory, expected) => {
    test("has the outcomes, profiles and default pair that Genius gives", async () => {
      const { scenario, available } = await loadGeniusScenario(directory);
      const names = Object.keys(expected.profiles).sort();
      expect(String(new OutcomeSpace(scenario.attributes).size)).toBe(String(expected.outcomes));
      // The reference values omit the UNCERTAIN profiles.
      const isCertain = (name: string) =>
        !readFileSync(getDataPath("genius", directory, name), "latin1").includes('type="UNCERTAIN"');
      expect(available.filter(isCertain)).toEqual(names);
      expect(scenario.profiles.map(({ name }) => name)).toEqual(expected.pair?.profiles ?? names.slice(0, 2));
    });

    test.each(Object.entries(expected.profiles))("%s scores as in Genius", async (name, expectedProfile) => {
      const { scenario } = await loadGeniusScenario(directory, [name]);
      const space = new OutcomeSpace(scenario.attributes);
      const { utility, reservation, discount } = new Preferences(space, scenario.profiles[0]);
      const actualValues = [
        reservation,
        discount,
        ...expected.samples.map((sample) => utility.of(space.parseOutcome(sample))),
      ];
      const expectedValues = [
        expectedProfile.reservation,
        expectedProfile.discount,
        ...expectedProfile.utilities,
      ];
      expect(actualValues).toEqual(expectedValues.map((value) => expect.closeTo(value, 9)));
    });
  },
);

describe("irregular Genius files", () => {
  const loadChoices = async (directory: string) =>
    (await loadGeniusScenario(directory)).scenario.attributes.flatMap((attribute) =>
      attribute.type === "choice" ? attribute.choices : [],
    );

  test("Windows-1252 euro signs are decoded", async () => {
    expect(await loadChoices("2015/group2-new_sporthal")).toContain("€10,000");
  });

  test.each(["group12-symposium", "group4-zoning_plan", "group7-movie"])(
    "%s keeps its bare &",
    async (directory) => {
      expect((await loadChoices(`2015/${directory}`)).join()).toMatch(/&(?!amp;)/);
    },
  );

  test("a non-XML pareto.xml is ignored without a warning", async () => {
    expect((await loadGeniusScenario("2014/10issues")).notes.join()).not.toContain("pareto");
  });

  test("blank profiles are skipped with a warning, and rejected if requested", async () => {
    const directory = "2015/group10-building_construction";
    expect((await loadGeniusScenario(directory)).notes).toEqual([
      expect.stringMatching(/util1\.xml: the profile is blank/),
      expect.stringMatching(/util10\.xml: the profile is blank/),
      expect.stringMatching(/left out .*util1\.xml \(unusable\)/),
    ]);
    await expect(loadGeniusScenario(directory, ["building_construction_util2"])).rejects.toThrow(
      /util2\.xml: the profile is blank/,
    );
  });

  test("an UNCERTAIN profile loads with a warning", async () => {
    const { scenario, notes } = await loadGeniusScenario("2011/NiceOrDie", ["NiceOrDie1", "NiceOrDieA50"]);
    expect(scenario.profiles[1].reservation).toBe(0.291321);
    expect(notes).toEqual([expect.stringMatching(/A50\.xml: .*UNCERTAIN/)]);
  });

  test("a constraint profile is rejected as unsupported", async () => {
    await expect(loadGeniusScenario("other/Railway")).rejects.toThrow(
      /\.xml: constraint profiles are not supported/,
    );
  });

  test("the obsolete price type is rejected, and the other profile still loads", async () => {
    await expect(loadGeniusScenario("other/2nd_hand_car")).rejects.toThrow(
      /car_dealer\.xml, line 88: .*the type "price"/,
    );
    expect((await loadGeniusScenario("other/2nd_hand_car", ["car_buyer"])).available).toEqual([
      "car_buyer.xml",
    ]);
  });

  test("integers in the syntax of early Genius versions load", async () => {
    const { scenario } = await loadGeniusScenario("other/web_service");
    const space = new OutcomeSpace(scenario.attributes);
    const deal = space.parseOutcome({ Agent_B_revenue: 500 });
    expect(scenario.profiles.map((profile) => new Preferences(space, profile).utility.of(deal))).toEqual([
      0.75, 0.25,
    ]);
  });

  test("a year's directory expands to its scenarios", async () => {
    const loaded = await loadScenarios([getDataPath("genius", "2010")]);
    expect(loaded.map(({ scenario }) => scenario.name)).toEqual([
      "EnglandZimbabwe",
      "ItexvsCypress",
      "Travel",
    ]);
  });
});
