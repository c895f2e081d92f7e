import type { OffersView } from "./offers-view.ts";

/** Returns the lowest utility that a side may concede to: the greater of its reservation value and worst utility. */
export function getMinUtility(view: OffersView): number {
  return Math.max(view.reservation, view.index.worst);
}

/** Returns the rank of the worst outcome that meets the reservation value, or -1 if none does. */
export function findLowestAcceptableRank(view: OffersView): number {
  return view.index.countAtLeast(view.reservation) - 1;
}

/** Returns the rank of the outcome nearest `target`, among those that meet the reservation value. */
export function findNearestAcceptableRank(view: OffersView, target: number): number {
  const rank = view.index.nearest(target);
  return view.index.utilityAt(rank) >= view.reservation ? rank : findLowestAcceptableRank(view);
}

/** Tests whether the protocol allows Accept and the last received offer meets the reservation value. */
export function canAccept(view: OffersView): boolean {
  return view.received.lastUtility >= view.reservation && view.allows("Accept");
}
