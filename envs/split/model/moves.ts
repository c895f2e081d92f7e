export const ITEMS = ["book", "hat", "ball"] as const;

/** A number for each of the `ITEMS`. */
export type Triple = readonly [books: number, hats: number, balls: number];

/** The maximum number of items in a pool. */
export const MAX_ITEM_COUNT = 7;

/** An offer says what its sender keeps. The other side gets the rest of the pool. */
export type SplitMessage =
  { readonly primitive: "Offer"; readonly keep: Triple } | { readonly primitive: "Accept" };

/** An offer as the protocol engine logs it. */
export interface Offer {
  readonly primitive: "Offer";
  readonly keep: Triple;
  /** The index in `OFFERS`, which is also the action id here and in OpenSpiel. */
  readonly id: number;
}

export const ACCEPT: SplitMessage = Object.freeze({ primitive: "Accept" });

/** The 120 offers that some pool allows, with books varying fastest and balls slowest. */
export const OFFERS: readonly Offer[] = listOffers();

const KEPT_COUNTS = Uint8Array.from(OFFERS.flatMap(({ keep }) => keep));
const OFFER_BY_COUNTS = new Map(OFFERS.map((offer) => [offer.keep.join(), offer]));

/** Returns the offer for `keep`, or `undefined` unless `keep` is three counts that fit in some pool. */
export function findOffer(keep: unknown): Offer | undefined {
  return isTriple(keep) ? OFFER_BY_COUNTS.get(keep.join()) : undefined;
}

/** Checks that `value` is an array of three non-negative integers. */
export function isTriple(value: unknown): value is Triple {
  return Array.isArray(value) && value.length === ITEMS.length && ITEMS.every((_, i) => isCount(value[i]));
}

/** Computes the total points of `items` under `values`. */
export function computePoints(items: Triple, values: Triple): number {
  return items[0] * values[0] + items[1] * values[1] + items[2] * values[2];
}

/** Computes the points that an offer keeps. Several times faster than `computePoints` on the frozen `keep`. */
export function computeKeptPoints({ id }: Offer, values: Triple): number {
  return (
    KEPT_COUNTS[3 * id] * values[0] +
    KEPT_COUNTS[3 * id + 1] * values[1] +
    KEPT_COUNTS[3 * id + 2] * values[2]
  );
}

/** Formats item counts, such as "2 books, 1 ball". */
export function formatItems(items: readonly number[]): string {
  const parts = items.flatMap((count, i) => (count > 0 ? `${count} ${ITEMS[i]}${count > 1 ? "s" : ""}` : []));
  return parts.join(", ") || "nothing";
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

function listOffers(): Offer[] {
  const offers: Offer[] = [];
  for (let balls = 0; balls <= MAX_ITEM_COUNT; balls++) {
    for (let hats = 0; balls + hats <= MAX_ITEM_COUNT; hats++) {
      for (let books = 0; balls + hats + books <= MAX_ITEM_COUNT; books++) {
        const keep = Object.freeze([books, hats, balls] as const);
        offers.push(Object.freeze({ primitive: "Offer", keep, id: offers.length }));
      }
    }
  }
  return offers;
}
