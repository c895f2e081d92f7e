// The published agents' constants assume utilities from 0 to 1. These functions convert them to a profile's scale.
import type { OffersView } from "../../../../src/negotiators/offers-view.ts";

/** Utilities are sums, so two that should be equal may differ by this fraction of the unit. */
const RELATIVE_TOLERANCE = 1e-12;

/** Returns the utility that normalises to 0: 0 itself or, if no utility is positive, one unit below the best. */
function getOrigin(view: OffersView): number {
  return view.index.best - getUnit(view);
}

/**
 * Returns the utility difference that normalises to 1: the best utility or, if that is not positive, the range.
 * A constant utility has no range, so the unit is then its magnitude or that of the reservation value.
 */
export function getUnit({ index: { best, worst }, reservation }: OffersView): number {
  return best > 0 ? best : best - worst || -best || Math.abs(reservation) || 1;
}

/** Maps a utility to the scale on which the best outcome is 1. The mapping is the identity if `view.index.best` is 1. */
export function normaliseUtility(view: OffersView, utility: number): number {
  return (utility - getOrigin(view)) / getUnit(view);
}

/** Inverts `normaliseUtility`. */
export function denormaliseUtility(view: OffersView, normalised: number): number {
  return getOrigin(view) + normalised * getUnit(view);
}

/** Returns the largest difference between two utilities that counts as rounding error. */
export function getTolerance(view: OffersView): number {
  return RELATIVE_TOLERANCE * getUnit(view);
}
