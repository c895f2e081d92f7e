import { describe, expect, test } from "vitest";
import {
  computeFraction,
  createLinearScenario,
  createTableScenario,
  getRoundUtilities,
  playScriptSeeds,
  repeatOffer,
} from "./script.ts";

describe("AgentK", () => {
  const offers = [0.2, 0.4, 0.3, 0.5, 0.3, 0.4, 0.5, 0.6, 0.7];
  const script = { scenario: createLinearScenario(100), rounds: 9, offers };
  const results = playScriptSeeds("agentk", script, 3000);

  test("samples from all outcomes that meet its jittered target", () => {
    // With the most jitter the targets are 0.9407, 0.8839, 0.8061 and 0.6943; in round 9 it is the expected best, 0.726.
    expect([5, 6, 7, 8, 9].map((round) => getRoundUtilities(results, round).at(-1))).toEqual([
      0.95, 0.89, 0.81, 0.7, 0.73,
    ]);
    expect(getRoundUtilities(results, 9)).toHaveLength(28);
  });

  test("treats an acceptance probability under 0.1 as 0", () => {
    // In round 9 the probability is 0.059.
    expect(computeFraction(results, ({ ending }) => ending === "deal")).toBe(0);
  });

  test("accepts with the probability of the published formula", () => {
    // The expected best is 0.828 and the target 0.828.
    const late = playScriptSeeds("agentk", { ...script, offers: [...repeatOffer(0.2, 8), 0.9] }, 3000);
    expect(Math.abs(computeFraction(late, ({ ending }) => ending === "deal") - 0.266)).toBeLessThan(0.03);
  });

  test("proposes a received offer once its utility exceeds the target", () => {
    // The target is above 0.8 in round 14, and below it in round 19.
    const returned = playScriptSeeds(
      "agentk",
      { ...script, rounds: 19, offers: [...repeatOffer(0.3, 12), 0.8, 0.3] },
      30,
    );
    expect(getRoundUtilities(returned, 14)).not.toContain(0.8);
    expect(getRoundUtilities(returned, 19)).toEqual([0.8]);
  });

  test("lowers its target by 0.01 after every 500 failed samples", () => {
    // One outcome in 1,000 has utility 1 and the rest 0.985, so 1,000 samples all fail with probability 0.368.
    const scenario = createTableScenario({ a: [1, ...new Array(999).fill(0.985)] });
    const openings = playScriptSeeds(
      "agentk",
      { scenario, rounds: 1, offers: [{ a: 1 }], opens: true },
      3000,
    );
    expect(Math.abs(computeFraction(openings, ({ utilities }) => utilities[0] < 1) - 0.368)).toBeLessThan(
      0.03,
    );
  });
});
