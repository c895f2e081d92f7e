import { InputError } from "../../errors.ts";
import type { Axis } from "../../outcomes/axis.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { type AdditiveDefinition, AdditiveUtility, type Term } from "../../utilities/additive.ts";

/** The largest change of a utility that counts as floating-point rounding. */
const ROUNDING_TOLERANCE = 1e-13;
const MAX_DENOMINATOR = 1000;

/** A term whose highest score is 1. */
interface NormalizedTerm extends Required<Term> {
  readonly axis: Axis;
}

/** Returns the `preferences` map of `definition`. @throws InputError If normalising would change a utility. */
export function describePreferences(
  definition: AdditiveDefinition,
  space: OutcomeSpace,
): Map<string, object> {
  const { terms, cap = Infinity } = definition;
  const unweighted = new AdditiveUtility(space, {
    type: "additive",
    terms: terms.map((term) => ({ ...term, weight: 1 })),
  });
  const normalizedTerms = space.axes.flatMap((axis, index) =>
    normalizeTerm(axis, terms[index], (code) => unweighted.computeContribution(index, code)),
  );
  const weights = normalizedTerms.map(({ weight }) => weight);
  const maxUtility = computeSum(weights);
  if (!(Math.abs(maxUtility - 1) <= ROUNDING_TOLERANCE))
    throw new InputError(`the highest weighted sum is ${maxUtility}, and "preferences" would scale it to 1`);
  if (cap < 1) throw new InputError(`the utility is capped at ${cap}, and "preferences" has a cap of 1`);
  const scaledWeights = findExactRatios(weights, computeSum);
  return new Map(
    normalizedTerms.map((term, index) => [
      term.axis.attribute.name,
      { weight: scaledWeights[index], ...describeScores(term) },
    ]),
  );
}

/** Returns no term if the attribute contributes nothing. */
function normalizeTerm(axis: Axis, term: Term, getScore: (code: number) => number): NormalizedTerm[] {
  const scores = listScoredCodes(axis, term).map((code) => [code, getScore(code)] as const);
  const absent = axis.attribute.optional ? (term.absent ?? 0) : 0;
  const allScores = [absent, ...scores.map(([, score]) => score)];
  if (term.weight === 0 || allScores.every((score) => score === 0)) return [];
  // The reader rejects what is left of a negative contribution.
  const unit = computeMax(allScores.map(Math.abs)) * Math.sign(term.weight);
  return [
    {
      axis,
      weight: term.weight * unit,
      scores: scores.map(([code, score]) => [code, score / unit + 0]),
      absent: absent / unit + 0,
    },
  ];
}

/** Lists every choice, or the points of a numeric curve within the attribute's range. */
function listScoredCodes({ attribute }: Axis, { scores }: Term): number[] {
  if (!("min" in attribute)) return attribute.type === "choice" ? [...attribute.choices.keys()] : [0, 1];
  const { min, max } = attribute;
  const codes = new Set(scores.map(([code]) => Math.min(max, Math.max(min, code))));
  return [...(codes.size > 1 ? codes : new Set([min, max]))];
}

function describeScores({ axis, scores, absent }: NormalizedTerm): object {
  const { optional } = axis.attribute;
  const prefer = findDirection(axis, scores);
  if (prefer !== undefined) return { prefer, ...(optional && { absent }) };
  const [scaledAbsent, ...scaledScores] = findExactRatios(
    [absent, ...scores.map(([, score]) => score)],
    computeMax,
  );
  return {
    scores: new Map(scores.map(([code], index) => [axis.decode(code), scaledScores[index]])),
    ...(optional && { absent: scaledAbsent }),
  };
}

/** Returns the value of `prefer` that gives a numeric attribute the same scores, if there is one. */
function findDirection(axis: Axis, scores: Term["scores"]): string | undefined {
  const { attribute } = axis;
  if (!("min" in attribute)) return undefined;
  const [first, last] = [axis.getCode(0), axis.getCode(axis.levelCount - (attribute.optional ? 2 : 1))];
  const points = scores.join(";");
  if (first === last) return points === `${first},1` ? "higher" : undefined;
  return { [`${first},0;${last},1`]: "higher", [`${first},1;${last},0`]: "lower" }[points];
}

/**
 * Returns numbers that the reader's division by `computeUnit` turns into exactly `values`, so that the scenario
 * keeps its digest. Prefers small integers. If there are none, returns `values`, which are exact but for rounding.
 */
function findExactRatios(values: number[], computeUnit: (values: readonly number[]) => number): number[] {
  const isExact = (candidate: readonly number[]): boolean => {
    const unit = computeUnit(candidate);
    return candidate.every((value, index) => value / unit === values[index]);
  };
  for (let factor = 1; factor <= MAX_DENOMINATOR; factor++) {
    const candidate = values.map((value) => Math.round(value * factor));
    if (isExact(candidate)) return candidate;
  }
  for (let factor = 1; factor <= MAX_DENOMINATOR; factor++) {
    const candidate = values.map((value) => value * factor);
    if (isExact(candidate)) return candidate;
  }
  return values;
}

function computeSum(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

function computeMax(values: readonly number[]): number {
  return values.reduce((max, value) => Math.max(max, value), 0);
}
