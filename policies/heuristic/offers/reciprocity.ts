// What a behaviour-dependent tactic reads. Several other parties act as one, whose offer has their mean utility.
import type { OfferHistory } from "../../../src/negotiators/offer-history.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";

/** Counts the rounds in which every other party has made or accepted an offer. Call in the agent's turn. */
export function countCounterpartOffers({ counterparts }: OffersView): number {
  return counterparts[0].count;
}

/**
 * Computes the agent's mean utility of the offers that the other parties supported in one round.
 * @param index From 0 to `countCounterpartOffers(view) - 1`, which is each party's latest.
 */
export function computeCounterpartUtility({ counterparts }: OffersView, index: number): number {
  let sum = counterparts[0].utilityAt(index);
  for (let i = 1; i < counterparts.length; i++)
    sum += counterparts[i].utilityAt(index + counterparts[i].count - counterparts[0].count);
  return sum / counterparts.length;
}

/** Returns the offers worth proposing again: those that all other parties supported or, failing any, all received. */
export function getReturnableOffers({ unanimous, received }: OffersView): OfferHistory {
  return unanimous.count > 0 ? unanimous : received;
}

/** Returns the utility of the agent's last offer or, once it has accepted in place of offering, of its last plan. */
export function getLastDemand({ sent, round, index }: OffersView, plannedRank: number): number {
  return sent.count === round - 1 ? sent.lastUtility : index.utilityAt(plannedRank);
}
