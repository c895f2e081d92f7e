import { downsampleEvenly, roundForChart } from "../../records/downsampling.ts";
import type { RunRecord } from "../../records/record.ts";
import { computeAverage } from "../../statistics/scores.ts";
import { formatDecimal } from "../../support/format.ts";
import type { Leaderboard } from "../../tournament/leaderboard.ts";
import { sortRowsByUtility } from "../../tournament/leaderboard-summary.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import type { ReportSection } from "../components.ts";
import { createNamedAxis, formatLabel, getRowHeight, TEXT_COLOUR } from "../figure.ts";

const LIMITS = { rows: 40, columns: 28 };

/** Creates the heat map section, with views by opponent and by scenario. */
export function createHeatMapSection({ leaderboards }: RunRecord): ReportSection {
  const views = leaderboards.flatMap((leaderboard) => [
    createHeatMapView(leaderboard, "opponent"),
    ...(leaderboard.scenarios.length > 1 ? [createHeatMapView(leaderboard, "scenario")] : []),
  ]);
  return {
    id: "heat-map",
    title: "Utility by opponent and scenario",
    guide:
      "The mean utility of each row's agent in each column; bluer is better. Agents are sorted by descending utility, " +
      "and columns from the hardest to the easiest. The best of each column is underlined.",
    body: renderChart("Utility by opponent and scenario", views, {
      pickers: ["Leaderboard", "Columns"],
      budget: 350_000,
    }),
  };
}

/** Creates a heat map of mean utilities, with agents by descending and columns by ascending utility. */
export function createHeatMapView(leaderboard: Leaderboard, dimension: "opponent" | "scenario"): ChartView {
  const agents = sortRowsByUtility(leaderboard).slice(0, LIMITS.rows);
  const allColumns = leaderboard[`${dimension}s`].map((name, columnIndex) => {
    const utilities = agents.map(
      (agent) => agent[dimension === "opponent" ? "byOpponent" : "byScenario"][columnIndex],
    );
    const varies = new Set(utilities.map(roundForChart)).size > 1;
    return { name, utilities, mean: computeAverage(utilities), best: varies ? Math.max(...utilities) : null };
  });
  const columns = downsampleEvenly(
    allColumns.sort((a, b) => a.mean - b.mean),
    LIMITS.columns,
  );
  const mapCells = <Cell>(
    createCell: (utility: number, column: (typeof allColumns)[number], agent: string) => Cell,
  ): Cell[][] =>
    agents.map(({ name }, row) => columns.map((column) => createCell(column.utilities[row], column, name)));
  const isComplete = columns.length === allColumns.length && agents.length === leaderboard.agents.length;
  const width = 220 + 34 * columns.length;
  return {
    choice: [leaderboard.title, `${dimension}s`],
    caption: isComplete
      ? ""
      : `${agents.length} of ${leaderboard.agents.length} agents and ${columns.length} of ${allColumns.length} ${dimension}s, ` +
        "evenly spaced by difficulty. pairings.csv has all.",
    minWidth: Math.min(width, 1080),
    maxWidth: width + 50 * columns.length + 100,
    data: [
      {
        type: "heatmap",
        z: mapCells(roundForChart),
        text: mapCells((utility, { best }) => {
          const text = Math.abs(utility) < 10 ? formatDecimal(utility, 2) : utility.toPrecision(3);
          return utility === best ? `<b><u>${text}</u></b>` : text;
        }),
        texttemplate: "%{text}",
        textfont: { size: 11, color: TEXT_COLOUR },
        hoverinfo: "text",
        hovertext: mapCells(
          (utility, { name }, agent) =>
            `${formatLabel(agent)}: ${formatDecimal(utility)}<br>${dimension}: ${formatLabel(name)}`,
        ),
        colorscale: [
          [0, "#fffde8"],
          [0.5, "#b5e2c4"],
          [1, "#4a9fd8"],
        ],
        colorbar: { thickness: 10, outlinewidth: 0, len: 1, title: { text: "mean utility", side: "right" } },
        xgap: 1,
        ygap: 1,
      },
    ],
    layout: {
      height: 150 + getRowHeight(agents.map(({ name }) => name)) * agents.length,
      xaxis: {
        ...createNamedAxis(columns.map(({ name }) => name)),
        showgrid: false,
        title: { text: dimension },
      },
      yaxis: {
        ...createNamedAxis(
          agents.map(({ name }) => name),
          { downward: true },
        ),
        showgrid: false,
      },
    },
  };
}
