import type { Utility } from "../utilities/utility.ts";
import { listAllOutcomes, type OutcomeListing } from "./outcome-listing.ts";
import { listSampledOutcomes } from "./sampling.ts";
import { sortDescending } from "./sort.ts";

/** The maximum size of a space that is ranked exhaustively. */
export const MAX_RANKED_OUTCOMES = 500_000;

/** A listing in descending order of utility: the data of an `OfferIndex`, without its caches. */
export interface OutcomeRanking {
  /** Whether every searchable outcome is ranked, rather than a sample. */
  readonly exact: boolean;
  /** By rank. */
  readonly utilities: Float64Array;
  /** By rank: the argument of `loadOutcome`. */
  readonly listingIndices: Uint32Array;
  readonly loadOutcome: OutcomeListing["loadOutcome"];
}

/** Ranks all outcomes, or a sample of several thousand. */
export function rankOutcomes(utility: Utility): OutcomeRanking {
  const exact = utility.space.searchSize <= MAX_RANKED_OUTCOMES;
  return sortListing(exact ? listAllOutcomes(utility) : listSampledOutcomes(utility), exact);
}

/** Sorts a listing. Outcomes with equal utility keep their order. */
export function sortListing(
  { utilities, listingIndices: subset, loadOutcome }: OutcomeListing,
  exact: boolean,
): OutcomeRanking {
  const { values: sortedUtilities, indices: listingIndices } = sortDescending(utilities);
  if (subset !== undefined)
    for (let rank = 0; rank < utilities.length; rank++) listingIndices[rank] = subset[listingIndices[rank]];
  return { exact, utilities: sortedUtilities, listingIndices, loadOutcome };
}
