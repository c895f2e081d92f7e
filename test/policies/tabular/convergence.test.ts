import { describe, expect, test } from "vitest";
import type { Env } from "../../../envs/core/env.ts";
import { Discrete, MultiDiscrete } from "../../../envs/core/spaces.ts";
import { mapObservation } from "../../../envs/core/wrappers.ts";
import { TabularLearner } from "../../../policies/tabular/learner.ts";
import { ACCEPT, REJECT } from "../../../src/protocol/alternating-offers.ts";
import {
  createNegotiator,
  createOffersEnv,
  createPieScenario,
  getActionIndex,
  getRewardScheme,
  OPENING,
} from "../../envs/fixtures.ts";

/** The opponent accepts, walks away, or counters with 2 or 7 slices, independently of the offer. */
const PROBABILITIES = { accept: 0.2, reject: 0.2, low: 0.3, high: 0.3 };
const RANDOM_OPPONENT = createNegotiator("dice", (view) =>
  view.random.pick([
    ACCEPT,
    REJECT,
    ACCEPT,
    REJECT,
    ...[2, 2, 2, 7, 7, 7].map((slices) => view.offer({ slices })),
  ]),
);

const LABELS = ["hold", "accept", "reject"];

/** The transitions of each state and action. A transition without `next` ends the episode. */
type Model = Record<string, Record<string, [probability: number, reward: number, next?: string][]>>;
type Values = Record<string, Record<string, number>>;

function runValueIteration(model: Model): Values {
  const values: Values = Object.fromEntries(Object.keys(model).map((state) => [state, { hold: 0 }]));
  const getStateValue = (state?: string) =>
    state === undefined ? 0 : Math.max(...Object.values(values[state]));
  for (let sweep = 0; sweep < 200; sweep++) {
    for (const [state, actions] of Object.entries(model)) {
      for (const [action, outcomes] of Object.entries(actions)) {
        values[state][action] = outcomes.reduce(
          (sum, [probability, reward, next]) => sum + probability * (reward + getStateValue(next)),
          0,
        );
      }
    }
  }
  return values;
}

/** Learns with the three modelled actions. `hold` from the start demands all ten slices. */
function learnValues(env: Env<unknown, MultiDiscrete>, algorithm: string, lambda: number): Values {
  const actions = LABELS.map((label) => getActionIndex(env, label));
  const isModelled = env.actionSpace.labels.map((_, action) => actions.includes(action));
  const learner = new TabularLearner(env, {
    algorithm,
    lambda,
    exploration: 0.7,
    stepSize: "visits:1:0",
    seed: 0,
  });
  env.reset({ seed: 0 });
  for (let episode = 0; episode < 80_000; episode++) {
    for (let { observation } = env.reset(); observation.mask.includes(true);) {
      const mask = observation.mask.map((legal, action) => legal && isModelled[action]);
      const step = env.step(learner.act({ ...observation, mask }));
      learner.observe(step);
      observation = step.observation;
    }
  }
  const entries = learner.table
    .rows()
    .map(({ state, values, visits }) => [
      Object.values(env.observationSpace.describe(state)).join(),
      Object.fromEntries(
        LABELS.flatMap((label, i) => (visits[actions[i]] > 0 ? [[label, values[actions[i]]]] : [])),
      ),
    ]);
  return Object.fromEntries(entries);
}

/** Computes the largest absolute error, or NaN if an action is missing. */
function computeMaxError(actual: Values, expected: Values): number {
  expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort());
  return Math.max(
    ...Object.entries(expected).flatMap(([state, actions]) =>
      Object.entries(actions).map(([action, value]) => Math.abs(actual[state][action] - value)),
    ),
  );
}

/** Three to four standard errors of the noisiest estimate. */
const TOLERANCE = 0.03;
const CONVERGENT_ALGORITHMS: [string, number][] = [
  ["q-learning", 0],
  ["q-learning", 0.9],
  ["double-q", 0],
  ["compound-q", 0],
  ["compound-q", 0.9],
];

