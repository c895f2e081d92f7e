import { expect, test } from "vitest";
import { computeMaskedSoftmax } from "../../policies/neural/action-selection.ts";
import { TRUNCATED } from "../../policies/neural/transition-buffer.ts";
import { Random } from "../../src/random.ts";
import { createLaneEnvs } from "../../training/learning/rollout-envs.ts";
import { ENVS_PER_LANE, RolloutLane } from "../../training/learning/rollout-lane.ts";
import { createTrainingContext, resolveTrainingConfig } from "../../training/learning/training-context.ts";
import { createNetworkJob } from "../training/learning/fixtures.ts";

async function createContext(options: object) {
  const { task, config } = await createNetworkJob(options);
  return createTrainingContext(task, await resolveTrainingConfig(config));
}

/** Plays random actions, and yields every observation and reward. */
function* playRandomly(env, seed: number) {
  const random = new Random(seed);
  let step = env.reset({ seed });
  for (let stepCount = 0; stepCount < 25; stepCount++) {
    yield structuredClone([step.observation, step.reward]);
    step = step.terminated ? env.reset() : env.step(env.actionSpace.sample(random, step.observation.mask));
  }
}

test.each([
  { opponents: "league", rounds: 12 },
  { opponents: "population", observation: "front", rounds: "10-12" },
  { env: "barter", scenario: "generated:1-2" },
  ...["persuasion", "market", "split", "debate", "mediation", "authority"].map((env) => ({ env })),
])("environments that step in turn do not affect each other: %j", async (options) => {
  const context = await createContext(options);
  const createPlayers = () => createLaneEnvs(context, 0, 1, 2).envs.map(playRandomly);
  const expected = createPlayers().map((player) => [...player]);
  const players = createPlayers();
  const steps = expected[0].map(() => players.map((player) => player.next().value));
  expect(players.map((_, i) => steps.map((step) => step[i]))).toEqual(expected);
});

test("lanes have separate shares of many scenarios, and use the whole task's pairing ids", async () => {
  const context = await createContext({ env: "split", scenario: "generated:1-17", opponents: "boulware" });
  const listPairings = (env, getPairingId = (id: number) => id) => {
    const pairings = Array.from({ length: 1000 }, () => env.reset().info.pairing);
    return new Map(pairings.map(({ id, ...pairing }) => [getPairingId(id), pairing]));
  };
  const expected = listPairings(context.task.createEnv(context.adapter.codec, context.config.reward));
  const shares = [0, 1].map((laneIndex) => {
    const { envs, getPairingId } = createLaneEnvs(context, laneIndex, 2, 1);
    return listPairings(envs[0], getPairingId);
  });
  expect(new Map(shares.flatMap((share) => [...share]))).toEqual(expected);
  expect(shares[0].size + shares[1].size).toBe(expected.size);
});

test("lanes record exactly one rollout, with the probabilities of single forward passes", async () => {
  const context = await createContext({ rollout: 301, hidden: [8], rounds: 10 });
  const { learner } = context.adapter;
  const { actor, recorder } = learner;
  actor.parameters.set(actor.parameters.map((_, i) => Math.sin(i * i)));
  const summaries = learner.backend.withRolloutPass(actor, (runActor) =>
    [0, 1].flatMap((index) => new RolloutLane(context, learner, index, 2, `${index}`).runRollout(runActor)),
  );

  const { actions, inputs, inputSize, masks, actionCount, logProbabilities, terminated, rewards } =
    recorder.transitions;
  const rows = [...Array(301 + 2 * ENVS_PER_LANE).keys()].filter((row) => actions[row] !== TRUNCATED);
  expect(rows).toHaveLength(301);
  expect(actions[300 + 2 * ENVS_PER_LANE]).toBe(TRUNCATED);
  const probabilities = new Float64Array(actionCount);
  for (const row of rows) {
    computeMaskedSoftmax(
      actor.run(inputs, row * inputSize),
      masks.subarray(row * actionCount),
      probabilities,
    );
    expect(logProbabilities[row]).toBeCloseTo(Math.log(probabilities[actions[row]]), 4);
  }
  const terminalRewards = rows.filter((row) => terminated[row]).map((row) => rewards[row]);
  expect(terminalRewards.length).toBeGreaterThan(20);
  expect(terminalRewards.sort()).toEqual(summaries.map(({ episodeReturn }) => episodeReturn).sort());
});
