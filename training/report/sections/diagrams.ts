import type { Annotations, Data } from "plotly.js";
import type { ArgumentDiagram } from "../../../envs/core/transcript.ts";
import { roundForChart } from "../../records/downsampling.ts";
import type { RunRecord } from "../../records/record.ts";
import { truncateMiddle } from "../../support/format.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import type { ReportSection } from "../components.ts";
import { computeGraphLayout, computeTreeLayout, type Point } from "../diagram-layout.ts";
import { formatLabel, GREY, getPaletteColour, TEXT_COLOUR, wrapText } from "../figure.ts";

const STATUS_STYLES = [
  { status: "in", name: "undefeated", color: getPaletteColour(2), symbol: "circle" },
  { status: "out", name: "defeated", color: getPaletteColour(1), symbol: "square" },
  { status: "undecided", name: "undecided", color: GREY, symbol: "diamond" },
] as const;
const MUTUAL_ATTACK_COLOUR = "#a9b1bd";
const MARKER_SIZE = 22;
const LINE_HEIGHT = 16;
/** Minimum figure width per tree leaf, in pixels. */
const LEAF_WIDTH = 70;

/** Creates the chart of argument diagrams, or returns `null` if no dialogue has a diagram. */
export function createDiagramsSection({ dialogues }: RunRecord): ReportSection | null {
  const countAttacks = ({ diagram }: (typeof dialogues)[number]): number => diagram?.attacks.length ?? 0;
  const agents = dialogues.map(({ agent }) => agent);
  // Each agent's sessions are sorted by descending attack count.
  const views = dialogues
    .toSorted(
      (a, b) => agents.indexOf(a.agent) - agents.indexOf(b.agent) || countAttacks(b) - countAttacks(a),
    )
    .flatMap(({ agent, scenario, opponent, diagram }) =>
      diagram === null ? [] : [{ ...createDiagramView(diagram), choice: [agent, scenario, opponent] }],
    );
  if (views.length === 0) return null;
  return {
    id: "arguments",
    title: "Arguments and attacks",
    guide:
      "The arguments of one session, as they stood at its end. An arrow points from an attacker to what it attacks.",
    body: renderChart("Arguments and attacks", views, {
      pickers: ["Agent", "Scenario", "Opponent"],
      budget: 250_000,
    }),
  };
}

/** Creates a view with the numbered nodes on the left and their labels on the right. */
export function createDiagramView(diagram: ArgumentDiagram): ChartView {
  const { title, layout, arguments: nodes, attacks } = diagram;
  const points = (layout === "tree" ? computeTreeLayout(diagram) : computeGraphLayout(diagram)).map(
    ([x, y]): Point => [roundForChart(x), roundForChart(y)],
  );
  const data = STATUS_STYLES.flatMap(({ status, name, color, symbol }): Data[] => {
    const members = [...nodes.keys()].filter((node) => nodes[node].status === status);
    if (members.length === 0) return [];
    return [
      {
        type: "scatter",
        mode: "text+markers",
        name,
        x: members.map((node) => points[node][0]),
        y: members.map((node) => points[node][1]),
        text: members.map((node) => `${node + 1}`),
        textfont: { color: "white", size: 11 },
        hoverinfo: "text",
        hovertext: members.map((node) => formatLabel(nodes[node].label)),
        marker: { size: MARKER_SIZE, color, symbol },
        cliponaxis: false,
      },
    ];
  });
  const labels = nodes.map(({ label }) => wrapText(label, 76));
  const offsets = [0];
  for (const [i, label] of labels.entries())
    offsets.push(offsets[i] + 6 + LINE_HEIGHT * label.split("<br>").length);
  const legendAnnotations = labels.map(
    (label, i): Partial<Annotations> => ({
      ...{ xref: "paper", yref: "paper", x: 0.46, y: 1, yshift: -offsets[i] },
      ...{ xanchor: "left", yanchor: "top", align: "left", showarrow: false },
      text: `<b>${i + 1}</b>  ${label}`,
    }),
  );
  const leafCount = layout === "tree" ? nodes.length - new Set(attacks.map(([, to]) => to)).size : 0;
  const axis = { visible: false, fixedrange: true, range: [-0.08, 1.08] };
  return {
    caption: truncateMiddle(title, 200),
    minWidth: Math.max(1000, LEAF_WIDTH * leafCount),
    data: [...createArrowTraces(attacks, points), ...data],
    layout: {
      height: Math.max(400, 70 + offsets[nodes.length]),
      showlegend: true,
      xaxis: { ...axis, domain: [0, 0.44] },
      yaxis: axis,
      annotations: legendAnnotations,
    },
  };
}

/** Creates traces for one-way and mutual attacks. Plotly takes many seconds to draw hundreds of arrow annotations. */
function createArrowTraces(attacks: ArgumentDiagram["attacks"], points: readonly Point[]): Data[] {
  const pairs = new Set(attacks.map(String));
  return [false, true].map((isMutual) => {
    const matchingAttacks = attacks.filter(([from, to]) => pairs.has(String([to, from])) === isMutual);
    // Both arrows of a mutual attack start at the midpoint, so they form one line.
    const getCoordinates = (axis: number) =>
      matchingAttacks.flatMap(([from, to]) => {
        const [start, end] = [points[from][axis], points[to][axis]];
        return [isMutual ? roundForChart((start + end) / 2) : start, end, null];
      });
    const color = isMutual ? MUTUAL_ATTACK_COLOUR : TEXT_COLOUR;
    const marker = {
      ...{ symbol: "arrow", angleref: "previous", standoff: MARKER_SIZE / 2 + 2, color, opacity: 1 },
      line: { width: 0 },
      size: matchingAttacks.flatMap(() => [0, 9, 0]),
    };
    return {
      ...{
        type: "scatter",
        mode: "lines+markers",
        hoverinfo: "skip",
        x: getCoordinates(0),
        y: getCoordinates(1),
      },
      ...{ name: isMutual ? "attack each other" : "attacks", line: { color, width: 1.2 }, marker },
    };
  });
}
