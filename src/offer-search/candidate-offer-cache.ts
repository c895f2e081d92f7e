import type { Outcome } from "../outcomes/outcome.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import { OfferIndex } from "./offer-index.ts";

/** The number of bands between the best utility and `minUtility`. */
const BAND_COUNT = 50;
const DEFAULT_CANDIDATE_COUNT = 16;

export class CandidateOffer {
  /** Unique in its cache, and below `maxIdCount`. */
  readonly id: number;
  private readonly index: OfferIndex;
  private readonly rank: number;
  private cachedOutcome: Outcome | undefined = undefined;

  constructor(index: OfferIndex, rank: number, id: number) {
    this.index = index;
    this.rank = rank;
    this.id = id;
  }

  /** Built on demand, because a short session offers few of its candidates. */
  get outcome(): Outcome {
    this.cachedOutcome ??= this.index.outcomeAt(this.rank);
    return this.cachedOutcome;
  }
}

export interface CandidateList {
  /** Sorted by descending score under the model's prior. */
  readonly candidates: readonly CandidateOffer[];
  /** The candidates' cells, concatenated. Each candidate is padded to a multiple of 4 with a cell that scores 0. */
  readonly cells: Int32Array;
}

/** Caches a few outcomes per utility band, so that the time per turn is independent of the size of the outcome space. */
export class CandidateOfferCache {
  private readonly index: OfferIndex;
  readonly minUtility: number;
  private readonly prior: Float64Array;
  readonly maxCandidateCount: number;
  private readonly bandsPerUnit: number;
  private readonly listByBand: (CandidateList | undefined)[] = new Array(BAND_COUNT + 1).fill(undefined);
  /** Keyed by rank, since adjacent bands share candidates. */
  private readonly candidateByRank = new Map<number, CandidateOffer>();

  /**
   * @param prior The `prior` of a `WeightedFrequencyModel`.
   * @param maxCandidateCount The maximum number of candidates per band.
   */
  constructor(
    index: OfferIndex,
    minUtility: number,
    prior: Float64Array,
    maxCandidateCount = DEFAULT_CANDIDATE_COUNT,
  ) {
    this.index = index;
    this.minUtility = minUtility;
    this.prior = prior;
    this.maxCandidateCount = maxCandidateCount;
    this.bandsPerUnit = index.best > minUtility ? BAND_COUNT / (index.best - minUtility) : 0;
  }

  /** An upper bound on the number of distinct candidates. */
  get maxIdCount(): number {
    return (BAND_COUNT + 1) * this.maxCandidateCount;
  }

  /** Returns the candidates with a utility near `target`, which is clamped to `minUtility`. */
  getCandidates(target: number): CandidateList {
    const band = Math.max(
      0,
      Math.min(BAND_COUNT, Math.floor((this.index.best - target) * this.bandsPerUnit + 1e-9)),
    );
    this.listByBand[band] ??= this.buildList(band);
    return this.listByBand[band];
  }

  /** Selects outcomes evenly over `band` or, if the band has too few, the nearest ones above its lower bound. */
  private buildList(band: number): CandidateList {
    const { index, minUtility, prior } = this;
    const countAboveEdge = (edge: number): number =>
      index.countAtLeast(minUtility + (index.best - minUtility) * (1 - edge / BAND_COUNT));
    const end = band === 0 ? index.countAtLeast(index.best) : countAboveEdge(band);
    const start =
      band === 0 ? 0 : Math.max(0, Math.min(end - this.maxCandidateCount, countAboveEdge(band - 1)));
    const length = Math.min(this.maxCandidateCount, end - start);
    const { space } = index.outcomeAt(0);
    const builder = new OutcomeBuilder(space);
    const attributeCount = space.axes.length;
    const entries: { candidate: CandidateOffer; cells: number[]; score: number }[] = [];
    for (let i = 0; i < length; i++) {
      const rank = start + Math.floor(((i + 0.5) * (end - start)) / length);
      index.loadOutcomeAt(rank, builder);
      let score = 0;
      for (let attribute = 0; attribute < attributeCount; attribute++)
        score += prior[builder.cells[attribute]];
      const entry = { candidate: this.getCandidate(rank), cells: builder.cells.slice(), score };
      // An insertion sort is stable, and faster than `sort` for so few entries.
      let position = i;
      for (; position > 0 && entries[position - 1].score < score; position--)
        entries[position] = entries[position - 1];
      entries[position] = entry;
    }
    const cells: number[] = [];
    for (const entry of entries) {
      for (let attribute = 0; attribute < attributeCount; attribute++) cells.push(entry.cells[attribute]);
      while (cells.length % 4 > 0) cells.push(space.cellCount);
    }
    return { candidates: entries.map(({ candidate }) => candidate), cells: new Int32Array(cells) };
  }

  private getCandidate(rank: number): CandidateOffer {
    const candidate =
      this.candidateByRank.get(rank) ?? new CandidateOffer(this.index, rank, this.candidateByRank.size);
    this.candidateByRank.set(rank, candidate);
    return candidate;
  }
}

/** Returns a cache that the games of one compiled scenario share. `prior` must depend only on `index`. */
export function getSharedCandidateCache(
  index: OfferIndex,
  minUtility: number,
  prior: Float64Array,
  maxCandidateCount = DEFAULT_CANDIDATE_COUNT,
): CandidateOfferCache {
  // Only the latest cache of an index is kept, which bounds memory when reservation values vary.
  const derivedData = OfferIndex.getDerivedData(index);
  const latest = derivedData.get(CandidateOfferCache) as CandidateOfferCache | undefined;
  if (latest?.minUtility === minUtility && latest.maxCandidateCount === maxCandidateCount) return latest;
  const cache = new CandidateOfferCache(index, minUtility, prior, maxCandidateCount);
  derivedData.set(CandidateOfferCache, cache);
  return cache;
}

/** Returns the candidate with the highest sum of `cellScores`. A tie goes to the first. */
export function findBestCandidate(
  { candidates, cells }: CandidateList,
  cellScores: Float64Array,
): CandidateOffer {
  const width = (cells.length / candidates.length) | 0;
  let bestIndex = 0;
  let bestScore = -1;
  for (let i = 0, offset = 0; i < candidates.length; i++) {
    let sum = 0;
    for (const end = offset + width; offset < end; offset += 4) {
      sum +=
        cellScores[cells[offset]] +
        cellScores[cells[offset + 1]] +
        (cellScores[cells[offset + 2]] + cellScores[cells[offset + 3]]);
    }
    if (sum > bestScore) {
      bestScore = sum;
      bestIndex = i;
    }
  }
  return candidates[bestIndex];
}
