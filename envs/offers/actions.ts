/** An action: a primitive and, for an offer, the rule that selects the outcome. */
export interface OffersTactic {
  readonly label: string;
  /** `offer` searches at the target, and `return` offers the best object received. */
  readonly kind: "offer" | "return" | "accept" | "reject";
  /** The decrease of the target, in percent of the range from the best utility to the minimum target. */
  readonly concessionPercent: number;
  /** Whether the decrease is from the best utility, and not from the current target. */
  readonly isAbsolute: boolean;
}

function createTactic(
  label: string,
  kind: OffersTactic["kind"],
  concessionPercent = 0,
  isAbsolute = false,
): OffersTactic {
  return { label, kind, concessionPercent, isAbsolute };
}

const CLOSING_TACTICS = [
  createTactic("offer the best received", "return"),
  createTactic("accept", "accept"),
  createTactic("reject", "reject"),
];

/** The default actions, which move the target by steps. In every action set, the first is an offer that is always legal. */
export const TACTICS: readonly OffersTactic[] = [
  createTactic("hold", "offer"),
  ...[4, 10, 20, 40].map((percent) => createTactic(`concede ${percent}%`, "offer", percent)),
  createTactic("go back to the top", "offer", -100),
  ...CLOSING_TACTICS,
];

/** The actions of the `open-ended` observations. The gap is from the last offer sent down to the best received. */
export const OPEN_ENDED_TACTICS: readonly OffersTactic[] = [
  createTactic("hold", "offer"),
  ...[10, 25, 45, 70].map((percent) => createTactic(`close ${percent}% of the gap`, "offer", percent)),
  ...CLOSING_TACTICS,
];

/** The actions of the `front` observations, which set the target directly. */
export const FRONT_TACTICS: readonly OffersTactic[] = [
  createTactic("ask for its best", "offer", 0, true),
  ...[5, 10, 15, 20, 26, 33, 41, 50, 62, 80].map((percent) =>
    createTactic(`concede up to ${percent}%`, "offer", percent, true),
  ),
  ...CLOSING_TACTICS,
];
