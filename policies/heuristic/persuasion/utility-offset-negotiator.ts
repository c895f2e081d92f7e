import {
  type OffersFactory,
  type OffersNegotiator,
  OffersView,
} from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import {
  ACCEPT,
  type OffersFrame,
  type OffersMessage,
  parseOutcome,
  REJECT,
} from "../../../src/protocol/alternating-offers.ts";
import { applyMessage, IllegalMove } from "../../../src/protocol/engine.ts";
import { openSession, resetSession, type Session } from "../../../src/protocol/session.ts";
import type { Random } from "../../../src/random.ts";
import type { Preferences } from "../../../src/scenarios/preferences.ts";

/**
 * Wraps a league agent and offsets its utility demands. The agent plays a separate, unshifted session,
 * so one that builds on its last offer does not apply the offset twice. Offset 0 changes no move.
 */
export class UtilityOffsetNegotiator {
  private readonly frame: OffersFrame;
  private readonly session: Session<OffersMessage>;
  private readonly view: OffersView;
  private readonly factory: OffersFactory;
  private base: OffersNegotiator | undefined = undefined;
  /** The latest offer of another party, unshifted. */
  private standingOffer: Outcome | undefined = undefined;

  constructor(
    frame: OffersFrame,
    side: number,
    preferences: Preferences,
    factory: OffersFactory,
    random: Random,
  ) {
    this.frame = frame;
    this.session = openSession(frame.parties.length);
    this.factory = factory;
    this.view = new OffersView(frame, this.session, side, preferences, random);
  }

  reset(opener: number): void {
    resetSession(this.session, opener);
    this.view.reset();
    this.standingOffer = undefined;
    if (this.base?.reset === undefined) this.base = this.factory.create(this.view);
    this.base.reset?.();
  }

  /** Shows the agent another party's message, as if every deal had `offset` more utility. */
  receiveMessage(offer: Outcome | undefined, offset: number): void {
    const { frame, session, view } = this;
    const { index, utility } = view;
    if (offer !== undefined) this.standingOffer = offer;
    // The acceptance rule is opaque, so a negative offset is applied by showing the agent a worse offer.
    const shownOffer =
      offer === undefined || offset >= 0
        ? offer
        : index.outcomeAt(Math.min(index.countAtLeast(offer.getUtility(utility) + offset), index.size - 1));
    applyMessage(frame, session, session.toMove, shownOffer === undefined ? ACCEPT : view.offer(shownOffer));
  }

  /** Returns the agent's move as if every deal had `offset` more utility. `offset` may be negative. */
  respond(offset: number): OffersMessage {
    const { frame, session, view } = this;
    const baseMove = (this.base as OffersNegotiator).respond();
    const move = offset === 0 ? baseMove : this.offsetMove(baseMove, offset);
    // Among more than two parties the session goes on after an Accept.
    const violation = applyMessage(frame, session, view.side, move === ACCEPT ? move : baseMove);
    if (violation !== undefined) throw new IllegalMove(this.factory.name, violation);
    return move;
  }

  private offsetMove({ primitive, object }: OffersMessage, offset: number): OffersMessage {
    const { view, standingOffer } = this;
    const { index, utility, reservation } = view;
    const shiftedUtility = (standingOffer?.getUtility(utility) ?? -Infinity) + offset;
    if (primitive === "Accept" || primitive === "Reject")
      return shiftedUtility >= reservation && (primitive === "Accept" || offset > 0) ? ACCEPT : REJECT;
    const demand = parseOutcome(view.space, object).getUtility(utility);
    if (offset > 0 && shiftedUtility >= demand) return ACCEPT;
    if (reservation - offset > index.best && standingOffer !== undefined) return REJECT;
    return view.offer(index.outcomeAt(Math.max(0, index.countAtLeast(demand - offset) - 1)));
  }
}
