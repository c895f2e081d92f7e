import * as fc from "fast-check";
import { expect, test } from "vitest";
import { listAllOutcomes } from "../../../src/offer-search/outcome-listing.ts";
import type { Attribute, NegotiationObject } from "../../../src/outcomes/attribute.ts";
import { OutcomeBuilder } from "../../../src/outcomes/outcome-builder.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import type { AdditiveDefinition, Term } from "../../../src/utilities/additive.ts";
import { type RectangleGroup, RectanglesUtility, tabulateSums } from "../../../src/utilities/rectangles.ts";
import { compileUtility, type UtilityDefinition } from "../../../src/utilities/utility.ts";
import { createSeededParameters, listAllObjects, utilityCases } from "../arbitraries.ts";

type Codes = readonly (number | undefined)[];

function encodeObject(attributes: readonly Attribute[], object: NegotiationObject): Codes {
  return attributes.map((attribute) => {
    const value = object[attribute.name];
    if (value === undefined) return undefined;
    return attribute.type === "choice" ? attribute.choices.indexOf(String(value)) : Number(value);
  });
}

function computeScore({ scores, absent = 0 }: Term, code: number | undefined): number {
  if (code === undefined) return absent;
  const [x0, y0] = scores.findLast(([pointCode]) => pointCode <= code) ?? scores[0];
  const [x1, y1] = scores.find(([pointCode]) => pointCode > code) ?? [x0, y0];
  return x0 === x1 ? y0 : y0 + ((code - x0) / (x1 - x0)) * (y1 - y0);
}

function computeGroupTotal({ aggregation, rectangles, children = [] }: RectangleGroup, codes: Codes): number {
  const parts = [
    ...rectangles.map(({ bounds, excludes, utility }) => {
      const isInside = bounds.every(({ attribute, min, max }) => {
        const code = codes[attribute];
        return code !== undefined && min <= code && code <= max;
      });
      return isInside === Boolean(excludes) ? 0 : utility;
    }),
    ...children.map(({ weight, group }) => weight * computeGroupTotal(group, codes)),
  ];
  if (aggregation === "sum" || parts.length === 0) return parts.reduce((sum, part) => sum + part, 0);
  return Math[aggregation](...parts);
}

function computeReferenceUtility(definition: UtilityDefinition, codes: Codes): number {
  if (definition.type === "rectangles")
    return Math.min(1, computeGroupTotal(definition.root, codes) / definition.scale);
  const total = definition.terms.reduce(
    (sum, term, i) => sum + term.weight * computeScore(term, codes[i]),
    0,
  );
  return Math.min(total, definition.cap ?? Infinity);
}

test("additive and rectangle utilities agree with a naive evaluation of every object", async () => {
  const property = fc.property(utilityCases, ({ attributes, definition }) => {
    const space = new OutcomeSpace(attributes);
    const utility = compileUtility(space, definition);
    const errors = listAllObjects(attributes).map((object) =>
      Math.abs(
        utility.of(space.parseOutcome(object)) -
          computeReferenceUtility(definition, encodeObject(attributes, object)),
      ),
    );
    expect(Math.max(...errors)).toBeLessThan(1e-12);
  });
  await fc.assert(property, createSeededParameters(150));
});

const realSpace = new OutcomeSpace([{ name: "x", type: "real", min: 0, max: 10 }]);
const createAdditiveDefinition = (...scores: [number, number][]): AdditiveDefinition => ({
  type: "additive",
  terms: [{ weight: 1, scores }],
});
const profile = {
  name: "me",
  utility: createAdditiveDefinition([0, 0], [10, 1]),
  reservation: 0.4,
  discount: 0.25,
};

test("a continuous value is evaluated exactly, not by its bin", () => {
  const rectangles = [{ utility: 1, bounds: [{ attribute: 0, min: 3.14, max: 3.15 }] }];
  const narrowUtility = compileUtility(realSpace, {
    type: "rectangles",
    scale: 1,
    root: { aggregation: "sum", rectangles },
  });
  expect([3.139, 3.145, 3.151].map((x) => narrowUtility.of(realSpace.parseOutcome({ x })))).toEqual([
    0, 1, 0,
  ]);
  expect(compileUtility(realSpace, profile.utility).of(realSpace.parseOutcome({ x: 3.145 }))).toBeCloseTo(
    0.3145,
    12,
  );
});

test("payoff discounts a deal and the reservation value equally", () => {
  const preferences = new Preferences(realSpace, profile);
  expect([0, 0.5, 1].map((time) => preferences.payoff(realSpace.parseOutcome({ x: 8 }), time))).toEqual([
    0.8, 0.4, 0.2,
  ]);
  expect([0, 0.5, 1].map((time) => preferences.payoff(undefined, time))).toEqual([0.4, 0.2, 0.1]);
});

test.each([
  [{ discount: 0 }, "discount must be above 0"],
  [{ discount: 1.1 }, "discount must be above 0"],
  [{ reservation: Number.NaN }, "reservation must be a finite number"],
  [{ utility: createAdditiveDefinition() }, 'attribute "x": expected at least 1 score'],
  [
    { utility: createAdditiveDefinition([1, 0], [1, 1]) },
    'attribute "x": scores must be in strictly ascending order',
  ],
  [
    { utility: createAdditiveDefinition([0, Number.NaN]) },
    'attribute "x": weight and scores must be finite, got NaN',
  ],
])("Preferences rejects a profile with %j", (change, message) => {
  expect(() => new Preferences(realSpace, { ...profile, ...change })).toThrow(`profile "me": ${message}`);
});

test.each([1, 0.1, 2 ** 28])("tabulated sums equal plain ones for multiples of %d", (unit) => {
  const space = new OutcomeSpace([{ name: "x", type: "integer", min: 0, max: 40 }]);
  const createGroup = (length: number): RectangleGroup => ({
    aggregation: "sum",
    rectangles: Array.from({ length }, (_, i) => ({
      utility: (((i * 7) % 23) - 5) * unit,
      bounds: [{ attribute: 0, min: (i * 11) % 30, max: ((i * 11) % 30) + 15 }],
    })),
  });
  const root = { ...createGroup(45), children: [{ weight: 0.3, group: createGroup(60) }] };
  const utility = new RectanglesUtility(space, { type: "rectangles", root, scale: 1000 * unit });
  const expected = listAllOutcomes(utility).utilities;
  tabulateSums(utility);
  expect(listAllOutcomes(utility).utilities).toEqual(expected);
});

test("a listing of all outcomes has exactly the utility of each", async () => {
  const property = fc.property(utilityCases, ({ attributes, definition }) => {
    const utility = compileUtility(new OutcomeSpace(attributes), definition);
    const { utilities, loadOutcome } = listAllOutcomes(utility);
    const builder = new OutcomeBuilder(utility.space);
    const expected = utilities.map((_, index) => {
      loadOutcome(index, builder);
      return utility.of(builder);
    });
    expect(utilities).toEqual(expected);
  });
  await fc.assert(property, createSeededParameters(30));
});
