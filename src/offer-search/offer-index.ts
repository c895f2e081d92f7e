import { getOrCompute } from "../cache.ts";
import type { Outcome } from "../outcomes/outcome.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { Utility } from "../utilities/utility.ts";
import { type OutcomeRanking, rankOutcomes } from "./ranking.ts";

/** An outcome takes about 400 bytes, and training keeps the indexes of hundreds of scenarios. A sample is cached whole, since its outcomes have many attributes. */
const MAX_CACHED_OUTCOMES = 1 << 9;
const MAX_BUCKET_COUNT = 1 << 13;
const TRANSIENT_CACHE_SIZE = 4;

/** A user's agent gets a proxy of an index, and shares nothing with other agents. */
const derivedDataByProxy = new WeakMap<object, Map<object, unknown>>();

/** One side's outcomes ranked from its best (rank 0) to its worst: all of them, or a sample of a larger space. */
export class OfferIndex {
  /** Whether every searchable outcome is ranked, rather than a sample. */
  readonly exact: boolean;
  /** The highest and lowest utilities. */
  readonly best: number;
  readonly worst: number;
  private readonly utilities: Float64Array;
  private readonly listingIndices: Uint32Array;
  private readonly loadOutcome: OutcomeRanking["loadOutcome"];
  private readonly builder: OutcomeBuilder;
  /** The first rank of each bucket of the utility range, which shortens a binary search to one or two steps. */
  private readonly bucketStarts: Uint32Array;
  private readonly bucketsPerUnit: number;
  /** A direct-mapped cache of the outcomes, which are built on demand, so that memory is bounded. */
  private readonly cachedOutcomes: (Outcome | undefined)[];
  private readonly cachedRanks: Int32Array;
  #derivedData: Map<object, unknown> | undefined;

  /**
   * Returns the store for what searches derive from `index` and share, by class. It is a field, because the values of a
   * `WeakMap` survive minor garbage collections, which would move every short-lived index to the old generation.
   */
  static getDerivedData(index: OfferIndex): Map<object, unknown> {
    if (!(#derivedData in index)) return getOrCompute(derivedDataByProxy, index, () => new Map());
    index.#derivedData ??= new Map();
    return index.#derivedData;
  }

  /** @param ranking Makes the index transient: it takes under a microsecond to create, and has slower look-ups. */
  constructor(utility: Utility, ranking?: OutcomeRanking) {
    const { exact, utilities, listingIndices, loadOutcome } = ranking ?? rankOutcomes(utility);
    this.exact = exact;
    const size = utilities.length;
    this.listingIndices = listingIndices;
    this.utilities = utilities;
    this.best = this.utilities[0];
    this.worst = this.utilities[size - 1];
    this.loadOutcome = loadOutcome;
    this.builder = new OutcomeBuilder(utility.space);

    const bucketCount = ranking ? 0 : Math.min(MAX_BUCKET_COUNT, size * 4);
    const bucketsPerUnit = bucketCount / (this.best - this.worst);
    this.bucketsPerUnit = Number.isFinite(bucketsPerUnit) ? bucketsPerUnit : 0;
    this.bucketStarts = new Uint32Array(bucketCount + 2);
    if (ranking) this.bucketStarts[1] = size;
    else this.countBuckets();

    const slotCount = ranking
      ? TRANSIENT_CACHE_SIZE
      : Math.min(exact ? MAX_CACHED_OUTCOMES : Infinity, 2 ** Math.ceil(Math.log2(size)));
    this.cachedOutcomes = new Array(slotCount).fill(undefined);
    this.cachedRanks = new Int32Array(slotCount);
  }

  get size(): number {
    return this.utilities.length;
  }

  utilityAt(rank: number): number {
    return this.utilities[rank];
  }

  outcomeAt(rank: number): Outcome {
    const slot = rank & (this.cachedOutcomes.length - 1);
    const cached = this.cachedOutcomes[slot];
    return cached !== undefined && this.cachedRanks[slot] === rank ? cached : this.buildOutcome(rank, slot);
  }

  /** Writes the outcome of `rank` to `builder`, without creating or caching an `Outcome`. */
  loadOutcomeAt(rank: number, builder: OutcomeBuilder): void {
    this.loadOutcome(this.listingIndices[rank], builder);
  }

  /** Counts the outcomes with at least `utility`. Their ranks are 0 to count - 1. */
  countAtLeast(utility: number): number {
    if (!(utility > this.worst)) return this.size;
    if (utility > this.best) return 0;
    const bucket = this.getBucket(utility);
    let from = this.bucketStarts[bucket];
    let to = this.bucketStarts[bucket + 1];
    while (from < to) {
      const middle = (from + to) >> 1;
      if (this.utilities[middle] >= utility) from = middle + 1;
      else to = middle;
    }
    return from;
  }

  /** Returns the rank of the outcome whose utility is nearest `target`. A tie goes to the higher utility. */
  nearest(target: number): number {
    const firstRankBelow = this.countAtLeast(target);
    if (firstRankBelow === 0) return 0;
    if (firstRankBelow === this.size) return firstRankBelow - 1;
    return this.utilities[firstRankBelow - 1] - target <= target - this.utilities[firstRankBelow]
      ? firstRankBelow - 1
      : firstRankBelow;
  }

  private getBucket(utility: number): number {
    return ((this.best - utility) * this.bucketsPerUnit) | 0;
  }

  private countBuckets(): void {
    const { bucketStarts: starts, utilities } = this;
    for (let rank = 0; rank < utilities.length; rank++) starts[this.getBucket(utilities[rank]) + 1]++;
    for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  }

  private buildOutcome(rank: number, slot: number): Outcome {
    if (this.listingIndices[rank] === undefined)
      throw new RangeError(`rank must be an integer from 0 to ${this.size - 1}, got ${rank}`);
    this.loadOutcomeAt(rank, this.builder);
    const outcome = this.builder.buildOutcome();
    this.cachedOutcomes[slot] = outcome;
    this.cachedRanks[slot] = rank;
    return outcome;
  }
}
