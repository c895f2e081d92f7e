import { describe, expect, test } from "vitest";
import { Discrete, MultiDiscrete } from "../../../envs/core/spaces.ts";
import { parseSchedule } from "../../../policies/schedule.ts";
import { type LearnerSettings, TabularLearner } from "../../../policies/tabular/learner.ts";
import { QTable } from "../../../policies/tabular/q-table.ts";
import { createDoubleQRule } from "../../../policies/tabular/update-rules.ts";
import { LIMITS } from "../../../src/limits.ts";

const createStateSpace = (...sizes: number[]) =>
  new MultiDiscrete(sizes.map((size) => new Discrete("state", size)));
const SPACES = {
  observationSpace: createStateSpace(4),
  actionSpace: new Discrete("action", 2),
  replies: ["yes", "no"],
};

function createLearner(settings: Partial<LearnerSettings> & { seed?: number }) {
  return new TabularLearner(SPACES, {
    algorithm: "q-learning",
    lambda: 0.5,
    exploration: 0,
    stepSize: 0.5,
    ...settings,
  });
}

/** In a state, the mask forces an action or leaves the choice free. */
type ScriptedStep = [state: number, action: 0 | 1 | "free", reward: number, reply?: string];
const createObservation = (state: number, action: ScriptedStep[1]) => ({
  features: [state],
  mask: [action !== 1, action !== 0],
});

/** Plays an episode and returns the actions taken. Truncates the episode if `truncationObservation` is given. */
function playEpisode(
  learner: TabularLearner,
  moves: ScriptedStep[],
  truncationObservation?: ReturnType<typeof createObservation>,
): number[] {
  return moves.map(([state, forced, reward, reply], i) => {
    const action = learner.act(createObservation(state, forced));
    const isLast = i === moves.length - 1;
    const observation = truncationObservation ?? { features: [3], mask: [false, false] };
    learner.observe({
      observation,
      reward,
      terminated: isLast && !truncationObservation,
      truncated: isLast && !!truncationObservation,
      info: { reply },
    });
    return action;
  });
}

const getActionValues = (learner: TabularLearner, state: number) => learner.table.findRow([state])?.values;

/** Creates a learner whose action values in state 1 are 8 and 2. */
function createPretrainedLearner(settings: Parameters<typeof createLearner>[0]) {
  const learner = createLearner(settings);
  playEpisode(learner, [[1, 0, 8]]);
  playEpisode(learner, [[1, 1, 2]]);
  return learner;
}

describe("updates, worked by hand", () => {
  // The second episode moves Q2 from 8 to 4. With G1 = 2 + (1 - λ) 4, Q1 becomes (10 + G1) / 2,
  // and with G0 = 1 + λ G1 + (1 - λ) Q1, Q0 becomes (11 + G0) / 2.
  test.each([
    [0, [10, 8, 4]],
    [0.5, [8.75, 7, 4]],
    [1, [7, 6, 4]],
  ])("lambda %d mixes the return with the table", (lambda, expected) => {
    const learner = createLearner({ lambda });
    const getStateValues = () => [0, 1, 2].map((state) => getActionValues(learner, state)?.[0]);
    playEpisode(learner, [
      [0, 0, 1],
      [1, 0, 2],
      [2, 0, 8],
    ]);
    expect(getStateValues()).toEqual([11, 10, 8]);
    playEpisode(learner, [
      [0, 0, 1],
      [1, 0, 2],
      [2, 0, 0],
    ]);
    expect(getStateValues()).toEqual(expected);
  });

  // Greedy: 1 + (4 + 6) / 2. Exploring: Q-learning takes 1 + 8, and SARSA 1 + (4 + 3) / 2.
  test.each([
    ["q-learning", 6, 9],
    ["compound-q", 6, 9],
    ["sarsa", 6, 4.5],
  ])(
    "%s backs up %d through a greedy action and %d through an exploring one",
    (algorithm, greedy, exploring) => {
      const actual = Array.from({ length: 30 }, (_, seed) => {
        const learner = createPretrainedLearner({ algorithm, exploration: 1, seed });
        const [, action] = playEpisode(learner, [
          [0, 0, 1],
          [1, "free", 4],
        ]);
        return `${action}: ${getActionValues(learner, 0)?.[0]}`;
      });
      expect(new Set(actual)).toEqual(new Set([`0: ${greedy}`, `1: ${exploring}`]));
    },
  );

  test.each(["q-learning", "sarsa", "compound-q"])(
    "%s bootstraps a truncated episode from legal actions only",
    (algorithm) => {
      const actual = [
        undefined,
        createObservation(1, "free"),
        createObservation(1, 1),
        createObservation(2, "free"),
      ].map((truncationObservation) => {
        const learner = createPretrainedLearner({ algorithm });
        playEpisode(learner, [[0, 0, 1]], truncationObservation);
        expect(learner.table.findRow([1])).toMatchObject({ values: [8, 2], visits: [1, 1] });
        return getActionValues(learner, 0)?.[0];
      });
      expect(actual).toEqual([1, 9, 3, 1]);
    },
  );

  test.each([
    ["compound-q", (3 + 3 - 2) / 3],
    ["compound-q-optimistic", 3],
  ])("%s aggregates reply values 3, 3 and -2 to %d", (algorithm, value) => {
    const learner = createLearner({ algorithm });
    for (const move of [
      [0, 0, 4, "yes"],
      [0, 0, -2, "no"],
      [0, 0, 2, "yes"],
    ] as ScriptedStep[])
      playEpisode(learner, [move]);
    playEpisode(learner, [[0, 1, -5, "no"]]);
    expect(getActionValues(learner, 0)).toEqual([value, -5]);
  });

  test("double Q selects with one estimate and evaluates with the other", () => {
    const rule = createDoubleQRule();
    const table = new QTable(createStateSpace(1), 2, rule.memorySize);
    const { estimates } = table;
    const row = table.getOrAddRow([0]);
    for (const [estimate, targets] of [
      [9, 4],
      [1, 5],
    ].entries()) {
      for (const action of [0, 1])
        rule.update(
          estimates.cells,
          estimates.getOrAddEntry(row, action),
          targets[action],
          () => 1,
          estimate,
        );
    }
    const backups = [0, 1].map(
      (estimateIndex) =>
        estimates.cells[rule.findBackupCell(estimates, { row, mask: [true, true], estimateIndex })],
    );
    expect(backups).toEqual([1, 4]);
    expect(table.findRow([0])?.values).toEqual([5, 4.5]);
  });
});

