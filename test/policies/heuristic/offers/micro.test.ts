import { describe, expect, test } from "vitest";
import { createLinearScenario, getRoundUtilities, playScript, playScriptSeeds } from "./script.ts";

const script = { scenario: createLinearScenario(10), rounds: 5, offers: [0, 0.1, 0.1, 0.1, 0.2] };

describe("MiCRO", () => {
  test("concedes one rank for each new offer, and otherwise repeats any of its own", () => {
    const results = playScriptSeeds("micro", script, 40);
    expect([1, 2, 3, 4, 5].map((round) => getRoundUtilities(results, round))).toEqual([
      [1],
      [0.9],
      [0.8],
      [1, 0.9, 0.8],
      [0.7],
    ]);
  });

  test("accepts at the utility of its next rank if a concession is due, and otherwise of its last rank", () => {
    expect(playScript("micro", { ...script, offers: [0, 0, 0.8] })).toMatchObject({
      ending: "deal",
      round: 3,
    });
    expect(playScript("micro", { ...script, offers: [0.8] }).ending).toBe("deadline");
  });

  test("stops at its reservation value", () => {
    const results = playScriptSeeds(
      "micro",
      { ...script, scenario: createLinearScenario(10, { reservation: 0.85 }) },
      40,
    );
    expect(getRoundUtilities(results, 5)).toEqual([1, 0.9]);
  });
});
