import { formatValue } from "../../errors.ts";
import type { Axis } from "../../outcomes/axis.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { assertUnambiguousRatios } from "../../parsing/ambiguous-points.ts";
import type { Field } from "../../parsing/field.ts";
import type { Bound, Rectangle, RectanglesDefinition } from "../../utilities/rectangles.ts";
import { indexByAttribute, readCode } from "./attributes.ts";

const RECTANGLE_KEYS = ["worth", "when", "unless", "description"] as const;

/** Reads a utility that sums the matching rectangles and divides by `scale` (default: the sum of all). */
export function readRectangles(
  field: Field,
  scale: Field | undefined,
  space: OutcomeSpace,
): RectanglesDefinition {
  const rectangles = field.getItems().map((item) => readRectangle(item, space));
  assertUnambiguousRatios([...field.getItems().map((item) => item.getRecord(RECTANGLE_KEYS).worth), scale]);
  const total = rectangles.reduce((sum, { utility }) => sum + utility, 0);
  return { type: "rectangles", root: { aggregation: "sum", rectangles }, scale: scale?.getNumber() ?? total };
}

function readRectangle(field: Field, space: OutcomeSpace): Rectangle {
  const { worth: utilityField, when, unless } = field.getRecord(RECTANGLE_KEYS);
  if (when && unless) field.throwError('give "when" or "unless", not both');
  const conditions = indexByAttribute(when ?? unless ?? field.throwMissingKey("when"), space);
  return {
    utility: (utilityField ?? field.throwMissingKey("worth")).getNumberInRange(0),
    bounds: [...conditions].map(([attribute, range]) => ({
      attribute,
      ...readRange(range, space.axes[attribute]),
    })),
    excludes: unless !== undefined,
  };
}

/** Reads one value, or `min` and `max`, one of which may be omitted. Choices are ordered as declared. */
function readRange(field: Field, axis: Axis): Omit<Bound, "attribute"> {
  if (field.kind === "list") field.throwExpected("a value or { min, max }");
  const { min, max } = field.kind === "map" ? field.getRecord(["min", "max"]) : { min: field, max: field };
  if (!min && !max) field.throwError('expected "min" or "max"');
  const range = {
    min: min ? readCode(min, axis) : -Number.MAX_VALUE,
    max: max ? readCode(max, axis) : Number.MAX_VALUE,
  };
  if (range.min > range.max)
    field.throwError(
      `expected min <= max, got ${formatValue(min?.getText())} and ${formatValue(max?.getText())}`,
    );
  return range;
}
