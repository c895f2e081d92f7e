import { describe, expect, test } from "vitest";
import { FrequencyModel } from "../../../src/opponent-models/frequency-model.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";

const space = new OutcomeSpace(["a", "b"].map((name) => ({ name, type: "integer", min: 0, max: 2 })));
const createOutcome = (a: number, b: number) => space.parseOutcome({ a, b });

function createTrainedModel(...offers: [a: number, b: number][]): FrequencyModel {
  const model = new FrequencyModel(space);
  for (const [a, b] of offers) model.observe(createOutcome(a, b));
  return model;
}

describe("the frequency model", () => {
  test("learns nothing from the first offer", () => {
    const model = createTrainedModel([0, 0]);
    expect([...model.weights]).toEqual([0.5, 0.5]);
    expect(model.estimate(createOutcome(2, 1))).toBe(1);
  });

  test("weighs an unchanged attribute more, and scores a value by its count", () => {
    const model = createTrainedModel([0, 0], [0, 1], [0, 2]);
    // `b` has 0.5 / 1.1 / 1.1 = 50 / 121. The counts are 3, 1, 1 for `a`, and 1, 2, 2 for `b`.
    expect(model.weights[1]).toBeCloseTo(50 / 121, 12);
    expect(model.estimate(createOutcome(0, 2))).toBeCloseTo(1, 12);
    expect(model.estimate(createOutcome(1, 0))).toBeCloseTo(71 / 121 / 3 + 50 / 121 / 2, 12);
  });

  test("stops raising a weight at its upper bound, and keeps the sum at 1", () => {
    const model = createTrainedModel(...Array.from({ length: 40 }, (_, i): [number, number] => [0, i % 2]));
    // The upper bound is 1 - 0.2 / 1.1 = 0.818, which eleven increments exceed.
    expect(model.weights[1]).toBeCloseTo(0.5 / 1.1 ** 11, 12);
    expect(model.weights[0] + model.weights[1]).toBeCloseTo(1, 12);
  });

  test("equals a new model after a reset", () => {
    const model = createTrainedModel([0, 0], [0, 1]);
    model.reset();
    expect(model).toEqual(new FrequencyModel(space));
  });
});
