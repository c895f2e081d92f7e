import type { Outcome } from "../../src/outcomes/outcome.ts";
import { type ArgumentKind, isArgument } from "../../src/persuasion/arguments.ts";
import { formatArgument, formatOffer, REACTION_TEXTS } from "../../src/persuasion/sentences.ts";
import type { Session } from "../../src/protocol/session.ts";
import type { TranscriptEntry } from "../core/transcript.ts";
import type { MarketFrame } from "./model/frame.ts";
import { type MarketMessage, type MarketPrimitive, NEGOTIATOR } from "./model/messages.ts";

const FACILITATOR_PRIMITIVES: readonly MarketPrimitive[] = ["Introduce", "Nobody", "Close"];

/** Creates a run's transcript, without Acknowledge messages. Rounds are counted per negotiation. */
export function createTranscript(
  { parties, rounds, object: marketState }: MarketFrame,
  { log, turns }: Session<MarketMessage>,
): TranscriptEntry[] {
  const entries: TranscriptEntry[] = [];
  let partner = "";
  let day = 0;
  let askCount = 0;
  let round = 1;
  for (const [turn, message] of log.slice(0, turns).entries()) {
    const { primitive } = message;
    const party = turn % 2;
    if (primitive === "Acknowledge") continue;
    if (primitive === "Ask") {
      day = (marketState.history.at(askCount++) ?? marketState.current).day;
      round = 1;
    } else if (primitive === "Propose") partner = message.agent as string;
    else if (party === NEGOTIATOR && log[turn - 1]?.object !== undefined && round < rounds) round++;
    const text = [message.reaction && REACTION_TEXTS[message.reaction], formatMessage(message, day)]
      .filter(Boolean)
      .join(" ");
    if (party !== NEGOTIATOR && FACILITATOR_PRIMITIVES.includes(primitive))
      entries.push({ speaker: "facilitator", day, round, primitive, text });
    else
      entries.push({
        party,
        speaker: party === NEGOTIATOR ? parties[party] : partner,
        day,
        round,
        primitive,
        text,
      });
  }
  return entries;
}

function formatMessage(message: MarketMessage, day: number): string {
  const { primitive, object, agent, agents, about, frame } = message;
  const offer = object && formatOffer(object as Outcome);
  if (isArgument(message)) return `${formatArgument(message)} ${offer}`;
  const textByPrimitive: Readonly<
    Record<Exclude<MarketPrimitive, "Acknowledge" | ArgumentKind>, string | undefined>
  > = {
    Ask: `Day ${day}: who can do ${about}?`,
    Introduce: `Try ${agents?.join(" or ")}${frame ? `, in the frame ${frame.name}` : ""}.`,
    Nobody: "Nobody can today.",
    Propose: `To ${agent}: ${offer}`,
    ModifReq: offer,
    Accept: "Agreed.",
    Reject: "No deal.",
    Leave: "I am leaving the market.",
    Keep: `I keep my promise to ${agent}: ${about}.`,
    Default: `I break my promise to ${agent}: ${about}.`,
    Enforce: `I carry out my threat against ${agent}: ${about}.`,
    Relent: `I drop my threat against ${agent}: ${about}.`,
    Close: "The run is over.",
  };
  return textByPrimitive[primitive as keyof typeof textByPrimitive] as string;
}
