import { formatValue, InputError } from "../../../src/errors.ts";
import type { Agenda, Deal } from "./agenda.ts";
import type { MediationArgument } from "./dispute.ts";
import type { MediationParty } from "./scenario.ts";

/** One party's utilities for deals and terms. */
export class PartyPreferences {
  readonly reservation: number;
  /** The deals whose utility is at least `reservation`, best first. */
  readonly acceptableDeals: readonly Deal[];
  private readonly utilities: readonly number[];
  private readonly maxGain: number;
  /** By issue and option: the value minus the issue's mean, which counts an omitted issue as 0. */
  private readonly centeredValues: readonly (readonly number[])[];

  constructor({ name, reservation, values }: MediationParty, { deals, terms }: Agenda) {
    if (![reservation, ...terms.map(({ issue, option }) => values[issue]?.[option])].every(Number.isFinite)) {
      throw new InputError(
        `party ${formatValue(name)} needs a reservation value, and a value for every option`,
      );
    }
    this.reservation = reservation;
    this.utilities = deals.map((deal) =>
      deal.terms.reduce((sum, term) => sum + values[term.issue][term.option], 0),
    );
    this.acceptableDeals = deals
      .filter((deal) => this.getUtility(deal) >= reservation)
      .sort((left, right) => this.getUtility(right) - this.getUtility(left));
    this.maxGain = Math.max(...this.utilities) - reservation;
    this.centeredValues = values.map((options, issue) => {
      const mean = options.reduce((sum, value) => sum + value, 0) / (options.length + Math.min(issue, 1));
      return options.map((value) => value - mean);
    });
  }

  getUtility({ id }: Deal): number {
    return this.utilities[id];
  }

  /** Returns the gain over `reservation` as a fraction of `maxGain`, or -1 if `deal` is not acceptable. */
  computeNormalizedGain(deal: Deal): number {
    const gain = this.getUtility(deal) - this.reservation;
    return gain < 0 ? -1 : this.maxGain > 0 ? gain / this.maxGain : 1;
  }

  /** Returns a score that is positive if the argument's terms are better than average for this party. */
  scoreArgument({ terms }: MediationArgument): number {
    let sum = 0;
    for (const { issue, option } of terms) sum += this.centeredValues[issue][option];
    return sum;
  }
}
