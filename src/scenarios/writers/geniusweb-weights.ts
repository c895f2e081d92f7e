import { InputError } from "../../errors.ts";
import { getContributionRange, type IssueScores, ROUNDING_ERROR } from "./issues.ts";

/** GeniusWeb's Python API accepts weights whose sum is this near 1. */
const WEIGHT_SUM_TOLERANCE = 0.001;
/** Weights are multiples of the inverse of this, so that their decimal sum can be exactly 1. */
const WEIGHT_SCALE = 1e13;

export type WeightedIssue = Pick<IssueScores, "weight" | "computeScore">;

/**
 * Returns the same utility function with scores from 0 to 1 and weights that sum to 1, as GeniusWeb requires.
 * @throws InputError If a utility is outside the range 0 to 1.
 */
export function normalizeIssues(issues: readonly IssueScores[]): WeightedIssue[] {
  const weightError = Math.abs(sumValues(issues.map(({ weight }) => weight)) - 1);
  const isValid =
    weightError < WEIGHT_SUM_TOLERANCE &&
    issues.every(({ weight, minScore, maxScore }) => weight >= 0 && minScore >= 0 && maxScore <= 1);
  if (isValid && weightError > ROUNDING_ERROR) return [...issues];
  return roundWeights(isValid ? issues : rescaleIssues(issues));
}

function rescaleIssues(issues: readonly IssueScores[]): WeightedIssue[] {
  const ranges = issues.map(getContributionRange);
  const minUtility = sumValues(ranges.map(([min]) => min));
  const maxUtility = sumValues(ranges.map(([, max]) => max));
  if (minUtility < -ROUNDING_ERROR || maxUtility > 1 + 100 * ROUNDING_ERROR)
    throw new InputError(`GeniusWeb requires utilities from 0 to 1, got ${minUtility} to ${maxUtility}`);
  // Constants move between issues, so that no issue contributes a negative amount.
  const hasNegative = ranges.some(([min]) => min < 0);
  return issues.map(({ weight, computeScore }, index) => {
    const [min, max] = ranges[index];
    const shift = hasNegative ? Math.max(0, minUtility) / issues.length - min : 0;
    const newWeight = maxUtility > ROUNDING_ERROR ? (max + shift) / maxUtility : 1 / issues.length;
    return {
      weight: newWeight,
      computeScore: (code) =>
        newWeight > 0 ? Math.min(1, Math.max(0, (weight * computeScore(code) + shift) / newWeight)) : 0,
    };
  });
}

/** Adds the rounding error to the largest weight. */
function roundWeights(issues: readonly WeightedIssue[]): WeightedIssue[] {
  const units = issues.map(({ weight }) => Math.round(weight * WEIGHT_SCALE));
  units[units.indexOf(Math.max(...units))] += WEIGHT_SCALE - sumValues(units);
  return issues.map(({ computeScore }, index) => ({ weight: units[index] / WEIGHT_SCALE, computeScore }));
}

function sumValues(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}
