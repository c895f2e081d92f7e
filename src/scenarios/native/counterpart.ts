import type { Axis } from "../../outcomes/axis.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { assertUnambiguousRatios } from "../../parsing/ambiguous-points.ts";
import type { Field } from "../../parsing/field.ts";
import type { Counterpart, NumberRange, TermRanges } from "../scenario.ts";
import { getDefaultCounterpartName } from "../sides.ts";
import { indexByAttribute } from "./attributes.ts";
import { RANGE_SEPARATOR, readListedScores, readPreferredScores, readTermFields } from "./preferences.ts";

const KEYS = ["name", "preferences", "walk-away", "discount", "description"] as const;

/** Reads the key `counterpart`: a party whose numbers may be ranges, and whose omitted parts are unknown. */
export function readCounterpart(field: Field, space: OutcomeSpace, ownName: string): Counterpart {
  const defaultName = getDefaultCounterpartName(ownName);
  if (field.kind === "scalar") {
    if (field.getText().toLowerCase() === "unknown") return { name: defaultName };
    field.throwExpected('"unknown", or keys such as "name" and "preferences"');
  }
  const { name, preferences, "walk-away": walkAway, discount } = field.getRecord(KEYS);
  if (name?.getText() === ownName) name.throwExpected("a name other than the party's");
  const discountRange = discount && readRange(discount, 1);
  if (discountRange?.[0] === 0) discount?.throwExpected("a number or range above 0 and at most 1");
  return {
    name: name?.getText() ?? defaultName,
    ...(preferences && { terms: readTerms(preferences, space) }),
    ...(walkAway && { reservation: readRange(walkAway, 1) }),
    ...(discountRange && { discount: discountRange }),
  };
}

function readTerms(field: Field, space: OutcomeSpace): TermRanges[] {
  const preferenceFields = indexByAttribute(field, space);
  const weightFields: Field[] = [];
  const terms = space.axes.map((axis, index): TermRanges => {
    const preference = preferenceFields.get(index);
    if (preference === undefined) return {};
    const { weight } = readTermFields(preference, axis);
    if (weight) weightFields.push(...splitRange(weight));
    return { ...(weight && { weight: readRange(weight) }), ...readScoreRanges(preference, axis) };
  });
  assertUnambiguousRatios(weightFields);
  if (terms.every(({ weight }, i) => weight?.[1] === 0 || space.axes[i].attribute.modifiable === false))
    field.throwError("every weight is 0; expected one that can be above 0");
  return terms;
}

function readScoreRanges(field: Field, axis: Axis): TermRanges {
  const { prefer, scores, absent } = readTermFields(field, axis);
  // Drawn and preferred scores are in [0, 1], so an "absent" above 1 must be on another scale.
  const absentRange = absent && readRange(absent, scores ? undefined : 1);
  const points: TermRanges["scores"] = scores
    ? readListedScores(scores, axis, (score) => readRange(score))
    : prefer && readPreferredScores(prefer, axis).map(([code, score]) => [code, [score, score]]);
  if (points === undefined) return { ...(absentRange && { absent: absentRange }) };
  if (scores)
    assertUnambiguousRatios(
      [...scores.getEntries().map(([, score]) => score), absent ?? []].flat().flatMap(splitRange),
    );
  if (points.every(([, [, max]]) => max === 0) && !absentRange?.[1])
    field.throwError('every score is 0; give "weight: 0" to an attribute that does not matter');
  return { scores: points, ...(axis.attribute.optional && { absent: absentRange ?? [0, 0] }) };
}

/** Reads a number, or a range of numbers, from 0 to `max`. */
function readRange(field: Field, max?: number): NumberRange {
  const [low, high] = splitRange(field).map((bound) => bound.getNumberInRange(0, max));
  if (low > high)
    field.throwError(`expected a range from its lower to its upper bound, got ${low} to ${high}`);
  return [low, high];
}

/** Returns the bounds of `2 to 5`, `2-5`, `[2, 5]` or `{ min: 2, max: 5 }`. A single number is both bounds. */
function splitRange(field: Field): [Field, Field] {
  if (field.kind === "map") {
    const { min, max } = field.getRecord(["min", "max"]);
    return [min ?? field.throwMissingKey("min"), max ?? field.throwMissingKey("max")];
  }
  const bounds = field.kind === "list" ? field.getItems() : field.splitText(RANGE_SEPARATOR);
  if (bounds.length !== 2 && (field.kind === "list" || bounds.length !== 1))
    field.throwError(`expected a number or a range such as "2 to 5", got ${bounds.length} values`);
  return [bounds[0], bounds[bounds.length - 1]];
}
