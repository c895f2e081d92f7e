// Plotly figures as plain data, and their shared theme.

import type { Data, Layout, LayoutAxis } from "plotly.js";
import type { RunRecord } from "../records/record.ts";
import type { Interval } from "../statistics/sampling-distribution.ts";
import { truncateMiddle } from "../support/format.ts";
import { getFeaturedAgents } from "../tournament/leaderboard-summary.ts";
import { escapeText } from "./markup.ts";

export const TEXT_COLOUR = "#1c2430";
export const GREY = "#7b8594";
export const LIGHT_GREY = "#ccd2da";

/** The first six are Okabe and Ito's, which colour-blind readers can tell apart. */
const PALETTE = [
  ...["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#8c564b"],
  ...["#b2df8a", "#b3001b", "#f0e442", "#1b3a4b", "#fcb9a9", "#6b8e23", "#cab2d6", "#00ced1"],
];

const MAX_LABEL_LENGTH = 120;
const LABEL_LINE_LENGTH = 40;

/** Returns the colour at `index` of `palette`, as `#rrggbb`. Past its end, hues advance by the golden angle. */
export function getPaletteColour(index: number, palette: readonly string[] = PALETTE): string {
  if (index < palette.length) return palette[index];
  const lightness = [195, 105, 150][index % 3];
  const channels = [0, 1, 2].map(
    (channel) => lightness + 60 * Math.cos(2.4 * index + (2 * Math.PI * channel) / 3),
  );
  return `#${Buffer.from(channels).toString("hex")}`;
}

const AXIS_DEFAULTS: Partial<LayoutAxis> = {
  automargin: true,
  gridcolor: "#e9ecf0",
  ticks: "",
  zeroline: false,
  title: { standoff: 10, font: { size: 13 } },
};

/** The Plotly template, which each figure's layout overrides. */
export const THEME: Partial<Layout> = {
  font: { family: "system-ui, sans-serif", size: 12, color: TEXT_COLOUR },
  margin: { t: 26, r: 12, b: 12, l: 12, pad: 4 },
  hovermode: "closest",
  hoverlabel: { bgcolor: "white", bordercolor: LIGHT_GREY, align: "left", font: { color: TEXT_COLOUR } },
  showlegend: false,
  legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
  xaxis: AXIS_DEFAULTS,
  yaxis: AXIS_DEFAULTS,
};

/** Wraps and escapes `name`. Plotly interprets tags and templates in titles, legends, ticks and hovers. */
export function formatLabel(name: string, lineLength = LABEL_LINE_LENGTH): string {
  return wrapText(truncateMiddle(name, MAX_LABEL_LENGTH), lineLength);
}

/** Escapes `text`, and breaks it into lines of at most `lineLength` characters, at spaces where it can. */
export function wrapText(text: string, lineLength: number): string {
  const lines = text.match(new RegExp(`.{1,${lineLength}}(?: |$)|.{${lineLength}}`, "gsu")) ?? [];
  return lines.map((line) => escapeText(line.trimEnd())).join("<br>");
}

/** Returns the pixels that one row needs on an axis of `names`. */
export function getRowHeight(names: readonly string[]): number {
  return 8 + 16 * Math.max(1, ...names.map((name) => formatLabel(name).split("<br>").length));
}

/** Creates the shaded band of a curve's confidence intervals. @param colour As `#rrggbb`. */
export function createBandTrace(x: readonly number[], intervals: readonly Interval[], colour: string): Data {
  return {
    type: "scatter",
    mode: "none",
    x: [...x, ...x.toReversed()],
    y: [...intervals.map(([low]) => low), ...intervals.map(([, high]) => high).reverse()],
    fill: "toself",
    fillcolor: `${colour}26`,
    hoverinfo: "skip",
    showlegend: false,
  };
}

/** Creates an axis with `names` at 0, 1, 2... A category axis would merge names that are equal once truncated. */
export function createNamedAxis(names: readonly string[], { downward = false } = {}): Partial<LayoutAxis> {
  const bounds = [-0.5, names.length - 0.5];
  return {
    tickvals: [...names.keys()],
    ticktext: names.map((name) => formatLabel(name)),
    range: downward ? bounds.reverse() : bounds,
    fixedrange: true,
  };
}

/** Creates a lookup that gives each featured agent one palette colour, and every other agent grey. */
export function createColourLookup({ leaderboards }: RunRecord): (agent: string) => string {
  const names = getFeaturedAgents(leaderboards[0]);
  return (agent) => (names.includes(agent) ? getPaletteColour(names.indexOf(agent)) : GREY);
}
