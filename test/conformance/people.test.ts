import { expect, test } from "vitest";
import { SessionRunner } from "../../envs/core/session-runner.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import { heuristic } from "../../policies/heuristic/offers/index.ts";
import { FITTED_BEHAVIOUR } from "../../policies/heuristic/offers/people/fitted-behaviour.ts";
import { collectSamples, computeMean, fitBehaviour, MAX_OFFER_COUNT, readCorpus } from "./people-corpus.ts";

const { fitting, heldOut, skippedCount } = readCorpus();
const roundValues = (value: unknown, decimals = 3) =>
  JSON.parse(
    JSON.stringify(value, (_, item) => (typeof item === "number" ? Number(item.toFixed(decimals)) : item)),
  );

test("the shipped constants are the fit to the even lines", () => {
  expect([fitting.length, heldOut.length, skippedCount]).toMatchInlineSnapshot(`
    [
      750,
      747,
      3,
    ]
  `);
  expect(roundValues(fitBehaviour(fitting))).toEqual(FITTED_BEHAVIOUR);
});

test("the odd lines give the parameters that docs/people.md reports", () => {
  expect(roundValues(fitBehaviour(heldOut))).toMatchInlineSnapshot(`
    {
      "changedTermProbabilities": [
        0.432,
        0.353,
        0.148,
        0.067,
      ],
      "concessionProbability": 0.733,
      "exitProbability": 0.089,
      "meanConcession": 0.063,
      "openingDeviation": 0.123,
      "openingMean": 0.746,
      "retractionProbability": 0.199,
      "toleranceLocation": 0.104,
      "toleranceScale": 0.122,
    }
  `);
});

test("on the odd lines, the acceptance model predicts better than the fitted acceptance rate", () => {
  const { toleranceLocation, toleranceScale } = FITTED_BEHAVIOUR;
  const { responses } = collectSamples(heldOut);
  const computeLogLoss = (predict: (shortfall: number) => number) =>
    computeMean(
      responses.map(
        ({ shortfall, isAccepted }) => -Math.log(isAccepted ? predict(shortfall) : 1 - predict(shortfall)),
      ),
    );
  const baseRate = computeMean(collectSamples(fitting).responses.map(({ isAccepted }) => isAccepted));
  const model = computeLogLoss(
    (shortfall) => 1 / (1 + Math.exp((shortfall - toleranceLocation) / toleranceScale)),
  );
  const constant = computeLogLoss(() => baseRate);
  expect(model).toBeLessThan(constant);
  expect(roundValues({ responseCount: responses.length, model, constant })).toMatchInlineSnapshot(`
    {
      "constant": 0.677,
      "model": 0.561,
      "responseCount": 788,
    }
  `);
});

test("two fitted people on the odd lines' scenarios end as docs/people.md reports", () => {
  const person = heuristic("person-fitted");
  const simulated = heldOut.map(({ scenario, offers }) => {
    const game = new OffersGame(scenario, 20);
    new SessionRunner(game).runSession({ side: offers[0].side, order: 0 }, person, person, scenario.name);
    const offerCount = game.session.turns - 1;
    const utilities = game.preferences.map(
      ({ index }, side) => (game.payoff(side) - index.worst) / (index.best - index.worst),
    );
    return { offerCount, isDeal: game.deal !== undefined && offerCount <= MAX_OFFER_COUNT, utilities };
  });
  const recorded = heldOut.map(({ offers }) => {
    const { isAccepted, utilities } = offers[offers.length - 1];
    return { offerCount: offers.length, isDeal: isAccepted, utilities };
  });
  const summarise = (sessions: typeof recorded) => ({
    dealRate: computeMean(sessions.map(({ isDeal }) => isDeal)),
    offerCount: computeMean(sessions.map(({ offerCount }) => Math.min(offerCount, MAX_OFFER_COUNT))),
    dealUtility: computeMean(sessions.flatMap(({ isDeal, utilities }) => (isDeal ? utilities : []))),
  });
  expect(
    roundValues({ recorded: summarise(recorded), simulated: summarise(simulated) }, 2),
  ).toMatchInlineSnapshot(`
    {
      "recorded": {
        "dealRate": 0.86,
        "dealUtility": 0.68,
        "offerCount": 2.38,
      },
      "simulated": {
        "dealRate": 0.63,
        "dealUtility": 0.63,
        "offerCount": 2.95,
      },
    }
  `);
});
