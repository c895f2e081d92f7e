import { formatDeadlines } from "../../../src/protocol/round-range.ts";
import { formatAmount } from "../../../src/scenarios/side-units.ts";
import type { RunRecord } from "../../records/record.ts";
import { formatCount, formatDecimal, formatHolmTest, truncateMiddle } from "../../support/format.ts";
import type { PairwiseComparison } from "../../tournament/comparisons.ts";
import {
  formatComparisonScope,
  formatLead,
  formatLeadInterval,
  getReportedPValue,
  getSinglePolicyWarning,
} from "../../tournament/interval-scope.ts";
import type { Leaderboard } from "../../tournament/leaderboard.ts";
import {
  getBestBaselineComparisons,
  getSubjects,
  getVerdict,
  sortHeldOutFirst,
  sortRowsByUtility,
} from "../../tournament/leaderboard-summary.ts";
import { formatNameList, getVerdictClass, renderNameWithSwatch } from "../components.ts";
import { createColourLookup } from "../figure.ts";
import { html, type Markup } from "../markup.ts";

/** The tuned rule is trained like a learner, but serves as a baseline. */
const TUNED_BASELINE = "tuned";
const MAX_CARDS = 6;

/** Formats the run's command, scenarios, round count and environment as one line. */
export function formatRunTitle({
  command,
  environment,
  rounds,
  roundRange,
  leaderboards: [{ scenarios }],
}: RunRecord): string {
  const scenarioText =
    scenarios.length === 1 ? formatNameList(scenarios) : formatCount(scenarios.length, "scenario");
  return `negym ${command} · ${scenarioText} · ${formatDeadlines({ rounds, roundRange })} · ${truncateMiddle(environment, 60)}`;
}

/** Renders the best subject's lead over its best baseline, with the interval and significance of that lead. */
export function renderHeadline(record: RunRecord): Markup {
  const leaderboards = sortHeldOutFirst(record.leaderboards);
  const [mainLeaderboard] = leaderboards;
  const baselineComparisons = getBestBaselineComparisons(mainLeaderboard);
  const mainComparison =
    baselineComparisons.find(({ agent }) => agent !== TUNED_BASELINE) ?? baselineComparisons.at(0);
  const [best] = sortRowsByUtility(mainLeaderboard);
  const summary = mainComparison
    ? html`<h1>${formatClaim(mainComparison)}${leaderboards.length > 1 && ` on ${mainLeaderboard.title}`}</h1><p>${renderEvidence(mainComparison, mainLeaderboard)}</p><p>${formatTunedComparison(mainComparison, mainLeaderboard)}</p>`
    : html`<h1>${truncateMiddle(best.name, 60)} scores ${formatDecimal(best.utility)}</h1>
      <p>No other agent was scored, so there is nothing to compare it with.</p>`;
  const getColour = createColourLookup(record);
  const cards = leaderboards.flatMap((leaderboard) =>
    getBestBaselineComparisons(leaderboard)
      .slice(0, MAX_CARDS)
      .map((comparison) =>
        renderCard(
          leaderboard,
          comparison,
          getColour(comparison.agent),
          leaderboards.length === 1 ? "" : `, on ${leaderboard.title}`,
        ),
      ),
  );
  const forfeitingAgents = [
    ...new Set(leaderboards.flatMap(({ faults }) => faults.map(({ agent }) => agent))),
  ];
  return html`<small>${formatRunTitle(record)}</small>${summary}
    ${cards.length > 1 && html`<div class="grid cards">${cards}</div>`}
    ${
      forfeitingAgents.length > 0 &&
      html`<p class="alert"><b>${formatNameList(forfeitingAgents)} forfeited sessions</b>, which count in these results.
        The leaderboard gives the causes.</p>`
    }`;
}

function formatClaim(comparison: PairwiseComparison): string {
  const verdict = getVerdict(comparison);
  const leadText = verdict === "ties with" ? "" : ` by ${formatLead(comparison).value.slice(1)}`;
  return `${truncateMiddle(comparison.agent, 60)} ${verdict} ${truncateMiddle(comparison.rival, 60)}${leadText}`;
}

function renderEvidence(comparison: PairwiseComparison, leaderboard: Leaderboard): Markup {
  const subjects = getSubjects(leaderboard.comparisons);
  const baselineCount = leaderboard.agents.length - subjects.size;
  const formatUtility = (agent: string): string => {
    const { utility, value } = leaderboard.agents.find(({ name }) => name === agent) ?? {};
    const { units } = leaderboard;
    return formatDecimal(utility) + (units && value !== undefined ? ` (${formatAmount(units, value)})` : "");
  };
  const baselineText = baselineCount > 1 ? `the best of ${baselineCount} rivals` : "its rival";
  const utilityText = `Its mean utility is ${formatUtility(comparison.agent)}, against ${formatUtility(comparison.rival)} for ${baselineText}.`;
  const comparedRows = leaderboard.agents.filter(
    ({ name }) => name === comparison.agent || name === comparison.rival,
  );
  const warning = getSinglePolicyWarning(leaderboard, comparedRows);
  if (comparison.p === null) {
    return html`${utilityText} <b>One seed cannot distinguish that from random variation:</b>
      ${warning ?? html`tests need <code>--seeds 5</code> or so.`}`;
  }
  const scope = formatComparisonScope(leaderboard, comparison);
  if (comparison.adjustedP === null)
    return html`${utilityText} Over ${scope}, the 95% interval is ${formatLeadInterval(comparison)}. This pair is outside the chosen family of tests. ${warning}`;
  const p = getReportedPValue(comparison);
  if (p === null) return html`${utilityText} The difference is the same under each of ${scope}. ${warning}`;
  const significanceWarning =
    getVerdictClass(comparison) === "" && html` <b>That is not a significant difference.</b>`;
  return html`${utilityText} Over ${scope}, the 95% interval is ${formatLead(comparison).range}
    (${formatHolmTest(p)}).${significanceWarning} ${warning}`;
}

function formatTunedComparison({ agent: subject }: PairwiseComparison, { comparisons }: Leaderboard): string {
  const comparison = comparisons.find(({ agent, rival }) =>
    agent === TUNED_BASELINE ? rival === subject : agent === subject && rival === TUNED_BASELINE,
  );
  return comparison
    ? `${formatClaim(comparison)}; tuned is the best time-dependent rule found on the same budget.`
    : "";
}

function renderCard(
  leaderboard: Leaderboard,
  comparison: PairwiseComparison,
  colour: string,
  leaderboardSuffix: string,
): Markup {
  const { value } = formatLead(comparison);
  const p = getReportedPValue(comparison);
  const uncertaintyText =
    comparison.p === null
      ? "one seed, untested"
      : `${formatLeadInterval(comparison)} over ${formatComparisonScope(leaderboard, comparison)}${p === null ? "" : `, ${formatHolmTest(p)}`}`;
  return html`<div class="card">${renderNameWithSwatch(comparison.agent, colour)}
    <strong class="${getVerdictClass(comparison)}">${value}</strong>
    against ${truncateMiddle(comparison.rival, 60)}${leaderboardSuffix}<small>${uncertaintyText}</small></div>`;
}
