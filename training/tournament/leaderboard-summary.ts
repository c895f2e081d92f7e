import type { Measure } from "../evaluation/measures.ts";
import type { Interval } from "../statistics/sampling-distribution.ts";
import { formatCount, truncateMiddle } from "../support/format.ts";
import type { PairwiseComparison } from "./comparisons.ts";
import { getReportedPValue } from "./interval-scope.ts";
import type { Leaderboard, LeaderboardRow } from "./leaderboard.ts";

export type ComparisonVerdict = "beats" | "loses to" | "leads" | "trails" | "ties with";

/** The titles of a training run's leaderboards, from the strictest test to the weakest. Records store them. */
export const LEADERBOARD_TITLES = {
  both: "held-out scenarios and opponents",
  opponents: "held-out opponents",
  scenarios: "held-out scenarios",
  training: "training",
} as const;

const SIGNIFICANCE_LEVEL = 0.05;

/** Returns `items` in the order of `LEADERBOARD_TITLES`, so that the held-out scores come first. */
export function sortHeldOutFirst<Item extends { readonly title: string }>(items: readonly Item[]): Item[] {
  const titles: readonly string[] = Object.values(LEADERBOARD_TITLES);
  return items.toSorted((a, b) => titles.indexOf(a.title) - titles.indexOf(b.title));
}

/** Returns the leaderboard's rows by descending utility. */
export function sortRowsByUtility({ agents }: Leaderboard): LeaderboardRow[] {
  return agents.toSorted((a, b) => b.utility - a.utility);
}

/** Returns the 95% interval of one of a row's measures, if it has one. */
export function getMeasureInterval(row: LeaderboardRow, measure: Measure): Interval | null {
  return measure === "utility" ? row.interval : (row.intervals?.[measure] ?? null);
}

/** Returns the names of the agents that were trained or are the subject of a comparison. */
export function getFeaturedAgents({ agents, comparisons }: Leaderboard): string[] {
  const compared = getSubjects(comparisons);
  return agents.filter(({ name, kind }) => kind !== "fixed" || compared.has(name)).map(({ name }) => name);
}

/** Returns each subject's comparison with its best baseline, by descending utility of the subject. */
export function getBestBaselineComparisons({ comparisons }: Leaderboard): PairwiseComparison[] {
  const subjects = getSubjects(comparisons);
  // Each agent's comparisons are sorted by descending baseline utility.
  return [...subjects].flatMap(
    (subject) => comparisons.find(({ agent, rival }) => agent === subject && !subjects.has(rival)) ?? [],
  );
}

/** Returns the names of the agents that are compared with every other. */
export function getSubjects(comparisons: readonly PairwiseComparison[]): Set<string> {
  return new Set(comparisons.filter(({ betweenBaselines }) => !betweenBaselines).map(({ agent }) => agent));
}

/** Classifies a comparison. "beats" and "loses to" require an adjusted p-value below `SIGNIFICANCE_LEVEL`. */
export function getVerdict(comparison: PairwiseComparison): ComparisonVerdict {
  const { difference } = comparison;
  if (difference.value === 0) return "ties with";
  const p = getReportedPValue(comparison);
  const isSignificant = p !== null && p < SIGNIFICANCE_LEVEL;
  if (difference.value > 0) return isSignificant ? "beats" : "leads";
  return isSignificant ? "loses to" : "trails";
}

/** Formats which agents trained against the true counterpart, and where the scored counterparts are drawn. */
export function formatCounterpartNotes({ agents, drawnCounterparts = [] }: Leaderboard): string[] {
  const formatAgents = (label: string, sawTrueCounterpart: boolean): string[] => {
    const names = agents
      .filter((row) => row.sawTrueCounterpart === sawTrueCounterpart)
      .map(({ name }) => name);
    return names.length === 0 ? [] : [`${label}: ${truncateMiddle(names.join(", "), 300)}.`];
  };
  const scenarioText =
    drawnCounterparts.length === 1
      ? truncateMiddle(drawnCounterparts[0], 60)
      : formatCount(drawnCounterparts.length, "scenario");
  return [
    ...formatAgents("Trained against the true counterpart", true),
    ...formatAgents("Trained without the true counterpart", false),
    ...(drawnCounterparts.length === 0
      ? []
      : [
          `The other side is unknown in ${scenarioText}, so figures there are over drawn counterparts that training never met.`,
        ]),
  ];
}
