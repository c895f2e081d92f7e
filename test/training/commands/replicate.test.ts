import { expect, test } from "vitest";
import { replicateBarter } from "../../../training/commands/replicate.ts";

test("revision raises the agreement rate and shortens dialogues, and only revision changes beliefs", () => {
  const [none, partial, full] = replicateBarter({ scenarios: 150 }).agents;
  expect(partial.agreementRate).toBeGreaterThan(none.agreementRate);
  expect(full.agreementRate).toBeGreaterThanOrEqual(partial.agreementRate);
  expect(partial.length).toBeLessThan(none.length);
  expect(full.length).toBeLessThan(partial.length);
  expect([none.mistakenRatio, none.correctRatio]).toEqual([1, 1]);
  for (const { mistakenRatio, correctRatio } of [partial, full]) {
    expect(mistakenRatio).toBeLessThan(1);
    expect(correctRatio).toBeGreaterThan(1);
  }
});

test("on held-out seeds, the results match the paper's within the tolerances of docs/barter.md", () => {
  const { agents } = replicateBarter();
  const [none, partial, full] = agents;
  expect(none.agreementRate).toBeLessThan(0.35);
  expect(partial.agreementRate).toBeCloseTo(0.93, 1);
  expect(full.agreementRate).toBeCloseTo(0.96, 1);
  for (const { length, paper } of [none, partial, full])
    expect(Math.abs(length - paper.length)).toBeLessThan(4);
  expect(agents.map(({ deadlineRate }) => deadlineRate)).toEqual([0, 0, 0, 0]);
});

test("a short deadline ends dialogues, and is reported", () => {
  const { rounds, agents } = replicateBarter({ scenarios: 20, rounds: 2 });
  expect(rounds).toBe(2);
  expect(agents[0].length).toBeLessThanOrEqual(4);
  expect(agents[0].deadlineRate).toBeGreaterThan(0.5);
});

test("the seed determines the result, and invalid options are rejected", () => {
  const [first, repeated, other] = [1, 1, 9].map((seed) => replicateBarter({ scenarios: 5, seed }).agents);
  expect(repeated).toEqual(first);
  expect(other).not.toEqual(first);
  expect(() => replicateBarter({ scenarios: 0 })).toThrow("scenarios must be a whole number");
  expect(() => replicateBarter({ rounds: 0.5 })).toThrow("rounds must be a whole number");
});
