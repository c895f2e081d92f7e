import { describe, expect, test } from "vitest";
import { Box } from "../../../envs/core/spaces.ts";
import { mapObservation, mapReward, timeLimit } from "../../../envs/core/wrappers.ts";
import { DqnLearner } from "../../../policies/neural/dqn.ts";
import { NetworkPlayer } from "../../../policies/neural/player.ts";
import { PpoLearner } from "../../../policies/neural/ppo.ts";
import { loadBackend } from "../../../training/learning/backends.ts";
import { Counter } from "../../envs/core/counter.ts";
import { expectClose, trainLearner } from "./fixtures.ts";

const backend = await loadBackend();
const SMALL = { hidden: [16], rollout: 64, batchSize: 64, epochs: 2, stepSize: "linear:0.03:0", lambda: 0.8 };
const createObservation = (count: number) => ({
  features: [count, count % 2],
  mask: [true, count % 2 === 0],
});

describe.each([
  ["PPO", PpoLearner],
  ["DQN", DqnLearner],
])("%s", (_, Learner) => {
  // `Counter` throws on an illegal action. A step of two has a higher immediate reward and a lower return.
  test.each([1, -1e6])("maximises the return, with rewards scaled by %d", (factor) => {
    const env = mapReward(new Counter(), ({ reward }) => factor * reward);
    const learner = new Learner(env, backend, { ...SMALL, exploration: "linear:0.3:0.02" });
    trainLearner(learner, env, 2000);
    const player = new NetworkPlayer(learner.save(), env.observationSpace);
    expect([0, 2].map((count) => player.bestAction(createObservation(count)))).toEqual(
      factor > 0 ? [0, 0] : [1, 1],
    );
  });

  test("a restored learner continues like the original", () => {
    const options = { ...SMALL, stepSize: "visits:0.5:0.001" };
    const createScaledEnv = (factor: number) => mapReward(new Counter(), ({ reward }) => factor * reward);
    const [first, second] = [1, 2].map(
      (seed) => new Learner(createScaledEnv(1), backend, { ...options, seed }),
    );
    trainLearner(first, createScaledEnv(3), 128);
    second.restore(JSON.parse(JSON.stringify(first.getState())));
    expect(second.save()).toEqual(first.save());
    for (const learner of [first, second]) {
      learner.reseed(3);
      trainLearner(learner, createScaledEnv(5), 64);
    }
    expect(second.getState()).toMatchObject({ unit: first.getState().unit, rollouts: 3 });
    // DQN's replay memory is not part of its state.
    if (Learner === PpoLearner) expect(second.getState()).toEqual(first.getState());
  });

  test("leaks no tensors", () => {
    const before = backend.kernels.countTensors();
    trainLearner(new Learner(new Counter(), backend, SMALL), new Counter(), 200);
    expect(backend.kernels.countTensors()).toEqual(before);
  });

  test.each([
    ["an observation contained NaN", Number.NaN, 1],
    ["the computation overflowed", 0, 1e300],
  ])("throws and restores the last finite weights when %s", (expectedCause, feature, factor) => {
    let isCorrupted = false;
    const scaledEnv = mapReward(new Counter(), ({ reward }) => (isCorrupted ? factor * reward : reward));
    const env = mapObservation(scaledEnv, new Box(1, 0, 4), ([count]) => [
      isCorrupted ? count + feature : count,
    ]);
    const learner = new Learner(env, backend, { ...SMALL, epochs: 1, stepSize: 0.01 });
    trainLearner(learner, env, 64);
    const finiteNetwork = learner.save();
    trainLearner(learner, env, 64);
    expect(learner.save()).not.toEqual(finiteNetwork);
    isCorrupted = true;
    const trainUntilDivergence = () => trainLearner(learner, env, 6400);
    expect(trainUntilDivergence).toThrow(
      expect.objectContaining({
        name: "DivergenceError",
        message: expect.stringMatching(`loss .*, because ${expectedCause}`),
      }),
    );
    const weights = learner.save().layers.flatMap(({ weights, biases }) => [...weights, ...biases]);
    expect(weights.every(Number.isFinite)).toBe(true);
    // PPO's actor may take one more finite step before the critic diverges.
    expectClose(
      weights,
      finiteNetwork.layers.flatMap(({ weights, biases }) => [...weights, ...biases]),
      0.05,
    );
  });

  test.each([
    [{ hidden: [] }, "the number of hidden layers must be a whole number from 1 to 4"],
    [{ hidden: [1e9] }, "a hidden layer's size must be a whole number from 1 to 512"],
    [{ rollout: 1e9 }, "rollout must be"],
    [{ rollout: 100, batchSize: 200 }, "the batch size must be at most rollout (100), got 200"],
    [{ epochs: 0.5 }, "epochs must be"],
    [{ stepSize: "fast" }, 'step size "fast"'],
  ])("rejects %j", (options, message) => {
    expect(() => new Learner(new Counter(), backend, options)).toThrow(message);
  });
});

test("DQN converges to the true action values when episodes are truncated after two steps", () => {
  const counter = new Counter();
  // The initial count is uniform from 0 to 3.
  counter.random.nextInt = () => Math.floor(4 * counter.random.next());
  const env = timeLimit(counter, 2);
  const learner = new DqnLearner(env, backend, { ...SMALL, exploration: 0.5, epochs: 5 });
  trainLearner(learner, env, 2500);
  const player = new NetworkPlayer(learner.save(), env.observationSpace);
  expectClose(
    [0, 2].flatMap((count) => player.getActionValues(createObservation(count)).map(({ value }) => value)),
    [10, 9, 7, 4],
    0.1,
  );
});
