import { describe, expect, test } from "vitest";
import { BarterGame } from "../../../../envs/barter/game.ts";
import { generateBarterScenario } from "../../../../envs/barter/model/generate.ts";
import { Language, MAX_ITEM_COUNT } from "../../../../envs/barter/model/language.ts";
import { isDeal } from "../../../../envs/barter/model/solutions.ts";
import { createChainSearch, HOME_IMPROVEMENT, parseScenario, readBundledText } from "./fixtures.ts";

const TEXT = readBundledText("home-improvement");

describe("the generator", () => {
  test.each([1, 10])("at scale %d, generates the stated size, and swapping F and S is a deal", (scale) => {
    for (let seed = 0; seed < 50 / scale; seed++) {
      const scenario = { ...generateBarterScenario(seed, scale), name: "generated" };
      expect([Object.keys(scenario.costs).length - 2, Object.keys(scenario.plans).length]).toEqual([
        12 * scale,
        10 * scale,
      ]);
      // The constructor throws if a side achieves its goal alone.
      const game = new BarterGame(scenario, 1);
      const language = game.frame.object;
      const getOwnedItems = (side: number, set: string) =>
        language.getItemIndices(scenario.parties[side].resources.filter((name) => name.startsWith(set)));
      expect(
        isDeal(language, game.view(0).party, game.view(1).party, {
          offers: getOwnedItems(0, "s"),
          asks: getOwnedItems(1, "f"),
        }),
      ).toBe(true);
      expect(scenario.parties.map(({ believes }) => believes.goals)).toEqual([["goal1"], ["goal2"]]);
    }
  });

  test("the seed determines the scenario", () => {
    expect(generateBarterScenario(1)).toEqual(generateBarterScenario(1));
    expect(generateBarterScenario(1)).not.toEqual(generateBarterScenario(2));
  });
});

describe("the reader", () => {
  test("accepts a BOM, CRLF, blank lines, a capitalised key and a scalar for a list", () => {
    const variantText = `\uFEFF${TEXT.replace("costs:", "Costs:").replace("[hangMirror]", "hangMirror").replaceAll("\n", "\r\n\r\n")}`;
    expect(parseScenario(variantText)).toEqual(HOME_IMPROVEMENT);
  });

  test.each([
    [
      "[screw, hammer,",
      "[screw, hamer,",
      'line 16: parties.Ag1.resources[1]: unknown object, goal or plan "hamer"; did you mean "hammer"?',
    ],
    [
      "achieves: hangPicture",
      "achieves: mirrorByNail",
      "line 11: plans.pictureByNail.achieves: unknown object or goal",
    ],
    [
      "goals: [hangMirror]",
      "goals: [mirrorByNail]",
      'expected an object or a goal, got the plan "mirrorByNail"',
    ],
    ["goals: [hangMirror]", "goals: []", "parties.Ag2: goals must have a total cost above 0, got []"],
    [
      "[screw, hammer,",
      "[screw, nail, hammer,",
      "parties.Ag1: resources already achieve goals [hangPicture]",
    ],
    ["  nail: 2", "  nail: -2", "line 9: costs.nail: expected a number from 0"],
    ["  nail: 2", "  nail: 2\n  ~nail: 2", 'line 10: costs: "~nail" is a negation'],
    ["  nail: 2", "  nail: 2\n  mirrorByNail: 2", "names both a plan and an object or goal"],
    ["parties:", "parties:\n  third: {}", "expected 2 parties, got 3"],
    ["  hammer: 4", "  hammer: 4: 5", /line 6\b/],
  ])("rejects %s changed to %s", (original, replacement, expectedMessage) => {
    expect(() => parseScenario(TEXT.replace(original, replacement))).toThrow(expectedMessage);
  });
});

describe("limits", () => {
  test("a kernel set above the limit throws, and is never truncated", () => {
    expect(createChainSearch(8)()).toHaveLength(2 ** 9 - 1);
    expect(createChainSearch(9)).toThrow(
      'goals "[a9]" have 1023 kernels (minimal sets that achieve them); the limit is 1000',
    );
  });

  test("an item count above the limit throws", () => {
    const costs = Object.fromEntries(
      Array.from({ length: MAX_ITEM_COUNT + 1 }, (_, item) => [`o${item}`, 1]),
    );
    expect(() => new Language({ costs, plans: {} })).toThrow("the limit is 5000");
  });
});
