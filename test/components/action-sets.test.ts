import { expect, test } from "vitest";
import { decodeContinuousAction, encodeContinuousAction } from "../../envs/core/continuous-actions.ts";
import { loadScenario, makeNetworkEnv, Random } from "../../index.ts";
import { LiveAgent } from "../../live/components.ts";
import { computeLogDensity, readGaussian } from "../../policies/neural/gaussian.ts";
import { computeGaussianPolicyLoss } from "../../policies/neural/losses.ts";
import { TransitionBuffer } from "../../policies/neural/transition-buffer.ts";
import { changeComponent, trainPolicy, useComponents } from "./fixtures.ts";

useComponents();

const RESERVATION = 0.4;
const createProfile = (name, isRising) => ({
  name,
  reservation: RESERVATION,
  discount: 1,
  utility: {
    type: "additive",
    terms: [19, 1, 1000].map((max, i) => ({
      weight: [0.5, 0.2, 0.3][i],
      scores: [
        [0, Number(!isRising)],
        [max, Number(isRising)],
      ],
    })),
  },
});
const SCENARIO = {
  name: "mixed",
  attributes: [
    { name: "many", type: "integer", min: 0, max: 19 },
    { name: "flag", type: "boolean" },
    { name: "price", type: "real", min: 0, max: 1000 },
  ],
  profiles: [createProfile("a", true), createProfile("b", false)],
};

function createEnv(options) {
  return makeNetworkEnv("offers", { scenario: SCENARIO, side: "a", rounds: 8, ...options });
}

/** Plays random legal actions, and returns for each episode the utilities that the agent offered or accepted. */
function playRandomly(env, episodeCount) {
  const random = new Random(1);
  return Array.from({ length: episodeCount }, (_, seed) => {
    let step = env.reset({ seed });
    while (!step.terminated) step = env.step(env.actionSpace.sample(random, step.observation.mask));
    const { sent } = env.game.view(0);
    const offers = Array.from({ length: sent.count }, (_, i) => sent.utilityAt(i));
    return { offers, payoff: step.info.result.utility };
  });
}

const CONCEDING_SETS = {
  "a low target": () => ({ choose: () => ({ target: -5 }) }),
  "the worst outcome": ({ index }) => ({
    choose: (action) => ({ offer: index.outcomeAt(action === 0 ? 0 : index.size - 1) }),
  }),
};

test.each([...Object.keys(CONCEDING_SETS), "target", "attributes", "rlboa"])(
  "%s stays above the reservation value, and within the conduct rules",
  async (name) => {
    const create = CONCEDING_SETS[name];
    if (create !== undefined) changeComponent("thirds", { create });
    const options = { actions: create === undefined ? name : "thirds", opponents: "random,linear" };
    const free = playRandomly(await createEnv(options), 10);
    expect(Math.min(...free.flatMap(({ offers, payoff }) => [...offers, payoff]))).toBeGreaterThanOrEqual(
      RESERVATION,
    );
    for (const { offers, payoff } of playRandomly(
      await createEnv({ ...options, conduct: { minGain: 0.2 } }),
      10,
    )) {
      expect(offers).toEqual(offers.toSorted((a, b) => b - a));
      expect(Math.min(...offers, payoff === RESERVATION ? 1 : payoff)).toBeGreaterThan(RESERVATION + 0.1);
    }
  },
);

test("attributes reaches every value of an attribute that has more values than there are actions", async () => {
  const profiles = SCENARIO.profiles.map((profile) => ({ ...profile, reservation: 0 }));
  const env = await createEnv({
    scenario: { ...SCENARIO, profiles },
    actions: "attributes",
    order: "opening",
  });
  const offeredValues = new Set();
  const visit = (actions) => {
    let step = env.reset({ seed: 0 });
    for (const action of actions) step = env.step(action);
    const { sent } = env.game.view(0);
    if (sent.count > 0) offeredValues.add(sent.offerAt(0).toJSON().many);
    else
      for (const [slot, isLegal] of step.observation.mask.entries()) if (isLegal) visit([...actions, slot]);
  };
  // The lighter attributes come first: one action for the flag, and two for the price.
  visit([0, 0, 0]);
  expect(offeredValues.size).toBe(20);
});

test("rlboa opens in a bin, and then moves by one bin", async () => {
  const env = await createEnv({ actions: "rlboa", order: "opening", opponents: "hardliner" });
  const { labels } = env.actionSpace;
  const { mask } = env.reset({ seed: 0 }).observation;
  expect(labels.filter((_, action) => mask[action]).at(-1)).toBe("open at 0.4 to 0.5");
  const observations = ["open at 0.8 to 0.9", "one bin down", "stay", "one bin up"].map(
    (label) => env.step(labels.indexOf(label)).observation,
  );
  expect(observations.map(({ features }) => features)).toEqual([
    [8, 10, 0, 10, 1],
    [7, 8, 0, 0, 1],
    [7, 7, 0, 0, 2],
    [8, 7, 0, 0, 2],
  ]);
});

test("a continuous action keeps six decimals, and sets the target", async () => {
  for (const value of [1, 0.9, 0.123456, 0.000001])
    expect(decodeContinuousAction(encodeContinuousAction(value))).toBeCloseTo(value, 9);
  const env = await createEnv({ actions: "target", order: "opening", opponents: "hardliner" });
  env.reset({ seed: 0 });
  expect(() => env.step(1e9)).toThrow("action must be");
  env.step(encodeContinuousAction(0.555));
  const excess = env.game.view(0).sent.utilityAt(0) - (RESERVATION + 0.555 * (1 - RESERVATION));
  expect(excess).toBeGreaterThan(-1e-9);
  expect(excess).toBeLessThan(0.01);
});

test("the gradient of the Gaussian policy loss equals its finite differences", () => {
  const outputs = Float32Array.of(0.1, -0.5, -0.2, 0.7, 0.3, 0);
  const batch = new TransitionBuffer(3, 1, 1);
  batch.samples.set([0.7, 0.1, 0.9]);
  // The last row's ratio is clipped.
  for (const [row, shift] of [0.05, -0.1, -1].entries())
    batch.logProbabilities[row] =
      computeLogDensity(readGaussian(outputs, 2 * row), batch.samples[row]) + shift;
  const computeLoss = (values) => computeGaussianPolicyLoss(values, batch, Float64Array.of(1, -2, 1), 0.05);
  for (const [i, slope] of computeLoss(outputs).slopes.entries()) {
    const [above, below] = [1e-3, -1e-3].map((step) => computeLoss(outputs.with(i, outputs[i] + step)).value);
    expect(slope).toBeCloseTo((above - below) / 2e-3, 3);
  }
});

test.each(["target", "attributes"])("a live session of %s resumes and is explained", async (actions) => {
  const policy = await trainPolicy({ algorithm: "ppo", actions, episodes: 4, hidden: [4], rollout: 16 });
  const { scenario } = await loadScenario("generated:1");
  const [first, second] = [1, 2].map((side) => new LiveAgent(policy, scenario, { side }));
  const opener = first.open({ opens: true });
  const session = second.open({ opens: false });
  const { explanation } = session.receive(opener.moves[0]);
  expect(explanation.legal.map(({ action }) => action)).toContain(explanation.action);
  expect(explanation.summary).toContain("gives it a chance of");
  const state = JSON.parse(JSON.stringify(opener));
  expect(first.resume(state).moves).toEqual(opener.moves);
  expect(() => first.resume({ ...state, choices: state.choices.with(-1, 3e9) })).toThrow(
    "expected a legal decision",
  );
});
