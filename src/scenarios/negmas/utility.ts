import { formatValue } from "../../errors.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Field } from "../../parsing/field.ts";
import type { AdditiveDefinition, Term } from "../../utilities/additive.ts";
import { getClassName } from "./class-name.ts";
import { createLine, readValueFunction, sampleFunction } from "./value-function.ts";

const ADDITIVE_CLASSES = ["LinearAdditiveUtilityFunction", "LinearUtilityAggregationFunction"];
const AFFINE_CLASSES = ["AffineUtilityFunction", "LinearUtilityFunction"];

/** Reads `bias` plus the weighted sum of value functions or, for an affine utility, of the issue values. */
export function readUtility(ufun: Field, space: OutcomeSpace): AdditiveDefinition {
  const className = getClassName(ufun);
  if (!ADDITIVE_CLASSES.includes(className) && !AFFINE_CLASSES.includes(className)) {
    ufun.throwError(
      `the utility type ${formatValue(className)} is not supported; only linear additive and affine ones are`,
    );
  }
  const functions = ADDITIVE_CLASSES.includes(className)
    ? getIssueFields(ufun.get("values"), space)
    : undefined;
  const weightsField = functions ? ufun.getOptional("weights") : ufun.get("weights");
  const weights = weightsField && getIssueFields(weightsField, space);
  const [first, ...rest] = space.axes.map(
    (axis, index): Term => ({
      weight: weights?.[index].getNumber() ?? 1,
      scores: functions
        ? readValueFunction(functions[index], axis)
        : sampleFunction(ufun, axis, createLine(1, 0)),
    }),
  );
  const bias = ufun.getOptional("bias")?.getNumber() ?? 0;
  return { type: "additive", terms: [bias === 0 ? first : addBias(first, bias), ...rest] };
}

/** Returns one field per issue. A list is matched by index, a map by issue name. */
function getIssueFields(field: Field, { axes }: OutcomeSpace): Field[] {
  if (field.kind === "map") return axes.map(({ attribute }) => field.get(attribute.name));
  const items = field.getItems();
  if (items.length !== axes.length)
    field.throwError(`expected ${axes.length} entries, one per issue, got ${items.length}`);
  return items;
}

function addBias({ weight, scores }: Term, bias: number): Term {
  return { weight: 1, scores: scores.map(([code, score]) => [code, weight * score + bias]) };
}
