// A band is the set of outcomes with nearly the same own utility, among which a fitted agent chooses its offer.
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { findBandEnd, findBandStart } from "../heuristic/offers/search/ranks.ts";
import { getUnit } from "../heuristic/offers/search/scale.ts";

/** As a fraction of the best utility. */
const BAND_HALF_WIDTH = 0.015;
/** Bounds the time of a turn under a long deadline. */
const MAX_REPEAT_CANDIDATES = 40;

/** Returns the ranks [from, to) of the band around `utility`. They meet the reservation value, and may be none. */
export function findBandRanks(view: OffersView, utility: number): [from: number, to: number] {
  const halfWidth = BAND_HALF_WIDTH * getUnit(view);
  return [findBandStart(view, utility + halfWidth), findBandEnd(view, utility - halfWidth)];
}

/** Returns the agent's recent offer that is nearest `utility`, if one is in the band. */
export function findRepeatableOffer(view: OffersView, utility: number): Outcome | undefined {
  const { sent } = view;
  const { count } = sent;
  let nearest: Outcome | undefined;
  let minDistance = BAND_HALF_WIDTH * getUnit(view);
  for (let i = Math.max(0, count - MAX_REPEAT_CANDIDATES); i < count; i++) {
    const distance = Math.abs(sent.utilityAt(i) - utility);
    if (distance > minDistance) continue;
    minDistance = distance;
    nearest = sent.offerAt(i);
  }
  return nearest;
}
