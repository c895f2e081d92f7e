import { getOrCompute } from "../cache.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import { OfferIndex } from "./offer-index.ts";

/** The number of bands between the best and the worst utility. */
const BAND_COUNT = 50;
/** Bands are sampled more thinly the lower they lie, since a deal there is rare and has many alternatives. */
const MAX_BAND_SIZE = 128;
const MIN_BAND_SIZE = 8;

/** A bounded sample of an index's outcomes, by descending utility, in flat arrays that can be scored in one pass. */
export class CandidateTable {
  readonly ranks: Int32Array;
  readonly utilities: Float64Array;
  /** `attributeCount` cells for each candidate. */
  readonly cells: Uint32Array;
  readonly attributeCount: number;

  /** Returns the table of `index`, which all its negotiators share. */
  static getShared(index: OfferIndex): CandidateTable {
    return getOrCompute(
      OfferIndex.getDerivedData(index),
      CandidateTable,
      () => new CandidateTable(index),
    ) as CandidateTable;
  }

  private constructor(index: OfferIndex) {
    const builder = new OutcomeBuilder(index.outcomeAt(0).space);
    const ranks = sampleRanks(index);
    this.ranks = new Int32Array(ranks);
    this.utilities = new Float64Array(ranks.length);
    this.attributeCount = builder.cells.length;
    this.cells = new Uint32Array(this.ranks.length * this.attributeCount);
    for (let candidate = 0, offset = 0; candidate < ranks.length; candidate++) {
      this.utilities[candidate] = index.utilityAt(ranks[candidate]);
      index.loadOutcomeAt(ranks[candidate], builder);
      for (let i = 0; i < this.attributeCount; i++) this.cells[offset++] = builder.cells[i];
    }
  }

  /** Counts the candidates with at least `minUtility`, which always include the best. */
  countAtLeast(minUtility: number): number {
    const { utilities } = this;
    let from = 1;
    let to = utilities.length;
    while (from < to) {
      const middle = (from + to) >> 1;
      if (utilities[middle] >= minUtility) from = middle + 1;
      else to = middle;
    }
    return from;
  }
}

/** Samples each band evenly, from its best outcome on, so that rank 0 is always included. */
function sampleRanks(index: OfferIndex): number[] {
  const ranks: number[] = [];
  for (let band = 1, start = 0; band <= BAND_COUNT; band++) {
    const depth = band / BAND_COUNT;
    const end =
      band === BAND_COUNT ? index.size : index.countAtLeast(index.best - depth * (index.best - index.worst));
    const limit = Math.max(MIN_BAND_SIZE, Math.round(MAX_BAND_SIZE * (1 - 1.6 * depth)));
    const count = Math.min(limit, end - start);
    for (let i = 0; i < count; i++) ranks.push(start + Math.floor((i * (end - start)) / count));
    start = end;
  }
  return ranks;
}
