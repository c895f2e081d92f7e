import { formatAmount } from "../../../src/scenarios/side-units.ts";
import { MEASURES, OTHER_MEASURES, type OtherMeasure } from "../../evaluation/measures.ts";
import type { RunRecord } from "../../records/record.ts";
import { formatCount, formatDecimal, formatPercent } from "../../support/format.ts";
import {
  formatInterval,
  formatIntervalScopes,
  getIntervalScope,
  getSinglePolicyWarning,
} from "../../tournament/interval-scope.ts";
import type { Leaderboard, LeaderboardRow } from "../../tournament/leaderboard.ts";
import {
  formatCounterpartNotes,
  getMeasureInterval,
  sortHeldOutFirst,
  sortRowsByUtility,
} from "../../tournament/leaderboard-summary.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import {
  formatNameList,
  type ReportSection,
  renderNameWithSwatch,
  renderNote,
  renderTable,
  type TableColumn,
} from "../components.ts";
import { createColourLookup, createNamedAxis, formatLabel, GREY, getRowHeight } from "../figure.ts";
import { type HtmlContent, html, type Markup } from "../markup.ts";

const MAX_AGENTS = 60;

const MEASURE_DESCRIPTIONS: Partial<Record<OtherMeasure, string>> = {
  welfare: "the sum of all parties' utilities",
  distanceToFront: "how far a session ends from the Pareto front",
};

interface MetricColumn extends TableColumn<LeaderboardRow> {
  /** Explains the column in a note below the table. */
  readonly description?: string;
}

/** A cell is `null` where the metric does not apply. A column that is `null` in every row is omitted. */
const createMetricColumns = (leaderboard: Leaderboard): MetricColumn[] => [
  { heading: "utility", cell: ({ utility }) => html`<b>${formatDecimal(utility)}</b>` },
  { heading: "95% interval", cell: ({ interval }) => interval && formatInterval(interval) },
  {
    heading: "over",
    description: "what its intervals cover: the randomness of sessions alone, or that of training seeds too",
    cell: (row) => row.interval && getIntervalScope(leaderboard, row),
  },
  {
    heading: "value",
    description: "its mean utility in the side's own units",
    cell: ({ value }) => formatOptionalAmount(leaderboard, value),
  },
  {
    heading: "gain",
    description: "that value less the walk-away value",
    cell: ({ gain }) => formatOptionalAmount(leaderboard, gain),
  },
  {
    heading: "forfeits",
    description:
      "sessions in which it threw an error or sent an illegal message, in which its utility is at most 0",
    cell: ({ forfeits }) => (forfeits > 0 ? html`<b class="bad">${forfeits.toLocaleString("en")}</b>` : null),
  },
  {
    heading: "opponents' forfeits",
    description: "sessions that an opponent forfeited, which count as no deal for this agent",
    cell: ({ opponentForfeits }) => (opponentForfeits > 0 ? opponentForfeits.toLocaleString("en") : null),
  },
  {
    heading: "without them",
    description: "its mean utility in the sessions that no opponent forfeited",
    cell: ({ utilityWithoutOpponentForfeits = null }) =>
      formatNullable(utilityWithoutOpponentForfeits, formatDecimal),
  },
  {
    heading: "IQM",
    description: "the mean of the middle half of its scores by seed and scenario",
    cell: ({ interquartileMean: { value, interval } }) =>
      html`${formatDecimal(value)}${interval && html`<br><small>${formatInterval(interval)}</small>`}`,
  },
  ...OTHER_MEASURES.map(createMeasureColumn),
  {
    heading: "best response takes",
    description:
      "the utility of a table trained against this agent alone, and in brackets this agent's utility against that table",
    cell: ({ bestResponse }) =>
      bestResponse &&
      html`${formatDecimal(bestResponse.taken)} <small>(${formatDecimal(bestResponse.left)})</small>`,
  },
  {
    heading: "fallback",
    description: "the fraction of its decisions in states not visited in training",
    cell: ({ fallbackRate }) => formatNullable(fallbackRate, (rate) => formatPercent(rate, 1)),
  },
];

/** Creates a chart and a table for each of the run's leaderboards. */
export function createLeaderboardsSection(record: RunRecord): ReportSection {
  const getColour = createColourLookup(record);
  const hasSeveralLeaderboards = record.leaderboards.length > 1;
  return {
    id: "leaderboard",
    title: hasSeveralLeaderboards ? "Leaderboards" : "Leaderboard",
    guide:
      "Each agent's mean discounted utility, with failures included and its 95% interval. " +
      "All agents play the same opponents with the same seeds. Further right is better.",
    body: sortHeldOutFirst(record.leaderboards).map((leaderboard) => [
      hasSeveralLeaderboards && html`<h3>On ${leaderboard.title}</h3>`,
      renderLeaderboard(leaderboard, getColour),
    ]),
  };
}

