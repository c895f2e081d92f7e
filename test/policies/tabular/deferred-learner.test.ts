import { expect, test } from "vitest";
import { Discrete, MultiDiscrete } from "../../../envs/core/spaces.ts";
import { ALGORITHMS } from "../../../policies/tabular/algorithms.ts";
import { DeferredLearner } from "../../../policies/tabular/deferred-learner.ts";
import { TabularLearner } from "../../../policies/tabular/learner.ts";
import { createUpdateLog, INSERTION_SHARD } from "../../../policies/tabular/update-log.ts";
import { Random } from "../../../src/random.ts";

const SPACES = {
  observationSpace: new MultiDiscrete([new Discrete("state", 40)]),
  actionSpace: new Discrete("action", 2),
  replies: ["yes", "no"],
};
const createObservation = (state: number) => ({ features: [state], mask: [true, true] });

/** Plays one episode of `[state, action, reward]` steps. */
function playEpisode(learner: TabularLearner, steps: number[][], reply = "yes") {
  for (const [i, [state, action, reward]] of steps.entries()) {
    const observation = createObservation(state);
    learner.recordAction(observation, action);
    learner.observe({
      observation,
      reward,
      terminated: i === steps.length - 1,
      truncated: false,
      info: { reply },
    });
  }
}

function applyUpdates(learner: DeferredLearner, shardOrder: number[]) {
  learner.applyLogs([learner.log], INSERTION_SHARD, [learner.newStates]);
  for (const shard of shardOrder) learner.applyLogs([learner.log], shard);
  learner.beginLog(createUpdateLog(1));
}

test("targets bootstrap from the table before the batch, with only their own episode's update", () => {
  const learner = new DeferredLearner(new TabularLearner(SPACES, { lambda: 0, stepSize: 0.5 }), 1);
  const getValues = () => learner.table.rows().map(({ values }) => values[0]);
  playEpisode(learner, [
    [0, 0, 1],
    [1, 0, 4],
  ]);
  expect(learner.table.size).toBe(0);
  applyUpdates(learner, [0]);
  expect(getValues()).toEqual([5, 4]);
  for (let episode = 0; episode < 2; episode++)
    playEpisode(learner, [
      [0, 0, 3],
      [1, 0, 8],
    ]);
  applyUpdates(learner, [0]);
  expect(getValues()).toEqual([8, 7]);
});

test.each(Object.keys(ALGORITHMS))("%s learns the same table with any number of shards", (algorithm) => {
  const [expected, actual] = [[0], [2, 0, 1]].map((shardOrder) => {
    const learner = new DeferredLearner(new TabularLearner(SPACES, { algorithm }), shardOrder.length);
    const random = new Random(0);
    for (let episode = 1; episode <= 200; episode++) {
      const steps = Array.from({ length: 3 }, () => [random.nextInt(40), random.nextInt(2), random.next()]);
      playEpisode(learner, steps, random.pick(SPACES.replies));
      if (episode % 20 === 0) applyUpdates(learner, shardOrder);
    }
    return learner.table.rows();
  });
  expect(actual).toEqual(expected);
  expect(actual.flatMap(({ visits }) => visits).reduce((sum, count) => sum + count)).toBe(600);
});
