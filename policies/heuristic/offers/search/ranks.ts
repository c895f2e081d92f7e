import type { OffersView } from "../../../../src/negotiators/offers-view.ts";
import { getTolerance } from "./scale.ts";

/** Returns the first rank whose utility is at most `maxUtility`. */
export function findBandStart(view: OffersView, maxUtility: number): number {
  return view.index.countAtLeast(maxUtility + getTolerance(view));
}

/** Returns one past the last rank that meets both `minUtility` and the reservation value, and at least 1. */
export function findBandEnd(view: OffersView, minUtility: number): number {
  return Math.max(1, view.index.countAtLeast(Math.max(minUtility - getTolerance(view), view.reservation)));
}
