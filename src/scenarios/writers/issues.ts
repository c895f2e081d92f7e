// Shared by the GeniusWeb and NegMAS writers. python/negotiation_gym/hosts/issue_codec.py reads the labels.
import { formatValue, InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import { ABSENT, type Axis } from "../../outcomes/axis.ts";
import { formatAttributeContext, type OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { AdditiveUtility } from "../../utilities/additive.ts";
import type { Profile } from "../scenario.ts";

/** The value that stands for an omitted optional attribute. */
const ABSENT_LABEL = "(absent)";

/** The largest difference in utility that is attributed to floating-point error. */
export const ROUNDING_ERROR = 1e-12;

/** Genius caps utilities at 1, and the rounded weights of many of its scenarios sum to slightly more. */
const MAX_CAP_EXCESS = 0.001;

/** One profile's preferences over one attribute. */
export interface IssueScores {
  readonly weight: number;
  readonly minScore: number;
  readonly maxScore: number;
  /** Whether the scores lie on one line from the first value to the last. False if the attribute is optional. */
  readonly isLinear: boolean;
  computeScore(code: number): number;
}

/**
 * Splits a profile's utility into one weighted score function per attribute.
 * @throws InputError If the utility is not such a sum, which `formatName` requires.
 */
export function computeIssueScores(space: OutcomeSpace, profile: Profile, formatName: string): IssueScores[] {
  const { utility } = profile;
  const context = formatProfileContext(profile);
  if (utility.type !== "additive")
    throw new InputError(`${context}: expected an additive utility for ${formatName}, got ${utility.type}`);
  const unweighted = new AdditiveUtility(space, {
    type: "additive",
    terms: utility.terms.map((term) => ({ ...term, weight: 1 })),
  });
  const issues = space.axes.map((axis, index): IssueScores => {
    const { weight, scores } = utility.terms[index];
    const computeScore = (code: number): number => unweighted.computeContribution(index, code);
    const codes = listCriticalCodes(
      axis,
      scores.map(([code]) => code),
    );
    const values = codes.map(computeScore);
    const [first, last] = getCodeRange(axis);
    const slope = first === last ? 0 : (computeScore(last) - computeScore(first)) / (last - first);
    const isLinear =
      !axis.attribute.optional &&
      codes.every((code, i) => Math.abs(values[0] + slope * (code - first) - values[i]) <= ROUNDING_ERROR);
    return { weight, minScore: Math.min(...values), maxScore: Math.max(...values), isLinear, computeScore };
  });
  const maxUtility = computeMaxUtility(issues);
  if (maxUtility > (utility.cap ?? Infinity) + MAX_CAP_EXCESS) {
    throw new InputError(
      `${context}: ${formatName} cannot cap a utility; the maximum sum ${maxUtility} exceeds the cap ${utility.cap}`,
    );
  }
  return issues;
}

/** Formats a warning if the profile's cap, which is not written, applies to any outcome. */
export function formatCapWarnings(profile: Profile, issues: readonly IssueScores[]): string[] {
  const cap = (profile.utility.type === "additive" ? profile.utility.cap : undefined) ?? Infinity;
  const maxUtility = computeMaxUtility(issues);
  if (maxUtility <= cap + 100 * ROUNDING_ERROR) return [];
  return [
    `${formatProfileContext(profile)}: the cap ${cap} is not written, so utilities reach ${maxUtility}`,
  ];
}

function computeMaxUtility(issues: readonly IssueScores[]): number {
  return issues.reduce((sum, issue) => sum + getContributionRange(issue)[1], 0);
}

/** Returns the lowest and highest weighted score. */
export function getContributionRange({ weight, minScore, maxScore }: IssueScores): [number, number] {
  return weight < 0 ? [weight * maxScore, weight * minScore] : [weight * minScore, weight * maxScore];
}

/** Lists codes, starting with the first, that include every extreme of a function with these `breakpoints`. */
function listCriticalCodes(axis: Axis, breakpoints: readonly number[]): number[] {
  if (!axis.isContinuous && axis.levelCount <= LIMITS.choices) return listCodes(axis);
  const [first, last] = getCodeRange(axis);
  const innerCodes = breakpoints.filter((code) => code > first && code < last);
  return [first, ...innerCodes, last, ...(axis.attribute.optional ? [ABSENT] : [])];
}

/** Returns the codes of the first and last value. */
export function getCodeRange(axis: Axis): [number, number] {
  return [axis.getCode(0), axis.getCode(axis.levelCount - (axis.attribute.optional ? 2 : 1))];
}

/**
 * Lists the code of every level, for an issue that is written as a table.
 * @throws InputError If there are more than a reader accepts.
 */
export function listCodes(axis: Axis): number[] {
  if (axis.levelCount > LIMITS.choices) {
    throw new InputError(
      `${formatAttributeContext(axis.attribute)}: must be written as a table of at most ${LIMITS.choices} values, got ${axis.levelCount}; use a larger step`,
    );
  }
  return Array.from({ length: axis.levelCount }, (_, level) => axis.getCode(level));
}

/** Formats the value of `code` as the label of a discrete issue. */
export function formatLabel(axis: Axis, code: number): string {
  if (code === ABSENT) return ABSENT_LABEL;
  const label = String(axis.decode(code));
  if (axis.attribute.optional && label === ABSENT_LABEL)
    throw createLabelError(axis, label, "it is the label of the omitted attribute");
  return label;
}

/** Creates the error for a choice that a format cannot store. */
export function createLabelError({ attribute }: Axis, label: string, reason: string): InputError {
  return new InputError(
    `${formatAttributeContext(attribute)}: cannot write the choice ${formatValue(label)}: ${reason}`,
  );
}

/** Formats the warning for a continuous attribute that is written as a table. */
export function formatGridWarning(axis: Axis): string {
  return `${formatAttributeContext(axis.attribute)}: the continuous range is written as its ${axis.levelCount} search values`;
}

/** Formats the prefix of messages about `profile`. */
export function formatProfileContext({ name }: Profile): string {
  return `profile ${formatValue(name)}`;
}

/** Returns a portable base name for each profile's file. Readers sort by name, so it starts with the number. */
export function createProfileBaseNames(profiles: readonly Profile[]): string[] {
  return profiles.map(({ name }, index) => {
    const number = String(index + 1).padStart(String(profiles.length).length, "0");
    const words = name.replace(/\.(xml|json|ya?ml)$/i, "").match(/\w+/g) ?? [];
    return [number, ...words].join("-").slice(0, 60);
  });
}
