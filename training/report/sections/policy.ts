import type { Data } from "plotly.js";
import { roundForChart } from "../../records/downsampling.ts";
import type { PolicySummary, RunRecord } from "../../records/record.ts";
import { formatCount, formatPercent, truncateMiddle } from "../../support/format.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import type { ReportSection } from "../components.ts";
import { createNamedAxis, formatLabel, getPaletteColour } from "../figure.ts";
import { computePolicyGrid, type PolicyGridCell, rankFeatures } from "../policy-grid.ts";

/** Adjacent actions tend to be similar, so the first colours form a gradient. */
const ACTION_COLOURS = [
  "#08306b",
  "#2171b5",
  "#6baed6",
  "#a6dbd2",
  "#e3f0a8",
  "#6a3d9a",
  "#f5a623",
  "#1a9850",
  "#c62828",
  "#f4a6c6",
  "#8c564b",
  "#b5b5b5",
  "#00838f",
  "#827717",
  "#c5b0d5",
  "#3d3d3d",
];
const MAX_FEATURES = 10;
/** With fewer visits, a cell's greedy action is mostly noise. */
const MIN_RELIABLE_VISITS = 100;

/** Creates the Q-table chart, or returns `null` if the run has no tabular policy. */
export function createPolicySection(record: RunRecord): ReportSection | null {
  const summaries = record.portraits.filter(({ states }) => states.length > 0);
  if (summaries.length === 0) return null;
  return {
    id: "policy",
    title: "Policy actions by state",
    guide:
      "The Q-table along two features of its state. A cell's colour is the action that is best most often there, and " +
      "its number is that frequency: a low frequency means that other features determine the action. " +
      `A rare cell was visited fewer than ${MIN_RELIABLE_VISITS} times in training, so its colour is unreliable.`,
    body: renderChart("Policy actions by state", generatePolicyViews(summaries), {
      pickers: ["Agent", "Across", "Up"],
      budget: 800_000,
    }),
  };
}

/** Yields views by feature rank, so that every agent's best views fit within the chart's byte budget first. */
function* generatePolicyViews(summaries: readonly PolicySummary[]): Generator<ChartView> {
  const rankedFeatures = summaries.map((summary) => rankFeatures(summary).slice(0, MAX_FEATURES));
  for (let rank = 0; rank < MAX_FEATURES; rank++) {
    for (const [i, features] of rankedFeatures.entries()) {
      const xFeature = features.at(rank);
      if (xFeature === undefined) continue;
      if (features.length === 1) yield createPolicyView(summaries[i], xFeature);
      for (const yFeature of features)
        if (yFeature !== xFeature) yield createPolicyView(summaries[i], xFeature, yFeature);
    }
  }
}

/** Creates a heat map of the greedy action over the feature indices `xFeature` and `yFeature`. */
export function createPolicyView(summary: PolicySummary, xFeature: number, yFeature?: number): ChartView {
  const { agent, features, actions, states, size } = summary;
  const { columns, rows, cells } = computePolicyGrid(summary, xFeature, yFeature);
  const x = features[xFeature];
  const y = yFeature === undefined ? { name: "", labels: [""] } : features[yFeature];
  const createAxis = ({ name, labels }: typeof x, labelIndices: readonly number[]) => ({
    ...createNamedAxis(labelIndices.map((labelIndex) => labels[labelIndex])),
    title: { text: formatLabel(name) },
    showgrid: false,
  });
  const mapCells = <Cell>(getValue: (cell: PolicyGridCell) => Cell, emptyValue: Cell): Cell[][] =>
    cells.map((row) => row.map((cell) => (cell ? getValue(cell) : emptyValue)));
  const usedActions = [...new Set(cells.flat().flatMap((cell) => cell?.action ?? []))].sort((a, b) => a - b);
  const captionPrefix =
    states.length < size ? `The ${states.length.toLocaleString("en")} most visited of` : "All";
  return {
    choice: [agent, x.name, y.name],
    caption: `${captionPrefix} ${formatCount(size, "state")} in the first table of ${truncateMiddle(agent, 48)}, weighted by visits.`,
    minWidth: 120 + 36 * columns.length,
    maxWidth: 420 + 70 * columns.length,
    data: [
      {
        type: "heatmap",
        z: mapCells<number | null>(({ action }) => usedActions.indexOf(action), null),
        text: mapCells(
          ({ visitFraction, visitCount }) =>
            visitCount < MIN_RELIABLE_VISITS ? "rare" : formatPercent(visitFraction),
          "",
        ),
        texttemplate: "%{text}",
        hovertext: mapCells(
          ({ action, value, visitCount }) =>
            `${formatLabel(actions[action])}: value ${roundForChart(value)}, ${visitCount} visits`,
          "",
        ),
        ...HEAT_MAP_STYLE,
        ...createColourScale(usedActions),
      },
      ...usedActions.map((action) => createLegendTrace(actions[action], action)),
    ],
    layout: {
      // On a phone, the legend has one action in each line.
      height: 190 + 32 * rows.length + 12 * usedActions.length,
      showlegend: true,
      legend: { itemclick: false, itemdoubleclick: false },
      xaxis: createAxis(x, columns),
      yaxis: createAxis(y, rows),
    },
  };
}

const HEAT_MAP_STYLE = { showscale: false, hoverinfo: "text", hoverongaps: false, xgap: 2, ygap: 2 } as const;

/** Creates a scale that maps each of `actions`, by its index in that list, to its own colour. */
function createColourScale(actions: readonly number[]): {
  zmin: 0;
  zmax: number;
  colorscale: [number, string][];
} {
  const zmax = Math.max(1, actions.length - 1);
  const getStop = (_: unknown, i: number): [number, string] => [
    i / zmax,
    getPaletteColour(actions[i] ?? 0, ACTION_COLOURS),
  ];
  return { zmin: 0, zmax, colorscale: Array.from({ length: zmax + 1 }, getStop) };
}

/** Creates an empty trace as the legend entry of `action`, because a heat map has no discrete legend. */
function createLegendTrace(name: string, action: number): Data {
  const marker = { symbol: "square", size: 14, color: getPaletteColour(action, ACTION_COLOURS) };
  return { type: "scatter", mode: "markers", x: [null], y: [null], name: formatLabel(name), marker };
}
