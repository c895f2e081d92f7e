import { formatAttributeValue, formatWorthLabel } from "../briefing.ts";
import type { Match } from "../match.ts";
import { createElement, createRow, createScrollRegion } from "./dom.ts";

/** Renders the offers, newest first. Values that differ from the sender's previous offer are bold. */
export function renderHistory(match: Match): HTMLElement[] {
  const { turns, agentSide } = match;
  const { axes } = match.humanView.space;
  const rows = turns.flatMap(({ round, isHuman, offer, isFinal, remarks }, turn) => {
    if (offer === undefined) return [];
    const previousOffer = turns[turn - 2]?.offer ?? offer;
    const values = axes.map((axis, i) => [
      createElement(
        "span",
        { class: previousOffer.codes[i] === offer.codes[i] ? "" : "changed" },
        formatAttributeValue(axis.decode(offer.codes[i])),
      ),
    ]);
    const tableRow = createRow(
      [`${round}. ${isHuman ? "you" : agentSide}${isFinal ? " (final)" : ""}`],
      [
        [match.formatWorth(offer)],
        ...values,
        ...(match.arguments ? [[createElement("span", { class: "said" }, remarks)]] : []),
      ],
    );
    tableRow.className = isHuman ? "yours" : "theirs";
    return [tableRow];
  });
  if (rows.length === 0) return [];
  const headings = createRow(
    ["round"],
    [
      [formatWorthLabel("you", match.humanPreferences)],
      ...axes.map(({ attribute }) => [attribute.name]),
      ...(match.arguments ? [["said"]] : []),
    ],
  );
  const table = createElement(
    "table",
    { class: "history" },
    createElement("thead", {}, headings),
    createElement("tbody", {}, ...rows.reverse()),
  );
  return [createElement("h2", {}, "Offers"), createScrollRegion("Offers", table)];
}