function renderLeaderboard(leaderboard: Leaderboard, getColour: (agent: string) => string): HtmlContent {
  const { scenarios, opponents, agents, ceiling, approximate, faults } = leaderboard;
  const rows = sortRowsByUtility(leaderboard).slice(0, MAX_AGENTS);
  const metricColumns = [...createMetricColumns(leaderboard), createUpperBoundColumn(leaderboard)].filter(
    ({ cell }) => rows.some((row) => cell(row) !== null),
  );
  const columns: TableColumn<LeaderboardRow>[] = [
    { heading: "agent", cell: ({ name }) => renderNameWithSwatch(name, getColour(name)) },
    ...metricColumns.map(({ heading, cell }) => ({
      heading,
      cell: (row: LeaderboardRow) => cell(row) ?? "-",
    })),
  ];
  const sample = `${formatCount(agents[0].sessions, "session")} for each agent, on ${formatNameList(scenarios)}, against ${formatNameList(opponents)}.`;
  return [
    renderNote(html`${sample} ${getSinglePolicyWarning(leaderboard)}`),
    renderChart(`Leaderboard: ${leaderboard.title}`, [createUtilityView(rows, getColour)], {
      context: `${sample} ${formatIntervalScopes(leaderboard, rows)}`,
    }),
    renderTable(columns, rows),
    agents.length > MAX_AGENTS &&
      renderNote(`These are the best of ${agents.length}; leaderboard.csv has all.`),
    formatCounterpartNotes(leaderboard).map((note) => renderNote(note)),
    faults.slice(0, MAX_AGENTS).map(renderForfeitAlert),
    renderNote(
      metricColumns.map(
        ({ heading, description }) => !!description && html`<b>${heading}</b>: ${description}. `,
      ),
    ),
    ceiling &&
      renderNote(html`The <b>ceiling</b> is ${formatDecimal(ceiling.utility)}: what a fully informed negotiator would get against
        ${formatNameList(ceiling.opponents)}, whose acceptance depends on time alone, on
        ${formatCount(ceiling.scenarios.length, "scenario")} with an exact front.`),
    approximate.length > 0 &&
      renderNote(
        html`The Pareto front is <b>approximate</b> on ${formatNameList(approximate)}, and so are the distances.`,
      ),
  ];
}

function createMeasureColumn(measure: OtherMeasure): MetricColumn {
  const { label, format } = MEASURES[measure];
  const renderCell = (row: LeaderboardRow): HtmlContent => {
    const interval = getMeasureInterval(row, measure);
    return formatNullable(
      row[measure],
      (value) =>
        html`${format(value)}${interval && html`<br><small>${formatInterval(interval, format)}</small>`}`,
    );
  };
  return { heading: label, description: MEASURE_DESCRIPTIONS[measure], cell: renderCell };
}

function createUpperBoundColumn({ ceiling }: Leaderboard): MetricColumn {
  const renderFraction = (utility: number): HtmlContent =>
    ceiling && ceiling.utility > 0 && html` <small>(${formatPercent(utility / ceiling.utility)})</small>`;
  return {
    heading: "of ceiling",
    description: "its utility in the pairings that the ceiling covers",
    cell: ({ underCeiling }) =>
      formatNullable(underCeiling, (utility) => [formatDecimal(utility), renderFraction(utility)]),
  };
}

function formatOptionalAmount({ units }: Leaderboard, amount: number | undefined): string | null {
  return units && amount !== undefined ? formatAmount(units, amount) : null;
}

function formatNullable(value: number | null, format: (value: number) => HtmlContent): HtmlContent {
  return value === null ? null : format(value);
}

function renderForfeitAlert({ agent, cause }: Leaderboard["faults"][number]): Markup {
  return html`<p class="alert"><b>${formatNameList([agent])} forfeited.</b> The first cause: ${cause}</p>`;
}

/** Creates a dot plot of mean utilities with error bars. Unlike a bar chart, its axis need not start at zero. */
export function createUtilityView(
  rows: readonly Pick<LeaderboardRow, "name" | "utility" | "interval">[],
  getColour: (agent: string) => string,
): ChartView {
  const getErrorBarLengths = (boundIndex: 0 | 1): number[] =>
    rows.map(({ utility, interval }) => Math.abs((interval?.[boundIndex] ?? utility) - utility));
  const names = rows.map(({ name }) => name);
  return {
    data: [
      {
        type: "scatter",
        mode: "markers",
        x: rows.map(({ utility }) => utility),
        y: [...rows.keys()],
        error_x: {
          type: "data",
          symmetric: false,
          array: getErrorBarLengths(1),
          arrayminus: getErrorBarLengths(0),
          color: GREY,
          width: 5,
        },
        marker: { size: 9, color: names.map(getColour) },
        hoverinfo: "text",
        hovertext: rows.map(
          ({ name, utility, interval }) =>
            `${formatLabel(name)}<br>${formatDecimal(utility)} (${formatInterval(interval)})`,
        ),
      },
    ],
    layout: {
      height: 80 + getRowHeight(names) * rows.length,
      xaxis: { title: { text: "mean utility" } },
      yaxis: createNamedAxis(names, { downward: true }),
    },
  };
}