describe("TabularLearner", () => {
  test("act prefers a tried action with a negative value to an untried action", () => {
    const learner = createLearner({});
    playEpisode(learner, [[0, 1, -1]]);
    expect(playEpisode(learner, [[0, "free", -1]])).toEqual([1]);
  });

  test("exploration follows its schedule", () => {
    const learner = createPretrainedLearner({ exploration: "linear:1:0" });
    const explorationRates = [0, 0.6, 1].map((progress) => {
      learner.progress = progress;
      return (
        Array.from({ length: 20_000 }, () => learner.act(createObservation(1, "free"))).filter(Boolean)
          .length / 20_000
      );
    });
    expect(explorationRates[0]).toBeGreaterThan(0.1);
    expect([explorationRates[1] / explorationRates[0], explorationRates[2]]).toEqual([
      expect.closeTo(0.4, 1),
      0,
    ]);
  });

  test.each([Number.NaN, Infinity])("observe rejects a reward of %d", (reward) => {
    expect(() => playEpisode(createLearner({}), [[0, 0, reward]])).toThrow(
      `reward must be a finite number, got ${reward}`,
    );
  });
});

describe("parseSchedule", () => {
  test.each([
    [0.25, 0.5, 9, 0.25],
    [".25", 0.5, 9, 0.25],
    ["linear:0.5:0.1", 0.25, 9, 0.4],
    ["exponential:0.9:0.1", 0.5, 9, 0.3],
    ["visits:1:0", 0.5, 8, 0.125],
    ["visits:0.5:0.1", 0.5, 16, 0.25],
    ["visits:0.5:0.1", 0.5, 400, 0.1],
  ])("%s at progress %d and visit %d is %d", (text, progress, visits, rate) => {
    expect(parseSchedule("rate", text)(progress, visits)).toBeCloseTo(rate, 12);
  });

  test.each([
    [1.5, "from 0 to 1"],
    ["", "from 0 to 1"],
    ["linear:0.5:", "from 0 to 1"],
    ["linear:0.5", "expected two numbers"],
    ["liner:1:0", 'did you mean "linear"?'],
    ["exponential:1:0", "cannot start or end at 0"],
  ])("rejects %j", (text, expectedMessage) => {
    expect(() => parseSchedule("rate", text)).toThrow(expectedMessage);
  });
});

describe("QTable", () => {
  test("stores distinct states once, and lists them in order", () => {
    const table = new QTable(createStateSpace(2, 3), 1);
    for (const state of [
      [1, 0],
      [0, 2],
      [0, 1],
      [1, 0],
    ])
      table.getOrAddRow(state);
    expect(table.rows().map(({ state }) => state)).toEqual([
      [0, 1],
      [0, 2],
      [1, 0],
    ]);
  });

  test("throws at the cell limit", () => {
    const table = new QTable(createStateSpace(3), LIMITS.tableCells / 20, 8);
    for (const state of [0, 1, 0]) table.getOrAddRow([state]);
    expect(() => table.getOrAddRow([2])).toThrow(
      `its limit of ${LIMITS.tableCells.toLocaleString("en")} numbers`,
    );
    expect(table.size).toBe(2);
  });

  test("rejects an observation space of more than 2^53 states", () => {
    expect(() => new QTable(createStateSpace(...new Array(54).fill(2)), 1)).toThrow("more than 2^53 states");
  });
});
