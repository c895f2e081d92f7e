import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { ValueCounts } from "../../../src/opponent-models/value-counts.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { OutcomeSet } from "../../../src/outcomes/outcome-set.ts";
import { countRemainingOffers, isNearDeadline, TimeSchedule } from "./clock.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";
import { when } from "./conditions.ts";
import type { LazyOpponentModel } from "./lazy-opponent-model.ts";
import { getReturnableOffers } from "./reciprocity.ts";
import { findBandEnd, findBandStart } from "./search/ranks.ts";
import { denormaliseUtility, getUnit } from "./search/scale.ts";
import { Shortlist } from "./search/shortlist.ts";

/** New candidates sampled per turn, in addition to the previous best. */
const SAMPLE_COUNT = 24;
export const EXPLORATION_PROBABILITY = 0.05;
/** The model stops learning after this many distinct offers. */
const MAX_OBSERVED_OFFERS = 100;
/** The number of recent distinct offers from which the opponent's concession degree is measured. */
export const WINDOW_SIZE = 10;

/**
 * Hao and Leung's CUHKAgent (2014): concedes only the utility that the discount would remove,
 * and in its last turns proposes the best received offer.
 */
export const CUHK: StrategyComponents = {
  offers: (view, opponent) => new Cuhk(view, opponent),
  accepts: when((view, aspiration) => {
    const { lastUtility, bestUtility } = view.received;
    return (
      lastUtility >= aspiration ||
      (bestUtility > aspiration && lastUtility >= bestUtility - 0.01 * getUnit(view))
    );
  }),
  walksAway: when((view, aspiration) => view.reservation >= aspiration),
  model: (space) => new ValueCounts(space),
};

class Cuhk implements OfferRule {
  aspiration = Infinity;
  private readonly view: OffersView;
  private readonly opponent: LazyOpponentModel;
  private readonly shortlist: Shortlist;
  private readonly outcomeCount: number;
  private readonly novelty = new NovelOfferCounter();
  /** The discounted thresholds, indexed by the number of recent offers that were made only once. */
  private readonly thresholds: TimeSchedule[] = [];

  constructor(view: OffersView, opponent: LazyOpponentModel) {
    this.view = view;
    this.opponent = opponent;
    this.shortlist = new Shortlist(view, opponent.model, 1);
    this.outcomeCount = view.space.searchSize;
    for (let novelCount = 0; novelCount <= WINDOW_SIZE && view.discount < 1; novelCount++) {
      this.thresholds.push(
        new TimeSchedule(view, (time) => computeDiscountedThreshold(time, novelCount / WINDOW_SIZE, view)),
      );
    }
  }

  reset(): void {
    this.novelty.reset();
    this.shortlist.clear();
  }

  plan(): Outcome {
    const { utility } = this.view;
    updateOpponentModel(this.view, this.opponent);
    const threshold = this.computeThreshold();
    const planned = this.selectOffer(threshold);
    this.aspiration = Math.min(threshold, utility.of(planned));
    return planned;
  }

  private computeThreshold(): number {
    const { view, novelty, outcomeCount } = this;
    if (view.discount === 1) return computeUndiscountedThreshold(view, outcomeCount, isNearDeadline(view));
    if (view.received.last) novelty.observe(view.received.last);
    return this.thresholds[novelty.count].currentValue;
  }

  private selectOffer(threshold: number): Outcome {
    const { view } = this;
    const { index, sent } = view;
    const { best, bestUtility } = getReturnableOffers(view);
    if (sent.count === 0 || best === undefined) return index.outcomeAt(0);
    if (bestUtility >= threshold) return best;
    const remainingOfferCount = countRemainingOffers(view);
    if (remainingOfferCount >= 5) return this.selectInBand(0, findBandEnd(view, threshold));
    if (remainingOfferCount < 2 || bestUtility >= denormaliseUtility(view, 0.85)) return best;
    const to = findBandEnd(view, index.best - 0.15 * getUnit(view));
    return this.selectInBand(Math.min(findBandStart(view, index.best - 0.02 * getUnit(view)), to - 1), to);
  }

  private selectInBand(from: number, to: number): Outcome {
    const { shortlist } = this;
    const { index, random } = this.view;
    if (to - from === 1) return index.outcomeAt(from);
    if (random.next() < EXPLORATION_PROBABILITY) return index.outcomeAt(from + random.nextInt(to - from));
    shortlist.search(from, to, SAMPLE_COUNT);
    return index.outcomeAt(shortlist.ranks[0]);
  }
}

/** Updates the model, unless more than `MAX_OBSERVED_OFFERS` distinct offers have been received. */
export function updateOpponentModel({ received }: OffersView, opponent: LazyOpponentModel): void {
  if (received.count <= MAX_OBSERVED_OFFERS || received.distinct <= MAX_OBSERVED_OFFERS) opponent.update();
}

/** Computes the threshold without a discount, which is below the best utility only for a large `outcomeCount`. */
export function computeUndiscountedThreshold(
  view: OffersView,
  outcomeCount: number,
  nearDeadline: boolean,
): number {
  const concession = outcomeCount > 10_000 && nearDeadline ? 0.25 : outcomeCount > 3000 ? 0.05 : 0;
  return view.index.best - concession * getUnit(view);
}

/** Decreases until `turningTime`, which a high `novelty` delays, and then keeps the discounted utility constant. */
export function computeDiscountedThreshold(
  time: number,
  novelty: number,
  { index: { best }, discount }: OffersView,
): number {
  const minTurningTime = 0.08 + 0.92 * discount ** (discount > 0.75 ? 1.8 : discount > 0.5 ? 1.5 : 1.2);
  const turningTime = minTurningTime + 0.1 * (1 - minTurningTime) * novelty ** 20;
  if (time > turningTime) return best * discount ** (1 - time);
  return best - best * (1 - discount ** (1 - turningTime)) * (time / turningTime) ** 2;
}

/** Counts the offers, among the latest distinct ones, that were made only once. */
export class NovelOfferCounter {
  count = 0;
  private readonly seen = new OutcomeSet();
  private readonly repeated = new OutcomeSet();
  /** A ring buffer of the latest distinct offers. A repeated offer is replaced by `undefined`. */
  private readonly recent: (Outcome | undefined)[] = new Array(WINDOW_SIZE).fill(undefined);

  reset(): void {
    this.count = 0;
    this.seen.clear();
    this.repeated.clear();
    this.recent.fill(undefined);
  }

  observe(offer: Outcome): void {
    const { recent, seen } = this;
    if (seen.add(offer)) {
      if (recent[seen.size % WINDOW_SIZE] === undefined) this.count++;
      recent[seen.size % WINDOW_SIZE] = offer;
    } else if (this.repeated.add(offer)) {
      for (let i = 0; i < WINDOW_SIZE; i++) {
        if (!offer.equals(recent[i])) continue;
        recent[i] = undefined;
        this.count--;
      }
    }
  }
}
