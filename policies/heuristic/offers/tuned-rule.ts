import type { Seat } from "../../../envs/core/game.ts";
import type { OffersFactory, OffersNegotiator, OffersView } from "../../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../../src/negotiators/tactics.ts";
import { compose } from "./compose.ts";
import { timeDependent } from "./time-dependent.ts";

const EXPONENTS = [0.02, 0.05, 0.1, 0.2, 0.35, 0.6, 1, 2, 4, 10];
/** The target utility at the deadline, as a fraction of the range from the floor to the best outcome. */
const FINAL_TARGET_FRACTIONS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

/** Faratin's curves, each with and without accepting any acceptable offer on the session's last turn. */
export const TUNABLE_RULES: readonly OffersFactory[] = EXPONENTS.flatMap((exponent) =>
  FINAL_TARGET_FRACTIONS.flatMap((finalFraction) =>
    [false, true].map((acceptsLastOffer) =>
      compose("tuned", {
        offers: timeDependent((time, view) => {
          const finalTarget = getMinUtility(view) + finalFraction * (view.index.best - getMinUtility(view));
          return view.index.best - (view.index.best - finalTarget) * time ** (1 / exponent);
        }),
        accepts: (view) => ({
          holds: (aspiration) =>
            view.received.lastUtility >= aspiration ||
            (acceptsLastOffer && view.turnsLeft === 1 && !view.opens),
        }),
      }),
    ),
  ),
);

/** An index into `TUNABLE_RULES` for each seat. */
export type Tuning = readonly (Seat & { readonly rule: number })[];

/** The baseline for learners: the best time-dependent rule for each seat. */
export class TunedRule implements OffersFactory {
  readonly name = "tuned";
  readonly tuning: Tuning;

  constructor(tuning: Tuning) {
    this.tuning = tuning;
  }

  create(view: OffersView): OffersNegotiator {
    const byOrder: OffersNegotiator[] = [];
    for (const { side, order, rule } of this.tuning)
      if (side === view.side) byOrder[order] = TUNABLE_RULES[rule].create(view);
    const getActiveNegotiator = (): OffersNegotiator => byOrder[view.order];
    return { reset: () => getActiveNegotiator().reset?.(), respond: () => getActiveNegotiator().respond() };
  }
}
