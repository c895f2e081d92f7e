import type { Data } from "plotly.js";
import { roundForChart } from "../records/downsampling.ts";
import { formatPointName, groupSweepRows, type SweepRecord, type SweepRow } from "../records/sweep-record.ts";
import { computeAverage } from "../statistics/scores.ts";
import { formatCount, formatDecimal, formatPercent, formatRange, truncateMiddle } from "../support/format.ts";
import { formatInterval } from "../tournament/interval-scope.ts";
import { renderChart } from "./chart.ts";
import type { ChartView } from "./chart-view.ts";
import {
  formatNameList,
  type ReportSection,
  renderNote,
  renderTable,
  type TableColumn,
} from "./components.ts";
import { type ReportContent, renderDocument } from "./document.ts";
import { createNamedAxis, formatLabel, GREY, getPaletteColour, TEXT_COLOUR } from "./figure.ts";
import { html } from "./markup.ts";
import { createUtilityView } from "./sections/leaderboards.ts";
import { createLearningCurvesSection } from "./sections/learning.ts";

const LIMITS = { chartRows: 40, tableRows: 300, markers: 2000 };

/** Renders the HTML report that compares the points of a sweep. @param reportUrls The reports of points, by name. */
export function renderSweepPage(record: SweepRecord, reportUrls?: ReadonlyMap<string, string>): string {
  return renderDocument(createSweepContent(record, reportUrls));
}

/** Creates the sections of a sweep's report. */
export function createSweepContent(
  record: SweepRecord,
  reportUrls: ReadonlyMap<string, string> = new Map(),
): ReportContent {
  const { command, swept, rows, runs } = record;
  const rowsByLeaderboard = groupSweepRows(record);
  const [best] = sortSweepRows(rowsByLeaderboard[0]);
  const pointCountText = formatCount(new Set(rows.map(({ point }) => point)).size, "point");
  const subject = `negym ${command} · a sweep over ${formatNameList(swept)} · ${pointCountText}`;
  const header = html`<small>${subject}</small>
    <h1>${truncateMiddle(formatPointName(best, swept), 120)} scores best${rowsByLeaderboard.length > 1 && ` on ${best.leaderboard}`}: ${formatDecimal(best.utility.value)}</h1>
    <p>The highest of many estimates is biased upward. Run that point again under other seeds before you quote it.</p>`;
  const learners = [...new Set(runs.map(({ agent }) => agent))];
  const learningSection = createLearningCurvesSection(runs, (agent) =>
    getPaletteColour(learners.indexOf(agent)),
  );
  const sections = [
    createPointsSection(rowsByLeaderboard, swept, reportUrls),
    createOptionsSection(rowsByLeaderboard, swept),
    ...(learningSection ? [learningSection] : []),
  ];
  return { subject, header, sections };
}

