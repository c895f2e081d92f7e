import { InputError } from "../../errors.ts";
import type { Axis } from "../../outcomes/axis.ts";
import { ABSENT } from "../../outcomes/axis.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { type AdditiveDefinition, AdditiveUtility, type Term } from "../../utilities/additive.ts";
import type { Breakpoints } from "./genius-evaluator.ts";

/** An additive term in Genius's form: scores are not negative, and the maximum is 1. */
export interface NormalizedTerm {
  readonly weight: number;
  /** The breakpoints over the attribute's range, without the absence of an optional attribute. */
  readonly points: Breakpoints;
  getScore(code: number): number;
}

const TOLERANCE = 1e-10;

/**
 * Rewrites `definition` with Genius's normalisation, without changing any outcome's utility.
 * @throws InputError If a utility is negative, or Genius's cap of 1 gives other utilities than `definition.cap`.
 */
export function normalizeTerms(space: OutcomeSpace, definition: AdditiveDefinition): NormalizedTerm[] {
  const utility = new AdditiveUtility(space, definition);
  const ranges = space.axes.map((axis, index) => {
    const codes = listBreakpointCodes(axis, definition.terms[index]);
    const contributions = [...codes, ...(axis.attribute.optional ? [ABSENT] : [])].map((code) =>
      utility.computeContribution(index, code),
    );
    const min = contributions.reduce((a, b) => Math.min(a, b));
    return { codes, min, max: contributions.reduce((a, b) => Math.max(a, b)) };
  });
  const minUtility = ranges.reduce((sum, { min }) => sum + min, 0);
  const maxUtility = ranges.reduce((sum, { max }) => sum + max, 0);
  if (minUtility < -TOLERANCE)
    throw new InputError(`Genius requires additive utilities of at least 0, got a minimum of ${minUtility}`);
  if (utility.cap !== 1 && maxUtility > Math.min(1, utility.cap) + TOLERANCE) {
    const cap = definition.cap === undefined ? "no cap" : `the cap ${definition.cap}`;
    throw new InputError(`Genius caps utilities at 1, got a maximum of ${maxUtility} with ${cap}`);
  }
  const hasNegativeContribution = ranges.some(({ min }) => min < 0);
  return ranges.map(({ codes, min, max }, index) => {
    // The shifts sum to 0, and give each term an equal part of the minimum utility.
    const shift = hasNegativeContribution ? Math.max(0, minUtility) / ranges.length - min : 0;
    const weight = max + shift;
    const getScore = (code: number) =>
      weight === 0 ? 1 : Math.max(0, (utility.computeContribution(index, code) + shift) / weight);
    return { weight, points: codes.map((code) => [code, getScore(code)]), getScore };
  });
}

/** Lists the legal codes between which the score is linear, in ascending order. */
function listBreakpointCodes(axis: Axis, { scores }: Term): number[] {
  const { attribute, isContinuous, levelCount } = axis;
  const lastLevel = levelCount - (attribute.optional ? 2 : 1);
  const [first, last] = [axis.getCode(0), axis.getCode(lastLevel)];
  const innerCodes = scores
    .filter(([code]) => code > first && code < last)
    .flatMap(([code]) => {
      if (isContinuous) return [code];
      const level = ((code - first) / (last - first)) * lastLevel;
      return [axis.getCode(Math.floor(level)), axis.getCode(Math.min(lastLevel, Math.ceil(level)))];
    });
  return [...new Set([first, ...innerCodes, last])].sort((a, b) => a - b);
}
