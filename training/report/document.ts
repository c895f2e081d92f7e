import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { drawCharts } from "./browser.ts";
import type { ReportSection } from "./components.ts";
import { THEME } from "./figure.ts";
import { html, Markup, toScriptJson } from "./markup.ts";
import { createSecurityPolicy } from "./security-policy.ts";
import { STYLE } from "./style.ts";

export interface ReportContent {
  /** One line that identifies the run. */
  readonly subject: string;
  readonly header: Markup;
  readonly sections: readonly ReportSection[];
}

/** Renders a self-contained HTML document. */
export function renderDocument({ subject, header, sections }: ReportContent): string {
  const plotlySource = readFileSync(
    createRequire(import.meta.url).resolve("plotly.js-cartesian-dist-min"),
    "utf8",
  );
  // Browsers normalise line endings before they compute a script's hash.
  const scripts = [plotlySource, `(${drawCharts})(window, ${toScriptJson(THEME)});`].map((script) =>
    script.replaceAll("\r\n", "\n"),
  );
  return html`<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${createSecurityPolicy(scripts)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${subject}</title>
    <link rel="icon" href="data:,">
    <style>${new Markup(STYLE)}</style>
    <header>${header}</header>
    <nav>${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>
    <noscript><p class="alert">The charts need JavaScript.</p></noscript>
    <main>${sections.map(
      ({ id, title, guide, body }) =>
        html`<section id="${id}"><h2>${title}</h2><p class="guide">${guide}</p>${body}</section>`,
    )}</main>
    ${scripts.map((script) => html`<script>${new Markup(script)}</script>`)}
    </html>
  `.source;
}
