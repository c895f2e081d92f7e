// Draws the kinds of Plotly trace that the report uses: scatter, stacked bar and heat map.
import { TEXT_COLOUR } from "../figure.ts";
import { type Attributes, createElement, createText } from "./elements.ts";

export type ColourScale = readonly (readonly [position: number, colour: string])[];
type Coordinates = readonly (number | null)[];

/** The fields of a trace that are drawn. */
export interface Trace {
  readonly type: "scatter" | "bar" | "heatmap";
  readonly name?: string;
  readonly mode?: string;
  readonly visible?: "legendonly";
  readonly showlegend?: boolean;
  readonly x?: Coordinates;
  readonly y?: Coordinates;
  /** For a bar, the height of the bars below it. */
  readonly base?: readonly number[];
  readonly z?: readonly Coordinates[];
  readonly zmin?: number;
  readonly zmax?: number;
  readonly colorscale?: ColourScale;
  readonly colorbar?: { readonly title?: { readonly text: string } };
  readonly text?: readonly (string | readonly string[])[];
  readonly textfont?: { readonly color?: string };
  readonly fillcolor?: string;
  readonly error_x?: {
    readonly array: readonly number[];
    readonly arrayminus: readonly number[];
    readonly color: string;
  };
  readonly line?: { readonly color?: string; readonly width?: number; readonly dash?: string };
  readonly marker?: {
    readonly symbol?: string;
    readonly size?: number | readonly number[];
    readonly color?: string | readonly (string | number)[];
    readonly colorscale?: ColourScale;
    readonly cmax?: number;
    readonly opacity?: number;
    /** The gap between an arrow's tip and its point, in pixels. */
    readonly standoff?: number;
  };
}

/** Maps data coordinates to pixels. */
export interface Projection {
  getX(value: number): number;
  getY(value: number): number;
}

const DEFAULT_MARKER_SIZE = 6;
const BAR_WIDTH = 0.8;

/** Draws `trace`. */
export function drawTrace(trace: Trace, projection: Projection): string {
  return { scatter: drawScatter, bar: drawBars, heatmap: drawHeatMap }[trace.type](trace, projection);
}

/** Draws the sample of `trace` in a legend, centred on a point. */
export function drawLegendSample(trace: Trace, x: number, y: number): string {
  const { type, mode = "", marker = {} } = trace;
  const symbol = type === "bar" ? "square" : marker.symbol;
  const color =
    marker.colorscale?.at(-1)?.[1] ?? (typeof marker.color === "string" ? marker.color : undefined);
  const size = typeof marker.size === "number" ? Math.min(11, marker.size) : 10;
  return [
    mode.includes("lines") && createElement("path", { d: `M${x - 12} ${y}h24`, ...getStroke(trace) }),
    (type === "bar" || mode.includes("markers")) &&
      drawMarker(symbol, x, y, size, color ?? trace.line?.color),
  ]
    .filter(Boolean)
    .join("");
}

/** Returns the values at the two ends of a heat map's colour scale. */
export function getColourRange({ z = [], zmin, zmax }: Trace): [number, number] {
  const values = z.flat().filter((value) => value !== null);
  return [zmin ?? Math.min(...values), zmax ?? Math.max(...values)];
}

/** Interpolates `scale`, whose colours are `#rrggbb`, at a position from 0 to 1. */
export function interpolateColour(scale: ColourScale, position: number): string {
  const index = Math.max(
    1,
    scale.findIndex(([stop]) => stop >= Math.min(1, position)),
  );
  const [[start, from], [end, to]] = [scale[index - 1], scale[index]];
  const weight = (position - start) / (end - start);
  const readChannel = (colour: string, offset: number): number =>
    Number.parseInt(colour.slice(offset, offset + 2), 16);
  const channels = [1, 3, 5].map((offset) =>
    Math.round((1 - weight) * readChannel(from, offset) + weight * readChannel(to, offset)),
  );
  return `#${Buffer.from(channels).toString("hex")}`;
}

