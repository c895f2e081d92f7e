import { assertIntegerInRange } from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Condition, StrategyComponent } from "./compose.ts";
import { getUnit } from "./search/scale.ts";

/** Creates a stateless condition from `predicate`. */
export function when(
  predicate: (view: OffersView, aspiration: number) => boolean,
): StrategyComponent<Condition> {
  return (view) => ({ holds: (aspiration) => predicate(view, aspiration) });
}

/**
 * Creates AC_next(a, b) of Baarslag, Hindriks and Jonker (2014): accepts if `a * utility + b >= aspiration`.
 * @param b In normalised utility, where the best outcome is 1.
 */
export function acceptNext(a = 1, b = 0): StrategyComponent<Condition> {
  return when((view, aspiration) => a * view.received.lastUtility + b * getUnit(view) >= aspiration);
}

/** Creates AC_time: accepts any offer in the agent's last `turns` turns, and none before. */
export function acceptTime(turns = 1): StrategyComponent<Condition> {
  assertIntegerInRange("turns", turns, 1, LIMITS.rounds);
  return when((view) => view.turnsLeft <= turns);
}

/** Creates AC_combi: AC_next or, in the last `turns` turns, an offer that meets the maximum or mean of the recent ones. */
export function acceptCombi(reference: "max" | "mean" = "max", turns = 2): StrategyComponent<Condition> {
  assertIntegerInRange("turns", turns, 1, LIMITS.rounds);
  return when(
    (view, aspiration) =>
      view.received.lastUtility >= aspiration ||
      (view.turnsLeft <= turns && meetsRecentOffers(view, reference)),
  );
}

/** Returns the size of the window of recent offers: one offer per remaining turn. */
export function countRecentOffers(view: OffersView): number {
  return Math.min(view.turnsLeft, view.received.count);
}

/** Tests whether the last received offer meets the maximum, or the mean, utility in that window. */
export function meetsRecentOffers(view: OffersView, reference: "max" | "mean"): boolean {
  const { received } = view;
  // Summing differences rather than utilities avoids rounding error when all offers in the window are equal.
  let margin = 0;
  for (let index = received.count - countRecentOffers(view); index < received.count; index++) {
    const difference = received.lastUtility - received.utilityAt(index);
    margin = reference === "max" ? Math.min(margin, difference) : margin + difference;
  }
  return margin >= 0;
}
