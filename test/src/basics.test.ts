import { describe, expect, test } from "vitest";
import {
  assertIntegerInRange,
  createUnknownNameError,
  formatValue,
  getErrorMessage,
  InputError,
  lookUpByName,
  withErrorContext,
} from "../../src/errors.ts";
import { Random } from "../../src/random.ts";

describe("errors", () => {
  test("createUnknownNameError suggests the nearest name, or lists the names", () => {
    const knownNames = ["boulware", "linear"];
    expect(createUnknownNameError("agent", "BOLWARE", knownNames).message).toBe(
      'unknown agent "BOLWARE"; did you mean "boulware"?',
    );
    expect(createUnknownNameError("agent", "zzzzzzzz", knownNames).message).toBe(
      'unknown agent "zzzzzzzz"; choose from "boulware", "linear"',
    );
  });

  test("lookUpByName ignores inherited properties", () => {
    expect(() => lookUpByName("rule", "constructor", { a: 1 })).toThrow('unknown rule "constructor"');
  });

  test("withErrorContext nests prefixes, and changes only InputError", () => {
    const createFailingCall = (error: Error) => () =>
      withErrorContext("file", () =>
        withErrorContext("key", () => {
          throw error;
        }),
      );
    expect(createFailingCall(new InputError("bad"))).toThrow(/^file: key: bad$/);
    expect(createFailingCall(new TypeError("bug"))).toThrow(/^bug$/);
  });

  test.each([0, 11, 1.5, Number.NaN])("assertIntegerInRange rejects %d for the range 1 to 10", (value) => {
    expect(() => assertIntegerInRange("rounds", value, 1, 10)).toThrow(`from 1 to 10, got ${value}`);
  });

  test("formatValue formats any value on one line of at most 80 characters", () => {
    const circular: Record<string, unknown> = {};
    circular.self = circular;
    expect([undefined, Number.NaN, "a\nb", 10n, circular].map(formatValue)).toEqual([
      "nothing",
      "NaN",
      '"a\\nb"',
      "10n",
      "an object",
    ]);
    expect(formatValue("x".repeat(500))).toHaveLength(80);
    expect([new Error("first\nsecond"), circular].map(getErrorMessage)).toEqual(["first", "an object"]);
  });
});

describe("Random", () => {
  const sampleValues = (random: Random) => Array.from({ length: 5 }, () => random.next());

  test("the seed and the stream name determine the sequence", () => {
    const random = new Random(1, "a");
    const first = sampleValues(random);
    expect(sampleValues(new Random(2, "a"))).not.toEqual(first);
    expect(sampleValues(new Random(1, "b"))).not.toEqual(first);
    random.reseed(1);
    expect(sampleValues(random)).toEqual(first);
  });

  test("consecutive seeds shuffle into every order equally often", () => {
    const counts = new Map<string, number>();
    for (let seed = 0; seed < 6000; seed++) {
      const order = new Random(seed).shuffle([1, 2, 3]).join("");
      counts.set(order, (counts.get(order) ?? 0) + 1);
    }
    expect(counts.size).toBe(6);
    // Four standard deviations.
    for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(116);
  });
});
