import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";
import { when } from "./conditions.ts";
import {
  CUHK,
  computeDiscountedThreshold,
  computeUndiscountedThreshold,
  EXPLORATION_PROBABILITY,
  NovelOfferCounter,
  updateOpponentModel,
  WINDOW_SIZE,
} from "./cuhk.ts";
import type { LazyOpponentModel } from "./lazy-opponent-model.ts";
import { getReturnableOffers } from "./reciprocity.ts";
import { findBandEnd } from "./search/ranks.ts";
import { denormaliseUtility, getTolerance, getUnit, normaliseUtility } from "./search/scale.ts";

/** The time of the last round on the Genius adapter's clock, which is 0 in the first round. */
const FINAL_TIME = 0.999;
/** The maximum number of candidates evaluated per turn. */
const SAMPLE_COUNT = 200;
/** In a space of at least this many outcomes, a session's candidates come from a sample of this expected size. */
const POOL_SIZE = 20_000;
/** Candidates are selected by utility bucket, so an offer can be up to one bucket below the threshold. */
const BUCKET_COUNT = 100;

/**
 * CUHKAgent as it plays through the Genius adapter. Unlike `CUHK`, its endgame is only the last round,
 * so as the second mover it never proposes the best received offer in time for a reply.
 */
export const CUHK_FAITHFUL: StrategyComponents = {
  ...CUHK,
  offers: (view, opponent) => new FaithfulCuhk(view, opponent),
  accepts: when(
    ({ received: { lastUtility }, reservation }, aspiration) =>
      lastUtility >= aspiration && lastUtility > reservation,
  ),
};

class FaithfulCuhk implements OfferRule {
  aspiration = Infinity;
  private readonly view: OffersView;
  private readonly opponent: LazyOpponentModel;
  private readonly outcomeCount: number;
  private readonly novelty = new NovelOfferCounter();
  private readonly pool: CandidatePool;
  private threshold: number;

  constructor(view: OffersView, opponent: LazyOpponentModel) {
    this.view = view;
    this.opponent = opponent;
    this.outcomeCount = view.space.searchSize;
    this.pool = new CandidatePool(view);
    this.threshold = view.index.best;
  }

  reset(): void {
    this.novelty.reset();
    this.pool.reset();
    this.threshold = this.view.index.best;
  }

  plan(): Outcome {
    const { view } = this;
    const { last } = view.received;
    const { best, bestUtility } = getReturnableOffers(view);
    updateOpponentModel(view, this.opponent);
    if (last !== undefined) this.novelty.observe(last);
    if (view.sent.count === 0 || best === undefined) {
      // The first turn neither accepts nor walks away.
      this.aspiration = Infinity;
      return view.index.outcomeAt(0);
    }
    // The last round keeps the previous round's threshold.
    const isLastRound = view.turnsLeft === 1;
    if (!isLastRound) this.threshold = this.computeThreshold();
    const planned = isLastRound || bestUtility >= this.threshold ? best : this.selectCandidate();
    // An aspiration at or below the reservation value triggers a walk-away, which the 0.01 margin must not cause.
    const minUtility =
      bestUtility > this.threshold
        ? Math.max(bestUtility - 0.01 * getUnit(view), view.reservation + getTolerance(view))
        : planned.getUtility(view.utility);
    this.aspiration = Math.min(this.threshold, minUtility);
    return planned;
  }

  private computeThreshold(): number {
    const { view } = this;
    const time = (FINAL_TIME * (view.round - 1)) / (view.rounds - 1);
    if (view.discount === 1) return computeUndiscountedThreshold(view, this.outcomeCount, time >= 0.98);
    // Until the window overflows, a repeated offer still counts as novel.
    const { distinct } = view.received;
    const novelCount = distinct <= WINDOW_SIZE ? distinct : this.novelty.count;
    return computeDiscountedThreshold(time, novelCount / WINDOW_SIZE, view);
  }

  /** Returns the candidate with the highest estimated opponent utility or, when exploring, a random one. */
  private selectCandidate(): Outcome {
    const { view, pool } = this;
    const { index, random } = view;
    const bucket = Math.floor(normaliseUtility(view, this.threshold + getTolerance(view)) * BUCKET_COUNT);
    if (bucket >= BUCKET_COUNT) return index.outcomeAt(0);
    const count = pool.countRanksBefore(findBandEnd(view, denormaliseUtility(view, bucket / BUCKET_COUNT)));
    if (random.next() < EXPLORATION_PROBABILITY) return index.outcomeAt(pool.ranks[random.nextInt(count)]);
    let selected = index.outcomeAt(0);
    let maxEstimate = -Infinity;
    for (let i = Math.min(count, SAMPLE_COUNT) - 1; i >= 0; i--) {
      const candidate = index.outcomeAt(pool.ranks[count < SAMPLE_COUNT ? i : random.nextInt(count)]);
      const estimate = this.opponent.model.estimate(candidate);
      if (estimate < maxEstimate || (estimate === maxEstimate && random.next() < 0.5)) continue;
      selected = candidate;
      maxEstimate = estimate;
    }
    return selected;
  }
}

/** The ranks that a session may offer: all of them or, from `POOL_SIZE` outcomes, rank 0 and a uniform sample. */
class CandidatePool {
  /** In ascending order, and generated only as far as `countRanksBefore` has needed. */
  readonly ranks: number[] = [0];
  private readonly view: OffersView;
  private position = 0;

  constructor(view: OffersView) {
    this.view = view;
  }

  reset(): void {
    this.ranks.length = 1;
    this.position = 0;
  }

  /** Counts the entries of `ranks` that are less than `endRank`. */
  countRanksBefore(endRank: number): number {
    const { ranks } = this;
    const { index, random } = this.view;
    while (this.position < endRank) {
      // Exponential gaps produce a uniform sample with replacement in sorted order.
      this.position += index.size < POOL_SIZE ? 1 : (-Math.log(1 - random.next()) * index.size) / POOL_SIZE;
      ranks.push(Math.floor(this.position));
    }
    return ranks.findLastIndex((rank) => rank < endRank) + 1;
  }
}
