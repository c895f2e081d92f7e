import type { MatchSummary } from "../../live/play/match-summary.ts";
import { formatTick, type PlotAxis } from "../../live/play/plot-axis.ts";
import type { UtilityPair } from "../../src/analysis/solutions.ts";

const WIDTH = 51;
const HEIGHT = 16;

/** Plots the Pareto front, the offers and the deal as text. The x axis is the human player's utility. */
export function formatPlotLines(summary: MatchSummary): string[] {
  const {
    front,
    humanOffers: yourOffers,
    agentOffers: theirOffers,
    nash,
    deal,
    noDeal,
    axes: [xAxis, yAxis],
  } = summary;
  // Later marks overwrite earlier marks in the same cell.
  const marks: [mark: string, label: string, points: readonly UtilityPair[]][] = [
    [".", "Pareto front", front],
    ["t", "their offers", theirOffers],
    ["y", "your offers", yourOffers],
    ["x", "no deal", [noDeal]],
    ["N", "Nash point", nash ? [nash] : []],
    ["@", "the deal", deal ? [deal] : []],
  ];
  const computeCellIndex = (value: number, { min, max }: PlotAxis, cellCount: number): number =>
    Math.round(((value - min) / (max - min)) * (cellCount - 1));
  const grid = Array.from({ length: HEIGHT }, () => new Array<string>(WIDTH).fill(" "));
  for (const [mark, , points] of marks) {
    for (const [humanUtility, agentUtility] of points)
      grid[HEIGHT - 1 - computeCellIndex(agentUtility, yAxis, HEIGHT)][
        computeCellIndex(humanUtility, xAxis, WIDTH)
      ] = mark;
  }
  const legend = marks.filter(([, , points]) => points.length > 0).reverse();
  const [minLabel, maxLabel] = [yAxis.min, yAxis.max].map(formatTick);
  const [leftLabel, rightLabel] = [xAxis.min, xAxis.max].map(formatTick);
  const margin = Math.max(minLabel.length, maxLabel.length);
  const indent = " ".repeat(margin + 1);
  return [
    `${indent}${yAxis.title}`,
    ...grid.map((cells, row) => {
      const tick = row === 0 ? maxLabel : row === HEIGHT - 1 ? minLabel : "";
      return `${tick.padStart(margin)} |${cells.join("")}  ${legend[row]?.slice(0, 2).join(" ") ?? ""}`.trimEnd();
    }),
    `${indent}+${"-".repeat(WIDTH)}`,
    `${indent} ${leftLabel.padEnd(10)}${xAxis.title.padEnd(WIDTH - 11 - rightLabel.length)} ${rightLabel}`,
  ];
}
