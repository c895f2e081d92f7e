import type { EncodedOutcome, Outcome } from "../outcomes/outcome.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { Utility } from "../utilities/utility.ts";
import { findExtremeOutcomes, listVariedOutcomes } from "./compact-listing.ts";
import { OfferIndex } from "./offer-index.ts";
import { listAllOutcomes } from "./outcome-listing.ts";
import { type OutcomeRanking, sortListing } from "./ranking.ts";

/** The maximum size of a space that is ranked exhaustively. Its ranking takes 12 kB. */
const MAX_EXACT_SIZE = 1024;

/**
 * Returns a function that creates offer indexes for `utility`, cheaply enough that each of thousands of live sessions
 * can have its own utility function. The indexes share one small ranking, which is computed when a search first needs
 * more than the best outcome. Whatever a search derives from an index is freed with that index.
 */
export function createCompactIndexFactory(utility: Utility): () => OfferIndex {
  const exact = utility.space.searchSize <= MAX_EXACT_SIZE;
  const outcomes = exact ? findExactExtremes(utility) : findExtremeOutcomes(utility);
  const extremes: OutcomeRanking = {
    exact,
    utilities: Float64Array.from(outcomes, (outcome) => utility.of(outcome)),
    listingIndices: Uint32Array.of(0, 1),
    loadOutcome: (index, builder) => builder.copyOutcome(outcomes[index]),
  };
  let ranking: OutcomeRanking | undefined;
  const createIndex = (): OfferIndex => {
    ranking ??= sortListing(
      exact ? listAllOutcomes(utility) : listVariedOutcomes(utility, ...outcomes),
      exact,
    );
    return new OfferIndex(utility, ranking);
  };
  return () => new CompactOfferIndex(utility, extremes, createIndex);
}

/** Knows the best and the worst outcome, and passes any other query to an index that it creates on demand. */
class CompactOfferIndex extends OfferIndex {
  private readonly createIndex: () => OfferIndex;
  private cachedIndex: OfferIndex | undefined = undefined;

  constructor(utility: Utility, extremes: OutcomeRanking, createIndex: () => OfferIndex) {
    super(utility, extremes);
    this.createIndex = createIndex;
  }

  override get size(): number {
    return this.getIndex().size;
  }

  override utilityAt(rank: number): number {
    return this.getIndex().utilityAt(rank);
  }

  override outcomeAt(rank: number): Outcome {
    return rank === 0 ? super.outcomeAt(0) : this.getIndex().outcomeAt(rank);
  }

  override loadOutcomeAt(rank: number, builder: OutcomeBuilder): void {
    if (rank === 0) super.loadOutcomeAt(0, builder);
    else this.getIndex().loadOutcomeAt(rank, builder);
  }

  override countAtLeast(utility: number): number {
    return this.getIndex().countAtLeast(utility);
  }

  override nearest(target: number): number {
    return this.getIndex().nearest(target);
  }

  private getIndex(): OfferIndex {
    this.cachedIndex ??= this.createIndex();
    return this.cachedIndex;
  }
}

/** Finds the first best outcome, which a stable sort ranks first, and a worst one. */
function findExactExtremes(utility: Utility): [best: EncodedOutcome, worst: EncodedOutcome] {
  const { utilities, loadOutcome } = listAllOutcomes(utility);
  const findOutcome = (value: number): EncodedOutcome => {
    const builder = new OutcomeBuilder(utility.space);
    loadOutcome(utilities.indexOf(value), builder);
    return builder;
  };
  let [max, min] = [-Infinity, Infinity];
  for (let i = 0; i < utilities.length; i++) {
    max = Math.max(max, utilities[i]);
    min = Math.min(min, utilities[i]);
  }
  return [findOutcome(max), findOutcome(min)];
}
