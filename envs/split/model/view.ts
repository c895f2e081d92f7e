import type { Session } from "../../../src/protocol/session.ts";
import type { Random } from "../../../src/random.ts";
import { getLastOffer, type SplitFrame } from "./frame.ts";
import type { Offer, SplitMessage } from "./moves.ts";
import { POOL_POINTS, type Valuation } from "./pool.ts";

/** The information available to one side: the pool, its own values and the offers made. */
export class SplitView {
  readonly frame: SplitFrame;
  readonly session: Session<SplitMessage>;
  readonly side: number;
  readonly random: Random;
  /** Replaced for each session. */
  valuation: Valuation;

  constructor(
    frame: SplitFrame,
    session: Session<SplitMessage>,
    side: number,
    valuation: Valuation,
    random: Random,
  ) {
    this.frame = frame;
    this.session = session;
    this.side = side;
    this.valuation = valuation;
    this.random = random;
  }

  /** The moves of both sides until the deadline, including the current one. At 1, an offer cannot be accepted. */
  get movesLeft(): number {
    return this.session.partyCount * this.frame.rounds - this.session.turns;
  }

  /** The latest offer, by either side. */
  get offer(): Offer | undefined {
    return getLastOffer(this.session);
  }

  /** Computes the points that this side receives from the opponent's `offer`. */
  computeReceivedPoints(offer: Offer): number {
    return POOL_POINTS - this.valuation.pointsByOffer[offer.id];
  }
}
