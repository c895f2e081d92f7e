import * as fc from "fast-check";
import { expect, test } from "vitest";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { DECISION_FEATURES, OFFER_FEATURES, STAGE_COUNT } from "../../../policies/fitted/features.ts";
import { type FittedModel, validateFittedModel } from "../../../policies/fitted/file.ts";
import { FittedAgent } from "../../../policies/fitted/fitted-agent.ts";
import { QUANTILE_SCORES } from "../../../policies/fitted/linear-model.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { createNegotiator, OPENING, playableScenarios } from "../../envs/fixtures.ts";

const repeatForStages = (row: number | readonly number[]) => Array(STAGE_COUNT).fill(row);
const createConstantWeights = (features: readonly string[], intercept: number) =>
  repeatForStages(features.map((feature) => (feature === "intercept" ? intercept : 0)));

/** Offers a utility of 0.7, and never accepts. */
const MODEL: FittedModel = {
  format: "negotiation-gym/fitted-agent",
  version: 1,
  agent: "test",
  sessions: 1,
  offer: createConstantWeights(OFFER_FEATURES, 0.7),
  residuals: repeatForStages(QUANTILE_SCORES.map(() => 0)),
  sessionCorrelation: 0,
  repeatProbability: 0,
  bandPercentiles: repeatForStages(0.5),
  accept: createConstantWeights(DECISION_FEATURES, -100),
  walkAway: null,
  returnOffer: null,
  returnBest: createConstantWeights(DECISION_FEATURES, 100),
};

const HARDLINER = createNegotiator("hardliner", (view) => view.offer(view.index.outcomeAt(0)));

function playSession(changes: Partial<FittedModel>, seed = 0, opponent = HARDLINER) {
  const game = new OffersGame(generateScenario({ seed: 1, attributes: 5, values: 5, reservation: 0 }), 20);
  new SessionRunner(game).runSession(
    OPENING,
    new FittedAgent("test", { ...MODEL, ...changes }),
    opponent,
    seed,
  );
  return { sent: game.view(0).sent, received: game.view(0).received, opponentView: game.view(1) };
}

test("any model plays legally, and never offers or accepts less than its reservation value", async () => {
  const createRows = (length: number) =>
    fc
      .array(fc.double({ min: -2, max: 2, noNaN: true }), { minLength: length, maxLength: length })
      .map(repeatForStages);
  const fraction = fc.double({ min: 0, max: 1, noNaN: true });
  const changes = fc.record({
    offer: createRows(OFFER_FEATURES.length),
    residuals: createRows(QUANTILE_SCORES.length),
    accept: createRows(DECISION_FEATURES.length),
    walkAway: fc.option(createRows(DECISION_FEATURES.length), { freq: 2 }),
    returnOffer: fc.option(createRows(DECISION_FEATURES.length)),
    returnBest: createRows(DECISION_FEATURES.length),
    sessionCorrelation: fraction,
    repeatProbability: fraction,
    bandPercentiles: fraction.map(repeatForStages),
  });
  await fc.assert(
    fc.property(playableScenarios, changes, fc.integer({ min: 1, max: 12 }), (scenario, change, rounds) => {
      const game = new OffersGame(scenario, rounds);
      const agent = new FittedAgent("test", validateFittedModel({ ...MODEL, ...change }));
      expect(new SessionRunner(game).runSession(OPENING, agent, agent, 0)).toBeUndefined();
      for (const { sent, reservation, utility } of [game.view(0), game.view(1)]) {
        for (let i = 0; i < sent.count; i++) expect(sent.utilityAt(i)).toBeGreaterThanOrEqual(reservation);
        if (game.deal !== undefined) expect(utility.of(game.deal)).toBeGreaterThanOrEqual(reservation);
      }
    }),
  );
});

test("with a session correlation of 1, the utility varies between sessions and not within one", () => {
  const residuals = repeatForStages(QUANTILE_SCORES.map((score) => score / 10));
  const sessions = [1, 2, 3].map((seed) => playSession({ residuals, sessionCorrelation: 1 }, seed).sent);
  expect(sessions.map(({ distinct }) => distinct)).toEqual([1, 1, 1]);
  expect(new Set(sessions.map(({ lastUtility }) => lastUtility)).size).toBe(3);
  expect(playSession({ residuals }).sent.distinct).toBeGreaterThan(10);
});

test("a higher band percentile gives the other side more at the same own utility", () => {
  const sessions = [0, 0.5, 1].map((percentile) =>
    playSession({ bandPercentiles: repeatForStages(percentile) }),
  );
  for (const { sent } of sessions) expect(Math.abs(sent.lastUtility - 0.7)).toBeLessThan(0.02);
  const [low, middle, high] = sessions.map(({ opponentView }) => opponentView.received.lastUtility);
  expect(low).toBeLessThan(middle);
  expect(middle).toBeLessThan(high);
});

test("repeatProbability 1 repeats the first offer", () => {
  expect(playSession({ bandPercentiles: repeatForStages(0.8), repeatProbability: 1 }).sent.distinct).toBe(1);
});

test("a returned offer is the best received, or else the one nearest the target", () => {
  const opponent = createNegotiator("varied", (view) => view.offer(view.index.outcomeAt(100 * view.round)));
  const returning = {
    offer: createConstantWeights(OFFER_FEATURES, 0),
    returnOffer: createConstantWeights(DECISION_FEATURES, 100),
  };
  const returnBest = createConstantWeights(DECISION_FEATURES, -100);
  const { sent, received } = playSession({ ...returning, returnBest }, 0, opponent);
  // The opener's last offer precedes the last one that it receives.
  const utilities = Array.from({ length: received.count - 1 }, (_, i) => received.utilityAt(i));
  expect(sent.lastUtility).toBe(Math.min(...utilities));
  expect(playSession(returning, 0, opponent).sent.lastUtility).toBe(Math.max(...utilities));
});

test.each([
  [{ version: 2 }, "newer fitted-agent file"],
  [{ format: "other" }, "not a fitted-agent file"],
  [{ offer: MODEL.offer.slice(1) }, "offer: "],
  [{ accept: repeatForStages([1]) }, "accept[0]: "],
  [{ bandPercentiles: repeatForStages(2) }, "bandPercentiles[0]: "],
  [{ sessionCorrelation: -1 }, "sessionCorrelation: "],
])("invalid model %# is rejected", (change, message) => {
  expect(() => validateFittedModel({ ...MODEL, ...change })).toThrow(message);
});
