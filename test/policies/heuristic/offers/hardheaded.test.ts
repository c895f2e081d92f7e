import { describe, expect, test } from "vitest";
import {
  createLinearScenario,
  createTableScenario,
  getRoundUtilities,
  playScript,
  playScriptSeeds,
  repeatOffer,
} from "./script.ts";

describe("HardHeaded", () => {
  test("descends its ranking to its threshold, and then repeats earlier offers", () => {
    // The threshold stays near 0.979 for the first half.
    const results = playScriptSeeds(
      "hardheaded",
      { scenario: createLinearScenario(100), rounds: 99, offers: [0] },
      30,
    );
    expect([1, 2, 3, 4].map((round) => getRoundUtilities(results, round))).toEqual([
      [1],
      [0.99],
      [0.98],
      [1, 0.99, 0.98],
    ]);
  });

  // The other outcomes have utilities 1 and 0, so the middle one is offered as soon as it meets the threshold.
  const findFirstOfferRound = (utility: number, overrides = {}) => {
    const scenario = createTableScenario({ a: [0, utility, 1] }, overrides);
    return (
      playScript("hardheaded", { scenario, rounds: 99, offers: [{ a: 0 }] }).utilities.findIndex(
        (x) => x < 1,
      ) + 1
    );
  };

  test.each([
    [90, 0.9313, {}],
    [95, 0.8379, {}],
    [99, 0.6568, {}],
    [95, 0.9219, { reservation: 0.8 }],
    [45, 0.9209, { discount: 0.5 }],
    [51, 0.6091, { discount: 0.5 }],
    [90, 0.585, { discount: 0.9 }],
  ])("in round %i of 99 its threshold is %f, given %o", (round, threshold, overrides) => {
    expect(findFirstOfferRound(threshold + 0.0002, overrides)).toBe(round);
    expect(findFirstOfferRound(threshold - 0.0002, overrides)).not.toBe(round);
  });

  test("among similar utilities, queues the five with the highest estimated opponent utility", () => {
    const scenario = createTableScenario({
      a: [0.5, 0.499, 0.498, 0.497],
      b: [0.5, 0.4989, 0.4978],
      c: [0, -1],
    });
    const offers = [{ a: 3, b: 2, c: 1 }];
    const { objects } = playScript("hardheaded", { scenario, rounds: 6, offers });
    expect(objects.map(({ a, b }) => `${a}${b}`)).toEqual(["00", "32", "02", "30", "12", "31"]);
  });

  test("accepts an offer above its own lowest offer so far", () => {
    const scenario = createTableScenario({ a: [0, 0.98, 0.9801, 0.99, 1] });
    const offers = [...repeatOffer({ a: 0 }, 20), { a: 2 }];
    const results = playScriptSeeds("hardheaded", { scenario, rounds: 99, offers }, 20);
    expect(new Set(results.map(({ ending, round }) => `${ending} ${round}`))).toEqual(new Set(["deal 21"]));
  });

  test("puts the best offer received before a worse one of its own", () => {
    // The queue would start with 0.994, the opponent's most frequent value of `a`.
    const scenario = createTableScenario({ a: [0.999, 0.998, 0.997, 0.996, 0.995, 0.994, 1], b: [0, -1] });
    const offers = [
      { a: 1, b: 0 },
      { a: 5, b: 1 },
    ];
    expect(playScript("hardheaded", { scenario, rounds: 3, offers }).utilities).toEqual([1, 0.998, 0.994]);
  });
});