describe("with the paper's states and reward", () => {
  // The states do not include time, but fewer than one session in 25,000 could last to this deadline.
  const k = 20;
  const { accept, reject, low, high } = PROBABILITIES;
  const createHoldTransitions = (cost: number): Model[string][string] => [
    [accept, 1 - cost],
    [reject, -1 - cost],
    [low + high, -cost - 1 / k, "SN"],
  ];
  const expected = runValueIteration({
    SI: { hold: createHoldTransitions(0) },
    SN: { hold: createHoldTransitions(1 / k), accept: [[1, 1]], reject: [[1, -1]] },
  });
  const createTestEnv = () =>
    createOffersEnv(RANDOM_OPPONENT, {
      rounds: k,
      seat: OPENING,
      observation: "paper",
      reward: getRewardScheme("paper"),
    });

  test.each(CONVERGENT_ALGORITHMS)(
    "%s at lambda %d reaches the values of value iteration",
    (algorithm, lambda) => {
      expect(computeMaxError(learnValues(createTestEnv(), algorithm, lambda), expected)).toBeLessThan(
        TOLERANCE,
      );
    },
  );

  test("the rule as printed values a proposal as if it were always accepted", () => {
    expect(expected.SI.hold).toBeCloseTo(0.57, 9);
    expect(learnValues(createTestEnv(), "compound-q-optimistic", 0).SI.hold).toBe(1);
  });
});

describe("with discounted utilities, and the round and their last offer as the state", () => {
  const [rounds, discount, reservation] = [3, 0.6, 0.1];
  const model: Model = {};
  for (let round = 1; round <= rounds; round++) {
    const discountFactor = discount ** (round / (rounds + 1));
    const createCounterTransition = (probability: number, slices: number): Model[string][string][number] =>
      round < rounds ? [probability, 0, `${round + 1},${slices}`] : [probability, reservation * discount];
    const hold: Model[string][string] = [
      [PROBABILITIES.accept, discountFactor],
      [PROBABILITIES.reject, reservation * discountFactor],
      createCounterTransition(PROBABILITIES.low, 2),
      createCounterTransition(PROBABILITIES.high, 7),
    ];
    if (round === 1) model["1,0"] = { hold };
    for (const slices of round === 1 ? [] : [2, 7]) {
      model[`${round},${slices}`] = {
        hold,
        accept: [[1, (slices / 10) * discountFactor]],
        reject: [[1, reservation * discountFactor]],
      };
    }
  }
  const expected = runValueIteration(model);
  const createTestEnv = () => {
    const inner = createOffersEnv(RANDOM_OPPONENT, {
      scenario: createPieScenario([reservation, 0], [discount, 1]),
      rounds,
      seat: OPENING,
    });
    const view = inner.game.view(0);
    const space = new MultiDiscrete([new Discrete("round", rounds + 1), new Discrete("slices", 11)]);
    return mapObservation(inner, space, () => [
      view.round,
      Math.round(10 * Math.max(0, view.received.lastUtility)),
    ]);
  };

  test.each(CONVERGENT_ALGORITHMS)(
    "%s at lambda %d reaches the values of value iteration",
    (algorithm, lambda) => {
      expect(computeMaxError(learnValues(createTestEnv(), algorithm, lambda), expected)).toBeLessThan(
        TOLERANCE,
      );
    },
  );

  test("the rule as printed prefers holding to accepting where accepting is optimal", () => {
    const optimistic = learnValues(createTestEnv(), "compound-q-optimistic", 0)["2,7"];
    expect(expected["2,7"].accept).toBeGreaterThan(expected["2,7"].hold + 0.1);
    expect(optimistic.hold).toBeCloseTo(discount ** 0.5, 9);
    expect(optimistic.hold).toBeGreaterThan(optimistic.accept);
  });
});
