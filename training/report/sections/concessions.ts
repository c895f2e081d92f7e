import type { Data } from "plotly.js";
import type { RunRecord, ScenarioPlotData } from "../../records/record.ts";
import { truncateMiddle } from "../../support/format.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import type { ReportSection } from "../components.ts";
import { createColourLookup, formatLabel, GREY, LIGHT_GREY, TEXT_COLOUR } from "../figure.ts";

type ConcessionCurve = ScenarioPlotData["concessions"][number];

/** Creates the chart of concession curves, or returns `null` if no offers were recorded. */
export function createConcessionsSection(record: RunRecord): ReportSection | null {
  const getColour = createColourLookup(record);
  const views = record.exhibits.flatMap((plotData) => createConcessionViews(plotData, getColour));
  if (views.length === 0) return null;
  return {
    id: "concessions",
    title: "Concession curves",
    guide:
      "An agent's utility for its own offers in each round, over one session for each opponent and seat. " +
      "Only sessions that reached a round count, so a curve can rise when short sessions end. Pale lines are the other agents.",
    body: renderChart("Concession curves", views, { pickers: ["Scenario", "Compare with"], budget: 400_000 }),
  };
}

/** Creates one view per baseline, highlighted beside the featured agents: 24 colours would be indistinguishable. */
export function createConcessionViews(
  plotData: ScenarioPlotData,
  getColour: (agent: string) => string,
): ChartView[] {
  const curves = plotData.concessions.filter(({ points }) => points.length > 0);
  const baselines = curves.filter(({ agent }) => getColour(agent) === GREY);
  const backgroundTraces = baselines.map((curve) => createCurveTrace(curve, LIGHT_GREY));
  const featuredTraces = curves
    .filter((curve) => !baselines.includes(curve))
    .map((curve) => createCurveTrace(curve, getColour(curve.agent)));
  const createView = (baseline?: ConcessionCurve): ChartView => ({
    choice: [plotData.scenario, baseline?.agent ?? ""],
    caption: `On ${truncateMiddle(plotData.scenario, 48)}, undiscounted.`,
    data: [
      ...backgroundTraces,
      ...featuredTraces,
      ...(baseline ? [createCurveTrace(baseline, TEXT_COLOUR)] : []),
    ],
    layout: {
      height: 440,
      showlegend: true,
      xaxis: { title: { text: "round" } },
      yaxis: { title: { text: "utility of its own offer" } },
    },
  });
  if (baselines.length > 0) return baselines.map(createView);
  return featuredTraces.length > 0 ? [createView()] : [];
}

function createCurveTrace({ agent, points }: ConcessionCurve, color: string): Data {
  return {
    type: "scatter",
    mode: points.length > 1 ? "lines" : "markers",
    name: formatLabel(agent),
    showlegend: color !== LIGHT_GREY,
    x: points.map(([round]) => round),
    y: points.map(([, utility]) => utility),
    line: { color, width: color === LIGHT_GREY ? 1 : 2.5 },
    hovertemplate: `${formatLabel(agent)}<br>round %{x}: %{y}<extra></extra>`,
  };
}
