import { formatAmount } from "../src/scenarios/side-units.ts";
import { formatCount, formatDecimal, formatHolmTest, formatPercent } from "../training/support/format.ts";
import { listFamilyTests, type PairwiseComparison } from "../training/tournament/comparisons.ts";
import {
  formatComparisonScope,
  formatFamilySize,
  formatInterval,
  formatLead,
  formatLeadInterval,
  formatPValues,
  formatSeedCount,
  getIntervalScope,
  getReportedPValue,
  getSinglePolicyWarning,
  tabulateFamilyTests,
} from "../training/tournament/interval-scope.ts";
import type { Leaderboard, LeaderboardRow } from "../training/tournament/leaderboard.ts";
import { formatCounterpartNotes } from "../training/tournament/leaderboard-summary.ts";
import { formatColumns } from "./output.ts";

const HEADINGS = [
  "agent",
  "utility",
  "95% interval",
  "over",
  "deals",
  "opponent",
  "welfare",
  "to front",
  "to Nash",
  "turns",
];

/** Formats a leaderboard for the terminal, in descending order of utility. */
export function formatLeaderboardLines(leaderboard: Leaderboard): string[] {
  const { scenarios, opponents, agents, comparisons, ceiling, approximate, faults } = leaderboard;
  const ranked = agents.toSorted((a, b) => b.utility - a.utility);
  const scenarioSummary = scenarios.length === 1 ? scenarios[0] : formatCount(scenarios.length, "scenario");
  const opponentSummary = `${formatCount(opponents.length, "opponent")}, ${formatSeedCount(leaderboard)}`;
  // Baselines are sorted by descending utility, so an agent's first comparison is with the strongest.
  const strongestComparisons = comparisons.filter(
    (comparison, i) => !comparison.betweenBaselines && comparison.agent !== comparisons[i - 1]?.agent,
  );
  const leader = ranked[0];
  const familySize = formatFamilySize(leaderboard);
  // The default family is the utility tests of all comparisons, and nothing else.
  const familyTests = listFamilyTests(comparisons);
  const isFamilyChosen =
    familyTests.length !== comparisons.length || familyTests.some(({ measure }) => measure !== "utility");
  const singlePolicyWarning = getSinglePolicyWarning(leaderboard);
  return [
    `${scenarioSummary}: ${opponentSummary}, ${formatCount(leader.sessions, "session")} for each agent`,
    "",
    ...formatColumns([
      [...HEADINGS, ...(leaderboard.units ? ["value", "gain"] : [])],
      ...ranked.map((row) => formatRow(leaderboard, row)),
    ]),
    "",
    ...strongestComparisons.map((comparison) => formatComparison(leaderboard, comparison)),
    ...(isFamilyChosen && familySize !== null
      ? ["", ...formatColumns(tabulateFamilyTests(leaderboard), 3), ""]
      : []),
    ...[familySize, singlePolicyWarning].filter((line) => line !== null),
    ...(ceiling
      ? [
          `Against time-dependent opponents ${leader.name} gets ${formatDecimal(leader.underCeiling)}; full information would get ${formatDecimal(ceiling.utility)}.`,
        ]
      : []),
    ...formatCounterpartNotes(leaderboard),
    ...formatExploitationLines(ranked),
    ...(approximate.length > 0
      ? [`Distances are to an approximate front on ${approximate.join(", ")}.`]
      : []),
    ...faults.map(({ agent, cause }) => `FORFEIT: ${agent}${formatForfeitCount(agents, agent)}: ${cause}`),
    ...ranked.filter(({ opponentForfeits }) => opponentForfeits > 0).map(formatOpponentForfeits),
  ];
}

function formatRow(leaderboard: Leaderboard, row: LeaderboardRow): string[] {
  const { units } = leaderboard;
  return [
    row.name,
    formatDecimal(row.utility),
    formatInterval(row.interval),
    getIntervalScope(leaderboard, row),
    formatPercent(row.agreementRate),
    formatDecimal(row.opponentUtility),
    formatDecimal(row.welfare),
    formatDecimal(row.distanceToFront),
    formatDecimal(row.distanceToNash),
    formatDecimal(row.length, 1),
    ...[row.value, row.gain].flatMap((amount) =>
      units && amount !== undefined ? formatAmount(units, amount) : [],
    ),
  ];
}

function formatExploitationLines(leaderboardRows: readonly LeaderboardRow[]): string[] {
  const rows = leaderboardRows.flatMap(({ name, bestResponse }) =>
    bestResponse === null
      ? []
      : [[name, formatDecimal(bestResponse.taken), formatDecimal(bestResponse.left)]],
  );
  return rows.length === 0
    ? []
    : ["", ...formatColumns([["agent", "its best response takes", "and leaves it"], ...rows])];
}

function formatComparison(leaderboard: Leaderboard, comparison: PairwiseComparison): string {
  const lead = `${comparison.agent} against ${comparison.rival}: ${formatLead(comparison).value}`;
  if (comparison.p === null) return lead;
  const p = getReportedPValue(comparison);
  const test = p === null ? "" : `, ${formatHolmTest(p)}, raw ${formatPValues(comparison)[0]}`;
  return `${lead} (${formatLeadInterval(comparison)} over ${formatComparisonScope(leaderboard, comparison)}${test})`;
}

function formatOpponentForfeits(row: LeaderboardRow): string {
  const { name, sessions, opponentForfeits, utilityWithoutOpponentForfeits: utility } = row;
  const remainder = utility === undefined ? "" : `; in the others it gets ${formatDecimal(utility)}`;
  return `Opponents forfeited ${opponentForfeits.toLocaleString("en")} of ${formatCount(sessions, "session")} against ${name}, which count as no deal${remainder}.`;
}

function formatForfeitCount(agents: readonly LeaderboardRow[], name: string): string {
  const forfeitCount = agents.find((row) => row.name === name)?.forfeits;
  return forfeitCount ? `, in ${formatCount(forfeitCount, "session")}` : ", as an opponent";
}
