import { describe, expect, test } from "vitest";
import { resolveHeuristics } from "../../../../policies/heuristic/heuristic-set.ts";
import { LEAGUE } from "../../../../policies/heuristic/offers/index.ts";
import {
  computeFraction,
  createLinearScenario,
  createTableScenario,
  getRoundUtilities,
  playScript,
  playScriptSeeds,
  repeatOffer,
} from "./script.ts";

const AGENT = "cuhk-faithful";

describe(AGENT, () => {
  const shortScript = { scenario: createLinearScenario(10), rounds: 40 };

  test.each(["league", "basic"])("is not in the group %s", (group) => {
    expect(resolveHeuristics(LEAGUE, group).map(({ name }) => name)).not.toContain(AGENT);
  });

  test.each([true, false])("proposes the best received offer only in the last round (opens: %s)", (opens) => {
    const { utilities } = playScript(AGENT, { ...shortScript, offers: [0.3, 0.1], opens });
    expect(utilities).toEqual([...repeatOffer(1, 39), 0.3]);
  });

  test.each([
    [0.3, "deal"],
    [0.2, "deadline"],
  ])("after a best offer of 0.3, a last offer of %f ends in %s", (lastOffer, ending) => {
    const offers = [...repeatOffer(0.3, 39), lastOffer];
    expect(playScript(AGENT, { ...shortScript, offers })).toMatchObject({ ending });
  });

  test("does not accept in its first turn", () => {
    expect(playScript(AGENT, { ...shortScript, offers: [1] })).toMatchObject({ ending: "deal", round: 2 });
  });

  test("walks away from a last offer that equals its reservation value", () => {
    const scenario = createLinearScenario(10, { reservation: 0.5 });
    expect(playScript(AGENT, { scenario, rounds: 40, offers: [0.5] })).toMatchObject({
      ending: "walkaway",
      round: 40,
    });
  });

  test.each([
    // The time is 0.973 in round 39 of 40, and 0.979 and 0.989 in rounds 98 and 99 of 100.
    [40, 39, 0.95],
    [100, 98, 0.95],
    [100, 99, 0.75],
  ])("on 12,001 outcomes with %i rounds, its lowest offer in round %i is %f", (rounds, round, expected) => {
    // The agent proposes the received 0.75 as soon as its threshold allows.
    const offers = [0.75, 0];
    const results = playScriptSeeds(AGENT, { scenario: createLinearScenario(12_000), rounds, offers }, 3);
    const minUtility = Math.min(...getRoundUtilities(results, round));
    expect(minUtility).toBeGreaterThanOrEqual(expected);
    expect(minUtility).toBeLessThan(expected + 0.05);
  });

  // With discount 0.3 and 100 rounds, the threshold in rounds 20, 21 and 22 is 0.762, 0.736 and 0.709.
  const discountedScript = { scenario: createLinearScenario(1000, { discount: 0.3 }), rounds: 100 };

  test("returns to the best received offer once that meets its threshold, and accepts within 0.01 of it", () => {
    expect(playScript(AGENT, { ...discountedScript, offers: [0.737, 0] }).utilities[20]).toBe(0.737);
    expect(playScript(AGENT, { ...discountedScript, offers: [0.737, 0.728] })).toMatchObject({
      ending: "deal",
      round: 21,
    });
    expect(playScript(AGENT, { ...discountedScript, offers: [0.737, 0.726] })).toMatchObject({
      ending: "deal",
      round: 22,
    });
  });

  test("rounds its threshold down to a multiple of 0.01 when it selects an offer", () => {
    const scenario = createTableScenario({ a: [1, 0.731, 0.729, 0], b: [0, -0.7] }, { discount: 0.3 });
    const script = { scenario, rounds: 100, offers: [{ a: 1, b: 1 }] };
    const results = playScriptSeeds(AGENT, script, 20);
    expect(getRoundUtilities(results, 20)).toEqual([1]);
    expect(getRoundUtilities(results, 21).at(-1)).toBe(0.731);
  });

  test.each([
    [10, false],
    [11, true],
  ])("with %i distinct offers, a repeated offer lowers the threshold: %s", (distinctCount, expected) => {
    // With no repeat in the window, the threshold in round 21 is 0.838.
    const distinctOffers = Array.from({ length: distinctCount - 1 }, (_, i) => i / 1000);
    const offers = [...distinctOffers, ...repeatOffer(0.001, 21 - distinctCount), 0.8, 0];
    const { ending, round } = playScript(AGENT, { ...discountedScript, offers });
    expect(ending === "deal" && round === 21).toBe(expected);
  });

  test("walks away when its reservation value meets its threshold", () => {
    const scenario = createLinearScenario(1000, { discount: 0.3, reservation: 0.745 });
    expect(playScript(AGENT, { scenario, rounds: 100, offers: [0] })).toMatchObject({
      ending: "walkaway",
      round: 21,
    });
  });

  test.each([
    // A given outcome is in a sample of 20,000 from 40,000 with probability 1 - exp(-0.5).
    [50, 1],
    [200, 0.39],
  ])(
    "with %i values of two attributes, the second-best outcome is a candidate in %f of the sessions",
    (valueCount, expected) => {
      const lowUtilities = repeatOffer(0, valueCount - 2);
      const scenario = createTableScenario(
        { a: [0.5, 0.49, ...lowUtilities], b: [0.5, 0, ...lowUtilities] },
        { discount: 0.8 },
      );
      const results = playScriptSeeds(AGENT, { scenario, rounds: 10, offers: [{ a: 1, b: 1 }] }, 400);
      const fraction = computeFraction(results, ({ utilities }) => utilities.includes(0.99));
      expect(Math.abs(fraction - expected)).toBeLessThan(0.07);
    },
  );

  test("offers the same outcomes when its utilities are scaled", () => {
    const playScaled = (scale: number) => {
      const utilities = [0.5, 0.47, 0.41, 0.33, 0].map((utility) => utility * scale);
      const scenario = createTableScenario({ a: utilities, b: utilities }, { discount: 0.5 });
      return playScript(AGENT, { scenario, rounds: 40, offers: [{ a: 2, b: 4 }] }).objects;
    };
    expect(playScaled(1024)).toEqual(playScaled(1));
  });
});
