// Interval arithmetic: bounds on a formula over a box of outcomes, without listing them.
import { ABSENT, type Axis } from "../../outcomes/axis.ts";
import { type Expression, OPERATIONS, type Operation, type Variable } from "./expression.ts";

export interface Interval {
  readonly min: number;
  readonly max: number;
}

/** Adjacent levels of one attribute. `min` and `max` bound their codes, apart from `ABSENT`. */
export interface Domain extends Interval {
  readonly firstLevel: number;
  readonly lastLevel: number;
  readonly canBeAbsent: boolean;
}

/** A part of a formula that may not be finite in a box. */
export interface Hazard {
  readonly node: Operation | Variable;
  /** The enclosing conditions that the box does not decide. */
  readonly conditions: Expression[];
}

export function createDomain(axis: Axis, firstLevel = 0, lastLevel = axis.levelCount - 1): Domain {
  const canBeAbsent = axis.getCode(lastLevel) === ABSENT;
  const isEmpty = canBeAbsent && firstLevel === lastLevel;
  const min = isEmpty ? Infinity : axis.getCode(firstLevel);
  const max = isEmpty ? -Infinity : axis.getCode(lastLevel - Number(canBeAbsent));
  return { min, max, firstLevel, lastLevel, canBeAbsent };
}

/** Splits a domain of several levels in two. `ABSENT` is split off first. */
export function splitLevels(axis: Axis, { firstLevel, lastLevel, canBeAbsent }: Domain): Domain[] {
  const middle = canBeAbsent ? lastLevel - 1 : firstLevel + Math.floor((lastLevel - firstLevel) / 2);
  return [createDomain(axis, firstLevel, middle), createDomain(axis, middle + 1, lastLevel)];
}

/** Returns an interval that holds every value of `expression` in `box`, or else the reason why there may be none. */
export function computeBounds(expression: Expression, box: readonly Domain[]): Interval | Hazard {
  if (expression.kind === "constant") return { min: expression.value, max: expression.value };
  if (expression.kind === "variable") return boundVariable(expression, box[expression.attributeIndex]);
  if (expression.kind === "operation") {
    const left = computeBounds(expression.left, box);
    if ("node" in left) return left;
    const right = computeBounds(expression.right, box);
    return "node" in right ? right : boundOperation(expression, left, right);
  }
  const condition = computeBounds(expression.condition, box);
  if ("node" in condition) return condition;
  if (condition.min === condition.max)
    return computeBounds(condition.min === 0 ? expression.ifFalse : expression.ifTrue, box);
  let [min, max] = [Infinity, -Infinity];
  for (const branch of [expression.ifTrue, expression.ifFalse]) {
    const bounds = computeBounds(branch, box);
    if ("node" in bounds) return { ...bounds, conditions: [...bounds.conditions, expression.condition] };
    [min, max] = [Math.min(min, bounds.min), Math.max(max, bounds.max)];
  }
  return { min, max };
}

function boundVariable(node: Variable, domain: Domain): Interval | Hazard {
  const { table, absent } = node;
  let { min, max } = domain;
  if (table) {
    [min, max] = [Infinity, -Infinity];
    for (let code = domain.min; code <= domain.max; code++) {
      min = Math.min(min, table[code]);
      max = Math.max(max, table[code]);
    }
  }
  if (domain.canBeAbsent) [min, max] = [Math.min(min, absent), Math.max(max, absent)];
  return checkFinite(node, min, max);
}

/** Most operations are monotone in each operand on either side of 0, so their extremes are at the ends or at 0. */
function boundOperation(node: Operation, left: Interval, right: Interval): Interval | Hazard {
  const { operator } = node;
  if (operator === "/" && right.min <= 0 && right.max >= 0) return { node, conditions: [] };
  if (operator === "^" && left.min < 0 && right.min < right.max) return { node, conditions: [] };
  if ((operator === "=" || operator === "!=") && left.min < right.max && right.min < left.max)
    return { min: 0, max: 1 };
  const applyOperator: (a: number, b: number) => number = OPERATIONS[operator];
  const nearestToZero = Math.max(left.min, Math.min(left.max, 0));
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < 6; i++) {
    const value = applyOperator(
      i < 2 ? left.min : i < 4 ? left.max : nearestToZero,
      i % 2 ? right.max : right.min,
    );
    min = Math.min(min, value);
    max = Math.max(max, value);
  }
  return checkFinite(node, min, max);
}

function checkFinite(node: Hazard["node"], min: number, max: number): Interval | Hazard {
  return Number.isFinite(min) && Number.isFinite(max) ? { min, max } : { node, conditions: [] };
}
