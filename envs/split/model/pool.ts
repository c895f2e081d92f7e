import { formatValue, InputError } from "../../../src/errors.ts";
import { computePoints, isTriple, MAX_ITEM_COUNT, OFFERS, type Offer, type Triple } from "./moves.ts";

/** The total points of a pool, for each side. */
export const POOL_POINTS = 10;

/** The items to divide, which both sides see. */
export interface Pool {
  /** The index in `POOLS`. */
  readonly id: number;
  readonly counts: Triple;
  /** The legal offers, in ascending order of id. */
  readonly offers: readonly Offer[];
  /** Legality of each offer, indexed by offer id. */
  readonly offerMask: readonly boolean[];
  /** Every valuation under which the pool totals `POOL_POINTS`. */
  readonly valuations: readonly Valuation[];
}

/** A pool with one side's private values. */
export interface Valuation {
  readonly pool: Pool;
  /** Points for one item of each type. */
  readonly values: Triple;
  /** The points of the items that each offer keeps, indexed by offer id. */
  readonly pointsByOffer: Uint8Array;
}

/** Every pool with at least one item of each type. Precomputed and shared, so that a reset computes nothing. */
export const POOLS: readonly Pool[] = OFFERS.filter(({ keep }) => !keep.includes(0)).map(({ keep }, id) =>
  createPool([...keep], id),
);

/** Returns the pool with these `counts`, or throws an `InputError`. */
export function getPool(counts: Triple): Pool {
  const pool = isTriple(counts)
    ? POOLS.find((candidate) => areTriplesEqual(candidate.counts, counts))
    : undefined;
  if (pool !== undefined) return pool;
  throw new InputError(
    `a pool is three counts, each at least 1 and at most ${MAX_ITEM_COUNT} in all, got ${formatValue(counts)}`,
  );
}

/** Returns the valuation with these `values`. Throws an `InputError` unless the pool totals `POOL_POINTS`. */
export function getValuation(pool: Pool, values: Triple): Valuation {
  if (!isTriple(values))
    throw new InputError(`values must be three whole numbers, got ${formatValue(values)}`);
  const valuation = pool.valuations.find((candidate) => areTriplesEqual(candidate.values, values));
  if (valuation !== undefined) return valuation;
  throw new InputError(
    `the values ${values} make the pool ${pool.counts} worth ${computePoints(pool.counts, values)}; it must be worth ${POOL_POINTS}`,
  );
}

function areTriplesEqual(a: Triple, b: Triple): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

function createPool(counts: Triple, id: number): Pool {
  const offerMask = OFFERS.map(({ keep }) => keep.every((count, i) => count <= counts[i]));
  const valuations: Valuation[] = [];
  const pool = { id, counts, offers: OFFERS.filter((offer) => offerMask[offer.id]), offerMask, valuations };
  for (let book = 0; book <= POOL_POINTS; book++) {
    for (let hat = 0; hat <= POOL_POINTS; hat++) {
      const remainingPoints = POOL_POINTS - computePoints(counts, [book, hat, 0]);
      if (remainingPoints < 0 || remainingPoints % counts[2] !== 0) continue;
      const values = [book, hat, (remainingPoints / counts[2]) | 0] as const;
      const pointsByOffer = new Uint8Array(OFFERS.length);
      for (const offer of pool.offers) pointsByOffer[offer.id] = computePoints(offer.keep, values);
      valuations.push({ pool, values, pointsByOffer });
    }
  }
  return pool;
}
