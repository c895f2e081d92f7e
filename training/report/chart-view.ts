import type { Data, Layout, PlotData } from "plotly.js";

/** Plotly accepts a heat map's texts as two-dimensional arrays, although its type declarations do not. */
type HeatMapTrace = Omit<Partial<PlotData>, "text" | "hovertext"> & {
  text: string[][];
  hovertext: string[][];
};

/** The Plotly figure that a chart shows for one combination of picker values. */
export interface ChartView {
  readonly data: readonly (Data | HeatMapTrace)[];
  readonly layout: Partial<Layout>;
  /** The selected option of each picker. */
  readonly choice?: readonly string[];
  readonly caption?: string;
  /** In pixels. On a narrower page, the plot scrolls horizontally. */
  readonly minWidth?: number;
  readonly maxWidth?: number;
}

export interface Chart {
  readonly title: string;
  readonly pickers: readonly string[];
  readonly views: readonly ChartView[];
  /** The meanings of legend entries, by name. An exported figure lists those that it shows. */
  readonly glossary?: ReadonlyMap<string, string>;
  /** What an exported figure must state, and the page states outside the chart. */
  readonly context?: string;
}
