import type { UtilityPair } from "../../../src/analysis/solutions.ts";
import type { MatchSummary } from "../match-summary.ts";
import { formatTick } from "../plot-axis.ts";
import { createSvgElement } from "./dom.ts";

const LEFT = 60;
const TOP = 12;
const SIZE = 320;
const BOTTOM = TOP + SIZE;
/** A larger front is downsampled to about this many points. */
const MAX_FRONT_POINTS = 400;

/** Plots the Pareto front, the offers and the deal, with the human's utility on the x axis. */
export function renderPlot(summary: MatchSummary): SVGElement {
  const { humanOffers, agentOffers, nash, deal, better, noDeal } = summary;
  const [xAxis, yAxis] = summary.axes;
  const scaleX = (value: number): number => LEFT + (SIZE * (value - xAxis.min)) / (xAxis.max - xAxis.min);
  const scaleY = (value: number): number => BOTTOM - (SIZE * (value - yAxis.min)) / (yAxis.max - yAxis.min);
  const stride = Math.ceil(summary.front.length / MAX_FRONT_POINTS);
  const front = summary.front.filter((_, i, all) => i % stride === 0 || i === all.length - 1);
  const series: [kind: string, label: string, radius: number, points: readonly UtilityPair[]][] = [
    ["front", "Pareto front", 1.5, front],
    ["theirs", "their offers", 3, agentOffers],
    ["yours", "your offers", 3, humanOffers],
    ["no-deal", "no deal", 5, [noDeal]],
    ["nash", "Nash point", 7, nash ? [nash] : []],
    ["better", "a better deal", 4.5, better ? [better] : []],
    ["deal", "the deal", 5.5, deal ? [deal] : []],
  ];

  const grid = [
    ...xAxis.ticks.flatMap((tick) => [
      createSvgElement("path", { class: "grid", d: `M${scaleX(tick)} ${TOP}v${SIZE}` }),
      createSvgElement(
        "text",
        { x: scaleX(tick), y: BOTTOM + 18, "text-anchor": "middle" },
        formatTick(tick),
      ),
    ]),
    ...yAxis.ticks.flatMap((tick) => [
      createSvgElement("path", { class: "grid", d: `M${LEFT} ${scaleY(tick)}h${SIZE}` }),
      createSvgElement("text", { x: LEFT - 8, y: scaleY(tick) + 4, "text-anchor": "end" }, formatTick(tick)),
    ]),
  ];
  const marks = series
    .filter(([, , , points]) => points.length > 0)
    .map(([kind, label, r, points], i) => {
      const legendPosition = { x: LEFT + 115 * (i % 3), y: BOTTOM + 62 + 20 * Math.floor(i / 3) };
      return createSvgElement(
        "g",
        { class: kind },
        createSvgElement("polyline", {
          points: points.map(([x, y]) => `${scaleX(x)},${scaleY(y)}`).join(" "),
        }),
        ...points.map(([x, y]) =>
          createSvgElement(
            "circle",
            { cx: scaleX(x), cy: scaleY(y), r },
            createSvgElement(
              "title",
              {},
              `${xAxis.title}: ${xAxis.formatValue(x)}; ${yAxis.title}: ${yAxis.formatValue(y)}`,
            ),
          ),
        ),
        createSvgElement("circle", { cx: legendPosition.x, cy: legendPosition.y, r }),
        createSvgElement(
          "text",
          { x: legendPosition.x + 12, y: legendPosition.y + 4, stroke: "none" },
          label,
        ),
      );
    });
  const renderAxisTitle = (text: string, transform: string): SVGElement =>
    createSvgElement("text", { transform, "text-anchor": "middle" }, text);
  return createSvgElement(
    "svg",
    {
      viewBox: `0 0 ${LEFT + SIZE + 20} ${BOTTOM + 114}`,
      role: "img",
      "aria-label": "The offers against the Pareto front",
    },
    ...grid,
    renderAxisTitle(xAxis.title, `translate(${LEFT + SIZE / 2} ${BOTTOM + 36})`),
    renderAxisTitle(yAxis.title, `translate(11 ${TOP + SIZE / 2}) rotate(-90)`),
    ...marks,
  );
}
