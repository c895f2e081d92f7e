import type { Outcome } from "../outcomes/outcome.ts";
import type { ArgumentKind, PersuasionArgument, Reaction } from "./arguments.ts";

export const REACTION_TEXTS: Readonly<Record<Reaction, string>> = {
  unmoved: "That changes nothing.",
  persuaded: "You have a point.",
  offended: "I will not be spoken to like that.",
  denies: "That is not so.",
};

const ARGUMENT_FORMATTERS: Readonly<Record<ArgumentKind, (argument: PersuasionArgument) => string>> = {
  CompareO: ({ other }) => `The market has offered ${formatTerms(other as Outcome)}, which is worse for you.`,
  CompareD: ({ about }) => `This deal would give you ${about}.`,
  Remember: ({ about }) => `You promised me a favour on ${about}.`,
  Promise: ({ about, due }) =>
    `If we agree, you can count on me${due === undefined ? "" : ` from day ${due}`}: ${about}.`,
  ThreatForbid: ({ about }) => `Unless we agree, I will not ${about}.`,
  ThreatDo: ({ about }) => `Unless we agree, I will ${about}.`,
};

/** Formats a logged argument as one sentence, without its offer. */
export function formatArgument(argument: PersuasionArgument): string {
  return ARGUMENT_FORMATTERS[argument.primitive](argument);
}

/** Formats an offer as one sentence. */
export function formatOffer(offer: Outcome): string {
  return `I offer ${formatTerms(offer)}.`;
}

function formatTerms(terms: Outcome): string {
  return Object.entries(terms.toJSON())
    .map(([name, value]) => `${name} ${value}`)
    .join(", ");
}
