import { describe, expect, test } from "vitest";
import { compose } from "../../../../policies/heuristic/offers/compose.ts";
import {
  absoluteTitForTat,
  averagedTitForTat,
  relativeTitForTat,
} from "../../../../policies/heuristic/offers/tit-for-tat.ts";
import { createLinearScenario, getRoundUtilities, playScript, playScriptSeeds } from "./script.ts";

const script = { scenario: createLinearScenario(1000), rounds: 5, offers: [0.2, 0.21, 0.25, 0.28, 0.2] };

describe("the tit-for-tats", () => {
  test("averaged: steps down its ranking, then mirrors the ratio over two turns", () => {
    // 0.999 * 0.2 / 0.25, then * 0.21 / 0.28, then * 0.25 / 0.2.
    expect(playScript("tit-for-tat", script).utilities).toEqual([1, 0.999, 0.799, 0.599, 0.749]);
  });

  test("relative: mirrors the ratio of the latest step", () => {
    expect(playScript("tit-for-tat-relative", script).utilities).toEqual([1, 0.952, 0.8, 0.714, 1]);
  });

  test("relative with a lag mirrors the step before", () => {
    const agent = compose("lagging", { offers: relativeTitForTat(2) });
    expect(playScript(agent, script).utilities).toEqual([1, 0.999, 0.951, 0.799, 0.713]);
  });

  test("absolute: mirrors the size of the latest step", () => {
    expect(playScript("tit-for-tat-absolute", script).utilities).toEqual([1, 0.99, 0.95, 0.92, 1]);
  });

  test("absolute: noise is symmetric and bounded by the noise parameter", () => {
    const agent = compose("noisy", { offers: absoluteTitForTat(1, 0.002) });
    expect(getRoundUtilities(playScriptSeeds(agent, script, 100), 2)).toEqual([
      0.992, 0.991, 0.99, 0.989, 0.988,
    ]);
  });

  test("relative: an offer with utility 0 leaves the target unchanged", () => {
    const { utilities } = playScript("tit-for-tat-relative", { ...script, rounds: 3, offers: [0.1, 0.2, 0] });
    expect(utilities).toEqual([1, 0.5, 0.5]);
  });

  test("averaged: a window of 0 is rejected", () => {
    expect(() => averagedTitForTat(0)).toThrow("window must be a whole number");
  });
});
