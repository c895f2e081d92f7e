import * as tf from "@tensorflow/tfjs-core";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sampleAction, selectGreedyAction } from "../../../policies/neural/action-selection.ts";
import { computePolicyLoss, computeSquaredLoss } from "../../../policies/neural/losses.ts";
import { Network } from "../../../policies/neural/network.ts";
import { Optimiser } from "../../../policies/neural/optimiser.ts";
import { computeAdvantages, computeDoubleQTargets } from "../../../policies/neural/returns.ts";
import { TRUNCATED } from "../../../policies/neural/transition-buffer.ts";
import { Random } from "../../../src/random.ts";
import { loadBackend } from "../../../training/learning/backends.ts";
import { computeSum } from "../../../training/statistics/scores.ts";
import { createTransitions, expectClose } from "./fixtures.ts";

const backend = await loadBackend();
const random = new Random(0);
const createRandomVector = (length: number) => Float32Array.from({ length }, () => random.nextUniform(-1, 1));

describe("advantages", () => {
  test("stop at a terminal state, and bootstrap from the value of a truncated state", () => {
    const transitions = createTransitions(1, [
      { action: 0, reward: 2 },
      { action: 0, reward: 4, terminated: true },
      { action: 0, reward: 6 },
      { action: TRUNCATED, reward: 99 },
    ]);
    // In units of 2, the one-step errors are 1 + 0.25 - 0.5, 2 - 0.25 and 3 + 4 - 1.
    expect([...computeAdvantages(transitions, Float32Array.of(0.5, 0.25, 1, 4), 0.5, 2)]).toEqual([
      1.625, 1.75, 6, 0,
    ]);
  });

  test("equal the weighted mean of the n-step returns minus the value", async () => {
    const small = fc.integer({ min: -8, max: 8 });
    const episodes = fc.array(fc.tuple(small, small), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.property(episodes, fc.constantFrom(0, 0.3, 0.95, 1), (episode, lambda) => {
        const last = episode.length - 1;
        const transitions = createTransitions(
          1,
          episode.map(([reward], i) => ({ action: 0, reward, terminated: i === last })),
        );
        const values = Float32Array.from(episode, ([, value]) => value);
        const expected = episode.map((_, from) => {
          let rewardSum = 0;
          let mean = 0;
          for (let to = from; to <= last; to++) {
            rewardSum += episode[to][0];
            mean +=
              lambda ** (to - from) * (to === last ? rewardSum : (1 - lambda) * (rewardSum + values[to + 1]));
          }
          return mean - values[from];
        });
        expectClose(computeAdvantages(transitions, values, lambda, 1), expected);
      }),
      { seed: 1 },
    );
  });
});

describe("double DQN's targets", () => {
  const transitions = createTransitions(3, [
    { action: 0, reward: 1 },
    { action: 2, reward: 2, mask: [0, 1, 1] },
    { action: 1, reward: 3, terminated: true },
    { action: 0, reward: 4 },
    { action: TRUNCATED },
  ]);
  // The online network selects 2 (0 is masked), then 0, then 1 at the truncation. The target network would not.
  const onlineValues = Float32Array.of(0, 0, 0, 9, 1, 2, 5, 4, 3, 0, 0, 0, 1, 2, 0);
  const targetValues = Float32Array.of(0, 0, 0, 70, 60, 10, 20, 50, 40, 0, 0, 0, 90, 30, 80);

  test("use the target network's value of the online network's greedy legal action", () => {
    expect([...computeDoubleQTargets(transitions, onlineValues, targetValues, 0, 1)]).toEqual([
      11, 22, 3, 34, 0,
    ]);
  });

  test("truncate lambda-returns at the first non-greedy action", () => {
    expect([...computeDoubleQTargets(transitions, onlineValues, targetValues, 0.5, 1)]).toEqual([
      1 + (22 + 10) / 2,
      22,
      3,
      34,
      0,
    ]);
  });
});

describe("losses", () => {
  test.each([
    ["a ratio within the clip range", 0.75, 2, -2, true],
    ["a positive advantage and a ratio above the clip range", 0.5, 2, -2.4, false],
    ["a negative advantage and a ratio above the clip range", 0.5, -2, 3, true],
    ["a negative advantage and a ratio below the clip range", 1, -2, 1.6, false],
    ["a positive advantage and a ratio below the clip range", 1, 2, -1.5, true],
  ])(
    "the PPO loss and gradient match the formula for %s",
    (_, probability, advantage, value, hasGradient) => {
      // The legal actions have probabilities 3/4 and 1/4.
      const logits = Float32Array.of(Math.log(3), 0, 50);
      const batch = createTransitions(3, [{ action: 0, probability, mask: [1, 1, 0] }]);
      const loss = computePolicyLoss(logits, batch, Float64Array.of(advantage), 0);
      expect(loss.value).toBeCloseTo(value, 6);
      expectClose(loss.slopes, hasGradient ? [value / 4, -value / 4, 0] : [0, 0, 0]);
      const entropy = Math.log(4) - 0.75 * Math.log(3);
      expect(computePolicyLoss(logits, batch, Float64Array.of(advantage), 0.1).value).toBeCloseTo(
        value - entropy / 10,
        6,
      );
    },
  );

  test("the squared loss uses one output per row, and skips truncated rows", () => {
    const loss = computeSquaredLoss(
      Float32Array.of(1, 5, 2, 7),
      Float64Array.of(3, 100),
      Int32Array.of(1, TRUNCATED),
    );
    expect(loss).toEqual({ value: 1, slopes: Float32Array.of(0, 1, 0, 0) });
  });
});

