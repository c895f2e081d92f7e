import { formatValue } from "../../errors.ts";
import type { Axis } from "../../outcomes/axis.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { assertUnambiguousRatios } from "../../parsing/ambiguous-points.ts";
import { parseDecimal } from "../../parsing/decimal.ts";
import type { Field } from "../../parsing/field.ts";
import type { AdditiveDefinition, Term } from "../../utilities/additive.ts";
import { indexByAttribute, readCode } from "./attributes.ts";

const ZERO_TERM: Term = { weight: 0, scores: [[0, 0]] };
/** The separator in `2 to 5`, `2-5` or `2..5`, but not the minus sign of `-1` or `1e-3`. */
export const RANGE_SEPARATOR = /(?<=\d)\s*(?:to|\.{2,3}|[-–—…])\s*/i;
const TERM_KEYS = ["weight", "prefer", "scores", "absent"] as const;

/** Reads additive preferences. Divides weights by their sum and scores by each attribute's maximum. */
export function readPreferences(field: Field, space: OutcomeSpace): AdditiveDefinition {
  const preferenceFields = indexByAttribute(field, space);
  const terms = space.axes.map((axis, index) => {
    const preference = preferenceFields.get(index);
    return preference ? readTerm(preference, axis) : ZERO_TERM;
  });
  assertUnambiguousRatios(
    [...preferenceFields.values()].map((preference) => preference.getRecord(TERM_KEYS).weight),
  );
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  if (!(total > 0 && Number.isFinite(total)))
    field.throwError(`the weights must add up to a positive number, got ${total}`);
  return { type: "additive", terms: terms.map((term) => ({ ...term, weight: term.weight / total })), cap: 1 };
}

/** Returns the keys of one attribute's preference. Throws if they contradict each other or the attribute. */
export function readTermFields(field: Field, axis: Axis): Partial<Record<(typeof TERM_KEYS)[number], Field>> {
  const fields = field.getRecord(TERM_KEYS);
  const { prefer, scores, absent } = fields;
  const { modifiable = true, optional = false } = axis.attribute;
  if (!modifiable) field.throwError("the attribute is fixed and cannot have a preference");
  if (!optional) absent?.throwError("only an optional attribute can be absent");
  if (prefer && scores) field.throwError('give "prefer" or "scores", not both');
  return fields;
}

function readTerm(field: Field, axis: Axis): Term {
  const { weight, prefer, scores, absent } = readTermFields(field, axis);
  const points = scores
    ? readListedScores(scores, axis, readPartyNumber)
    : readPreferredScores(prefer ?? field.throwError('expected "prefer" or "scores"'), axis);
  if (scores) assertUnambiguousRatios([...scores.getEntries().map(([, score]) => score), absent]);
  // "prefer" yields scores in [0, 1], so an "absent" above 1 must be on another scale.
  const absentScore = absent?.getNumberInRange(0, prefer ? 1 : undefined) ?? 0;
  const maxScore = points.reduce((max, [, score]) => Math.max(max, score), absentScore);
  if (maxScore === 0) field.throwError("every score is 0; leave out an attribute that does not matter");
  return {
    weight: weight ? readPartyNumber(weight) : 1,
    scores: points.map(([code, score]) => [code, score / maxScore]),
    ...(axis.attribute.optional && { absent: absentScore / maxScore }),
  };
}

/** Reads `prefer`. A numeric attribute scores linearly over its range; otherwise the named value scores 1. */
export function readPreferredScores(field: Field, axis: Axis): Term["scores"] {
  if (!("min" in axis.attribute)) {
    const preferredCode = readCode(field, axis);
    return listCodes(axis).map((code) => [code, Number(code === preferredCode)]);
  }
  const prefersHigher = field.getKeyword("direction", ["lower", "higher"]) === "higher";
  const [first, last] = [axis.getCode(0), axis.getCode(countValues(axis) - 1)];
  if (first === last) return [[first, 1]];
  return [
    [first, Number(!prefersHigher)],
    [last, Number(prefersHigher)],
  ];
}

/** Reads `scores`. Every choice requires a score; a numeric attribute requires at least two points. */
export function readListedScores<Score>(
  field: Field,
  axis: Axis,
  readScore: (score: Field) => Score,
): [code: number, score: Score][] {
  const points = new Map<number, Score>();
  for (const [value, score] of field.getEntries()) {
    const code = readCode(value, axis);
    if (points.has(code)) value.throwError(`the value ${formatValue(value.getText())} is scored twice`);
    points.set(code, readScore(score));
  }
  if ("min" in axis.attribute) {
    if (points.size < 2) field.throwError(`expected at least 2 scored values, got ${points.size}`);
  } else {
    const unscoredCode = listCodes(axis).find((code) => !points.has(code));
    if (unscoredCode !== undefined)
      field.throwError(`${formatValue(axis.decode(unscoredCode))} has no score`);
  }
  return [...points].sort(([a], [b]) => a - b);
}

/** Throws if `field` is text such as `2 to 5`, and names the key that takes ranges. */
export function assertNoRange(field: Field): void {
  const bounds = field.splitText(RANGE_SEPARATOR);
  if (bounds.length === 2 && bounds.every(({ value }) => parseDecimal(String(value)) !== undefined))
    field.throwExpected("a number", '; a party with ranges goes under the top-level key "counterpart"');
}

function readPartyNumber(field: Field): number {
  assertNoRange(field);
  return field.getNumberInRange(0);
}

function listCodes(axis: Axis): number[] {
  return Array.from({ length: countValues(axis) }, (_, code) => code);
}

function countValues({ levelCount: levels, attribute }: Axis): number {
  return attribute.optional ? levels - 1 : levels;
}
