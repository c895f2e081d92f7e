import type { OffersView } from "../../../src/negotiators/offers-view.ts";

/** Counts the agent's remaining offers that can get a reply, including this turn's. A session's last message gets none. */
export function countRemainingOffers(view: OffersView): number {
  return view.opens ? view.turnsLeft : view.turnsLeft - 1;
}

/** Tests whether `time` >= 0.98 or at most two turns remain: under 100 rounds, 0.98 is reached late or never. */
export function isNearDeadline(view: OffersView): boolean {
  return view.turnsLeft <= 2 || view.time >= 0.98;
}

/** Memoises a function of time per round: one exponentiation costs as much as the rest of a turn. */
export class TimeSchedule {
  private readonly view: OffersView;
  private readonly computeValue: (time: number) => number;
  private readonly values: Float64Array;

  constructor(view: OffersView, computeValue: (time: number) => number) {
    this.view = view;
    this.computeValue = computeValue;
    this.values = new Float64Array(view.rounds + 1).fill(Number.NaN);
  }

  get currentValue(): number {
    const { values, view } = this;
    if (Number.isNaN(values[view.round])) values[view.round] = this.computeValue(view.time);
    return values[view.round];
  }
}