describe("a network", () => {
  const [rowCount, actionCount] = [12, 4];
  const network = new Network([5, 11, 8, actionCount]);
  network.parameters.set(createRandomVector(network.parameters.length));
  const inputs = createRandomVector(rowCount * 5).map((input, i) => (i % 3 === 0 ? 0 : input));

  test("computes the same outputs row by row as TensorFlow does for a batch", () => {
    const batchInputs = createRandomVector(5 * 2050).map((input, i) => (i % 3 === 0 ? 0 : input));
    const rowOutputs = Array.from({ length: 2050 }, (_, row) => [...network.run(batchInputs, 5 * row)]);
    expectClose(rowOutputs.flat(), backend.run(network, batchInputs));
  });

  test("round-trips through JSON exactly", () => {
    expect(Network.from(JSON.parse(JSON.stringify(network))).parameters).toEqual(network.parameters);
  });

  test("matches the PPO loss formula and its finite-difference gradient", () => {
    const actions = Array.from({ length: rowCount }, (_, row) => row % actionCount);
    const masks = actions.map((action) =>
      [0, 1, 2, 3].map((other) => Number(other === action || random.next() < 0.6)),
    );
    const oldProbabilities = actions.map(() => random.nextUniform(0.1, 0.9));
    const advantages = createRandomVector(rowCount);
    const computeRowLoss = (parameters: number[], row: number) => {
      const remainingParameters = [...parameters];
      let outputs = [...inputs.subarray(5 * row, 5 * row + 5)];
      network.sizes.slice(1).forEach((width, layer) => {
        const weights = remainingParameters.splice(0, outputs.length * width);
        const activations = layer > 0 ? outputs.map((output) => Math.max(0, output)) : outputs;
        outputs = remainingParameters
          .splice(0, width)
          .map((bias, j) => bias + computeSum(activations.map((x, i) => x * weights[i * width + j])));
      });
      const exponentials = outputs.map((logit, action) => masks[row][action] * Math.exp(logit));
      const probabilities = exponentials.map((exponential) => exponential / computeSum(exponentials));
      const entropy = -computeSum(
        probabilities.filter(Boolean).map((probability) => probability * Math.log(probability)),
      );
      const ratio = probabilities[actions[row]] / oldProbabilities[row];
      const clippedRatio = advantages[row] > 0 ? Math.min(ratio, 1.2) : Math.max(ratio, 0.8);
      return -clippedRatio * advantages[row] - 0.3 * entropy;
    };
    const computeReferenceLoss = (parameters: number[]) =>
      computeSum(actions.map((_, row) => computeRowLoss(parameters, row))) / rowCount;
    const currentParameters = [...network.parameters];
    const value = computeReferenceLoss(currentParameters);
    const differences = currentParameters.map(
      (parameter, i) => (computeReferenceLoss(currentParameters.with(i, parameter + 1e-8)) - value) / 1e-8,
    );

    const batch = createTransitions(
      actionCount,
      actions.map((action, row) => ({ action, mask: masks[row], probability: oldProbabilities[row] })),
    );
    const { loss, gradient } = backend.gradient(network, inputs, (logits) =>
      computePolicyLoss(logits, batch, Float64Array.from(advantages), 0.3),
    );
    expect(loss).toBeCloseTo(value, 5);
    expectClose(gradient, differences);
    expect(gradient.filter((slope) => Math.abs(slope) > 1e-3).length).toBeGreaterThan(gradient.length / 4);
  });

  test("is updated by Optimiser as by TensorFlow's Adam", () => {
    const linearNetwork = new Network([1, 1]);
    const optimiser = new Optimiser(linearNetwork);
    const [x, y] = [Float32Array.of(0.5, -1), [0.2, 0.6]];
    const referenceVariable = tf.variable(tf.zeros([2]));
    const adam = new tf.AdamOptimizer(0.05, 0.9, 0.999, 1e-8);
    for (let step = 0; step < 12; step++) {
      const { loss, gradient } = backend.gradient(linearNetwork, x, (outputs) =>
        computeSquaredLoss(outputs, Float64Array.from(y)),
      );
      optimiser.applyGradient(loss, gradient, 0.05);
      const [weight, bias] = referenceVariable.dataSync();
      const errors = y.map((target, i) => weight * x[i] + bias - target);
      const slopes = [computeSum(errors.map((error, i) => error * x[i])) / 2, computeSum(errors) / 2];
      adam.applyGradients({ [referenceVariable.name]: tf.tensor1d(slopes) });
    }
    expectClose(linearNetwork.parameters, referenceVariable.dataSync(), 1e-4);
  });
});

test("action selection returns a legal action even if the outputs are NaN", () => {
  const mask = [false, true, false];
  expect(selectGreedyAction(Float32Array.of(1, Number.NaN, 2), mask, 3)).toBe(1);
  expect(sampleAction(new Float64Array(3).fill(Number.NaN), mask, 0.5)).toBe(1);
});
