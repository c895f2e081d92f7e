import type { Data } from "plotly.js";
import { roundForChart } from "../../records/downsampling.ts";
import type { RunRecord } from "../../records/record.ts";
import { formatCount } from "../../support/format.ts";
import type { Leaderboard } from "../../tournament/leaderboard.ts";
import { sortHeldOutFirst, sortRowsByUtility } from "../../tournament/leaderboard-summary.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import type { ReportSection } from "../components.ts";
import { createBandTrace, formatLabel, getPaletteColour } from "../figure.ts";

/** Limited by the number of distinguishable colours. */
const MAX_AGENTS = 6;

/** Creates the chart of performance profiles, or returns `null` if no leaderboard has them. */
export function createProfilesSection({ leaderboards }: RunRecord): ReportSection | null {
  const views = sortHeldOutFirst(leaderboards).flatMap(createProfileViews);
  if (views.length === 0) return null;
  return {
    id: "profiles",
    title: "Performance profiles",
    guide:
      "The fraction of an agent's scores above each threshold, where a score is its mean utility under one seed on one scenario. " +
      "A higher curve is better. Bands are pointwise 95% intervals over seeds.",
    body: renderChart("Performance profiles", views, { pickers: ["Leaderboard"], budget: 100_000 }),
  };
}

function createProfileViews(leaderboard: Leaderboard): ChartView[] {
  const { title, agents, profiles, seeds, scenarios } = leaderboard;
  if (profiles === undefined) return [];
  // Trained agents are shown however they rank.
  const rows = sortRowsByUtility(leaderboard)
    .sort((a, b) => Number(a.kind === "fixed") - Number(b.kind === "fixed"))
    .slice(0, MAX_AGENTS);
  const curves = rows.map((row) => profiles.agents[agents.indexOf(row)] ?? []);
  // The thresholds span the scores of all agents, and not only of those shown.
  const start = Math.max(
    0,
    Math.min(...curves.map((points) => points.findLastIndex(([value]) => value === 1))),
  );
  const end = Math.max(...curves.map((points) => points.findLastIndex(([value]) => value > 0))) + 2;
  const x = profiles.thresholds.slice(start, end).map(roundForChart);
  const data = rows.flatMap((row, i): Data[] => {
    const points = curves[i].slice(start, end);
    const intervals = points.map(([value, low = value, high = value]) => [low, high] as const);
    const line = { color: getPaletteColour(i), width: 2 };
    const y = points.map(([value]) => value);
    return [
      createBandTrace(x, intervals, line.color),
      { type: "scatter", mode: "lines", name: formatLabel(row.name), x, y, line },
    ];
  });
  const selection =
    rows.length < agents.length
      ? ` ${rows.length} of ${agents.length} agents: the trained ones, then the best.`
      : "";
  return [
    {
      choice: [title],
      caption: `${formatCount(seeds.length, "seed")} and ${formatCount(scenarios.length, "scenario")}.${selection}`,
      data,
      layout: {
        height: 420,
        showlegend: true,
        xaxis: { title: { text: "threshold of mean utility" } },
        yaxis: { title: { text: "fraction of scores above the threshold" }, tickformat: ".0%" },
      },
    },
  ];
}
