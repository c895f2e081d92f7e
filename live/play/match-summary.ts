import { type Analysis, analyse } from "../../src/analysis/analysis.ts";
import { type FrontPoint, TOLERANCE, type UtilityPair } from "../../src/analysis/solutions.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import type { Preferences } from "../../src/scenarios/preferences.ts";
import { formatDifference } from "./briefing.ts";
import type { Match } from "./match.ts";
import { createPlotAxis, type PlotAxis } from "./plot-axis.ts";

/** A deal whose terms the result states. */
export interface LabelledDeal {
  readonly label: string;
  readonly shortLabel: string;
  readonly outcome: Outcome;
}

/** The analysis of an ended match. Each point is the undiscounted pair [human, agent], each in that side's units. */
export interface MatchSummary {
  readonly headline: string;
  /** Whether the human agreed to less than no deal. */
  readonly isLoss: boolean;
  /** What each side gets, and then how the result compares with other deals. */
  readonly remarks: readonly string[];
  /** Those of the deal, the better deal and the Nash point that exist. */
  readonly deals: readonly LabelledDeal[];
  /** The Pareto front, by ascending human utility. */
  readonly front: readonly UtilityPair[];
  readonly nash: UtilityPair | undefined;
  readonly humanOffers: readonly UtilityPair[];
  readonly agentOffers: readonly UtilityPair[];
  readonly deal: UtilityPair | undefined;
  /** A point of the front that is better than the deal for one side, and no worse for the other. */
  readonly better: UtilityPair | undefined;
  readonly noDeal: UtilityPair;
  readonly axes: readonly [human: PlotAxis, agent: PlotAxis];
}

/** Analyses an ended match, using both sides' preferences. */
export function summarizeMatch(match: Match): MatchSummary {
  const { game, humanPreferences, turns, agentSide } = match;
  const agentPreferences = game.preferences[match.agentParty];
  const analysis = analyse(humanPreferences, agentPreferences);
  const createPoint = (outcome: Outcome): FrontPoint => ({
    outcome,
    utilities: [outcome.getUtility(humanPreferences.utility), outcome.getUtility(agentPreferences.utility)],
  });
  const convertPair = ([human, agent]: UtilityPair): UtilityPair => [
    humanPreferences.toUnits(human),
    agentPreferences.toUnits(agent),
  ];
  const getOfferPoints = (byHuman: boolean): UtilityPair[] =>
    turns.flatMap(({ isHuman, offer }) =>
      offer !== undefined && isHuman === byHuman ? [convertPair(createPoint(offer).utilities)] : [],
    );
  const deal = game.deal && createPoint(game.deal);
  const better = deal && findBetterDeal(deal, analysis);
  const nash = analysis.nash ?? undefined;
  const isLoss = deal !== undefined && deal.utilities[0] < humanPreferences.reservation;
  const series = {
    front: analysis.front.map(({ utilities }) => convertPair(utilities)),
    humanOffers: getOfferPoints(true),
    agentOffers: getOfferPoints(false),
  };
  const noDeal = convertPair([humanPreferences.reservation, agentPreferences.reservation]);
  const listValues = (side: number): number[] =>
    [noDeal, ...Object.values(series).flat()].map((pair) => pair[side]);
  const labelledPoints: [string, string, FrontPoint | undefined][] = [
    ["the deal", "deal", deal],
    ["a better deal", "better", better],
    ["Nash point", "Nash", nash],
  ];
  return {
    ...series,
    headline: formatHeadline(match, isLoss),
    isLoss,
    remarks: [
      formatPayoffs(match),
      formatGain(match),
      ...(match.arguments?.formatObligations(agentSide) ?? []),
      better && formatImprovement(match, deal.utilities, better.utilities),
      deal && !better && !isLoss
        ? "The deal is on the Pareto front: neither of you could gain without the other losing. That says nothing about who gained more."
        : "The Pareto front holds the deals in which neither side can gain without the other losing.",
      formatNashRemark(match, nash),
      !analysis.exact && "The front is an estimate: this scenario has too many deals to search in full.",
    ].filter((remark) => typeof remark === "string"),
    deals: labelledPoints.flatMap(([label, shortLabel, point]) =>
      point ? [{ label, shortLabel, outcome: point.outcome }] : [],
    ),
    nash: nash && convertPair(nash.utilities),
    deal: deal && convertPair(deal.utilities),
    better: better && convertPair(better.utilities),
    noDeal,
    axes: [
      createPlotAxis("you", humanPreferences, listValues(0)),
      createPlotAxis(agentSide, agentPreferences, listValues(1)),
    ],
  };
}

