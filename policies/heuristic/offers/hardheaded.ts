import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { TimeSchedule } from "./clock.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";
import type { LazyOpponentModel } from "./lazy-opponent-model.ts";
import { findBandEnd } from "./search/ranks.ts";
import { denormaliseUtility, getTolerance, getUnit } from "./search/scale.ts";
import { Shortlist } from "./search/shortlist.ts";

const MIN_THRESHOLD = 0.585;
/** The maximum difference in normalised utility between the offers of one queue. */
const BAND_WIDTH = 0.01;
const QUEUE_CAPACITY = 5;
const SAMPLE_COUNT = 100;

/**
 * Van Krimpen, Looije and Hajizadeh's HardHeaded (2013): descends its ranking in small steps, above a threshold that
 * stays high until the deadline. Among similar utilities, offers the outcomes that the opponent model rates highest.
 */
export const HARD_HEADED: StrategyComponents = { offers: (view, opponent) => new HardHeaded(view, opponent) };

class HardHeaded implements OfferRule {
  aspiration = Infinity;
  private readonly view: OffersView;
  private readonly opponent: LazyOpponentModel;
  private readonly shortlist: Shortlist;
  private readonly threshold: TimeSchedule;
  /** The first `queueLength` entries are pending, in reverse order of sending. */
  private readonly queue: Outcome[] = [];
  private queueLength = 0;
  private minOfferedUtility = Infinity;

  constructor(view: OffersView, opponent: LazyOpponentModel) {
    this.view = view;
    this.opponent = opponent;
    this.shortlist = new Shortlist(view, opponent.model, QUEUE_CAPACITY);
    this.threshold = new TimeSchedule(view, (time) => computeThreshold(time, view));
  }

  reset(): void {
    this.queueLength = 0;
    this.minOfferedUtility = Infinity;
  }

  plan(): Outcome {
    const { index, sent, unanimous, utility } = this.view;
    if (sent.count === 0) {
      this.aspiration = index.best;
      return index.outcomeAt(0);
    }
    this.minOfferedUtility = Math.min(this.minOfferedUtility, sent.lastUtility);
    if (this.queueLength === 0) {
      this.refillQueue();
      const { best, bestUtility } = unanimous;
      if (best && bestUtility > utility.of(this.queue[this.queueLength - 1]))
        this.queue[this.queueLength++] = best;
    }
    const head = this.queue[--this.queueLength];
    this.aspiration = Math.min(utility.of(head), this.minOfferedUtility + getTolerance(this.view));
    return head;
  }

  private refillQueue(): void {
    const { view, queue, shortlist } = this;
    const { index, sent, random } = view;
    const threshold = this.threshold.currentValue;
    const from = findBandEnd(view, sent.lastUtility);
    if (from >= findBandEnd(view, threshold)) {
      queue[this.queueLength++] = sent.offerAt(random.nextInt(sent.count));
      return;
    }
    const to = findBandEnd(view, Math.max(threshold, index.utilityAt(from) - BAND_WIDTH * getUnit(view)));
    if (to - from < QUEUE_CAPACITY) {
      for (let rank = to - 1; rank >= from; rank--) queue[this.queueLength++] = index.outcomeAt(rank);
      return;
    }
    this.opponent.update();
    shortlist.clear();
    shortlist.search(from, to, SAMPLE_COUNT);
    for (let i = shortlist.size - 1; i >= 0; i--)
      queue[this.queueLength++] = index.outcomeAt(shortlist.ranks[i]);
  }
}

/** With `discount` < 0.9, concedes part of the range by `time` = `discount`, and most of the rest just after. */
function computeThreshold(time: number, view: OffersView): number {
  const { reservation, discount } = view;
  const { best } = view.index;
  const minUtility = Math.max(denormaliseUtility(view, MIN_THRESHOLD), reservation);
  if (discount >= 0.9) return interpolatePolynomial(best, minUtility, Math.min(1, time / discount), 0.05);
  const splitUtility = minUtility + (best - minUtility) * discount;
  return time <= discount
    ? interpolatePolynomial(best, splitUtility, time / discount, 0.05 / discount)
    : interpolatePolynomial(splitUtility, minUtility, (time - discount) / (1 - discount), 30);
}

function interpolatePolynomial(from: number, to: number, progress: number, e: number): number {
  return to + (from - to) * 0.95 * (1 - progress ** (1 / e));
}
