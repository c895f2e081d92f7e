import { ABSENT, type Axis } from "../../src/outcomes/axis.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import type { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import type { AdditiveDefinition, Term } from "../../src/utilities/additive.ts";
import { computeSum } from "../statistics/scores.ts";

/** A numeric attribute with more values is scored at this many evenly spaced points. */
const MAX_NUMERIC_POINT_COUNT = 9;

/**
 * Estimates one additive utility from a party's offers, which `sessions` groups by session. A value scores by how
 * often and how early it is offered, and an attribute weighs by how concentrated its values are. The best outcome is 1.
 */
export function estimateUtility(
  space: OutcomeSpace,
  sessions: readonly (readonly Outcome[])[],
): AdditiveDefinition {
  const terms = space.axes.map((axis, axisIndex): Term => {
    const codes = listScoredCodes(axis);
    // The last count is that of an absent value. The initial counts keep every frequency above 0.
    const counts = [...codes, ABSENT].map(() => 1e-3);
    for (const offers of sessions)
      for (const [offerIndex, offer] of offers.entries())
        counts[findNearestIndex(codes, offer.codes[axisIndex])] += 1 / (1 + offerIndex);
    const maxCount = counts.reduce((max, count) => Math.max(max, count));
    // The square root offsets how much more often a party offers its best value than its second best.
    const scores = counts.map((count) => Math.sqrt(count / maxCount));
    return {
      weight: maxCount / computeSum(counts),
      scores: codes.map((code, i) => [code, scores[i]]),
      ...(axis.attribute.optional && { absent: scores[codes.length] }),
    };
  });
  const totalWeight = computeSum(terms.map(({ weight }) => weight));
  return { type: "additive", terms: terms.map((term) => ({ ...term, weight: term.weight / totalWeight })) };
}

function listScoredCodes(axis: Axis): number[] {
  const codes = Array.from({ length: axis.levelCount }, (_, level) => axis.getCode(level)).filter(
    (code) => code !== ABSENT,
  );
  if (axis.attribute.type === "choice" || codes.length <= MAX_NUMERIC_POINT_COUNT) return codes;
  const stride = (codes.length - 1) / (MAX_NUMERIC_POINT_COUNT - 1);
  return Array.from({ length: MAX_NUMERIC_POINT_COUNT }, (_, i) => codes[Math.round(i * stride)]);
}

/** Returns the index of the entry of `codes` that is nearest `code`, or `codes.length` for an absent value. */
function findNearestIndex(codes: readonly number[], code: number): number {
  if (code === ABSENT) return codes.length;
  return codes.reduce(
    (best, other, i) => (Math.abs(other - code) < Math.abs(codes[best] - code) ? i : best),
    0,
  );
}