/** Finds the human's best point of the front among those that dominate `deal`. */
function findBetterDeal({ utilities }: FrontPoint, { front }: Analysis): FrontPoint | undefined {
  return front.findLast((point) => {
    const gains = point.utilities.map((utility, side) => utility - utilities[side]);
    return Math.min(...gains) >= -TOLERANCE && Math.max(...gains) > TOLERANCE;
  });
}

function formatHeadline({ humanView, agentSide }: Match, isLoss: boolean): string {
  const lastSender = humanView.sentLastMessage ? "you" : agentSide;
  if (humanView.ending === "deadline") return "No deal: the deadline passed.";
  return humanView.ending === "deal"
    ? `Deal${isLoss ? " at a loss" : ""}: ${lastSender} accepted in round ${humanView.round}.`
    : `No deal: ${lastSender} walked away in round ${humanView.round}.`;
}

function formatPayoffs({ game, humanView, agentParty, agentSide }: Match): string {
  const [human, agent] = [humanView.side, agentParty].map((side) => {
    const preferences = game.preferences[side];
    const payoff = preferences.formatUtility(game.payoff(side));
    const undiscounted = preferences.formatUtility(preferences.payoff(game.deal, 0));
    return preferences.discount < 1 ? `${payoff} after discount (${undiscounted} before)` : payoff;
  });
  return `You get ${human} and ${agentSide} gets ${agent}.`;
}

/** Compares the deal, or else the best offer received, with no deal. */
function formatGain(match: Match): string | undefined {
  const { game, humanView, humanPreferences: preferences } = match;
  const { reservation } = preferences;
  const utility = game.deal ? match.getUtility(game.deal) : humanView.received.bestUtility;
  if (!game.deal && !(utility > reservation)) return undefined;
  const subject = game.deal ? "The deal is" : "The best offer that you received was";
  if (utility === reservation) return `${subject} worth as much to you as no deal.`;
  const [high, low] = [Math.max(utility, reservation), Math.min(utility, reservation)];
  const comparison = `${formatDifference(preferences, high, low, 3)} ${utility > reservation ? "more" : "less"}`;
  return `${subject} worth ${comparison} to you than no deal${formatDiscountNote(preferences)}.`;
}

function formatImprovement(match: Match, deal: UtilityPair, better: UtilityPair): string {
  const { agentSide } = match;
  const side = better[0] - deal[0] > TOLERANCE ? 0 : 1;
  const preferences = side === 0 ? match.humanPreferences : match.game.preferences[match.agentParty];
  const [winner, other] = side === 0 ? ["you", agentSide] : [agentSide, "you"];
  const gain = formatDifference(preferences, better[side], deal[side], 3);
  return `With the better deal, ${winner} could have had ${gain} more at no cost to ${other}${formatDiscountNote(preferences)}.`;
}

function formatNashRemark(
  { game, humanPreferences, agentParty, agentSide }: Match,
  nash?: FrontPoint,
): string {
  if (nash === undefined) return "No deal would have suited both of you.";
  const sides = [humanPreferences, game.preferences[agentParty]];
  const [human, agent] = sides.map((preferences, side) => preferences.formatUtility(nash.utilities[side]));
  return `The Nash point is a standard for a fair deal: it has the largest product of both sides' gains over no deal. It gives you ${human} and ${agentSide} ${agent}${formatDiscountNote(...sides)}.`;
}

function formatDiscountNote(...sides: readonly Preferences[]): string {
  return sides.some(({ discount }) => discount < 1) ? ", before discount" : "";
}
