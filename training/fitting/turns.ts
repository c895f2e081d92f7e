import { findBandRanks, findRepeatableOffer } from "../../policies/fitted/band.ts";
import { type TurnState, TurnStateTracker } from "../../policies/fitted/features.ts";
import { LazyOpponentModel } from "../../policies/heuristic/offers/lazy-opponent-model.ts";
import { normaliseUtility } from "../../policies/heuristic/offers/search/scale.ts";
import type { OfferHistory } from "../../src/negotiators/offer-history.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import { canAccept } from "../../src/negotiators/tactics.ts";
import type { OpponentModel } from "../../src/opponent-models/frequency-model.ts";
import { ValueCounts } from "../../src/opponent-models/value-counts.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { type LoggedRole, replaySession } from "./logged-session.ts";

/** One turn of the agent being fitted. A field is `undefined` if that choice did not arise. */
export interface Turn {
  readonly state: TurnState;
  readonly accepts?: boolean;
  readonly walksAway?: boolean;
  readonly returnsOffer?: boolean;
  readonly returnsBest?: boolean;
  /** The normalised utility of its offer. */
  readonly offerUtility?: number;
  readonly repeats?: boolean;
  /** Of a new offer: the fraction of the other outcomes in its band that a frequency model rates lower. */
  readonly bandPercentile?: number;
}

/** A band is subsampled to this many outcomes. */
const MAX_COMPARED_OUTCOMES = 32;
/** A smaller band says too little about how the agent chooses. */
const MIN_BAND_SIZE = 5;

/** Lists the turns of one party in a session, with the choices in the order in which a fitted agent makes them. */
export function extractTurns({ session, side }: LoggedRole): Turn[] {
  const { game } = session;
  const view = game.view(side);
  const tracker = new TurnStateTracker(view);
  const opponent = new LazyOpponentModel(view.received, new ValueCounts(view.space));
  const turns: Turn[] = [];
  replaySession(session, ({ primitive, object }) => {
    if (game.session.toMove !== side) return;
    const state = tracker.update();
    turns.push({
      state: { ...state, features: [...state.features] },
      accepts: canAccept(view) ? primitive === "Accept" : undefined,
      walksAway: view.allows("Reject") && primitive !== "Accept" ? primitive === "Reject" : undefined,
      ...(object !== undefined && describeOffer(view, object as Outcome, opponent)),
    });
  });
  return turns;
}

function describeOffer(view: OffersView, offer: Outcome, opponent: LazyOpponentModel): Partial<Turn> {
  const { received, sent } = view;
  const utility = offer.getUtility(view.utility);
  const offerUtility = normaliseUtility(view, utility);
  const returnsOffer = received.bestUtility >= view.reservation ? containsOffer(received, offer) : undefined;
  if (returnsOffer) return { offerUtility, returnsOffer, returnsBest: utility === received.bestUtility };
  const repeats = findRepeatableOffer(view, utility) === undefined ? undefined : containsOffer(sent, offer);
  const bandPercentile =
    repeats || received.count === 0 ? undefined : computeBandPercentile(view, offer, opponent.update());
  return { offerUtility, returnsOffer, repeats, bandPercentile };
}

function containsOffer(history: OfferHistory, offer: Outcome): boolean {
  for (let i = history.distinct - 1; i >= 0; i--) if (offer.equals(history.getDistinctOffer(i))) return true;
  return false;
}

function computeBandPercentile(view: OffersView, offer: Outcome, model: OpponentModel): number | undefined {
  const [from, to] = findBandRanks(view, offer.getUtility(view.utility));
  if (to - from < MIN_BAND_SIZE) return undefined;
  const estimate = model.estimate(offer);
  const stride = Math.ceil((to - from) / MAX_COMPARED_OUTCOMES);
  let signSum = 0;
  let count = 0;
  for (let rank = from; rank < to; rank += stride) {
    const other = view.index.outcomeAt(rank);
    if (other.equals(offer)) continue;
    signSum += Math.sign(estimate - model.estimate(other));
    count++;
  }
  return (1 + signSum / count) / 2;
}
