import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Discrete, MultiDiscrete } from "../../../envs/core/spaces.ts";
import { TabularLearner } from "../../../policies/tabular/learner.ts";
import { findGreedyAction, QTable } from "../../../policies/tabular/q-table.ts";
import { LIMITS } from "../../../src/limits.ts";

const createStateSpace = (...sizes: number[]) =>
  new MultiDiscrete(sizes.map((size) => new Discrete("state", size)));
const createSingleActionMask = (action: number, actionCount: number) =>
  Array.from({ length: actionCount }, (_, index) => index === action);

test("QTable matches dense reference arrays in values and greedy actions, with ties and changing masks", async () => {
  const update = fc.tuple(
    fc.nat(1),
    fc.nat(5),
    fc.integer({ min: -2, max: 2 }),
    fc.array(fc.boolean(), { minLength: 6, maxLength: 6 }),
  );
  await fc.assert(
    fc.property(fc.array(update, { maxLength: 60, size: "max" }), (updates) => {
      const learner = new TabularLearner(
        { observationSpace: createStateSpace(2), actionSpace: new Discrete("action", 6) },
        { stepSize: 1 },
      );
      const referenceRows = [0, 1].map((state) => ({
        state: [state],
        values: Array(6).fill(0),
        visits: Array(6).fill(0),
        memory: [],
      }));
      for (const [state, action, reward, mask] of updates) {
        const observation = { features: [state], mask: createSingleActionMask(action, 6) };
        learner.recordAction(observation, action);
        learner.observe({ observation, reward, terminated: true, truncated: false, info: {} });
        referenceRows[state].values[action] = reward;
        referenceRows[state].visits[action]++;
        if (
          learner.table.bestAction({ features: [state], mask }) !==
          findGreedyAction(referenceRows[state], mask)
        )
          return false;
      }
      const rows = learner.table.rows();
      expect(rows).toEqual(referenceRows.filter(({ visits }) => visits.some(Boolean)));
      expect(new QTable(createStateSpace(2), 6).loadRows(rows).rows()).toEqual(rows);
      return true;
    }),
    { seed: 1 },
  );
});

test("QTable finds every state after growing, with keys above 32 bits", () => {
  const table = new QTable(createStateSpace(1000, 1000, 1000, 1000, 1000), 1);
  const rows = Array.from({ length: 1000 }, (_, i) => ({
    state: [i, 999 - i, 0, 0, i % 2],
    values: [i],
    visits: [1],
    memory: [],
  }));
  table.loadRows(rows);
  expect(rows.map(({ state }) => table.findRow(state))).toEqual(rows);
  expect(table.findRow([0, 0, 0, 0, 0])).toBeUndefined();
  expect(() => table.getOrAddRow([0, 0, 0, 0, 1000])).toThrow("outside the observation space");
});

test("masked actions use no capacity, and the row limit still applies", () => {
  const actionCount = LIMITS.tableCells / 20;
  const table = new QTable(createStateSpace(9), actionCount, 8);
  const mask = createSingleActionMask(0, actionCount);
  for (let state = 0; state < 8; state++) table.getOrAddRow([state], mask);
  expect(() => table.getOrAddRow([8], mask)).toThrow("its limit of 8 states");
});

test.each(["q-learning", "double-q"])(
  "%s resumed from checkpoint rows equals uninterrupted training",
  (algorithm) => {
    const createLearner = () =>
      new TabularLearner(
        { observationSpace: createStateSpace(3), actionSpace: new Discrete("action", 3) },
        { algorithm },
      );
    const trainLearner = (learner: TabularLearner, seed: number) => {
      learner.reseed(seed);
      for (let episode = 0; episode < 60; episode++) {
        const observation = { features: [episode % 3], mask: [true, true, true] };
        const reward = Math.sin(episode + learner.act(observation));
        learner.observe(
          { observation, reward, terminated: true, truncated: false, info: {} },
          Math.cos(episode),
        );
      }
      return learner.table;
    };
    const [uninterrupted, resumed] = [createLearner(), createLearner()];
    resumed.table.loadRows(trainLearner(uninterrupted, 1).getCheckpointRows());
    expect(trainLearner(resumed, 2).rows()).toEqual(trainLearner(uninterrupted, 2).rows());
  },
);
