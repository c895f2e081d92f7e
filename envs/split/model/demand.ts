import { computeKeptPoints, type Offer, type Triple } from "./moves.ts";
import { POOL_POINTS } from "./pool.ts";
import type { SplitView } from "./view.ts";

/** Relative likelihood of an offer, indexed by the points that its sender keeps. */
const LIKELIHOOD = Float64Array.from({ length: POOL_POINTS + 1 }, (_, points) => 1.5 ** points);

/** Older offers add little information, and ignoring them keeps the cost per turn constant. */
const OFFER_WINDOW_SIZE = 5;

/**
 * Estimates the opponent's values: the mean over all valuations of the pool, weighted by the likelihood of the
 * opponent's latest offers. Must be called when the view's side is to move.
 */
export function estimateOpponentValues({ valuation, session }: SplitView): Triple {
  const { log, turns, partyCount } = session;
  const oldestTurn = Math.max(0, turns - partyCount * OFFER_WINDOW_SIZE);
  let totalWeight = 0;
  let book = 0;
  let hat = 0;
  let ball = 0;
  for (const { values, pointsByOffer } of valuation.pool.valuations) {
    let weight = 1;
    for (let turn = turns - 1; turn >= oldestTurn; turn -= partyCount)
      weight *= LIKELIHOOD[pointsByOffer[(log[turn] as Offer).id]];
    totalWeight += weight;
    book += weight * values[0];
    hat += weight * values[1];
    ball += weight * values[2];
  }
  return [book / totalWeight, hat / totalWeight, ball / totalWeight];
}

/** Returns the offer that keeps at least `points` and maximises the opponent's estimated points. */
export function createDemandOffer(view: SplitView, points: number): Offer {
  const { pool, pointsByOffer } = view.valuation;
  const opponentValues = estimateOpponentValues(view);
  let bestOffer = pool.offers[pool.offers.length - 1];
  let minOpponentLoss = Number.POSITIVE_INFINITY;
  for (const offer of pool.offers) {
    const opponentLoss =
      pointsByOffer[offer.id] >= points ? computeKeptPoints(offer, opponentValues) : Number.POSITIVE_INFINITY;
    if (opponentLoss < minOpponentLoss) {
      bestOffer = offer;
      minOpponentLoss = opponentLoss;
    }
  }
  return bestOffer;
}

/** Returns the maximum points kept by an offer that leaves the opponent at least `minOpponentPoints`. */
export function findMaxKeptPoints(
  { valuation: { pool, pointsByOffer } }: SplitView,
  opponentValues: Triple,
  minOpponentPoints: number,
): number {
  let maxPoints = 0;
  for (const offer of pool.offers) {
    if (
      pointsByOffer[offer.id] > maxPoints &&
      POOL_POINTS - computeKeptPoints(offer, opponentValues) >= minOpponentPoints
    )
      maxPoints = pointsByOffer[offer.id];
  }
  return maxPoints;
}
