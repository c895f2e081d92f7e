import { describe, expect, test } from "vitest";
import {
  computeFraction,
  createLinearScenario,
  createTableScenario,
  getRoundUtilities,
  playScript,
  playScriptSeeds,
  repeatOffer,
} from "./script.ts";

describe("CUHKAgent", () => {
  /** Tests whether the agent accepts `x` in `round` of 99, after `earlierOffers` (zeros by default). */
  const acceptsOffer = (
    stepCount: number,
    discount: number,
    round: number,
    x: number,
    earlierOffers = repeatOffer(0, round - 1),
  ) => {
    const result = playScript("cuhk", {
      scenario: createLinearScenario(stepCount, { discount }),
      rounds: 99,
      offers: [...earlierOffers, x, 0],
    });
    return result.ending === "deal" && result.round === round;
  };

  test.each([
    [1000, 0.9, 50, 0.995],
    [1000, 0.6, 20, 0.966],
    [1000, 0.6, 50, 0.785],
    [1000, 0.6, 70, 0.858],
    [1000, 0.3, 20, 0.741],
    [1000, 1, 90, 1],
    [4000, 1, 50, 0.95],
  ])(
    "on %i steps with discount %f, in round %i, the acceptance threshold is %f",
    (stepCount, discount, round, threshold) => {
      expect(acceptsOffer(stepCount, discount, round, threshold)).toBe(true);
      expect(acceptsOffer(stepCount, discount, round, threshold - 0.001)).toBe(false);
    },
  );

  test("keeps a higher threshold when none of the last ten distinct offers was repeated", () => {
    const distinctOffers = Array.from({ length: 19 }, (_, i) => i / 1000);
    expect(acceptsOffer(1000, 0.3, 20, 0.842, distinctOffers)).toBe(true);
    expect(acceptsOffer(1000, 0.3, 20, 0.841, distinctOffers)).toBe(false);
    // One repeat leaves 0.9^20 of the delay, and a threshold of 0.758.
    const repeating = [...distinctOffers.slice(0, 18), 0.015];
    expect(acceptsOffer(1000, 0.3, 20, 0.759, repeating)).toBe(true);
    expect(acceptsOffer(1000, 0.3, 20, 0.757, repeating)).toBe(false);
  });

  test("returns to the best offer received once that meets its threshold, and accepts within 0.01 of it", () => {
    // The threshold passes 0.745 in round 20.
    const script = { scenario: createLinearScenario(1000, { discount: 0.3 }), rounds: 99 };
    expect(playScript("cuhk", { ...script, offers: [0.745, 0] }).utilities[19]).toBe(0.745);
    expect(playScript("cuhk", { ...script, offers: [0.745, 0.736] })).toMatchObject({
      ending: "deal",
      round: 20,
    });
  });

  test("offers the opponent's most frequent values, and explores with probability 0.05", () => {
    const scenario = createTableScenario({ a: [0.5, 0.5], b: [0.5, 0.5], c: [0, -1] });
    const { objects } = playScript("cuhk", { scenario, rounds: 4000, offers: [{ a: 1, b: 0, c: 1 }] });
    // Three of the four outcomes that exploration samples have other values.
    expect(Math.abs(computeFraction(objects, ({ a, b }) => a === 1 && b === 0) - 0.9625)).toBeLessThan(0.01);
  });

  test.each([true, false])(
    "ends with a small concession, and then the best offer received (opens: %s)",
    (opens) => {
      const results = playScriptSeeds(
        "cuhk",
        { scenario: createLinearScenario(10), rounds: 40, offers: [0.3, 0.1], opens },
        20,
      );
      const lastRound = opens ? 40 : 39;
      const offered = [4, 3, 2, 1, 0].map((roundOffset) =>
        getRoundUtilities(results, lastRound - roundOffset),
      );
      expect(offered).toEqual([[1], [0.9], [0.9], [0.9], [0.3]]);
    },
  );

  test("walks away when its reservation value meets its threshold", () => {
    const scenario = createLinearScenario(1000, { discount: 0.3, reservation: 0.745 });
    expect(playScript("cuhk", { scenario, rounds: 99, offers: [0] })).toMatchObject({
      ending: "walkaway",
      round: 20,
    });
  });
});
