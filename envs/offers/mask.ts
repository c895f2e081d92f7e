import { getOrCompute } from "../../src/cache.ts";
import type { OfferSummary } from "../../src/negotiators/offer-history.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import type { OffersTactic } from "./actions.ts";

// The mask allows the protocol's legal actions, except those below the reservation value and offers equivalent
// to `hold` or `accept`. Each masking condition is a bit flag, so recording the reason adds no cost per turn.

const MASK_REASONS: string[] = [];

/** Allocates the next flag. If several flags mask a tactic, the first declared supplies the reason. */
function defineMaskFlag(reason: string): number {
  return 1 << (MASK_REASONS.push(reason) - 1);
}

const ENDED = defineMaskFlag("the negotiation is over");
const NO_OFFER = defineMaskFlag("no offer has been received");
const FINAL_TURN = defineMaskFlag("this is the last word, so an offer would never be answered");
const AT_MIN_TARGET = defineMaskFlag("the target is already at its floor");
const AT_MAX_TARGET = defineMaskFlag("the target is already at the top");
const BEST_TOO_LOW = defineMaskFlag("the best offer received is worth less than the reservation value");
const BEST_IS_STANDING = defineMaskFlag("the best offer received is the one on the table");
const LAST_TOO_LOW = defineMaskFlag("the offer on the table is worth less than the reservation value");

function getBlockingFlags({ kind, concessionPercent, isAbsolute }: OffersTactic): number {
  if (kind === "reject") return ENDED | NO_OFFER;
  if (kind === "accept") return ENDED | NO_OFFER | LAST_TOO_LOW;
  if (kind === "return") return ENDED | NO_OFFER | FINAL_TURN | BEST_TOO_LOW | BEST_IS_STANDING;
  if (concessionPercent === 0) return ENDED;
  return ENDED | FINAL_TURN | (isAbsolute ? 0 : concessionPercent > 0 ? AT_MIN_TARGET : AT_MAX_TARGET);
}

const masksByTactics = new Map<readonly OffersTactic[], readonly (readonly boolean[])[]>();

/** Returns the action masks of `tactics`, indexed by the active flags. */
export function getMasks(tactics: readonly OffersTactic[]): readonly (readonly boolean[])[] {
  return getOrCompute(masksByTactics, tactics, () =>
    Array.from({ length: 1 << MASK_REASONS.length }, (_, flags) =>
      tactics.map((tactic) => (getBlockingFlags(tactic) & flags) === 0),
    ),
  );
}

/** Computes the active masking flags. @param concededPercent The target's total concession, in percent. */
export function computeMaskFlags(view: OffersView, concededPercent: number, received: OfferSummary): number {
  if (view.ending !== undefined) return ENDED;
  const { bestUtility } = view.partyCount === 2 ? received : view.unanimous;
  return (
    (view.allows("Reject") ? 0 : NO_OFFER) |
    (isFinalMove(view) ? FINAL_TURN : 0) |
    (concededPercent < 100 ? 0 : AT_MIN_TARGET) |
    (concededPercent > 0 ? 0 : AT_MAX_TARGET) |
    (bestUtility >= view.reservation ? 0 : BEST_TOO_LOW) |
    (bestUtility > received.lastUtility ? 0 : BEST_IS_STANDING) |
    (received.lastUtility >= view.reservation ? 0 : LAST_TOO_LOW)
  );
}

/** Returns why `flags` mask `tactic`, or `undefined` if `tactic` is legal. */
export function findMaskReason(tactic: OffersTactic, flags: number): string | undefined {
  return MASK_REASONS.find((_, bit) => (getBlockingFlags(tactic) & flags & (1 << bit)) !== 0);
}

/** Returns whether this is the session's last message, so that an offer would never be answered. */
export function isFinalMove(view: OffersView): boolean {
  return view.turnsLeft === 1 && !view.opens;
}

/** Returns why a trained policy must not take the legal `tactic`, or `undefined`. */
export function findDominanceReason(
  view: OffersView,
  { kind }: OffersTactic,
  rewardHasTimeCost: boolean,
): string | undefined {
  const isFinalTurn = isFinalMove(view);
  // In the final turn an offer is never answered, so every action but `accept` ends without a deal.
  if (kind === "accept" || (kind !== "reject" && !isFinalTurn)) return undefined;
  if (view.received.lastUtility >= view.reservation)
    return "the standing offer is worth at least the reservation value, so accepting beats no deal";
  const isWaitingCostly = rewardHasTimeCost || (view.discount < 1 && view.reservation > 0);
  return isFinalTurn || isWaitingCostly
    ? undefined
    : "waiting costs nothing, so no deal at the deadline pays as much as no deal now";
}
