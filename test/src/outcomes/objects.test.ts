import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/limits.ts";
import type { Attribute } from "../../../src/outcomes/attribute.ts";
import { OutcomeBuilder } from "../../../src/outcomes/outcome-builder.ts";
import { OutcomeSet } from "../../../src/outcomes/outcome-set.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { attributeLists, createSeededParameters, listAllObjects } from "../arbitraries.ts";

const space = new OutcomeSpace([
  { name: "colour", type: "choice", choices: ["red", "café", "30"] },
  { name: "count", type: "integer", min: 2, max: 10, step: 2 },
  { name: "price", type: "real", min: 0, max: 1 },
  { name: "insured", type: "boolean" },
  { name: "grade", type: "choice", choices: ["A", "B"], modifiable: false, value: "B" },
  { name: "gift", type: "boolean", optional: true },
]);
const validObject = { colour: "red", count: 4, price: 0.123, insured: false };

describe("OutcomeSpace.parseOutcome", () => {
  test("adds fixed attributes, and omits absent optional ones", () => {
    expect(space.parseOutcome(validObject).toJSON()).toStrictEqual({ ...validObject, grade: "B" });
  });

  test("distinguishes an absent attribute from false", () => {
    const withGift = space.parseOutcome({ ...validObject, gift: false });
    expect(withGift.toJSON().gift).toBe(false);
    expect(withGift.equals(space.parseOutcome(validObject))).toBe(false);
  });

  test("accepts a choice in decomposed Unicode or as a number", () => {
    expect(space.parseOutcome({ ...validObject, colour: "cafe\u0301" }).toJSON().colour).toBe("café");
    expect(space.parseOutcome({ ...validObject, colour: 30 }).toJSON().colour).toBe("30");
  });

  test.each([
    [{ colour: "rad" }, 'attribute "colour": unknown value "rad"; did you mean "red"?'],
    [{ colour: ["red"] }, 'attribute "colour": unknown value'],
    [{ colour: undefined }, 'attribute "colour": required value is missing'],
    [{ count: 5 }, 'attribute "count": expected 2 plus a multiple of the step 2, got 5'],
    [{ count: 12 }, 'attribute "count": expected a number from 2 to 10, got 12'],
    [{ price: Number.NaN }, "got NaN"],
    [{ price: "0.5" }, 'got "0.5"'],
    [{ insured: 1 }, "expected true or false, got 1"],
    [{ grade: "A" }, 'attribute "grade": expected the fixed value "B", got "A"'],
    [{ prise: 1 }, 'unknown attribute "prise"; did you mean "price"?'],
  ])("rejects %o", (change, message) => {
    expect(() => space.parseOutcome({ ...validObject, ...change })).toThrow(message);
  });

  test.each([[null], [[]], ["red"]])("rejects the non-object %j", (object) => {
    expect(() => space.parseOutcome(object)).toThrow("expected an object");
  });
});

describe("OutcomeSpace", () => {
  test.each<[object, string]>([
    [{ type: "choice", choices: [] }, "expected 1 to 5000 choices, got 0"],
    [{ type: "choice", choices: ["é", "e\u0301"] }, "listed twice"],
    [{ type: "integer", min: 2, max: 1 }, "min <= max, got 2 to 1"],
    [{ type: "integer", min: 0.5, max: 3 }, "must be integers, got 0.5, 3 and 1"],
    [{ type: "real", min: 0, max: Infinity }, "expected a finite range"],
    [{ type: "real", min: 0, max: 1, step: 0 }, "step must be above 0"],
    [{ type: "boolean", modifiable: false }, 'a fixed attribute requires "value"'],
    [{ type: "boolean", value: true }, "only a fixed attribute has a value"],
    [{ type: "boolean", modifiable: false, value: true, optional: true }, "both fixed and optional"],
    [
      { type: "integer", min: 0, max: 3, modifiable: false, value: 4 },
      "fixed value: expected a number from 0 to 3",
    ],
  ])("rejects the attribute %j", (fields, message) => {
    expect(() => new OutcomeSpace([{ name: "x", ...fields } as Attribute])).toThrow(message);
  });

  test("has an exact size up to the attribute limit, and rejects more attributes", () => {
    const createBooleanSpace = (length: number) =>
      new OutcomeSpace(Array.from({ length }, (_, i) => ({ name: `x${i}`, type: "boolean" })));
    expect(createBooleanSpace(LIMITS.attributes).size).toBe(2n ** BigInt(LIMITS.attributes));
    expect(() => createBooleanSpace(LIMITS.attributes + 1)).toThrow(
      `expected 1 to ${LIMITS.attributes} attributes`,
    );
    expect(space.size).toBeNull();
  });

  test("round-trips every enumerated object, and OutcomeSet stores each once", async () => {
    const property = fc.property(attributeLists, (attributes) => {
      const generatedSpace = new OutcomeSpace(attributes);
      const objects = listAllObjects(attributes);
      const set = new OutcomeSet();
      expect(generatedSpace.size).toBe(BigInt(objects.length));
      expect(objects.map((object) => generatedSpace.parseOutcome(object).toJSON())).toEqual(objects);
      expect(objects.every((object) => set.add(generatedSpace.parseOutcome(object)))).toBe(true);
      expect(objects.some((object) => set.add(generatedSpace.parseOutcome(object)))).toBe(false);
      set.clear();
      expect(objects.some((object) => set.has(generatedSpace.parseOutcome(object)))).toBe(false);
    });
    await fc.assert(property, createSeededParameters(40));
  });

  test("has grid points without floating-point error", () => {
    const [axis] = new OutcomeSpace([{ name: "x", type: "real", min: 0.1, max: 0.7, step: 0.1 }]).axes;
    expect([...Array(axis.levelCount).keys()].map((level) => axis.getCode(level))).toEqual([
      0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7,
    ]);
  });

  test("round-trips every searchable number through JSON, even with a step of 1/3", async () => {
    const grids = fc.tuple(
      fc.integer({ min: -50, max: 50 }),
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom(1, 3, 7, 10, 1000),
      fc.boolean(),
    );
    const property = fc.property(grids, ([start, stepCount, denominator, hasStep]) => {
      const range = {
        min: start / denominator,
        max: (start + stepCount) / denominator,
        step: hasStep ? 1 / denominator : undefined,
      };
      const realSpace = new OutcomeSpace([{ name: "x", type: "real", ...range }]);
      const builder = new OutcomeBuilder(realSpace);
      for (let level = 0; level < realSpace.axes[0].levelCount; level++) {
        builder.setLevel(0, level);
        const { codes, cells } = realSpace.parseOutcome(builder.buildOutcome().toJSON());
        if (codes[0] !== builder.codes[0] || cells[0] !== builder.cells[0]) return false;
      }
      return true;
    });
    await fc.assert(property, createSeededParameters(200));
  });

  test("accepts the rounded value of a fixed number", () => {
    const fixedSpace = new OutcomeSpace([
      { name: "x", type: "real", min: 0, max: 1, step: 1 / 3, modifiable: false, value: 1 / 3 },
    ]);
    expect(
      fixedSpace
        .parseOutcome(fixedSpace.parseOutcome({}).toJSON())
        .equals(fixedSpace.parseOutcome({ x: 1 / 3 })),
    ).toBe(true);
  });
});
