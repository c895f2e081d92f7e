import { InputError } from "../../errors.ts";
import type { Axis } from "../../outcomes/axis.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Bound, Rectangle, RectangleGroup } from "../../utilities/rectangles.ts";

/** Returns the `rectangles` list of `group`. @throws InputError If a group's total is not a sum. */
export function describeRectangles(group: RectangleGroup, space: OutcomeSpace, weight = 1): object[] {
  const { aggregation, rectangles, children = [] } = group;
  if (aggregation !== "sum" && rectangles.length + children.length > 1)
    throw new InputError(
      `a group takes the ${aggregation} of its rectangles, and "rectangles" takes the sum`,
    );
  return [
    ...rectangles.flatMap((rectangle) => describeRectangle(rectangle, space, weight)),
    ...children.flatMap((child) => describeRectangles(child.group, space, weight * child.weight)),
  ];
}

function describeRectangle(
  { utility, bounds, excludes }: Rectangle,
  space: OutcomeSpace,
  weight: number,
): object[] {
  const worth = weight * utility;
  const conditions = new Map<string, unknown>();
  for (const [index, attributeBounds] of Map.groupBy(bounds, ({ attribute }) => attribute)) {
    const axis = space.axes[index];
    const condition = describeCondition(axis, attributeBounds);
    // No outcome is inside the rectangle.
    if (condition === undefined) return excludes ? [{ worth, when: {} }] : [];
    conditions.set(axis.attribute.name, condition);
  }
  return [{ worth, [excludes ? "unless" : "when"]: conditions }];
}

/** Describes the intersection of `bounds` with the attribute's values. Returns `undefined` if that is empty. */
function describeCondition(axis: Axis, bounds: readonly Bound[]): unknown {
  const { attribute } = axis;
  const [first, last] = getCodeRange(axis);
  const lowerBound = Math.max(...bounds.map((bound) => bound.min));
  const upperBound = Math.min(...bounds.map((bound) => bound.max));
  const isNumeric = "min" in attribute;
  const min = Math.max(first, isNumeric ? lowerBound : Math.ceil(lowerBound));
  const max = Math.min(last, isNumeric ? upperBound : Math.floor(upperBound));
  if (min > max) return undefined;
  const hasMax = upperBound < Number.MAX_VALUE;
  const hasMin = lowerBound > -Number.MAX_VALUE || !hasMax;
  if (min === max && hasMin && hasMax) return axis.decode(min);
  return { ...(hasMin && { min: axis.decode(min) }), ...(hasMax && { max: axis.decode(max) }) };
}

function getCodeRange(axis: Axis): [first: number, last: number] {
  const { attribute } = axis;
  if (attribute.modifiable === false) return [axis.getCode(0), axis.getCode(0)];
  if ("min" in attribute) return [attribute.min, attribute.max];
  return [0, attribute.type === "choice" ? attribute.choices.length - 1 : 1];
}
