import { truncateMiddle } from "../support/format.ts";
import type { ChartData } from "./browser.ts";
import type { Chart, ChartView } from "./chart-view.ts";
import { renderNote } from "./components.ts";
import { formatLabel } from "./figure.ts";
import { html, Markup, toScriptJson } from "./markup.ts";

export interface ChartOptions extends Pick<Chart, "glossary" | "context"> {
  readonly pickers?: readonly string[];
  /** Size limit in bytes. Once the data exceeds it, the remaining views are omitted; the first never is. */
  readonly budget?: number;
}

/** Renders a plot's container, pickers and JSON data. `drawCharts` draws the plot in the browser. */
export function renderChart(title: string, views: Iterable<ChartView>, options: ChartOptions = {}): Markup {
  const { pickers = [], budget = 0, glossary, context } = options;
  const { packed, packedViews, isComplete } = packViews(title, views, budget);
  return html`<figure class="chart" aria-label="${title}">
    <div class="pickers">${pickers.map((picker) => html`<label>${picker}<select></select></label>`)}</div>
    <div class="scroll"><div class="plot"></div></div>
    <figcaption></figcaption>
    <script type="application/json">${new Markup(toScriptJson(packed), [{ title, pickers, views: packedViews, glossary, context }])}</script>
  </figure>${!isComplete && renderNote("Some choices are left out, to keep this page small. run.json has them all.")}`;
}

/** Stores each distinct trace and layout once, because views share most of them. */
function packViews(
  title: string,
  views: Iterable<ChartView>,
  budget: number,
): { packed: ChartData; packedViews: ChartView[]; isComplete: boolean } {
  const packed: ChartData = { title: formatLabel(title, 80), parts: [], views: [] };
  const packedViews: ChartView[] = [];
  const partIndices = new Map<string, number>();
  let byteCount = 0;
  const internPart = (part: object): number => {
    const json = toScriptJson(part);
    return partIndices.getOrInsertComputed(json, () => {
      byteCount += Buffer.byteLength(json);
      return packed.parts.push(part) - 1;
    });
  };
  for (const chartView of views) {
    if (byteCount > budget) return { packed, packedViews, isComplete: false };
    packedViews.push(chartView);
    const { data, layout, choice = [], caption = "", ...widths } = chartView;
    const view = {
      choice: choice.map((option) => truncateMiddle(option, 120)),
      caption,
      data: data.map(internPart),
      layout: internPart(layout),
      ...widths,
    };
    byteCount += Buffer.byteLength(toScriptJson(view));
    packed.views.push(view);
  }
  return { packed, packedViews, isComplete: true };
}
