import { describe, expect, test } from "vitest";
import { Box, Discrete } from "../../../envs/core/spaces.ts";
import { BatchEnv } from "../../../envs/core/vector-env.ts";
import { mapReward, oneHot, recordEpisodes, timeLimit } from "../../../envs/core/wrappers.ts";
import { Random } from "../../../src/random.ts";
import { makeEnv } from "../../../training/setup/make-env.ts";
import { playLabels } from "../fixtures.ts";
import { Counter, createZeroCounter } from "./counter.ts";

describe("spaces", () => {
  test("sample returns exactly the values that the mask allows", () => {
    const space = new Discrete("action", 4);
    const random = new Random(1);
    const samples = Array.from({ length: 100 }, () => space.sample(random, [false, true, false, true]));
    expect(new Set(samples)).toEqual(new Set([1, 3]));
    expect(() => space.sample(random, [false, false, false, false])).toThrow("allows no action");
  });

  test("contains accepts samples and rejects malformed values", () => {
    for (const space of [new Discrete("action", 2), new Counter().observationSpace, new Box(2, 0, 1)]) {
      expect(space.contains(space.sample(new Random(1)))).toBe(true);
      const invalidValues = [2, -1, 0.5, "1", null, [0], [0, 2], [0, Number.NaN], [0, "1"]];
      expect(invalidValues.filter((value) => space.contains(value))).toEqual([]);
    }
  });
});

describe("wrappers", () => {
  test("timeLimit truncates, preserves the mask, and restarts its count at a reset", () => {
    const env = timeLimit(createZeroCounter(), 2);
    const truncatedStep = {
      terminated: false,
      truncated: true,
      observation: { features: [2, 0], mask: [true, true] },
    };
    expect(playLabels(env, "one").last).toMatchObject(truncatedStep);
    expect(() => env.step(0)).toThrow("call reset first");
    expect(playLabels(env, "one").last).toMatchObject(truncatedStep);
  });

  test("an episode that ends on the limit is terminated, not truncated", () => {
    expect(playLabels(timeLimit(createZeroCounter(), 2), "two").last).toMatchObject({
      terminated: true,
      truncated: false,
    });
  });

  test("recordEpisodes records truncated and terminated episodes, with the inner wrappers' rewards", () => {
    const records: unknown[] = [];
    const inner = timeLimit(
      mapReward(createZeroCounter(), ({ reward }) => -reward),
      3,
    );
    const env = recordEpisodes(inner, (record) => records.push(record));
    playLabels(env, "one");
    playLabels(env, "two");
    expect(records).toEqual([
      { return: -(1 + 2 + 3), length: 3, info: { count: 3 } },
      { return: -(2 + 4), length: 2, info: { count: 4 } },
    ]);
  });

  test("oneHot encodes each feature", () => {
    const env = oneHot(createZeroCounter());
    expect(env.reset().observation.features).toEqual([1, 0, 0, 0, 0, 1, 0]);
    expect(env.step(0).observation).toEqual({ features: [0, 1, 0, 0, 0, 0, 1], mask: [true, false] });
  });
});

describe("BatchEnv", () => {
  test("resets in the step that ends an episode, and keeps that episode's last observation and reward", () => {
    const batch = new BatchEnv([
      createZeroCounter(),
      createZeroCounter(),
      timeLimit(createZeroCounter(), 2),
    ]).reset();
    const { observations, finalObservations, rewards, terminated, truncated, infos } = batch
      .step([1, 1, 1])
      .step([1, 0, 0]);
    expect([[...rewards], [...terminated], [...truncated]]).toEqual([
      [4, 3, 3],
      [1, 0, 0],
      [0, 0, 1],
    ]);
    expect(infos).toEqual([{ count: 4 }, { count: 3 }, { count: 3 }]);
    expect([...observations.features]).toEqual([0, 0, 3, 1, 0, 0]);
    expect([...observations.masks]).toEqual([1, 1, 1, 0, 1, 1]);
    expect([0, 1, 4, 5].map((index) => finalObservations.features[index])).toEqual([4, 0, 3, 1]);
    expect([0, 1, 4, 5].map((index) => finalObservations.masks[index])).toEqual([0, 0, 1, 0]);
    expect([...batch.step([0, 0, 0]).terminated, ...batch.truncated]).toEqual([0, 1, 0, 0, 0, 0]);
  });

  test("seeds each environment separately, even without a seed argument", () => {
    const getInitialCounts = (seed?: number) =>
      new BatchEnv(Array.from({ length: 40 }, () => new Counter()))
        .reset({ seed })
        .infos.map(({ count }) => count);
    expect(new Set(getInitialCounts()).size).toBe(2);
    expect(getInitialCounts(1)).toEqual(getInitialCounts(1));
    expect(getInitialCounts(2)).not.toEqual(getInitialCounts(1));
  });

  test.each(["offers", "split"])("inPlace does not change the arrays of %s", async (id) => {
    const recordSteps = async (inPlace: boolean) => {
      const batch = new BatchEnv([await makeEnv(id), await makeEnv(id)], { inPlace }).reset();
      const { size } = batch.actionSpace;
      return Array.from({ length: 20 }, () => {
        const { masks } = batch.observations;
        batch.step([masks.indexOf(1), masks.lastIndexOf(1) - size]);
        return structuredClone([batch.observations, batch.finalObservations, batch.rewards]);
      });
    };
    expect(await recordSteps(true)).toEqual(await recordSteps(false));
  });

  test("steps no environment if any action is illegal", () => {
    const envs = [createZeroCounter(), createZeroCounter()];
    const batch = new BatchEnv(envs);
    expect(() => batch.step([0, 0])).toThrow("call reset first");
    batch.reset().step([0, 0]);
    expect(() => batch.step([0, 1])).toThrow("action 1 is not legal in environment 1");
    expect(() => batch.step([0])).toThrow("expected 2 actions, got 1");
    expect(envs.map(({ count }) => count)).toEqual([1, 1]);
  });

  test("rejects a duplicate environment and mismatched spaces", () => {
    const env = new Counter();
    expect(() => new BatchEnv([env, env])).toThrow("each listed once");
    expect(() => new BatchEnv([env, oneHot(new Counter())])).toThrow("the same spaces");
  });
});
