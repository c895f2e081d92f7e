// Labels what an interval covers, in the terminal and the report. Labels are derived, so any stored run has them.

import { MEASURES } from "../evaluation/measures.ts";
import type { PairedTestResult } from "../statistics/paired.ts";
import type { Interval } from "../statistics/sampling-distribution.ts";
import { formatCount, formatDecimal, formatPercent, formatPValue, formatRange } from "../support/format.ts";
import { listFamilyTests, type MeasureTest, type PairwiseComparison } from "./comparisons.ts";
import type { Leaderboard, LeaderboardRow } from "./leaderboard.ts";

const NO_VARIATION = "no variation";

/** Returns the source of the variation that the interval of `row` covers. */
export function getIntervalScope(
  leaderboard: Leaderboard,
  row: LeaderboardRow,
): "training seeds" | "sessions" {
  return leaderboard.seeds.length > 1 && row.kind !== "fixed" ? "training seeds" : "sessions";
}

/** States what the intervals of `rows` cover. */
export function formatIntervalScopes(leaderboard: Leaderboard, rows: readonly LeaderboardRow[]): string {
  const trainedRows = rows.filter((row) => getIntervalScope(leaderboard, row) === "training seeds");
  if (trainedRows.length === 0) return "Intervals cover the randomness of sessions alone.";
  const seedCount = formatSeedCount(leaderboard, trainedRows);
  return trainedRows.length === rows.length
    ? `Intervals are over ${seedCount}.`
    : `Intervals are over ${seedCount} for trained agents, and cover sessions alone for the others.`;
}

/** Formats `interval`. A zero-width interval does not estimate precision, so it is not printed as a range. */
export function formatInterval(interval: Interval | null, format?: (value: number) => string): string {
  return hasZeroWidth(interval) ? NO_VARIATION : formatRange(interval, format);
}

/** Formats a signed lead and its interval: as a percentage, or as a utility difference if `margin` is `null`. */
export function formatLead({ margin, difference }: PairedTestResult): { value: string; range: string } {
  const formatSigned = (lead: number): string =>
    `${lead < 0 ? "" : "+"}${margin ? formatPercent(lead, 1) : formatDecimal(lead)}`;
  const { value, interval } = margin ?? difference;
  return { value: formatSigned(value), range: formatRange(interval, formatSigned) };
}

/** Formats the interval of a comparison's lead. */
export function formatLeadInterval(comparison: PairwiseComparison): string {
  return hasZeroWidth(comparison.difference.interval) ? NO_VARIATION : formatLead(comparison).range;
}

/** Returns the p-value to show. Without any variation the test statistic is undefined, so there is none. */
export function getReportedPValue({ adjustedP, difference }: MeasureTest): number | null {
  return hasZeroWidth(difference.interval) ? null : adjustedP;
}

/** Formats a test's raw and adjusted p-values. */
export function formatPValues({ p, adjustedP, difference }: MeasureTest): string[] {
  return [p, adjustedP].map((value) =>
    value === null || hasZeroWidth(difference.interval) ? "-" : formatPValue(value),
  );
}

/** Tabulates the family of tests as text, with the headings in the first row. */
export function tabulateFamilyTests({ comparisons }: Leaderboard): string[][] {
  const rows = listFamilyTests(comparisons).map((test) => {
    const { label, format } = MEASURES[test.measure];
    const { value, interval } = test.difference;
    return [
      test.agent,
      test.rival,
      label,
      format(value),
      formatInterval(interval, format),
      ...formatPValues(test),
    ];
  });
  return [["agent", "against", "measure", "difference", "95% interval", "raw p", "Holm's p"], ...rows];
}

/** Formats the size of the family of tests, or returns `null` if there is no test. */
export function formatFamilySize({ comparisons }: Leaderboard): string | null {
  const { length } = listFamilyTests(comparisons);
  return length === 0 ? null : `Holm's p is corrected for a family of ${formatCount(length, "test")}.`;
}

/** Formats the seed count. The seeds are training seeds only if an agent in `rows` was trained under each. */
export function formatSeedCount(
  leaderboard: Leaderboard,
  rows: readonly LeaderboardRow[] = leaderboard.agents,
): string {
  const { length } = leaderboard.seeds;
  if (length === 1) return formatCount(length, "seed");
  return formatCount(length, rows.some(({ kind }) => kind !== "fixed") ? "training seed" : "evaluation seed");
}

/** Formats the seeds that a comparison's interval and test are over. */
export function formatComparisonScope(
  leaderboard: Leaderboard,
  { agent, rival }: PairwiseComparison,
): string {
  return formatSeedCount(
    leaderboard,
    leaderboard.agents.filter(({ name }) => name === agent || name === rival),
  );
}

/** Returns a warning if an agent in `rows` is a single trained policy, whose results cover no other seed. */
export function getSinglePolicyWarning(
  leaderboard: Leaderboard,
  rows: readonly LeaderboardRow[] = leaderboard.agents,
): string | null {
  // Only a policy has a fallback rate.
  const names = rows
    .filter((row) => getIntervalScope(leaderboard, row) === "sessions")
    .filter(({ kind, fallbackRate }) => kind !== "fixed" || fallbackRate !== null)
    .map(({ name }) => name);
  if (names.length === 0) return null;
  const subject = names.length === 1 ? `${names[0]} was` : `${formatCount(names.length, "agent")} were each`;
  return `${subject} trained under one seed, so no interval or test covers the variation between training runs. To measure that, train with --seeds 5.`;
}

function hasZeroWidth(interval: Interval | null): boolean {
  return interval !== null && interval[1] - interval[0] <= 1e-12 * Math.abs(interval[0]);
}
