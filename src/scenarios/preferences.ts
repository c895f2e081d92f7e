import { formatValue, InputError, withErrorContext } from "../errors.ts";
import { OfferIndex } from "../offer-search/offer-index.ts";
import type { Outcome } from "../outcomes/outcome.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import { compileUtility, type Utility } from "../utilities/utility.ts";
import type { Profile } from "./scenario.ts";

/** A profile compiled for an outcome space: one party's private information. */
export class Preferences {
  readonly name: string;
  readonly utility: Utility;
  readonly reservation: number;
  readonly discount: number;
  private cachedIndex: OfferIndex | undefined = undefined;

  /** @param compiled Preferences with the same utility function, whose compiled form and index are shared. */
  constructor(
    space: OutcomeSpace,
    { name, utility, reservation, discount }: Profile,
    compiled?: Pick<Preferences, "utility" | "index">,
  ) {
    const context = `profile ${formatValue(name)}`;
    if (!Number.isFinite(reservation)) {
      throw new InputError(
        `${context}: reservation must be a finite number, got ${formatValue(reservation)}`,
      );
    }
    if (!(discount > 0 && discount <= 1)) {
      throw new InputError(
        `${context}: discount must be above 0 and at most 1, got ${formatValue(discount)}`,
      );
    }
    this.name = name;
    this.cachedIndex = compiled?.index;
    this.utility = compiled?.utility ?? withErrorContext(context, () => compileUtility(space, utility));
    this.reservation = reservation;
    this.discount = discount;
  }

  /** The outcomes by descending utility. Built lazily, and shared by all negotiators with this profile. */
  get index(): OfferIndex {
    this.cachedIndex ??= new OfferIndex(this.utility);
    return this.cachedIndex;
  }

  /** Converts a utility or a payoff to the user's units. Without a formula, returns `utility`. */
  toUnits(utility: number): number {
    return this.utility.units?.toUnits(utility) ?? utility;
  }

  /** Returns the utility that only deals worth at least `value`, in the user's units, reach. */
  fromUnits(value: number): number {
    return this.utility.units?.normaliseThreshold(value) ?? value;
  }

  /** Formats a utility in the user's units or, without a formula, with `decimals` decimals. */
  formatUtility(utility: number, decimals = 2): string {
    return this.utility.units?.formatValue(this.toUnits(utility)) ?? utility.toFixed(decimals);
  }

  /** Returns the utility of `deal` (the reservation value if `undefined`), discounted at `time` in [0, 1]. */
  payoff(deal: Outcome | undefined, time: number): number {
    const undiscounted = deal === undefined ? this.reservation : deal.getUtility(this.utility);
    return this.discount === 1 ? undiscounted : undiscounted * this.discount ** time;
  }
}
