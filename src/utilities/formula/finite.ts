import { formatValue, InputError } from "../../errors.ts";
import type { Axis } from "../../outcomes/axis.ts";
import { computeBounds, createDomain, type Domain, type Hazard, splitLevels } from "./bounds.ts";
import { createEvaluator } from "./evaluator.ts";
import { type Expression, listAttributeIndices } from "./expression.ts";
import { formatOffset } from "./scanner.ts";

/** Limits the number of boxes that are examined, times the formula's length. */
const MAX_WORK = 2_000_000;

/**
 * Proves that every step of `expression` is finite for every legal outcome, by bisecting the boxes in doubt.
 * Sampling would not do: a counterpart may offer any value of a continuous attribute.
 * @throws InputError With an outcome that is a counterexample, or if the proof takes too long.
 */
export function assertFinite(expression: Expression, axes: readonly Axis[], formulaLength: number): void {
  const pending = [{ box: axes.map((axis) => createDomain(axis)), depth: 0 }];
  let work = 0;
  for (let entry = pending.pop(); entry !== undefined; entry = pending.pop()) {
    const { box, depth } = entry;
    const hazard = computeBounds(expression, box);
    work += formulaLength + axes.length;
    if (!("node" in hazard)) continue;
    const { node, conditions } = hazard;
    const cause =
      node.kind === "operation" && node.operator === "/" && mayBeZero(node.right, box) ? node.right : node;
    const guardIndices = conditions.flatMap(listAttributeIndices);
    const indices = [...new Set([...guardIndices, ...listAttributeIndices(cause)])];
    const splits = indices
      .map((index) => ({ index, halves: splitDomain(axes[index], box[index], guardIndices.includes(index)) }))
      .filter(({ halves }) => halves.length > 0);
    if (splits.length === 0 || work > MAX_WORK) {
      const message =
        splits.length === 0
          ? formatCounterexample(hazard, cause !== node, indices, axes, box)
          : "cannot prove that this step is finite for every deal; bound its operand, as in x / max(y, 1)";
      throw new InputError(message).addContext(formatOffset(node.offset));
    }
    const { index, halves } = splits[depth % splits.length];
    for (const half of halves.toReversed()) pending.push({ box: box.with(index, half), depth: depth + 1 });
  }
}

function mayBeZero(expression: Expression, box: readonly Domain[]): boolean {
  const bounds = computeBounds(expression, box);
  return "node" in bounds || (bounds.min <= 0 && bounds.max >= 0);
}

/** Returns the halves of `domain`, or none if it is one value. */
function splitDomain(axis: Axis, domain: Domain, isInCondition: boolean): Domain[] {
  if (!axis.isContinuous || domain.canBeAbsent)
    return domain.firstLevel < domain.lastLevel ? splitLevels(axis, domain) : [];
  const { min, max } = domain;
  const middle = min < 0 && max > 0 ? 0 : min + (max - min) / 2;
  if (middle > min && middle < max)
    return [
      { ...domain, max: middle },
      { ...domain, min: middle },
    ];
  // Between adjacent doubles, a divisor that changes sign counts as 0, unless a condition tells them apart.
  return isInCondition && min < max ? [min, max].map((code) => ({ ...domain, min: code, max: code })) : [];
}

function formatCounterexample(
  { node }: Hazard,
  isDivisionByZero: boolean,
  indices: readonly number[],
  axes: readonly Axis[],
  box: readonly Domain[],
): string {
  const codes = box.map(({ min, canBeAbsent, lastLevel }, index) =>
    canBeAbsent ? axes[index].getCode(lastLevel) : min,
  );
  const terms = indices.map((index) => {
    const value = axes[index].decode(codes[index]) ?? "absent";
    const shown = typeof value === "number" ? Number(value.toPrecision(12)) : value;
    return `${axes[index].attribute.name} is ${shown}`;
  });
  const example = terms.length > 0 ? ` when ${terms.join(" and ")}` : "";
  if (node.kind === "operation") {
    const result = createEvaluator(node)(codes);
    return isDivisionByZero
      ? `division by zero${example}`
      : `${formatValue(node.operator)} gives ${Number.isNaN(result) ? "no real number" : "an infinite value"}${example}`;
  }
  const { name } = axes[node.attributeIndex].attribute;
  return `${formatValue(name)} has no number${example}; test present(${name}) first, or give it a number for "absent" under "values"`;
}
