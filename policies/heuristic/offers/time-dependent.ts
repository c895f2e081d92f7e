import { formatValue, InputError } from "../../../src/errors.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { findNearestAcceptableRank, getMinUtility } from "../../../src/negotiators/tactics.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { TimeSchedule } from "./clock.ts";
import type { OfferRule, StrategyComponent } from "./compose.ts";
import { computeConcessions } from "./search/concessions.ts";
import { findBandEnd, findBandStart } from "./search/ranks.ts";
import { denormaliseUtility } from "./search/scale.ts";

/** Returns the target utility at `time`. May read the constant fields of `view`, but not the offers. */
export type Curve = (time: number, view: OffersView) => number;

/**
 * Creates the curve of Faratin, Sierra and Jennings (1998): from the best to the minimum utility as `1 - t^(1/e)`.
 * An `e` below 1 concedes late, one above 1 early, and 0 never.
 */
export function polynomial(e: number): Curve {
  if (!(e >= 0)) throw new InputError(`the exponent e must be at least 0, got ${formatValue(e)}`);
  return (time, view) => {
    const minUtility = getMinUtility(view);
    return minUtility + (view.index.best - minUtility) * (e === 0 ? 1 : 1 - time ** (1 / e));
  };
}

/** Creates a quadratic Bézier curve from three control points, in normalised utility: the best outcome is 1. */
export function bezier(start: number, middle: number, end: number): Curve {
  return (time, view) =>
    denormaliseUtility(view, (1 - time) ** 2 * start + 2 * time * (1 - time) * middle + time ** 2 * end);
}

/** Offers the outcome nearest `curve`. A number `e` stands for `polynomial(e)`. */
export function timeDependent(curve: Curve | number): StrategyComponent<OfferRule> {
  const target = typeof curve === "number" ? polynomial(curve) : curve;
  return (view) => new TimeDependent(view, target);
}

/** Offers, as GeniusWeb does, a random outcome from a narrow band under `curve` or, if that is empty, the top band. */
export function bandedTimeDependent(curve: Curve): StrategyComponent<OfferRule> {
  return (view) => new BandedTimeDependent(view, curve);
}

class TimeDependent implements OfferRule {
  private readonly view: OffersView;
  private readonly curve: Curve;
  /** Cached per round: the plan depends on nothing else. */
  private readonly plans: (Outcome | undefined)[];

  constructor(view: OffersView, curve: Curve) {
    this.view = view;
    this.curve = curve;
    this.plans = new Array(view.rounds).fill(undefined);
  }

  plan(): Outcome {
    const { view, plans } = this;
    const turn = view.round - 1;
    plans[turn] ??= view.index.outcomeAt(findNearestAcceptableRank(view, this.curve(view.time, view)));
    return plans[turn];
  }
}

class BandedTimeDependent implements OfferRule {
  private readonly view: OffersView;
  private readonly bandStarts: TimeSchedule;
  private readonly bandEnds: TimeSchedule;
  private readonly topBandEnd: number;

  constructor(view: OffersView, curve: Curve) {
    // The smallest step down from any attribute's best value.
    const width = Math.min(...computeConcessions(view).map(({ costs }) => (costs[1] ?? Infinity) - costs[0]));
    this.view = view;
    this.bandStarts = new TimeSchedule(view, (time) => findBandStart(view, curve(time, view)));
    this.bandEnds = new TimeSchedule(view, (time) => findBandEnd(view, curve(time, view) - width));
    this.topBandEnd = findBandEnd(view, view.index.best - width);
  }

  plan(): Outcome {
    const { index, random } = this.view;
    const start = this.bandStarts.currentValue;
    const size = this.bandEnds.currentValue - start;
    return index.outcomeAt(size > 0 ? start + random.nextInt(size) : random.nextInt(this.topBandEnd));
  }
}
