// The only code that runs in the page.
import type { Layout } from "plotly.js";

export interface ChartData {
  /** Escaped for Plotly. */
  readonly title: string;
  /** Deduplicated traces and layouts, which views reference by index. */
  readonly parts: object[];
  readonly views: {
    readonly choice: readonly string[];
    readonly caption: string;
    readonly data: readonly number[];
    readonly layout: number;
    readonly minWidth?: number;
    readonly maxWidth?: number;
  }[];
}

// The DOM subset that is used. TypeScript's DOM library would declare `document` for the whole project.
interface PageElement {
  textContent: string;
  value: string;
  hidden: boolean;
  readonly parentElement: PageElement;
  readonly style: { minWidth: string; maxWidth: string; height: string };
  querySelector(selector: string): PageElement;
  querySelectorAll(selector: string): Iterable<PageElement>;
  replaceChildren(...children: PageElement[]): void;
  addEventListener(type: "change", listener: () => void): void;
}

interface BrowserGlobals {
  readonly document: PageElement;
  readonly Option: new (text: string, value: string) => PageElement;
  readonly Plotly: {
    readonly Icons: { readonly camera: object };
    newPlot(plot: PageElement, data: object[], layout: object, config: object): void;
    downloadImage(figure: { data: object[]; layout: object }, options: object): void;
  };
  matchMedia(query: string): { readonly matches: boolean };
}

/**
 * Draws every chart, and redraws a chart when one of its pickers changes.
 * This function's source is embedded in the page, so it must not reference any module-level value.
 */
export function drawCharts(
  { document, Option, Plotly, matchMedia }: BrowserGlobals,
  theme: Partial<Layout>,
): void {
  const isTouchDevice = matchMedia("(pointer: coarse)").matches;
  for (const chart of document.querySelectorAll(".chart")) {
    const { title, parts, views }: ChartData = JSON.parse(chart.querySelector("script").textContent);
    const pickers = [...chart.querySelectorAll("select")];
    const plot = chart.querySelector(".plot");
    const drawSelectedView = (): void => {
      // Each picker lists the options that match the preceding pickers, and keeps its value if still listed.
      let matchingViews = views;
      for (const [i, picker] of pickers.entries()) {
        const options = [...new Set(matchingViews.map(({ choice }) => choice[i]))];
        const selectedOption = options.includes(picker.value) ? picker.value : options[0];
        picker.replaceChildren(...options.map((option) => new Option(option, option)));
        picker.value = selectedOption;
        picker.parentElement.hidden = options.length < 2;
        matchingViews = matchingViews.filter(({ choice }) => choice[i] === selectedOption);
      }
      const [{ choice, caption, data, layout, minWidth = 0, maxWidth }] = matchingViews;
      // Plotly mutates its arguments.
      const [{ height, ...viewLayout }, ...traces]: [Partial<Layout>, ...object[]] = structuredClone([
        parts[layout],
        ...data.map((partIndex) => parts[partIndex]),
      ]);
      chart.querySelector("figcaption").textContent = caption;
      plot.style.height = `${height}px`;
      plot.style.minWidth = `${minWidth}px`;
      plot.style.maxWidth = maxWidth ? `${maxWidth}px` : "";
      const layoutWithTheme = { ...viewLayout, template: { layout: theme } };
      // Plotly would parse the names as HTML.
      const subtitle = choice.filter(Boolean).join(" · ").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      const downloadView = (): void =>
        Plotly.downloadImage(
          {
            data: traces,
            layout: {
              ...layoutWithTheme,
              title: { text: title, subtitle: { text: subtitle } },
              margin: { t: 70 },
              showlegend: traces.some((trace) => "name" in trace),
              legend: { orientation: "v", x: 1.02, y: 1, yanchor: "top" },
            },
          },
          {
            format: "svg",
            filename: `${title} ${subtitle}`
              .match(/[\p{L}\d]+/gu)
              ?.join("-")
              .toLowerCase()
              .slice(0, 120),
            width: Math.max(900, minWidth + 200),
            height: Math.max(500, height ?? 0),
          },
        );
      // Listed in full, as the default buttons include one that uploads the chart.
      const modeBarButtons = [[{ name: "Download as SVG", icon: Plotly.Icons.camera, click: downloadView }]];
      // On a phone, a drag must scroll the page.
      Plotly.newPlot(
        plot,
        traces,
        { ...layoutWithTheme, dragmode: !isTouchDevice && "zoom" },
        { responsive: true, displaylogo: false, modeBarButtons },
      );
    };
    chart.addEventListener("change", drawSelectedView);
    drawSelectedView();
  }
}
