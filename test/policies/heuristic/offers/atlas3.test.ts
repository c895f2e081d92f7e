import { describe, expect, test } from "vitest";
import {
  computeFraction,
  createLinearScenario,
  createTableScenario,
  getRoundUtilities,
  playScript,
  playScriptSeeds,
} from "./script.ts";

describe("Atlas3", () => {
  test.each([
    [{}, 0.4, [0.96, 0.92, 0.88, 0.83, 0.79, 0.75, 0.7, 0.66]],
    [{ reservation: 0.2 }, 0.4, [0.96, 0.91, 0.86, 0.81, 0.76, 0.72, 0.67, 0.62]],
    [{ reservation: 0.5 }, 0.2, [0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55]],
    [{ discount: 0.5 }, 0.3, [0.8, 0.6, 0.4, 0.31, 0.33, 0.35, 0.38, 0.41]],
  ])(
    "with one attribute, offers the lowest utility that meets its threshold, given %o",
    (overrides, x, utilities) => {
      expect(
        playScript("atlas3", { scenario: createLinearScenario(100, overrides), rounds: 9, offers: [x] })
          .utilities,
      ).toEqual(utilities);
    },
  );

  test("accepts at its threshold", () => {
    // The thresholds are 0.8 and 0.6.
    const scenario = createLinearScenario(100, { discount: 0.5 });
    expect(playScript("atlas3", { scenario, rounds: 9, offers: [0.7] })).toMatchObject({
      ending: "deal",
      round: 2,
    });
  });

  test("ends by proposing the received offers, best first, until the last one received is as good", () => {
    const offers = [0.1, 0.4, 0.2, 0.3, 0.2];
    const { utilities, ending, round } = playScript("atlas3", {
      scenario: createLinearScenario(100),
      rounds: 9,
      offers,
    });
    expect(utilities.slice(5)).toEqual([0.4, 0.3]);
    expect([ending, round]).toEqual(["deal", 8]);
  });

  test("accepts any offer above its reservation value in the final move", () => {
    const offers = [0.4, 0.4, 0.1];
    expect(playScript("atlas3", { scenario: createLinearScenario(100), rounds: 3, offers }).ending).toBe(
      "deal",
    );
  });

  test("walks away when its discounted reservation value reaches its threshold", () => {
    // That is 0.7 against 0.8 in round 1, and 0.653 against 0.6 in round 2.
    const scenario = createLinearScenario(100, { discount: 0.5, reservation: 0.75 });
    expect(playScript("atlas3", { scenario, rounds: 9, offers: [0] })).toMatchObject({
      ending: "walkaway",
      round: 2,
    });
  });

  test("uses the opponent's value of an attribute if that costs no utility", () => {
    const scenario = createTableScenario({ a: [0, 1], b: [0, 0, 0] });
    const { objects } = playScript("atlas3", { scenario, rounds: 9, offers: [{ a: 0, b: 2 }] });
    expect(computeFraction(objects, ({ a, b }) => a === 1 && b === 2)).toBe(1);
  });

  test("spreads its concession over the attributes when no neighbour meets the threshold", () => {
    // The threshold of round 3 is 0.7.
    const values = [0, 0.1, 0.2, 0.25];
    const scenario = createTableScenario({ a: values, b: values, c: values, d: values });
    const results = playScriptSeeds(
      "atlas3",
      { scenario, rounds: 9, offers: [{ a: 0, b: 0, c: 0, d: 0 }] },
      3000,
    );
    expect(getRoundUtilities(results, 3)).toEqual([1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7]);
  });
});
