// Text output of the terminal game.
import {
  computeAttributeImportances,
  formatAttributeValue,
  formatRules,
  listDescriptions,
} from "../../live/play/briefing.ts";
import type { Match, MatchTurn } from "../../live/play/match.ts";
import type { MatchSummary } from "../../live/play/match-summary.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { formatAttributeValues } from "../inspect.ts";
import { formatColumns } from "../output.ts";
import { formatPlotLines } from "./plot.ts";

/** Formats the rules and the human player's preferences. */
export function formatBriefingLines(match: Match, agentName: string): string[] {
  const rows = computeAttributeImportances(match).map(
    ({ attribute, bestValue: best, stakeText, description }, attributeIndex) => [
      `${attributeIndex + 1} ${attribute.name}`,
      stakeText,
      formatAttributeValue(best),
      formatAttributeValues(attribute).replace(/^true, false/, "yes, no") +
        (description ? `; ${description}` : ""),
    ],
  );
  return [
    ...listDescriptions(match),
    ...formatRules(match, agentName),
    "",
    ...formatColumns([["attribute", "at stake", "best for you", "values"], ...rows], 4),
    ...(match.arguments ? ["", "Your arguments:", ...formatArgumentLines(match)] : []),
  ];
}

/** Formats the list of commands, with an example offer for the scenario. */
export function formatHelpLines(match: Match): string[] {
  const { axes } = match.humanView.space;
  const axis = axes.find(({ levelCount: levels }) => levels > 1) ?? axes[0];
  const example = `${axis.attribute.name}=${formatAttributeValue(axis.decode(axis.getCode(axis.levelCount >> 1)))}`;
  return formatColumns(
    [
      [example, "send your offer with changes; names and values may be cut short"],
      ["offer", "send your offer as it is (at first, the best for you)"],
      ["theirs CHANGES", "send their last offer with changes"],
      ["final CHANGES", "send your offer with changes, and call it your last"],
      ["try CHANGES", "see what an offer is worth to you, without sending it"],
      ["accept, reject", "take their last offer, or walk away"],
      ...(match.arguments
        ? [
            ["argue N", 'add argument N to your next offer; "argue" lists them'],
            ["react HOW", "answer their argument in your next move: unmoved, persuaded, offended or denies"],
          ]
        : []),
      ["show, help, quit", "see the attributes or this list again, or leave"],
    ],
    2,
  ).map((line) => `  ${line}`);
}

/** Formats the numbered list of the arguments that the human player can make. */
export function formatArgumentLines(match: Match): string[] {
  const options = match.arguments?.options ?? [];
  return options.length === 0
    ? ["You have no argument to make."]
    : options.map(({ label }, index) => `  ${index + 1} ${label}`);
}

/** Formats `offer` with the human player's utility. `*` marks values that differ from `previousOffer`. */
export function formatOfferLine(
  match: Match,
  label: string,
  offer: Outcome,
  previousOffer?: Outcome,
): string {
  const values = offer.space.axes.map((axis, attributeIndex) => {
    const changed =
      previousOffer !== undefined && previousOffer.codes[attributeIndex] !== offer.codes[attributeIndex];
    return `${axis.attribute.name}=${formatAttributeValue(axis.decode(offer.codes[attributeIndex]))}${changed ? "*" : ""}`;
  });
  const width = Math.max(match.agentSide.length, "you".length, "better".length);
  return `${label.padStart(width)} [${match.formatWorth(offer)}] ${values.join(", ")}`;
}

/** Formats the offers from `startTurn` on, each compared with its sender's previous offer. */
export function formatTurnLines(match: Match, startTurn: number): string[] {
  const { turns } = match;
  const formatTurn = ({ isHuman: yours, offer, isFinal, remarks }: MatchTurn, turn: number): string[] =>
    turn < startTurn || offer === undefined
      ? []
      : [
          formatOfferLine(match, yours ? "you" : match.agentSide, offer, turns[turn - 2]?.offer) +
            (isFinal ? " (final)" : ""),
          ...(remarks ? [`       "${remarks}"`] : []),
        ];
  return turns.flatMap(formatTurn);
}

/** Formats the result of a finished match, with its plot. */
export function formatSummaryLines(match: Match, summary: MatchSummary): string[] {
  const { deal } = match.game;
  return [
    "",
    summary.headline,
    ...summary.deals.map(({ shortLabel, outcome }) => formatOfferLine(match, shortLabel, outcome, deal)),
    "",
    ...formatPlotLines(summary),
    "",
    ...summary.remarks,
  ];
}
