import type { Data } from "plotly.js";
import { roundForChart } from "../../records/downsampling.ts";
import type { PrimitiveUsage, RunRecord } from "../../records/record.ts";
import { computeSum } from "../../statistics/scores.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import type { ReportSection } from "../components.ts";
import { createNamedAxis, formatLabel, getPaletteColour } from "../figure.ts";
import { PRIMITIVE_MEANINGS, renderPrimitiveGlossary } from "../primitives.ts";

type UsageCount = PrimitiveUsage["counts"][number];

const ALL_OPPONENTS = "all opponents";
/** The number of primitives that one stacked bar can show legibly. */
const MAX_LEGIBLE_PRIMITIVES = 8;

/** Creates the charts of primitive frequencies, or returns `null` if no messages were counted. */
export function createUsageSection({ usage: agents }: RunRecord): ReportSection | null {
  const activeAgents = agents.filter(({ counts }) => counts.length > 0);
  if (activeAgents.length === 0) return null;
  const primitives = removeDuplicates(
    activeAgents.flatMap(({ counts }) => counts.map(([, , primitive]) => primitive)),
  );
  const hiddenPrimitive = findDominantPrimitive(
    activeAgents.flatMap(({ counts }) => counts),
    primitives,
  );
  const hiddenNote =
    hiddenPrimitive === undefined
      ? ""
      : ` ${hiddenPrimitive} is most of them, and is hidden; in the report, its legend entry shows it.`;
  return {
    id: "usage",
    title: "Primitive usage by round and opponent",
    guide: `Each primitive's share of the agent's own messages, in a sample of its scored sessions.${hiddenNote}`,
    body: [
      renderChart(
        "Primitives by round",
        activeAgents.flatMap((agent) => createRoundViews(agent, primitives, hiddenPrimitive)),
        { pickers: ["Agent", "Against"], budget: 150_000, glossary: PRIMITIVE_MEANINGS },
      ),
      renderChart(
        "Primitives by opponent",
        activeAgents.map((agent) => createOpponentView(agent, primitives, hiddenPrimitive)),
        { pickers: ["Agent"], budget: 50_000, glossary: PRIMITIVE_MEANINGS },
      ),
      renderPrimitiveGlossary(primitives),
    ],
  };
}

/** Returns the primitive with over half of all messages, if there are more than `MAX_LEGIBLE_PRIMITIVES`. */
export function findDominantPrimitive(
  counts: readonly UsageCount[],
  primitives: readonly string[],
): string | undefined {
  if (primitives.length <= MAX_LEGIBLE_PRIMITIVES) return undefined;
  return primitives.find(
    (primitive) => sumCounts(counts.filter((count) => count[2] === primitive)) > sumCounts(counts) / 2,
  );
}

/** Creates views of primitive frequencies by round: one for all opponents, and one for each if there are several. */
export function createRoundViews(
  { agent, counts }: PrimitiveUsage,
  primitives: readonly string[],
  hiddenPrimitive?: string,
): ChartView[] {
  const createView = (opponentLabel: string, selectedCounts: readonly UsageCount[]): ChartView => {
    const rounds = removeDuplicates(selectedCounts.map(([, round]) => round)).sort((a, b) => a - b);
    const columns = rounds.map((round) => selectedCounts.filter((count) => count[1] === round));
    return createStackedBarView([agent, opponentLabel], rounds, columns, primitives, hiddenPrimitive, {
      title: { text: "round" },
    });
  };
  const opponents = removeDuplicates(counts.map(([opponent]) => opponent));
  return [
    createView(ALL_OPPONENTS, counts),
    ...(opponents.length > 1 ? opponents : []).map((name) =>
      createView(name, filterByOpponent(name, counts)),
    ),
  ];
}

/** Creates a view of primitive frequencies by opponent. */
export function createOpponentView(
  { agent, counts }: PrimitiveUsage,
  primitives: readonly string[],
  hiddenPrimitive?: string,
): ChartView {
  const opponents = removeDuplicates(counts.map(([opponent]) => opponent));
  const columns = opponents.map((name) => filterByOpponent(name, counts));
  return createStackedBarView([agent], [...opponents.keys()], columns, primitives, hiddenPrimitive, {
    ...createNamedAxis(opponents),
    title: { text: "opponent" },
  });
}

/** A primitive's index in `primitives` selects its colour, so the colour is the same in every view. */
function createStackedBarView(
  choice: readonly string[],
  x: number[],
  columns: readonly (readonly UsageCount[])[],
  primitives: readonly string[],
  hiddenPrimitive: string | undefined,
  xaxis: ChartView["layout"]["xaxis"],
): ChartView {
  const data = primitives.flatMap((primitive, primitiveIndex): Data[] => {
    const messageCounts = columns.map((column) =>
      sumCounts(column.filter((count) => count[2] === primitive)),
    );
    if (computeSum(messageCounts) === 0) return [];
    return [
      {
        type: "bar",
        name: formatLabel(primitive),
        x,
        y: messageCounts.map((count, i) => roundForChart(count / sumCounts(columns[i]))),
        customdata: messageCounts,
        ...(primitive === hiddenPrimitive && { visible: "legendonly" }),
        marker: { color: getPaletteColour(primitiveIndex) },
        hovertemplate: `${formatLabel(primitive)}: %{y:.0%} (%{customdata} messages)<extra></extra>`,
      },
    ];
  });
  return {
    choice,
    data,
    maxWidth: 420 + 90 * x.length,
    layout: {
      height: 380,
      barmode: "stack",
      showlegend: true,
      legend: { traceorder: "normal" },
      xaxis,
      yaxis: {
        title: { text: "share of its messages" },
        tickformat: ".0%",
        ...(hiddenPrimitive === undefined && { range: [0, 1] }),
      },
    },
  };
}

function sumCounts(counts: readonly UsageCount[]): number {
  return computeSum(counts.map((count) => count[3]));
}

function filterByOpponent(name: string, counts: readonly UsageCount[]): UsageCount[] {
  return counts.filter(([opponent]) => opponent === name);
}

function removeDuplicates<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}
