import { formatValue, InputError } from "../../../src/errors.ts";
import { compileFrame, type Frame } from "../../../src/protocol/frame.ts";
import { getRound, type Session } from "../../../src/protocol/session.ts";
import { ACCEPT, findOffer, formatItems, OFFERS, type Offer, type SplitMessage } from "./moves.ts";
import type { Pool } from "./pool.ts";

/** The negotiation object. `pool` is replaced for each session. */
export interface SplitObject {
  pool: Pool;
}

export type SplitFrame = Frame<SplitMessage, SplitObject>;

/**
 * Creates an alternating-offers frame with no walk-away move. The last offer before the deadline cannot be accepted.
 * @param sampleBreakdown Called after each offer except the first and that last one. True ends in a `walkaway`.
 */
export function createSplitFrame(
  object: SplitObject,
  rounds: number,
  sampleBreakdown?: () => boolean,
): SplitFrame {
  return compileFrame<SplitMessage, SplitObject>({
    name: "item-division",
    primitives: ["Offer", "Accept"],
    protocol: { opening: "Offer answer", answer: "Offer answer | Accept deal" },
    object: object,
    parties: ["A", "B"],
    rounds,
    guard: validateOffer,
    apply:
      sampleBreakdown &&
      ((message, _, session) =>
        message !== ACCEPT &&
        session.turns > 1 &&
        getRound(session, session.turns) <= rounds &&
        sampleBreakdown()
          ? "walkaway"
          : undefined),
  });
}

/** Counts the offers made so far, by both sides. */
export function countOffers({ turns, ending }: Session<SplitMessage>): number {
  return ending === "deal" ? turns - 1 : turns;
}

/** Returns the latest offer, which after a deal is the accepted one. */
export function getLastOffer(session: Session<SplitMessage>): Offer | undefined {
  const offerCount = countOffers(session);
  return offerCount === 0 ? undefined : (session.log[offerCount - 1] as Offer);
}

function validateOffer(this: SplitFrame, message: SplitMessage): SplitMessage {
  if (message.primitive === "Accept") return ACCEPT;
  const { pool } = this.object;
  const offer = OFFERS[(message as Offer).id] === message ? (message as Offer) : findOffer(message.keep);
  if (offer !== undefined && pool.offerMask[offer.id]) return offer;
  throw new InputError(
    `an offer must keep three counts within the pool (${formatItems(pool.counts)}), got ${formatValue(message.keep)}`,
  );
}
