import { describe, expect, test } from "vitest";
import { compose } from "../../../../policies/heuristic/offers/compose.ts";
import { NICE_TIT_FOR_TAT } from "../../../../policies/heuristic/offers/nice-tit-for-tat.ts";
import {
  createLinearScenario,
  createTableScenario,
  getRoundUtilities,
  playScript,
  playScriptSeeds,
  repeatOffer,
} from "./script.ts";

/** Creates an agent whose opponent model falls linearly with the first attribute's code, to 0 at `zeroCode`. */
const createInformedAgent = (zeroCode: number) =>
  compose("informed", {
    ...NICE_TIT_FOR_TAT,
    model: () => ({ reset() {}, observe() {}, estimate: ({ codes }) => 1 - codes[0] / zeroCode }),
  });
/** On a linear scenario the Nash point is x = 0.8. */
const informed = createInformedAgent(1.6);

describe("Nice Tit-for-Tat", () => {
  // From an opening of 0.1, the goal is 0.8 * (1.4 - 0.6 * 0.9) = 0.688.
  const script = { scenario: createLinearScenario(100), rounds: 39, offers: [0.1, 0.1, 0.4] };
  const results = playScriptSeeds(informed, script, 40);

  test("opens with its best outcome, and then concedes a tenth of the distance to its goal", () => {
    expect(getRoundUtilities(results, 1)).toEqual([1]);
    // The target is 0.9688, so the band starts at 0.9494. The agent samples from the model's top three.
    expect(getRoundUtilities(results, 2)).toEqual([0.97, 0.96, 0.95]);
  });

  test("matches the opponent's progress toward the goal", () => {
    // Progress is 0.3 / 0.588, the target 0.8255, and the band's bottom 0.809.
    expect(getRoundUtilities(results, 3)).toEqual([0.83, 0.82, 0.81]);
  });

  test("moves to its goal near the deadline", () => {
    // At t = 0.925 the bonus is 0.3, the target 0.795, and the band's bottom 0.779.
    expect(getRoundUtilities(results, 37)).toEqual([0.8, 0.79, 0.78]);
  });

  test("concedes more at the start under a discount", () => {
    // The bonus is 0.3, the target 0.9064, and the band's bottom 0.888.
    const discounted = playScriptSeeds(
      informed,
      { ...script, scenario: createLinearScenario(100, { discount: 0.5 }) },
      40,
    );
    expect(getRoundUtilities(discounted, 2)).toEqual([0.91, 0.9, 0.89]);
  });

  test("widens the band upward until it holds two outcomes", () => {
    const scenario = createTableScenario({ a: [0, 0.9, 1] }, { discount: 0.1 });
    // The goal is 0.72 and the target 0.871, whose band holds only 0.9.
    const sparse = playScriptSeeds(createInformedAgent(2), { scenario, rounds: 39, offers: [{ a: 0 }] }, 40);
    expect(getRoundUtilities(sparse, 2)).toEqual([1, 0.9]);
  });

  test("accepts the best of the recent offers in its last two turns", () => {
    expect(playScript("nice-tit-for-tat", script)).toMatchObject({ ending: "deal", round: 38 });
    const falling = [...repeatOffer(0.4, 37), 0.3];
    expect(playScript("nice-tit-for-tat", { ...script, offers: falling })).toMatchObject({
      ending: "deal",
      round: 39,
    });
  });

  test("proposes an earlier, better received offer at most four times before accepting", () => {
    const long = playScript("nice-tit-for-tat", { ...script, rounds: 999, offers: [0.1, 0.4, 0.2] });
    // The window holds ten offers from round 990 on.
    expect(long.utilities.slice(989)).toEqual(repeatOffer(0.4, 4));
    expect([long.ending, long.round]).toEqual(["deal", 994]);
  });
});
