// HTML components shared by the report's sections.

import type { TerminationReason } from "../../src/protocol/session.ts";
import { truncateMiddle } from "../support/format.ts";
import type { PairwiseComparison } from "../tournament/comparisons.ts";
import { getVerdict } from "../tournament/leaderboard-summary.ts";
import { type HtmlContent, html, type Markup } from "./markup.ts";

export interface ReportSection {
  readonly id: string;
  readonly title: string;
  /** Text that explains how to read the section. */
  readonly guide: string;
  readonly body: HtmlContent;
}

export const ENDING_LABELS: Readonly<Record<TerminationReason | "forfeit", string>> = {
  deal: "Deal",
  walkaway: "No deal: one side walked away",
  deadline: "No deal by the deadline",
  forfeit: "No deal: one side forfeited",
};

export interface TableColumn<Row> {
  readonly heading: string;
  cell(row: Row): HtmlContent;
}

/** Renders a table. The first column holds the row headers, and stays visible while the others scroll. */
export function renderTable<Row>(columns: readonly TableColumn<Row>[], rows: readonly Row[]): Markup {
  const [headerColumn, ...dataColumns] = columns;
  const renderRow = (row: Row): Markup =>
    html`<tr><th scope="row">${headerColumn.cell(row)}${dataColumns.map(({ cell }) => html`<td>${cell(row)}`)}`;
  return html`<div class="scroll" tabindex="0"><table>
    <thead><tr>${columns.map(({ heading }) => html`<th scope="col">${heading}`)}
    <tbody>${rows.map(renderRow)}</table></div>`;
}

/** Renders a paragraph of small print. */
export function renderNote(content: HtmlContent): Markup {
  return html`<p class="note">${content}</p>`;
}

/** Renders `name` after a dot in its chart colour. */
export function renderNameWithSwatch(name: string, colour: string): Markup {
  return html`<span class="name"><i style="background:${colour}"></i>${truncateMiddle(name, 80)}</span>`;
}

const MAX_LISTED_NAMES = 6;

/** Formats `names` as "a, b and c", or as "a, b, c and 97 more" beyond `MAX_LISTED_NAMES`. */
export function formatNameList(names: readonly string[]): string {
  const listedNames = names.slice(0, MAX_LISTED_NAMES).map((name) => truncateMiddle(name, 60));
  const remainder = names.length > MAX_LISTED_NAMES ? [`${names.length - MAX_LISTED_NAMES} more`] : [];
  return new Intl.ListFormat("en-GB").format([...listedNames, ...remainder]);
}

/** Returns the CSS class of a comparison's lead, which is empty unless the lead is significant. */
export function getVerdictClass(comparison: PairwiseComparison): string {
  const verdict = getVerdict(comparison);
  return verdict === "beats" ? "good" : verdict === "loses to" ? "bad" : "";
}