function drawScatter(trace: Trace, { getX, getY }: Projection): string {
  const { mode = "", x = [], y = [], marker = {}, error_x: errors, fillcolor } = trace;
  const points = x.map((value, i) => (value === null ? null : [getX(value), getY(y[i] as number)]));
  const path = points
    .map((point, i) =>
      point ? `${points[i - 1] ? "L" : "M"}${point.map((value) => value.toFixed(1)).join(" ")}` : "",
    )
    .join("");
  const parts = [
    // Some converters to PDF do not read an alpha channel in a colour.
    fillcolor && createElement("path", { d: path, fill: fillcolor.slice(0, 7), "fill-opacity": 0.15 }),
    mode.includes("lines") && createElement("path", { d: path, ...getStroke(trace) }),
  ];
  for (const [i, point] of points.entries()) {
    if (point === null) continue;
    const [left, top] = point;
    if (errors !== undefined) {
      const [low, high] = [-errors.arrayminus[i], errors.array[i]].map((error) =>
        getX((x[i] as number) + error).toFixed(1),
      );
      const d = `M${low} ${top - 4}v8M${low} ${top}H${high}M${high} ${top - 4}v8`;
      parts.push(createElement("path", { d, stroke: errors.color, "stroke-width": 1.5 }));
    }
    const size = typeof marker.size === "object" ? marker.size[i] : (marker.size ?? DEFAULT_MARKER_SIZE);
    if (!mode.includes("markers") || size === 0) continue;
    const value = typeof marker.color === "object" ? marker.color[i] : (marker.color ?? trace.line?.color);
    const colour =
      typeof value === "number"
        ? interpolateColour(marker.colorscale ?? [], value / (marker.cmax || 1))
        : value;
    const [previousLeft, previousTop] = points[i - 1] ?? point;
    const angle = (Math.atan2(top - previousTop, left - previousLeft) * 180) / Math.PI;
    const transform = `rotate(${angle.toFixed(1)} ${left} ${top}) translate(${-(marker.standoff ?? 0)})`;
    parts.push(
      drawMarker(marker.symbol, left, top, size, colour, {
        opacity: marker.opacity,
        ...(marker.standoff && { transform }),
      }),
    );
    if (mode.includes("text"))
      parts.push(drawLabel(trace.text?.[i] as string, left, top, trace.textfont?.color));
  }
  return parts.filter(Boolean).join("");
}

function drawMarker(
  symbol = "circle",
  x = 0,
  y = 0,
  size = 0,
  colour = TEXT_COLOUR,
  attributes: Attributes = {},
): string {
  const [shape, variant] = symbol.split("-");
  const paint = variant === "open" ? { fill: "none", stroke: colour, "stroke-width": 2 } : { fill: colour };
  const radius = size / 2;
  const diagonal = 1.3 * radius;
  const outline = {
    square: `m${-radius} ${-radius}h${size}v${size}h${-size}z`,
    diamond: `m0 ${-diagonal}l${diagonal} ${diagonal} ${-diagonal} ${diagonal} ${-diagonal} ${-diagonal}z`,
    arrow: `l${-size} ${-0.4 * size}v${0.8 * size}z`,
  }[shape];
  return outline === undefined
    ? createElement("circle", { cx: x, cy: y, r: radius, ...paint, ...attributes })
    : createElement("path", { d: `M${x.toFixed(1)} ${y.toFixed(1)}${outline}`, ...paint, ...attributes });
}

function drawBars({ x = [], y = [], base = [], marker }: Trace, { getX, getY }: Projection): string {
  const halfWidth = (BAR_WIDTH * getBarSpacing(x)) / 2;
  const bars = (x as number[]).map((centre, i) => {
    const [left, top] = [getX(centre - halfWidth), getY(base[i] + (y[i] as number))];
    const size = { width: getX(centre + halfWidth) - left, height: getY(base[i]) - top };
    return y[i] === 0
      ? ""
      : createElement("rect", { x: left, y: top, ...size, fill: marker?.color as string });
  });
  return bars.join("");
}

/** Returns the smallest distance between two neighbouring bars. */
export function getBarSpacing(x: Coordinates): number {
  return x.length < 2 ? 1 : Math.min(...x.slice(1).map((value, i) => (value as number) - (x[i] as number)));
}

function drawHeatMap(trace: Trace, { getX, getY }: Projection): string {
  const [min, max] = getColourRange(trace);
  const size = { width: getX(1) - getX(0) - 1, height: Math.abs(getY(1) - getY(0)) - 1 };
  const cells = (trace.z ?? []).flatMap((row, y) =>
    row.map((value, x) => {
      if (value === null) return "";
      const fill = interpolateColour(trace.colorscale ?? [], max > min ? (value - min) / (max - min) : 0.5);
      const [red, green, blue] = Buffer.from(fill.slice(1), "hex");
      const isDark = 0.3 * red + 0.59 * green + 0.11 * blue < 125;
      const cell = createElement("rect", {
        x: getX(x) - size.width / 2,
        y: getY(y) - size.height / 2,
        ...size,
        fill,
      });
      return cell + drawLabel(trace.text?.[y][x] ?? "", getX(x), getY(y), isDark ? "white" : undefined);
    }),
  );
  return cells.join("");
}

function drawLabel(text: string, x: number, y: number, fill: string | undefined): string {
  return createText(text, x, y, { "text-anchor": "middle", "font-size": 11, fill });
}

function getStroke({ line = {} }: Pick<Trace, "line">): Attributes {
  const dashes = line.dash && "5 4";
  return {
    fill: "none",
    stroke: line.color ?? TEXT_COLOUR,
    "stroke-width": line.width ?? 2,
    "stroke-dasharray": dashes,
  };
}
