import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { isArgument } from "../../../src/persuasion/arguments.ts";
import { formatArgument, formatOffer, REACTION_TEXTS } from "../../../src/persuasion/sentences.ts";
import type { PersuasionMessage } from "./messages.ts";

/** Formats a logged message as sentences: its reaction, its argument and its offer. */
export function formatPersuasionMessage(message: PersuasionMessage, parties: readonly string[]): string {
  const { primitive, object, reaction, to } = message;
  return [
    reaction && REACTION_TEXTS[reaction],
    to !== undefined && parties.length > 2 && `To ${parties[to]}:`,
    isArgument(message) && formatArgument(message),
    object ? formatOffer(object as Outcome) : primitive === "Accept" ? "Agreed." : "No deal.",
  ]
    .filter(Boolean)
    .join(" ");
}
