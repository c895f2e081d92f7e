import * as fc from "fast-check";
import type { Attribute, NegotiationObject, Value } from "../../src/outcomes/attribute.ts";
import type { AdditiveDefinition } from "../../src/utilities/additive.ts";
import type { RectangleGroup, RectanglesDefinition } from "../../src/utilities/rectangles.ts";
import { createTenthsArbitrary } from "./analysis/scenarios.ts";

/** Creates fast-check parameters with a fixed seed. */
export const createSeededParameters = (numRuns = 100) => ({ seed: 1, numRuns });

const optional = fc.boolean();
const attribute = fc.oneof(
  fc.record({ type: fc.constant("boolean" as const), optional }),
  fc.record({
    type: fc.constant("choice" as const),
    choices: fc.constantFrom(["a"], ["a", "b"], ["a", "b", "c", "d"]),
    optional,
  }),
  // A range of 40 has too many values for one bin each.
  fc.record({
    type: fc.constant("integer" as const),
    min: fc.constantFrom(-2, 0),
    max: fc.constantFrom(3, 40),
    optional,
  }),
  fc.record({
    type: fc.constant("real" as const),
    min: fc.constant(0),
    max: fc.constant(2),
    step: fc.constant(0.5),
    optional,
  }),
);

/** Spaces small enough to list, over all four types. */
export const attributeLists: fc.Arbitrary<Attribute[]> = fc
  .array(attribute, { minLength: 1, maxLength: 3 })
  .map((list) => list.map((fields, i): Attribute => ({ name: `x${i}`, ...fields })))
  .filter((list) => list.reduce((size, item) => size * listValues(item).length, 1) <= 400);

function listValues(attribute: Attribute): (Value | undefined)[] {
  const absent = attribute.optional ? [undefined] : [];
  if (attribute.type === "boolean") return [false, true, ...absent];
  if (attribute.type === "choice") return [...attribute.choices, ...absent];
  const { min, max, step = 1 } = attribute;
  return [...Array.from({ length: (max - min) / step + 1 }, (_, i) => min + i * step), ...absent];
}

/** Lists every object that `attributes` allow, without the code under test. */
export function listAllObjects(attributes: readonly Attribute[]): NegotiationObject[] {
  return attributes.reduce<NegotiationObject[]>(
    (objects, attribute) =>
      objects.flatMap((object) =>
        listValues(attribute).map((value) =>
          value === undefined ? object : { ...object, [attribute.name]: value },
        ),
      ),
    [{}],
  );
}

export function createAdditiveArbitrary(attributes: readonly Attribute[]): fc.Arbitrary<AdditiveDefinition> {
  const scores = fc
    .uniqueArray(
      fc.tuple(
        fc.integer({ min: -1, max: 30 }).map((code) => (code % 2 ? code % 4 : code)),
        createTenthsArbitrary(-1, 1),
      ),
      {
        minLength: 1,
        maxLength: 5,
        selector: ([code]) => code,
      },
    )
    .map((pairs) => pairs.toSorted((a, b) => a[0] - b[0]));
  const term = fc.record({
    weight: createTenthsArbitrary(0, 1),
    scores,
    absent: createTenthsArbitrary(0, 1),
  });
  return fc.record({
    type: fc.constant("additive" as const),
    terms: fc.tuple(...attributes.map(() => term)),
    cap: fc.constantFrom(undefined, 0.7),
  });
}

/** Often generates more rectangles than fit in one 32-bit word. */
export function createRectanglesArbitrary(
  attributes: readonly Attribute[],
): fc.Arbitrary<RectanglesDefinition> {
  const bound = fc
    .tuple(fc.nat(attributes.length - 1), fc.integer({ min: -2, max: 3 }), fc.constantFrom(0, 1, 2, 20))
    .map(([index, min, width]) => ({ attribute: index, min, max: min + width }));
  const rectangle = fc.record({
    utility: createTenthsArbitrary(-1, 2),
    bounds: fc.array(bound, { maxLength: 2 }),
    excludes: fc.boolean(),
  });
  const createGroupArbitrary = (depth: number): fc.Arbitrary<RectangleGroup> =>
    fc.record({
      aggregation: fc.constantFrom("sum", "sum", "min", "max"),
      rectangles: fc.array(rectangle, { maxLength: 40, size: "max" }),
      children:
        depth === 0
          ? fc.constant([])
          : fc.array(
              fc.record({ weight: createTenthsArbitrary(0, 2), group: createGroupArbitrary(depth - 1) }),
              { maxLength: 2 },
            ),
    });
  return fc.record({
    type: fc.constant("rectangles" as const),
    root: createGroupArbitrary(1),
    scale: fc.constantFrom(5, 50),
  });
}

export const utilityCases = attributeLists.chain((attributes) =>
  fc.record({
    attributes: fc.constant(attributes),
    definition: fc.oneof(createAdditiveArbitrary(attributes), createRectanglesArbitrary(attributes)),
  }),
);
