import { getOrCompute } from "../../../../src/cache.ts";
import { OfferIndex } from "../../../../src/offer-search/offer-index.ts";
import type { Outcome } from "../../../../src/outcomes/outcome.ts";

/** A rank is cached if it has at most this many significant bits. */
const SIGNIFICANT_BITS = 8;

/**
 * Caches up to 2,000 outcomes of an index: the top 256, then geometrically spaced ranks, so that every rank
 * is within 1% of a cached one. Sampling these is many times faster than building arbitrary ranks.
 */
export class OutcomeSampleCache {
  private readonly index: OfferIndex;
  private readonly outcomes: (Outcome | undefined)[];

  static getShared(index: OfferIndex): OutcomeSampleCache {
    return getOrCompute(
      OfferIndex.getDerivedData(index),
      OutcomeSampleCache,
      () => new OutcomeSampleCache(index),
    ) as OutcomeSampleCache;
  }

  private constructor(index: OfferIndex) {
    this.index = index;
    this.outcomes = new Array(getSlot(index.size) + 1).fill(undefined);
  }

  /** Returns the outcome at any `rank`, cached or not. */
  getOutcome(rank: number): Outcome {
    if (rank !== floorToCachedRank(rank)) return this.index.outcomeAt(rank);
    const slot = getSlot(rank);
    this.outcomes[slot] ??= this.index.outcomeAt(rank);
    return this.outcomes[slot];
  }
}

/** Rounds `rank` down to the nearest cached rank. */
export function floorToCachedRank(rank: number): number {
  const droppedBitCount = countDroppedBits(rank);
  return (rank >> droppedBitCount) << droppedBitCount;
}

function getSlot(rank: number): number {
  const droppedBitCount = countDroppedBits(rank);
  return (droppedBitCount << (SIGNIFICANT_BITS - 1)) + (rank >> droppedBitCount);
}

function countDroppedBits(rank: number): number {
  return 32 - Math.clz32(rank >> SIGNIFICANT_BITS);
}
