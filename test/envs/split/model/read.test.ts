import * as fc from "fast-check";
import { expect, test } from "vitest";
import { generateSplit, getStandardInstances } from "../../../../envs/split/model/generate.ts";
import { readSplitScenario } from "../../../../envs/split/model/read.ts";
import { getValuations } from "../../../../envs/split/model/scenario.ts";
import { InputError } from "../../../../src/errors.ts";

const parseScenario = (name: string, text: string) =>
  readSplitScenario({ name, bytes: new TextEncoder().encode(text) });
const LINE = "1,2,2 2,3,1 6,0,2";
const INSTANCE = {
  pool: [1, 2, 2],
  values: [
    [2, 3, 1],
    [6, 0, 2],
  ],
};

test.each([
  ["deals.txt", `${LINE}\n`],
  ["data/deals.TXT", "\uFEFF# pool, A, B\r\n\r\n 1, 2, 2\t2,3,1  6,0,2 # one\r\n"],
  ["deals.yaml", `Instances:\n  - ${LINE}`],
  ["deals.json", JSON.stringify({ instances: [INSTANCE] })],
])("%s is read", (name, text) => {
  expect(parseScenario(name, text)).toEqual({ name: "deals", instances: [INSTANCE] });
});

test("a scenario round-trips through JSON", () => {
  const scenario = {
    name: "saved",
    discount: 0.9,
    breakdown: 0.1,
    instances: generateSplit(1).instances.slice(0, 20),
  };
  expect(parseScenario("f.json", JSON.stringify(scenario))).toEqual(scenario);
});

test.each([
  ["f.txt", "\n", "f.txt: expected at least one instance, got none"],
  ["f.txt", `${LINE}\n1,2,2 2,3,1`, "f.txt, line 2: expected a pool and two sides' values"],
  [
    "f.txt",
    "1,2,2 2,3,1 6,1,2",
    "line 1: the values 6,1,2 make the pool 1,2,2 worth 12; it must be worth 10",
  ],
  ["f.txt", "4,2,2 1,1,2 1,2,1", "at most 7 in all, got [4,2,2]"],
  ["f.yaml", `discount: 1.5\ninstances: ["${LINE}"]`, "line 1: discount: expected a number from 0 to 1"],
  ["f.yaml", "discount: 1", '"instances" is missing'],
  [
    "f.yaml",
    "instances:\n- {pool: [1, 2], values: [[], []]}",
    "line 2: instances[0].pool: expected a number each",
  ],
  ["f.yaml", "instances:\n- {pool: [1, 2, 2], values: [[2, 3, 1]]}", "the values of two sides, got 1"],
  ["f.yaml", "instances:\n- {pool: [1, 2, 2], values: [[2, 3, 1], [2, 3.5, 0.5]]}", "three whole numbers"],
])("%s with %j is rejected", (name, text, expectedMessage) => {
  expect(() => parseScenario(name, text)).toThrow(expectedMessage);
});

test("a mutated file yields a valid scenario or a one-line InputError", async () => {
  const files = fc.constantFrom(
    ["f.txt", `${LINE}\n${LINE}`],
    ["f.yaml", `breakdown: 0.1\ninstances:\n- ${LINE}\n- ${JSON.stringify(INSTANCE)}`],
  );
  const noise = fc.string({ unit: fc.constantFrom(..."019,-.e #:[]{}\n\0é"), maxLength: 4 });
  await fc.assert(
    fc.property(files, fc.nat(), fc.nat(5), noise, ([name, text], rawOffset, deleteCount, inserted) => {
      const offset = rawOffset % text.length;
      let instances: ReturnType<typeof parseScenario>["instances"] = [];
      try {
        ({ instances } = parseScenario(
          name,
          text.slice(0, offset) + inserted + text.slice(offset + deleteCount),
        ));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect((error as Error).message).toMatch(/^f\.[^\n]*$/);
      }
      for (const instance of instances) expect(getValuations(instance)).toHaveLength(2);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("generateSplit samples by seed from exactly the instances that meet the conditions", () => {
  const enumerateTriples = (max: number) => {
    const range = [...Array(max + 1).keys()];
    return range.flatMap((a) => range.flatMap((b) => range.map((c) => [a, b, c])));
  };
  const computeDotProduct = (a: number[], b: number[]) => a.reduce((sum, x, i) => sum + x * b[i], 0);
  const expected = enumerateTriples(5)
    .filter((pool) => !pool.includes(0) && [5, 6, 7].includes(computeDotProduct(pool, [1, 1, 1])))
    .flatMap((pool) => {
      const valuations = enumerateTriples(10).filter((values) => computeDotProduct(pool, values) === 10);
      return valuations.flatMap((a) =>
        valuations
          .filter((b) => computeDotProduct(a, b) > 0 && a.every((x, i) => x > 0 || b[i] > 0))
          .map((b) => [pool, a, b].join(" ")),
      );
    });
  const lines = getStandardInstances().map(({ pool, values }) => [pool, ...values].join(" "));
  expect(lines.sort().join("\n")).toBe(expected.sort().join("\n"));

  const generateJson = (seed: number) => JSON.stringify(generateSplit(seed));
  expect(new Set([1, 1, 2].map(generateJson)).size).toBe(2);
  expect([1, 10].map((scale) => generateSplit(1, scale).instances.length)).toEqual([1000, 10_000]);
});
