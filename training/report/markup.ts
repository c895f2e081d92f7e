import { truncateMiddle } from "../support/format.ts";
import type { Chart } from "./chart-view.ts";

/** HTML that is safe to insert into a page without escaping. */
export class Markup {
  readonly source: string;
  /** The charts in `source`, for export. */
  readonly charts: readonly Chart[];

  constructor(source: string, charts: readonly Chart[] = []) {
    this.source = source;
    this.charts = charts;
  }
}

/** `false` and `null` render as the empty string, so templates can use `condition && content`. */
export type HtmlContent = Markup | string | number | false | null | readonly HtmlContent[];

/** Longer texts are truncated, so that no input string can make the page arbitrarily large. */
const MAX_TEXT_LENGTH = 600;

/** Renders a template, escaping every value except `Markup`. Safe between tags and in quoted attributes. */
export function html(literals: TemplateStringsArray, ...contents: readonly HtmlContent[]): Markup {
  const fragments = literals.map(
    (literal, i) => literal.replace(/\n\s+/g, "\n") + renderContent(contents[i] ?? null),
  );
  return new Markup(fragments.join(""), listCharts(contents));
}

/** Serialises `data` for a script element. Escapes `<`, which could close the element or open a comment. */
export function toScriptJson(data: unknown): string {
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}

/** Escapes the special characters of HTML and of Plotly's `%{}` templates as numeric entities. */
export function escapeText(text: string): string {
  return text.replace(/[&<>"{]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function listCharts(content: HtmlContent): readonly Chart[] {
  if (content instanceof Markup) return content.charts;
  return Array.isArray(content) ? content.flatMap(listCharts) : [];
}

function renderContent(content: HtmlContent): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(renderContent).join("");
  return content === false || content === null
    ? ""
    : escapeText(truncateMiddle(String(content), MAX_TEXT_LENGTH));
}
