import { describe, expect, test } from "vitest";
import { timeDependent } from "../../../../policies/heuristic/offers/time-dependent.ts";
import {
  createLinearScenario,
  createTableScenario,
  getRoundUtilities,
  playScript,
  playScriptSeeds,
  repeatOffer,
} from "./script.ts";

// Of 9 rounds, round r has t = r / 10.
const script = { scenario: createLinearScenario(1000), rounds: 9, offers: [0] };

describe("the time-dependent family", () => {
  test.each([
    ["boulware", [1, 1, 0.998, 0.99, 0.969, 0.922, 0.832, 0.672, 0.41]],
    ["linear", [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]],
    ["conceder", [0.684, 0.553, 0.452, 0.368, 0.293, 0.225, 0.163, 0.106, 0.051]],
    ["hardliner", repeatOffer(1, 9)],
    ["boulware-negmas", [1, 0.998, 0.992, 0.974, 0.938, 0.87, 0.76, 0.59, 0.344]],
    ["conceder-negmas", [0.438, 0.331, 0.26, 0.205, 0.159, 0.12, 0.085, 0.054, 0.026]],
    ["boulware-negolog", [0.967, 0.928, 0.883, 0.832, 0.775, 0.712, 0.643, 0.568, 0.487]],
    ["conceder-negolog", [0.913, 0.832, 0.757, 0.688, 0.625, 0.568, 0.517, 0.472, 0.433]],
  ])("%s follows its curve", (name, utilities) => {
    expect(playScript(name, script).utilities).toEqual(utilities);
  });

  test("the curve runs from the best outcome to the reservation value", () => {
    const scenario = createTableScenario({ a: [0.1, 0.3, 0.4, 0.5, 0.6, 0.7] }, { reservation: 0.3 });
    expect(playScript("linear", { scenario, rounds: 3, offers: [{ a: 0 }] }).utilities).toEqual([
      0.6, 0.5, 0.4,
    ]);
  });

  test("an agent accepts an offer at least as good as its next offer", () => {
    expect(playScript("linear", { ...script, offers: [0.6] })).toMatchObject({ ending: "deal", round: 4 });
    expect(playScript("linear", { ...script, offers: [0.599] })).toMatchObject({ ending: "deal", round: 5 });
  });

  test("a negative exponent is rejected", () => {
    expect(() => timeDependent(-1)).toThrow("the exponent e must be at least 0, got -1");
  });
});

describe("the GeniusWeb presets", () => {
  // The utilities are 1, 0.9, 0.6, 0.5, 0.1 and 0, and the band is 0.1 wide.
  const scenario = createTableScenario({ a: [0, 0.5, 0.9], b: [0, 0.1] });
  const banded = { scenario, rounds: 9, offers: [{ a: 0, b: 0 }] };

  test("draw from the band under the target, and from the top when it is empty", () => {
    const results = playScriptSeeds("linear-geniusweb", banded, 40);
    expect([1, 2, 3, 4, 5, 6].map((round) => getRoundUtilities(results, round))).toEqual([
      [0.9],
      [1, 0.9],
      [0.6],
      [0.6, 0.5],
      [0.5],
      [1, 0.9],
    ]);
  });

  test.each([
    ["boulware-geniusweb", 8, [0.6]],
    ["conceder-geniusweb", 2, [0.5]],
    ["hardliner-geniusweb", 9, [1, 0.9]],
  ])("%s has its own curve", (name, round, utilities) => {
    expect(getRoundUtilities(playScriptSeeds(name, banded, 40), round)).toEqual(utilities);
  });
});
