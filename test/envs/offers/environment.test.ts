import * as fc from "fast-check";
import { expect, test } from "vitest";
import { OffersGame } from "../../../envs/offers/game.ts";
import { ACCEPT, REJECT } from "../../../src/protocol/alternating-offers.ts";
import { Random } from "../../../src/random.ts";
import { createTableScenario } from "../../policies/heuristic/offers/script.ts";
import { createSeededParameters } from "../../src/arbitraries.ts";
import {
  ANSWERING,
  createNegotiator,
  createOffersEnv,
  createPieScenario,
  createScriptedNegotiator,
  ERRATIC,
  getActionIndex,
  OPENING,
  playableScenarios,
  playEpisode,
  playLabels,
} from "../fixtures.ts";

test("the learner never offers or accepts below its reservation value, for any actions and opponent offers", async () => {
  const settings = fc.record({
    scenario: playableScenarios,
    rounds: fc.constantFrom(1, 2, 3, 12, 40),
    schedule: fc.constantFrom("sparse", "dense", "every-round"),
  });
  let acceptedCount = 0;
  const property = fc.property(settings, fc.nat(), (setting, seed) => {
    const env = createOffersEnv(ERRATIC, setting);
    const random = new Random(seed);
    const terminalActions = ["accept", "reject"].map((label) => getActionIndex(env, label));
    // Uniform sampling would end most sessions before the learner had conceded much.
    const maskTerminalActions = (mask: readonly boolean[]) =>
      mask.map((legal, action) => legal && !terminalActions.includes(action));
    for (let episodeIndex = 0; episodeIndex < 12; episodeIndex++) {
      const [{ info }] = playEpisode(
        env,
        ({ mask }) => env.actionSpace.sample(random, random.next() < 0.85 ? maskTerminalActions(mask) : mask),
        seed + episodeIndex,
      );
      const { sent, received, reservation, ending, sentLastMessage } = env.game.view(info.pairing.seat.side);
      const utilities = Array.from({ length: sent.count }, (_, turn) => sent.utilityAt(turn));
      if (ending === "deal" && sentLastMessage) utilities.push(received.lastUtility);
      acceptedCount += utilities.length - sent.count;
      expect(Math.min(...utilities)).toBeGreaterThanOrEqual(reservation);
    }
  });
  await fc.assert(property, createSeededParameters(150));
  expect(acceptedCount).toBeGreaterThan(100);
});

test.each([
  ["an opener can only offer", OPENING, 5, [true, false, false]],
  ["an offer at the reservation value can be accepted", ANSWERING, 5, [true, true, true]],
  ["an offer below the reservation value cannot be accepted", ANSWERING, 4, [true, false, true]],
])("%s", (_, seat, slices, expected) => {
  const env = createOffersEnv(createScriptedNegotiator(slices), {
    scenario: createPieScenario([0.5, 0]),
    seat,
  });
  const { mask } = env.reset().observation;
  expect(["hold", "accept", "reject"].map((label) => mask[getActionIndex(env, label)])).toEqual(expected);
});

test.each([
  ["deal", ["hold", "accept"], [3], 0.3 * 0.5 ** 0.4, 0.7 * 0.8 ** 0.4],
  ["deal", ["hold"], [3, 3, 3, ACCEPT], 0.5 ** 0.8, 0],
  ["walkaway", ["hold"], [REJECT], 0.2 * 0.5 ** 0.2, 0.1 * 0.8 ** 0.2],
  ["deadline", ["hold"], [3], 0.2 * 0.5, 0.1 * 0.8],
])(
  "a %s pays each side by its own discount (case %#)",
  (ending, learnerSide, opponentScript, utility, opponentUtility) => {
    const env = createOffersEnv(createScriptedNegotiator(...opponentScript), {
      scenario: createPieScenario([0.2, 0.1], [0.5, 0.8]),
      rounds: 4,
      seat: OPENING,
    });
    const { last, total } = playLabels(env, ...learnerSide);
    expect(last).toMatchObject({ terminated: true, truncated: false });
    expect(total).toBeCloseTo(utility, 12);
    expect(last.info.result).toMatchObject({
      ending,
      utility: total,
      opponentUtility: expect.closeTo(opponentUtility, 12),
    });
  },
);

test("observations are independent of the opponent's preferences", () => {
  const [learnerSide, other] = createPieScenario().profiles;
  const observations = [other, { ...learnerSide, name: other.name, reservation: 0.6, discount: 0.3 }].map(
    (profile) => {
      const env = createOffersEnv(createScriptedNegotiator(1, 2, 4), {
        scenario: { ...createPieScenario(), profiles: [learnerSide, profile] },
        seat: OPENING,
      });
      return playLabels(env, "hold").steps.map(({ observation }) => observation);
    },
  );
  expect(observations[1]).toEqual(observations[0]);
});

test("an opponent's view references only that opponent's preferences", () => {
  const reached = new Set<unknown>();
  const visitValue = (value: unknown) => {
    if (typeof value !== "object" || value === null || reached.has(value)) return;
    reached.add(value);
    Object.values(value).forEach(visitValue);
  };
  const inspectingOpponent = createNegotiator("curious", (view) => {
    visitValue(view);
    return REJECT;
  });
  const env = createOffersEnv(inspectingOpponent, { seat: OPENING });
  playLabels(env, "hold");
  expect([0, 1].map((side) => reached.has(env.game.view(side).utility))).toEqual([false, true]);
});

test("OffersGame rejects an all-zero profile and an unreachable reservation value", () => {
  expect(() => new OffersGame(createTableScenario({ x: [0, 0] }), 5)).toThrow(
    'profile "agent" is zero everywhere',
  );
  expect(() => new OffersGame(createPieScenario([0, 1.5]), 5)).toThrow(
    'profile "side 1" has nothing to offer',
  );
});