function createPointsSection(
  rowsByLeaderboard: readonly SweepRow[][],
  swept: readonly string[],
  reportUrls: ReadonlyMap<string, string>,
): ReportSection {
  const formatSigned = (lead: number): string => `${lead < 0 ? "" : "+"}${formatPercent(lead, 1)}`;
  const columns: TableColumn<SweepRow>[] = [
    {
      heading: "directory",
      cell: ({ point }) =>
        reportUrls.has(point) ? html`<a href="${reportUrls.get(point) ?? ""}">${point}</a>` : point,
    },
    ...swept.map((key, i) => ({
      heading: truncateMiddle(key, 24),
      cell: ({ values }: SweepRow) => truncateMiddle(values[i], 120),
    })),
    { heading: "agent", cell: ({ agent }) => truncateMiddle(getAgentLabel(agent, swept), 80) },
    { heading: "utility", cell: ({ utility }) => formatDecimal(utility.value) },
    { heading: "95% interval", cell: ({ utility }) => formatInterval(utility.interval) },
    { heading: "deals", cell: ({ agreementRate }) => formatPercent(agreementRate) },
    { heading: "best rival", cell: ({ rival }) => truncateMiddle(rival ?? "-", 40) },
    { heading: "lead", cell: ({ margin }) => (margin ? formatSigned(margin.value) : "-") },
    {
      heading: "its 95% interval",
      cell: ({ margin }) => formatRange(margin?.interval ?? null, formatSigned),
    },
  ];
  const body = rowsByLeaderboard.map((leaderboardRows) => {
    const rows = sortSweepRows(leaderboardRows);
    const hasOneAgent = new Set(rows.map(({ agent }) => getAgentLabel(agent, swept))).size === 1;
    const plottedRows = rows.slice(0, LIMITS.chartRows).map((row) => ({
      name: [...(hasOneAgent ? [] : [row.agent]), formatPointName(row, swept)].join(", "),
      utility: row.utility.value,
      interval: row.utility.interval,
    }));
    return [
      rowsByLeaderboard.length > 1 && html`<h3>On ${rows[0].leaderboard}</h3>`,
      renderChart(`Points of the sweep: ${rows[0].leaderboard}`, [
        createUtilityView(plottedRows, () => getPaletteColour(0)),
      ]),
      renderTable(columns, rows.slice(0, LIMITS.tableRows)),
      renderNote(
        "A lead's interval needs --seeds 2 or more. For a point with no link, run negym report on its directory under sweep-points.",
      ),
      rows.length > LIMITS.tableRows &&
        renderNote(`These are the best of ${rows.length}; sweep.csv has all.`),
    ];
  });
  const guide =
    "Mean discounted utility at each point, best first. Where the scenarios or opponents differ, compare leads instead. " +
    "An interval is over training seeds for an agent that was trained under several, and over sessions alone otherwise.";
  return { id: "points", title: "Points", guide, body };
}

function createOptionsSection(
  rowsByLeaderboard: readonly SweepRow[][],
  swept: readonly string[],
): ReportSection {
  const views = rowsByLeaderboard.flatMap((leaderboardRows) =>
    [...new Set(leaderboardRows.map(({ agent }) => getAgentLabel(agent, swept)))].flatMap((agent) =>
      swept.map((key, optionIndex) => ({
        ...createOptionView(
          leaderboardRows.filter((row) => getAgentLabel(row.agent, swept) === agent),
          key,
          optionIndex,
        ),
        choice: [leaderboardRows[0].leaderboard, agent, key],
      })),
    ),
  );
  return {
    id: "options",
    title: "What each option does",
    guide: "Each dot is a point of the grid. The line joins the means over the other options.",
    body: renderChart("Effect of an option", views, {
      pickers: ["Leaderboard", "Agent", "Option"],
      budget: 1_000_000,
    }),
  };
}

function createOptionView(rows: readonly SweepRow[], key: string, optionIndex: number): ChartView {
  const values = [...new Set(rows.map((row) => row.values[optionIndex]))];
  const plottedRows = rows.slice(0, LIMITS.markers);
  const data: Data[] = [
    {
      type: "scatter",
      mode: "markers",
      x: plottedRows.map((row) => values.indexOf(row.values[optionIndex])),
      y: plottedRows.map(({ utility }) => roundForChart(utility.value)),
      marker: { size: 8, color: GREY, opacity: 0.6 },
      hoverinfo: "text",
      hovertext: plottedRows.map(
        ({ point, utility }) => `${formatLabel(point)}: ${formatDecimal(utility.value)}`,
      ),
    },
    {
      type: "scatter",
      mode: "lines+markers",
      x: [...values.keys()],
      y: values.map((value) =>
        roundForChart(
          computeAverage(
            rows.filter((row) => row.values[optionIndex] === value).map(({ utility }) => utility.value),
          ),
        ),
      ),
      line: { color: TEXT_COLOUR },
      hovertemplate: "mean %{y}<extra></extra>",
    },
  ];
  const xaxis = { ...createNamedAxis(values), title: { text: formatLabel(key) } };
  return {
    data,
    maxWidth: 400 + 90 * values.length,
    layout: { height: 380, xaxis, yaxis: { title: { text: "mean utility" } } },
  };
}

/** A learner is named after its reward, so a sweep over rewards would otherwise have nothing to compare. */
function getAgentLabel(agent: string, swept: readonly string[]): string {
  return swept.includes("reward") ? agent.replace(/^learned \(.*\)$/s, "learned") : agent;
}

function sortSweepRows(rows: readonly SweepRow[]): SweepRow[] {
  return rows.toSorted((a, b) => b.utility.value - a.utility.value);
}
