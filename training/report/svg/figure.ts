// Lays out a chart as a standalone SVG file. Plotly cannot do that without a browser.
import type { Shape } from "plotly.js";
import type { ChartView } from "../chart-view.ts";
import { GREY, TEXT_COLOUR, wrapText } from "../figure.ts";
import { type Axis, listRoundValues, resolveAxis } from "./axis.ts";
import { createElement, createText, FONT_SIZE, LINE_HEIGHT, measureText } from "./elements.ts";
import {
  drawLegendSample,
  drawTrace,
  getBarSpacing,
  getColourRange,
  interpolateColour,
  type Projection,
  type Trace,
} from "./traces.ts";

/** The plain texts that let a figure be read without its page. */
export interface FigureLabels {
  readonly title: string;
  readonly notes: readonly string[];
}

/** A horizontal strip of the figure, drawn from the origin. */
interface Block {
  readonly height: number;
  readonly content: string;
}

const DEFAULT_WIDTH = 760;
const MARGIN = 16;
const GAP = 8;
const MIN_PLOT_HEIGHT = 300;
const COLOUR_BAR = { width: 70, stepCount: 40 };
const GRID_COLOUR = "#e3e7ec";

/** Renders `view` with a title, a legend, labelled axes and notes. */
export function renderSvg(view: ChartView, { title, notes }: FigureLabels): string {
  const traces = stackBars((view.data as Trace[]).filter(({ visible }) => visible !== "legendonly"));
  const yLabelWidth = Math.max(
    0,
    ...(view.layout.yaxis?.ticktext ?? []).map((text) => measureText(text).width),
  );
  const width = Math.max(DEFAULT_WIDTH, (view.minWidth ?? 0) + yLabelWidth);
  const blocks = [
    drawParagraph(title, width / 1.3, { "font-size": 14, "font-weight": "bold" }),
    drawLegend(traces, width),
    drawPlot(view, traces, width),
    ...notes.map((note) => drawParagraph(note, width, { "font-size": 11, fill: "#566171" })),
  ];
  let top = MARGIN;
  const groups = blocks.map(({ height, content }) => {
    const group = createElement("g", { transform: `translate(${MARGIN} ${top})` }, content);
    top += height + GAP;
    return group;
  });
  const size = { width: Math.ceil(width) + 2 * MARGIN, height: Math.ceil(top) + MARGIN - GAP };
  const style = { "font-family": "Helvetica, Arial, sans-serif", "font-size": FONT_SIZE, fill: TEXT_COLOUR };
  const root = {
    xmlns: "http://www.w3.org/2000/svg",
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    ...style,
  };
  return `${createElement("svg", root, [createElement("rect", { ...size, fill: "white" }), ...groups].join("\n"))}\n`;
}

function stackBars(traces: readonly Trace[]): Trace[] {
  let heights: number[] = [];
  return traces.map((trace) => {
    if (trace.type !== "bar") return trace;
    const base = (trace.y ?? []).map((_, i) => heights[i] ?? 0);
    heights = base.map((height, i) => height + (trace.y?.[i] ?? 0));
    return { ...trace, base };
  });
}

function drawParagraph(plainText: string, width: number, style: Record<string, string | number>): Block {
  const text = wrapText(plainText, Math.floor(width / (0.46 * FONT_SIZE)));
  const { height } = measureText(text);
  return { height, content: createText(text, 0, height / 2, style) };
}

function drawLegend(traces: readonly Trace[], width: number): Block {
  let [left, top, rowHeight] = [0, 0, 0];
  let content = "";
  for (const trace of traces) {
    if (trace.name === undefined || trace.showlegend === false || trace.x?.length === 0) continue;
    const size = measureText(trace.name);
    if (left + size.width + 30 > width) [left, top, rowHeight] = [0, top + rowHeight, 0];
    content +=
      drawLegendSample(trace, left + 12, top + LINE_HEIGHT / 2) +
      createText(trace.name, left + 30, top + size.height / 2);
    left += size.width + 40;
    rowHeight = Math.max(rowHeight, size.height + 4);
  }
  return { height: top + rowHeight, content };
}

