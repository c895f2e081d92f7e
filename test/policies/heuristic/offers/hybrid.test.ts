import { describe, expect, test } from "vitest";
import { createLinearScenario, playScript } from "./script.ts";

describe("Hybrid", () => {
  const offers = [0.1, 0.12, 0.2, 0.21, 0.25, 0.25, 0.3];
  const script = { scenario: createLinearScenario(1000), rounds: 9, offers };

  test("follows its time curve, and from the third offer blends in the opponent's steps", () => {
    expect(playScript("hybrid", script).utilities).toEqual([
      0.953, 0.911, 0.869, 0.849, 0.821, 0.804, 0.781, 0.772, 0.771,
    ]);
  });

  test.each([
    [400, 0.8],
    [1000, 0.775],
    [4000, 0.75],
    [10_000, 0.725],
    [20_000, 0.7],
    [40_000, 0.675],
  ])("on a linear scenario of %i steps its curve ends at %f", (stepCount, end) => {
    const { utilities } = playScript("hybrid", {
      scenario: createLinearScenario(stepCount),
      rounds: 2,
      offers: [0],
    });
    // At t = 2/3 the curve is 1/9 + 4/9 * 0.75 + 4/9 * end.
    expect(Math.abs(utilities[1] - (4 / 9) * (1 + end))).toBeLessThanOrEqual(0.501 / stepCount);
  });

  test("accepts by its target, not by the outcome nearest it", () => {
    // The targets are 0.953, 0.912 and 0.898. The second is nearest the 0.9 on offer, but above it.
    const coarse = { scenario: createLinearScenario(10), rounds: 9, offers: [0.9] };
    expect(playScript("hybrid", coarse)).toMatchObject({ utilities: [1, 0.9], ending: "deal", round: 3 });
  });
});
