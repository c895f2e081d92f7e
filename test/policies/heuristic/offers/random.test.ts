import { describe, expect, test } from "vitest";
import {
  computeFraction,
  createLinearScenario,
  createTableScenario,
  getRoundUtilities,
  playScript,
  playScriptSeeds,
} from "./script.ts";

describe("Random", () => {
  const script = { scenario: createLinearScenario(10), rounds: 3, offers: [0.6, 0.6, 0.7] };

  test("accepts only above 0.6, and offers anything above it", () => {
    expect(playScript("random", script)).toMatchObject({ ending: "deal", round: 3 });
    expect(getRoundUtilities(playScriptSeeds("random", script, 50), 1)).toEqual([1, 0.9, 0.8, 0.7]);
  });

  test("offers an outcome below 0.6 with the probability that all 20 samples fail", () => {
    const scenario = createTableScenario({ a: [1, ...new Array(19).fill(0.1)] });
    const [{ utilities }] = playScriptSeeds("random", { scenario, rounds: 5000, offers: [{ a: 1 }] }, 1);
    // 0.95^20 = 0.358, with a standard error of 0.007.
    expect(Math.abs(computeFraction(utilities, (utility) => utility < 0.6) - 0.358)).toBeLessThan(0.02);
  });
});
