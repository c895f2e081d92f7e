// What a person is told before they play.
import type { Attribute, Value } from "../../src/outcomes/attribute.ts";
import { OutcomeBuilder } from "../../src/outcomes/outcome-builder.ts";
import type { Preferences } from "../../src/scenarios/preferences.ts";
import type { Match } from "./match.ts";

/** How much one attribute matters to the human player. */
export interface AttributeImportance {
  readonly attribute: Attribute;
  /** The attribute's value in the player's best outcome. */
  readonly bestValue: Value | undefined;
  /** The largest utility loss from changing only this attribute of that outcome. */
  readonly utilityRange: number;
  /** `utilityRange` as text, in the player's units. */
  readonly stakeText: string;
  readonly description: string | undefined;
}

/** An attribute with more levels is sampled at this many evenly spaced levels. */
const MAX_SAMPLED_LEVELS = 5_000;

/** Lists the descriptions of the scenario and of the human's side. The agent's side may describe its limits. */
export function listDescriptions({ context: { descriptions }, humanView }: Match): string[] {
  return [descriptions?.scenario, new Map(descriptions?.parties).get(humanView.name)].flatMap(
    (text) => text ?? [],
  );
}

/** Formats the rules of a match for the human player, one sentence group per line. */
export function formatRules(match: Match, agentName: string): string[] {
  const { game, humanView, humanPreferences: preferences, agentSide } = match;
  const { utility } = game.scenario.profiles[humanView.side];
  const roundsText = humanView.rounds === 1 ? "is 1 round" : `are ${humanView.rounds} rounds`;
  return [
    `You are ${humanView.name}, and ${agentName} plays ${agentSide}. There ${roundsText}, and ${humanView.opens ? "you open" : "it opens"}.`,
    match.context.hiddenDeadline &&
      "It is not told the deadline, so it does not know when you will stop replying.",
    `Your best deal is worth ${preferences.formatUtility(humanView.index.best)} to you, and no deal ${preferences.formatUtility(humanView.reservation)}.`,
    game.hasUnknownCounterpart &&
      `The scenario has no profile for ${game.frame.parties[1]}, so its preferences and all figures about them come from one random draw.`,
    humanView.discount < 1 &&
      `Delay costs you: at the deadline, all is worth ${humanView.discount} times as much. Figures are before this discount unless they say otherwise.`,
    match.arguments?.formatDesires(),
    utility.type === "formula" && `Your formula: ${utility.formula.replace(/\s+/g, " ").trim()}`,
  ].filter((line) => typeof line === "string");
}

/** Formats the heading of undiscounted utilities, which says so if `preferences` has a discount. */
export function formatWorthLabel(partyName: string, preferences: Preferences): string {
  return `worth to ${partyName}${preferences.discount < 1 ? ", before discount" : ""}`;
}

/** Formats the difference between two utilities in the units of `preferences`. */
export function formatDifference(preferences: Preferences, high: number, low: number, decimals = 2): string {
  const difference = preferences.toUnits(high) - preferences.toUnits(low);
  return preferences.utility.units?.formatValue(difference) ?? difference.toFixed(decimals);
}

/** Computes the importance of each attribute to the human player. */
export function computeAttributeImportances({
  humanView: { space, index, utility },
  humanPreferences,
  context,
}: Match): AttributeImportance[] {
  const bestOutcome = index.outcomeAt(0);
  const descriptions = new Map(context.descriptions?.attributes);
  const builder = new OutcomeBuilder(space);
  return space.axes.map((axis, axisIndex): AttributeImportance => {
    builder.copyOutcome(bestOutcome);
    const sampleCount = Math.min(axis.levelCount, MAX_SAMPLED_LEVELS);
    let utilityRange = 0;
    for (let i = 0; i < sampleCount; i++) {
      builder.setLevel(axisIndex, Math.round((i / Math.max(1, sampleCount - 1)) * (axis.levelCount - 1)));
      utilityRange = Math.max(utilityRange, index.best - utility.of(builder));
    }
    return {
      attribute: axis.attribute,
      bestValue: axis.decode(bestOutcome.codes[axisIndex]),
      utilityRange,
      stakeText: formatDifference(humanPreferences, index.best, index.best - utilityRange),
      description: descriptions.get(axis.attribute.name),
    };
  });
}

/** Formats an attribute value in the form that the player types. */
export function formatAttributeValue(value: Value | undefined): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value === undefined ? "-" : String(value);
}
