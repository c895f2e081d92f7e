import { InputError } from "../errors.ts";
import type { NegotiationObject } from "../outcomes/attribute.ts";
import { Outcome } from "../outcomes/outcome.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import { compileFrame, type Frame } from "./frame.ts";
import type { Grammar } from "./grammar.ts";
import type { Session } from "./session.ts";

/** Florea and Kalisz's basic negotiation set. */
export const BASIC_PRIMITIVES = ["Propose", "ModifReq", "Accept", "Reject"] as const;

/** A Propose or a ModifReq carries an object. An Accept or a Reject answers the last one. */
export interface OffersMessage {
  readonly primitive: (typeof BASIC_PRIMITIVES)[number];
  readonly object?: Outcome | NegotiationObject;
  /** The sender's claim that this offer is its last. The protocol gives it no meaning. */
  readonly final?: boolean;
}

export const ACCEPT: OffersMessage = Object.freeze({ primitive: "Accept", object: undefined });
export const REJECT: OffersMessage = Object.freeze({ primitive: "Reject", object: undefined });

export type OffersFrame = Frame<OffersMessage, OutcomeSpace>;

/**
 * Creates the grammar of stacked alternating offers. A deal needs every other party to accept the same offer, so each
 * acceptance has a rule.
 */
export function createAlternatingOffersGrammar(partyCount: number): Grammar {
  const grammar: Record<string, string> = { opening: "Propose answer1" };
  for (let answer = 1; answer < partyCount; answer++) {
    const nextOnAccept = answer + 1 < partyCount ? `answer${answer + 1}` : "deal";
    grammar[`answer${answer}`] = `ModifReq answer1 | Accept ${nextOnAccept} | Reject walkaway`;
  }
  return grammar;
}

/** Creates the alternating-offers frame over `space`, with a deadline of `rounds`. */
export function createOffersFrame(
  space: OutcomeSpace,
  parties: readonly string[],
  rounds: number,
): OffersFrame {
  return compileFrame({
    name: "alternating-offers",
    primitives: BASIC_PRIMITIVES,
    protocol: createAlternatingOffersGrammar(parties.length),
    object: space,
    parties,
    rounds,
    guard: validateOffersMessage,
  });
}

/** Returns the ModifReq message for `outcome`, cached on the outcome. */
export function getCounterOffer(outcome: Outcome): OffersMessage {
  return outcome.counterOffer ?? createCounterOffer(outcome);
}

function createCounterOffer(outcome: Outcome): OffersMessage {
  outcome.counterOffer = Object.freeze({ primitive: "ModifReq", object: outcome });
  return outcome.counterOffer;
}

/** Returns the latest offer, which after a deal is the agreed outcome. */
export function getStandingOffer({ log, turns }: Session<OffersMessage>): Outcome | undefined {
  const turn = findStandingOfferTurn(log, turns);
  return turn < 0 ? undefined : (log[turn].object as Outcome);
}

/** Returns the index of the last offer among the first `turnCount` messages of `log`, or -1. */
export function findStandingOfferTurn(log: readonly OffersMessage[], turnCount: number): number {
  let turn = turnCount - 1;
  while (turn >= 0 && log[turn].object === undefined) turn--;
  return turn;
}

/** Returns the message to log: an offer's object is always an `Outcome`, and an Accept or Reject has none. */
function validateOffersMessage(
  this: OffersFrame,
  message: OffersMessage,
  session: Session<OffersMessage>,
): OffersMessage {
  const { object } = message;
  // Most messages are an outcome's cached counter-offer, which is valid and frozen already.
  if (object instanceof Outcome && object.counterOffer === message && object.space === this.object)
    return message;
  return parseOffersMessage(this.object, message, session);
}

function parseOffersMessage(
  space: OutcomeSpace,
  message: OffersMessage,
  session: Session<OffersMessage>,
): OffersMessage {
  const { primitive, object } = message;
  if (message.final === true && (primitive === "Propose" || primitive === "ModifReq"))
    return { primitive, object: parseOutcome(space, object), final: true };
  if (primitive === "ModifReq") return getCounterOffer(parseOutcome(space, object));
  if (primitive === "Propose") return { primitive, object: parseOutcome(space, object) };
  if (object !== undefined && !parseOutcome(space, object).equals(getStandingOffer(session))) {
    throw new InputError(`${primitive} names an object that is not the offer on the table`);
  }
  return primitive === "Accept" ? ACCEPT : REJECT;
}

/** Converts a message's `object` to an outcome of `space`. @throws InputError If `object` is not in `space`. */
export function parseOutcome(space: OutcomeSpace, object: unknown): Outcome {
  if (!(object instanceof Outcome)) return space.parseOutcome(object);
  return object.space === space ? object : space.parseOutcome(object.toJSON());
}
