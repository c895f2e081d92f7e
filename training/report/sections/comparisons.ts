import { MEASURES, OTHER_MEASURES } from "../../evaluation/measures.ts";
import type { RunRecord } from "../../records/record.ts";
import { formatDecimal, formatPercent, formatRange, truncateMiddle } from "../../support/format.ts";
import type { PairwiseComparison } from "../../tournament/comparisons.ts";
import {
  formatComparisonScope,
  formatFamilySize,
  formatInterval,
  formatLead,
  formatLeadInterval,
  formatPValues,
  getSinglePolicyWarning,
} from "../../tournament/interval-scope.ts";
import type { Leaderboard } from "../../tournament/leaderboard.ts";
import { sortHeldOutFirst } from "../../tournament/leaderboard-summary.ts";
import {
  getVerdictClass,
  type ReportSection,
  renderNameWithSwatch,
  renderNote,
  renderTable,
  type TableColumn,
} from "../components.ts";
import { createColourLookup } from "../figure.ts";
import { type HtmlContent, html } from "../markup.ts";

const MAX_COMPARISONS = 200;

const DIFFERENCE_COLUMNS: readonly TableColumn<PairwiseComparison>[] = [
  { heading: "against", cell: ({ rival }) => truncateMiddle(rival, 80) },
  { heading: "difference", cell: ({ difference }) => formatDecimal(difference.value) },
  {
    heading: "margin",
    cell: (comparison) => html`<b class="${getVerdictClass(comparison)}">${formatLead(comparison).value}</b>`,
  },
];

function createTestColumns(leaderboard: Leaderboard): TableColumn<PairwiseComparison>[] {
  return [
    { heading: "95% interval", cell: formatLeadInterval },
    { heading: "over", cell: (comparison) => formatComparisonScope(leaderboard, comparison) },
    ...["raw p", "Holm's p"].map((heading, i) => ({
      heading,
      cell: (comparison: PairwiseComparison) => formatPValues(comparison)[i],
    })),
    {
      heading: "probability of improvement",
      cell: ({ probabilityOfImprovement: { value, interval } }) =>
        html`${formatPercent(value)} <small>(${formatRange(interval, formatPercent)})</small>`,
    },
  ];
}

/** Renders the tests of the measures other than utility, if there are any. */
function renderMeasureTests(comparisons: readonly PairwiseComparison[]): HtmlContent {
  const measures = OTHER_MEASURES.filter((measure) =>
    comparisons.some((comparison) => comparison.measures?.[measure]),
  );
  const columns = measures.map((measure): TableColumn<PairwiseComparison> => {
    const { label, format } = MEASURES[measure];
    const renderCell = ({ measures: tests }: PairwiseComparison): HtmlContent => {
      const test = tests?.[measure];
      if (test === undefined) return "-";
      const [p, adjustedP] = formatPValues(test);
      return html`${format(test.difference.value)}<br><small>${formatInterval(test.difference.interval, format)}<br>raw p ${p}${adjustedP !== "-" && `, Holm's ${adjustedP}`}</small>`;
    };
    return { heading: `difference in ${label}`, cell: renderCell };
  });
  return (
    measures.length > 0 &&
    html`<details><summary>Other measures</summary>${renderTable([DIFFERENCE_COLUMNS[0], ...columns], comparisons)}</details>`
  );
}

/** Creates the tables of pairwise comparisons, or returns `null` if there are none. */
export function createComparisonsSection(record: RunRecord): ReportSection | null {
  const leaderboards = sortHeldOutFirst(record.leaderboards).filter(
    (leaderboard) => leaderboard.comparisons.length > 0,
  );
  if (leaderboards.length === 0) return null;
  const hasSeveralSeeds = leaderboards[0].seeds.length > 1;
  const getColour = createColourLookup(record);
  const renderTables = (leaderboard: Leaderboard, leaderboardIndex: number): HtmlContent => {
    const { title, comparisons } = leaderboard;
    const shownComparisons = comparisons.slice(0, MAX_COMPARISONS);
    const tables = [...new Set(shownComparisons.map(({ agent }) => agent))].map((subject, i) => {
      const subjectComparisons = shownComparisons.filter(({ agent }) => agent === subject);
      return html`<details ${leaderboardIndex + i === 0 && "open"}>
        <summary>${renderNameWithSwatch(subject, getColour(subject))}${leaderboards.length > 1 && `, on ${title}`}</summary>
        ${renderTable(hasSeveralSeeds ? [...DIFFERENCE_COLUMNS, ...createTestColumns(leaderboard)] : DIFFERENCE_COLUMNS, subjectComparisons)}
        ${renderMeasureTests(subjectComparisons)}</details>`;
    });
    return [
      tables,
      renderNote(formatFamilySize(leaderboard)),
      comparisons.length > MAX_COMPARISONS && renderNote("run.json has the other comparisons."),
    ];
  };
  return {
    id: "comparisons",
    title: "Comparisons",
    guide: `The margin is how much more utility an agent gets than its rival. ${
      hasSeveralSeeds
        ? "It is coloured where the paired test over seeds gives p under 0.05, after Holm's correction for the " +
          "leaderboard's family of tests. The probability of improvement is the chance that one of the agent's seeds " +
          "beats one of the rival's on a random scenario."
        : "This run has one seed; intervals and tests need --seeds 2 or more."
    } ${getSinglePolicyWarning(leaderboards[0]) ?? ""}`.trim(),
    body: leaderboards.map(renderTables),
  };
}
