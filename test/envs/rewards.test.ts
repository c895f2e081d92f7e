import { describe, expect, test } from "vitest";
import { SCHEMES } from "../../envs/core/reward-schemes.ts";
import { rewardScheme } from "../../envs/rewards/resolve.ts";
import { InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import {
  createOffersEnv,
  createPieScenario,
  createScriptedNegotiator,
  OPENING,
  playLabels,
} from "./fixtures.ts";

/** Three ModifReqs and then the answer, in round 3 of 5: t is 1/2, so the learner's payoffs are halved. */
async function playEpisode(text: string, answer: "accept" | "reject") {
  const scenario = createPieScenario([0.2, 0.1], [0.25, 1]);
  const env = createOffersEnv(createScriptedNegotiator(6), {
    scenario,
    rounds: 5,
    seat: OPENING,
    reward: await rewardScheme(text),
  });
  return playLabels(env, "hold", "hold", answer);
}

const WORKED_EXAMPLES: [text: string, deal: number, walkaway: number][] = [
  ["utility", 0.3, 0.1],
  ["paper", 1 - 0.6, -1 - 0.6],
  ["advantage", 0.2, 0],
  ["utility-with-cost", 0.3 - 0.06, 0.1 - 0.06],
  ["welfare", 0.3 + 0.4, 0.1 + 0.1],
  ["nash", 0.2 * 0.3, 0],
  ["utility-reservation", 0.2, 0],
  ["utility # its own\r\n  - reservation\n", 0.2, 0],
  ["agreed", 1, 0],
  ["agreed ? max(opponentUtility, 0.1) ^ 2 : -1", 0.16, -1],
  ["100 * rounds + 10 * turns + time", 350.5, 350.5],
  ["welfare + nash", 0.76, 0.2],
  ["utility > 0.2 and not (time == 1)", 1, 0],
];

test.each(WORKED_EXAMPLES)(
  "reward %s is %d for a deal and %d for a walkaway",
  async (text, deal, walkaway) => {
    const [accepted, rejected] = [await playEpisode(text, "accept"), await playEpisode(text, "reject")];
    expect([accepted.total, rejected.total]).toEqual([
      expect.closeTo(deal, 12),
      expect.closeTo(walkaway, 12),
    ]);
    expect(accepted.last.info.result).toMatchObject({
      utility: expect.closeTo(0.3),
      opponentUtility: expect.closeTo(0.4),
    });
  },
);

test("every scheme has a worked example", () => {
  expect(WORKED_EXAMPLES.map(([text]) => text)).toEqual(
    expect.arrayContaining(SCHEMES.map(({ name }) => name)),
  );
});

test("the nash reward is 0 for a deal below one side's reservation value", async () => {
  const env = createOffersEnv(createScriptedNegotiator(9), {
    scenario: createPieScenario([0, 0.5]),
    seat: OPENING,
    reward: await rewardScheme("nash"),
  });
  expect(playLabels(env, "hold", "accept").total).toBe(0);
});

test("a held tactic receives the sum of its rounds' rewards", async () => {
  const options = { rounds: 100, seat: OPENING, schedule: "sparse", reward: await rewardScheme("paper") };
  const { steps, total } = playLabels(createOffersEnv(createScriptedNegotiator(1), options), "hold");
  expect(steps.length).toBeLessThan(50);
  expect(steps.reduce((sum, { info }) => sum + info.steps, 0)).toBe(100);
  expect(total).toBeCloseTo(-1 - 199 / 100, 12);
});

test("per-message rewards are the same in consecutive episodes", async () => {
  const env = createOffersEnv(createScriptedNegotiator(1), {
    rounds: 4,
    seat: OPENING,
    reward: await rewardScheme("paper"),
  });
  expect([1, 2].map(() => playLabels(env, "hold", "accept").total)).toEqual([0.75, 0.75]);
});

describe("a formula", () => {
  test.each([
    ["utilty", 'unknown reward scheme "utilty"; did you mean "utility"?'],
    ["2 * utilty", 'unknown variable "utilty"; did you mean "utility"?'],
    ["random()", 'unknown function "random"'],
    ['evaluate("1")', 'unknown function "evaluate"'],
    ["max(1, random())", 'unknown function "random"'],
    ["utility.constructor", "is not allowed"],
    ["utility = 1", "is not allowed"],
    ["f(x) = x", "is not allowed"],
    ["[1, 2]", "is not allowed"],
    ["1:10", "is not allowed"],
    ["100!", "is not allowed"],
    ['"1"', "is not allowed"],
    ["1; 2", "is not allowed"],
    ["", "is not allowed"],
    ["utility +", "Unexpected end of expression"],
    [`${"(".repeat(60)}1${")".repeat(60)}`, `nests more than ${LIMITS.nesting} deep`],
    ["1".repeat(LIMITS.formulaLength + 1), `characters, expected at most ${LIMITS.formulaLength}`],
  ])("is rejected at compile time (case %#)", async (text, expectedMessage) => {
    const error = await rewardScheme(text).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(expectedMessage);
  });

  test.each([
    ["sqrt(-utility)", "gave NaN at a walkaway ending"],
    ["1 / agreed", "gave Infinity"],
    ["pow(utility)", "Too few arguments"],
  ])("%s stops the episode with an input error", async (text, expectedMessage) => {
    const error = await playEpisode(text, "reject").catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(`the reward "${text}"`);
    expect(error.message).toContain(expectedMessage);
  });
});
