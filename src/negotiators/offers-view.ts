import { assertIntegerInRange } from "../errors.ts";
import type { OfferIndex } from "../offer-search/offer-index.ts";
import { Outcome } from "../outcomes/outcome.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import {
  findStandingOfferTurn,
  getCounterOffer,
  type OffersFrame,
  type OffersMessage,
} from "../protocol/alternating-offers.ts";
import { isPrimitiveAllowed } from "../protocol/engine.ts";
import { getElapsedTime, getSender, type Session, type TerminationReason } from "../protocol/session.ts";
import type { Random } from "../random.ts";
import type { Preferences } from "../scenarios/preferences.ts";
import type { Utility } from "../utilities/utility.ts";
import type { Negotiator, NegotiatorFactory } from "./negotiator.ts";
import { OfferHistory, type OfferSelection } from "./offer-history.ts";

export type OffersNegotiator = Negotiator<OffersMessage>;
export type OffersFactory = NegotiatorFactory<OffersView, OffersMessage>;

/** One side's information in alternating offers: the rules, the messages and that side's preferences. */
export class OffersView {
  /** The index in `frame.parties`. */
  readonly side: number;
  /** The party's name. */
  readonly name: string;
  readonly space: OutcomeSpace;
  /** The deadline. */
  readonly rounds: number;
  readonly utility: Utility;
  readonly index: OfferIndex;
  readonly reservation: number;
  readonly discount: number;
  readonly sent: OfferHistory;
  /** The standing offer at each of this side's turns, so the last is the one that an Accept accepts. */
  readonly received: OfferHistory;
  /** The `received` offers that every other party made or accepted. With two parties, it is `received`. */
  readonly unanimous: OfferHistory;
  /** For each other party, from the one that moves next: the offers that it made or accepted. */
  readonly counterparts: readonly OfferHistory[];
  readonly partyCount: number;
  /** This side's random stream. Using no other source of randomness keeps a run reproducible. */
  readonly random: Random;
  /** The offers that each party made, by party index, and then every other history. */
  private readonly histories: readonly OfferHistory[];
  readonly #frame: OffersFrame;
  readonly #session: Session<OffersMessage>;

  constructor(
    frame: OffersFrame,
    session: Session<OffersMessage>,
    side: number,
    preferences: Preferences,
    random: Random,
  ) {
    this.#frame = frame;
    this.#session = session;
    this.side = side;
    this.name = frame.parties[side];
    this.space = frame.object;
    this.rounds = frame.rounds;
    this.utility = preferences.utility;
    this.index = preferences.index;
    this.reservation = preferences.reservation;
    this.discount = preferences.discount;
    this.random = random;
    const partyCount = frame.parties.length;
    const histories = frame.parties.map((_, party) => new OfferHistory(session, party, preferences.utility));
    // With two parties every Accept is a deal, so each selection lists the other party's offers.
    const addHistory = (party: number, selection: OfferSelection): OfferHistory => {
      if (partyCount === 2) return histories[1 - side];
      const history = new OfferHistory(session, party, preferences.utility, selection);
      histories.push(history);
      return history;
    };
    this.partyCount = partyCount;
    this.histories = histories;
    this.sent = histories[side];
    this.received = addHistory(side, "received");
    this.unanimous = addHistory(side, "unanimous");
    this.counterparts = Array.from({ length: partyCount - 1 }, (_, offset) =>
      addHistory((side + 1 + offset) % partyCount, "supported"),
    );
  }

  /** This side's index in the turn order of each round. The opener has 0. */
  get order(): number {
    return (this.side - this.#session.opener + this.partyCount) % this.partyCount;
  }

  /** In this side's turn, the number of other parties that have yet to accept the standing offer. */
  get pendingAcceptanceCount(): number {
    const { log, turns } = this.#session;
    return Math.max(0, this.partyCount - 1 - turns + Math.max(0, findStandingOfferTurn(log, turns)));
  }

  /** Whether this side sends the first message. Only the opener's offer in the last round can still be accepted. */
  get opens(): boolean {
    return this.#session.opener === this.side;
  }

  /** Counted from 1. */
  get round(): number {
    return this.#session.round;
  }

  /** This side's turns before the deadline, including the current turn. */
  get turnsLeft(): number {
    return this.rounds - this.#session.round + 1;
  }

  /** From 0 at the start to 1 at the deadline. */
  get time(): number {
    return getElapsedTime(this.#frame, this.#session);
  }

  /** The termination reason, or `undefined` while the negotiation is running. */
  get ending(): TerminationReason | undefined {
    return this.#session.ending;
  }

  /** Whether this side sent the latest message. */
  get sentLastMessage(): boolean {
    return this.#session.turns > 0 && getSender(this.#session, this.#session.turns - 1) === this.side;
  }

  /** Returns the offers of `party`, an index in `frame.parties`, with their utilities to this side. */
  getOffersFrom(party: number): OfferHistory {
    return this.histories[assertIntegerInRange("party", party, 0, this.partyCount - 1)];
  }

  allows(primitive: OffersMessage["primitive"]): boolean {
    return isPrimitiveAllowed(this.#frame, this.#session, primitive);
  }

  /** Returns the message that offers `object`: a Propose in the first turn, and a ModifReq afterward. */
  offer(object: NonNullable<OffersMessage["object"]>): OffersMessage {
    if (this.#session.turns === 0) return { primitive: "Propose", object };
    return object instanceof Outcome ? getCounterOffer(object) : { primitive: "ModifReq", object };
  }

  /** Clears the offer histories. Call when the session is reset. */
  reset(): void {
    const { histories } = this;
    for (let i = 0; i < histories.length; i++) histories[i].reset();
  }
}