function drawPlot({ layout }: ChartView, traces: readonly Trace[], width: number): Block {
  const { shapes = [], annotations = [] } = layout;
  const hasBars = traces.some(({ base }) => base);
  const xAxis = resolveAxis(layout.xaxis, listValues(traces, shapes, "x"));
  const yAxis = resolveAxis(
    { ...(hasBars && { rangemode: "tozero" }), ...layout.yaxis },
    listValues(traces, shapes, "y"),
  );
  const heatMap = traces.find(({ colorbar }) => colorbar);
  const getTickWidth = ({ ticks }: Axis): number =>
    Math.max(0, ...ticks.map(({ text }) => measureText(text).width));

  const xTickWidth = getTickWidth(xAxis);
  const yTitleWidth = yAxis.title === "" ? 0 : measureText(yAxis.title).height + GAP;
  const isRotated =
    xTickWidth * xAxis.ticks.length > 0.95 * (width - yTitleWidth - getTickWidth(yAxis) - COLOUR_BAR.width);
  const rotatedExtent = Math.SQRT1_2 * xTickWidth + LINE_HEIGHT;
  const left = Math.max(yTitleWidth + getTickWidth(yAxis) + GAP, isRotated ? rotatedExtent - MARGIN : 0);
  const right = width - (heatMap ? COLOUR_BAR.width : GAP);
  const hasNamedRows = layout.yaxis?.ticktext !== undefined;
  const height = hasNamedRows
    ? Math.max(getRowHeight(yAxis, traces) * yAxis.ticks.length, measureText(yAxis.title).width)
    : Math.max(MIN_PLOT_HEIGHT, (layout.height ?? 0) - 70);
  const getPaperX = (fraction: number): number => left + fraction * (right - left);
  const getPaperY = (fraction: number): number => (1 - fraction) * height;
  const projection: Projection = {
    getX: (value) => getPaperX(xAxis.getFraction(value)),
    getY: (value) => getPaperY(yAxis.getFraction(value)),
  };
  const drawLine = (
    x1: number,
    y1: number,
    x2: number,
    y2: number,
    stroke = GRID_COLOUR,
    dashes?: string,
  ): string => createElement("line", { x1, y1, x2, y2, stroke, "stroke-dasharray": dashes });

  const xTickHeight = isRotated
    ? rotatedExtent
    : Math.max(0, ...xAxis.ticks.map(({ text }) => measureText(text).height));
  const xTitleHeight = xAxis.title === "" ? 0 : measureText(xAxis.title).height;
  const parts = [
    ...xAxis.ticks.map(({ value, text }) => {
      const x = projection.getX(value);
      const label = isRotated
        ? createText(text, x, height + GAP, {
            "text-anchor": "end",
            transform: `rotate(-45 ${x} ${height + GAP})`,
          })
        : createText(text, x, height + 4 + measureText(text).height / 2, { "text-anchor": "middle" });
      return (xAxis.hasGrid ? drawLine(x, 0, x, height) : "") + label;
    }),
    ...yAxis.ticks.map(({ value, text }) => {
      const y = projection.getY(value);
      return (
        (yAxis.hasGrid ? drawLine(left, y, right, y) : "") +
        createText(text, left - 6, y, { "text-anchor": "end" })
      );
    }),
    createText(xAxis.title, getPaperX(0.5), height + xTickHeight + GAP + xTitleHeight / 2, {
      "text-anchor": "middle",
    }),
    drawVerticalTitle(yAxis.title, (yTitleWidth - GAP) / 2, height / 2),
    ...shapes.map((shape) => {
      const [x1, x2] = [shape.x0, shape.x1]
        .map(Number)
        .map(shape.xref === "paper" ? getPaperX : projection.getX);
      const [y1, y2] = [shape.y0, shape.y1]
        .map(Number)
        .map(shape.yref === "paper" ? getPaperY : projection.getY);
      return drawLine(x1, y1, x2, y2, GREY, "5 4");
    }),
    ...traces.map((trace) => drawTrace(trace, projection)),
    ...annotations.map(({ text = "", x, y, yshift = 0 }) =>
      createText(text, getPaperX(Number(x)), getPaperY(Number(y)) - yshift + measureText(text).height / 2),
    ),
    heatMap ? drawColourBar(heatMap, right + GAP, height) : "",
  ];
  return { height: height + xTickHeight + GAP + xTitleHeight, content: parts.join("\n") };
}

function getRowHeight({ ticks }: Axis, traces: readonly Trace[]): number {
  const minHeight = traces.some(({ z }) => z) ? Math.max(24, 150 / ticks.length) : 20;
  return Math.max(minHeight, ...ticks.map(({ text }) => measureText(text).height + 4));
}

/** Lists the coordinates that the axis must include. */
function listValues(traces: readonly Trace[], shapes: readonly Partial<Shape>[], axis: "x" | "y"): number[] {
  const listExtent = (trace: Trace, value: number, i: number): number[] => {
    const { base, error_x: errors } = trace;
    if (axis === "y") return [value + (base?.[i] ?? 0)];
    if (errors) return [value - errors.arrayminus[i], value + errors.array[i]];
    return base ? [-0.5, 0.5].map((offset) => value + offset * getBarSpacing(trace.x ?? [])) : [value];
  };
  return [
    ...traces.flatMap((trace) =>
      (trace[axis] ?? []).flatMap((value, i) => (value === null ? [] : listExtent(trace, value, i))),
    ),
    ...shapes.filter((shape) => shape[`${axis}ref`] !== "paper").map((shape) => Number(shape[`${axis}0`])),
  ];
}

function drawVerticalTitle(text: string, x: number, y: number): string {
  return createText(text, x, y, { "text-anchor": "middle", transform: `rotate(-90 ${x} ${y})` });
}

function drawColourBar(trace: Trace, left: number, height: number): string {
  const [min, max] = getColourRange(trace);
  if (max === min) return "";
  const { stepCount } = COLOUR_BAR;
  const steps = Array.from({ length: stepCount }, (_, i) => {
    const fill = interpolateColour(trace.colorscale ?? [], 1 - i / (stepCount - 1));
    return createElement("rect", {
      x: left,
      y: (i * height) / stepCount,
      width: 10,
      height: height / stepCount + 0.5,
      fill,
    });
  });
  const ticks = listRoundValues(min, max).map((value) =>
    createText(`${Number(value.toPrecision(8))}`, left + 14, (height * (max - value)) / (max - min)),
  );
  return [
    ...steps,
    ...ticks,
    drawVerticalTitle(trace.colorbar?.title?.text ?? "", left + 58, height / 2),
  ].join("");
}
