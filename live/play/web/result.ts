import { formatAttributeValue, formatWorthLabel } from "../briefing.ts";
import type { Match } from "../match.ts";
import { type LabelledDeal, summarizeMatch } from "../match-summary.ts";
import { createButton, createElement, createRow, createScrollRegion } from "./dom.ts";
import { renderPlot } from "./plot.ts";

/** Renders an ended match: what each side gets, the terms, and how they compare with other deals. */
export function renderResult(match: Match, playAgain: () => void): HTMLElement {
  const summary = summarizeMatch(match);
  const remarks = summary.remarks.map((remark) => createElement("p", {}, remark));
  const playButton = createButton("Play again", playAgain);
  playButton.className = "main";
  return createElement(
    "section",
    { class: summary.isLoss ? "loss" : "" },
    createElement("h2", { tabindex: -1 }, summary.headline),
    ...remarks.slice(0, 2),
    ...(summary.deals.length > 0 ? [createScrollRegion("Terms", renderTerms(match, summary.deals))] : []),
    playButton,
    createElement(
      "div",
      { class: "ending" },
      createElement("div", {}, ...remarks.slice(2)),
      renderPlot(summary),
    ),
  );
}

/** Renders `deals` side by side. Values that differ from the agreed deal are bold. */
function renderTerms(match: Match, deals: readonly LabelledDeal[]): HTMLElement {
  const { game, humanView } = match;
  const termRows = humanView.space.axes.map((axis, i) =>
    createRow(
      [axis.attribute.name],
      deals.map(({ outcome: { codes } }) => [
        createElement(
          "span",
          { class: game.deal && game.deal.codes[i] !== codes[i] ? "changed" : "" },
          formatAttributeValue(axis.decode(codes[i])),
        ),
      ]),
    ),
  );
  const worthRows = [humanView.side, match.agentParty].map((side) => {
    const preferences = game.preferences[side];
    return createRow(
      [formatWorthLabel(side === humanView.side ? "you" : match.agentSide, preferences)],
      deals.map(({ outcome }) => [preferences.formatUtility(outcome.getUtility(preferences.utility))]),
    );
  });
  return createElement(
    "table",
    { class: "terms" },
    createElement(
      "thead",
      {},
      createRow(
        ["terms"],
        deals.map(({ label }) => [label]),
      ),
    ),
    createElement("tbody", {}, ...termRows),
    createElement("tfoot", {}, ...worthRows),
  );
}
