import { createSlug } from "../records/output-directory.ts";
import type { ChartView } from "./chart-view.ts";
import type { ReportContent } from "./document.ts";
import { html } from "./markup.ts";
import { renderSvg } from "./svg/figure.ts";

/** A chart with pickers can have thousands of views. The page downloads any of them. */
const MAX_VIEWS_PER_CHART = 6;

/** Renders the report's charts as SVG, by file name. */
export function renderFigureFiles({ subject, sections }: ReportContent): Map<string, string> {
  const files = new Map<string, string>();
  for (const { guide, body } of sections) {
    for (const { title, pickers, views, glossary, context = "" } of html`${body}`.charts) {
      for (const view of selectViews(views)) {
        const { choice = [], caption = "" } = view;
        const selections = choice.flatMap((option, i) => (option === "" ? [] : `${pickers[i]}: ${option}.`));
        const names = view.data.map(({ name = "" }) => name).filter((name) => glossary?.has(name));
        const meanings = names.map((name) => `${name}: ${glossary?.get(name)}.`);
        const notes = [
          [caption.replace(/[^.]$/, "$&."), ...selections].join(" ").trim(),
          guide,
          context,
          meanings.join(" "),
          subject,
        ].filter((note) => note !== "");
        const varyingOptions = choice.filter((option, i) =>
          views.some((other) => other.choice?.[i] !== option),
        );
        const stem = [title, ...varyingOptions]
          .map(createSlug)
          .filter(Boolean)
          .join("-")
          .toLowerCase()
          .slice(0, 120);
        let name = `${stem}.svg`;
        for (let suffix = 2; files.has(name); suffix++) name = `${stem}-${suffix}.svg`;
        files.set(name, renderSvg(view, { title, notes }));
      }
    }
  }
  return files;
}

/** Selects views in turn from each option of the first picker, such as each agent. */
function selectViews(views: readonly ChartView[]): ChartView[] {
  const groups = [...Map.groupBy(views, ({ choice }) => choice?.[0]).values()];
  const ranks = [...Array(MAX_VIEWS_PER_CHART).keys()];
  return ranks.flatMap((rank) => groups.flatMap((group) => group[rank] ?? [])).slice(0, MAX_VIEWS_PER_CHART);
}
