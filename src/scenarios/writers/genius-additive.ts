import { InputError } from "../../errors.ts";
import { fitEvaluator } from "./genius-evaluator.ts";
import { formatIssue, formatItems, type Issue } from "./genius-issues.ts";
import type { NormalizedTerm } from "./genius-terms.ts";
import { formatElement } from "./genius-xml.ts";

/** Genius 8, and some agents under Genius 10, read an evaluation as a Java `int`. */
const MAX_EVALUATION = 2e9;
/** A fraction this close to a score is taken as its exact value. */
const FRACTION_TOLERANCE = 1e-14;
const MAX_UTILITY_ERROR = 9e-10;

/**
 * Formats the `issue` and `weight` elements of an additive profile.
 * @param terms One for each issue. Each numeric issue's term must have an evaluator.
 * @throws InputError If rounding the evaluations could change a utility by 1e-9.
 */
export function formatAdditive(issues: readonly Issue[], terms: readonly NormalizedTerm[]): string[] {
  let utilityError = 0;
  const issueElements = issues.map((issue, index) => {
    const { weight, points, getScore } = terms[index];
    if (issue.type !== "discrete")
      return formatIssue(issue, [formatElement("evaluator", { ...fitEvaluator(issue.type, points) })]);
    const scores = issue.items.map(({ code }) => getScore(code));
    const scale = findCommonDenominator(scores);
    const evaluations = scores.map((score) => Math.round(score * scale));
    utilityError += weight * Math.max(...scores.map((score, i) => Math.abs(evaluations[i] / scale - score)));
    return formatIssue(issue, formatItems(issue, evaluations));
  });
  if (utilityError > MAX_UTILITY_ERROR)
    throw new InputError(
      `Genius's integer evaluations change a utility by ${utilityError}, expected below 1e-9`,
    );
  const weightElements = issues.map(({ index }, i) =>
    formatElement("weight", { index, value: terms[i].weight }),
  );
  return [...issueElements, ...weightElements];
}

/**
 * Finds the least factor that makes each score an integer, or `MAX_EVALUATION` if there is none below it.
 * Small evaluations do not overflow in agents that add them.
 */
function findCommonDenominator(scores: readonly number[]): number {
  let denominator = 1;
  for (const score of scores) {
    denominator *= findDenominator(score * denominator, FRACTION_TOLERANCE * denominator);
    if (denominator > MAX_EVALUATION) return MAX_EVALUATION;
  }
  return denominator;
}

/** Finds the denominator of the first continued-fraction convergent within `tolerance` of `value`. */
function findDenominator(value: number, tolerance: number): number {
  let [previous, denominator, remainder] = [0, 1, value % 1];
  while (
    denominator <= MAX_EVALUATION &&
    Math.abs(Math.round(value * denominator) / denominator - value) > tolerance
  ) {
    [previous, denominator] = [denominator, Math.floor(1 / remainder) * denominator + previous];
    remainder = (1 / remainder) % 1;
  }
  return denominator;
}
