import { assertIntegerInRange, InputError } from "../../src/errors.ts";
import { Discrete, MultiDiscrete } from "../core/spaces.ts";
import { countOffers } from "./model/frame.ts";
import { ITEMS, MAX_ITEM_COUNT, OFFERS, type Triple } from "./model/moves.ts";
import { POOL_POINTS, POOLS, type Valuation } from "./model/pool.ts";
import type { ObservationEncoder } from "./observations.ts";

const MAX_TURN_COUNT = 1000;
/** The encoded counts of each offer and of each pool, by id. */
const OFFER_BITS = OFFERS.map(({ keep }) => encodeCounts(keep));
const POOL_BITS = POOLS.map(({ counts }) => encodeCounts(counts));

/** Creates an encoder that reproduces OpenSpiel's observation tensor for a game of `maxTurns` moves. */
export function createOpenSpielEncoder(maxTurns: number): ObservationEncoder {
  assertIntegerInRange("the turns of an openspiel observation", maxTurns, 2, MAX_TURN_COUNT);
  const groups = [
    ["agreed"],
    Array.from({ length: maxTurns + 1 }, (_, offerCount) => `${offerCount} offers made`),
    createThermometerLabels(MAX_ITEM_COUNT, (item, threshold) => `${item}s >= ${threshold}`),
    createThermometerLabels(POOL_POINTS, (item, threshold) => `${item} value >= ${threshold}`),
    createThermometerLabels(MAX_ITEM_COUNT, (item, threshold) => `${item}s kept >= ${threshold}`),
  ];
  const names = groups.flat();
  const [, , poolOffset, valuesOffset, offerOffset] = groups.map(([first]) => names.indexOf(first));

  return {
    space: new MultiDiscrete(names.map((name) => new Discrete(name, 2))),
    createWriter(view, features) {
      const { rounds } = view.frame;
      if (2 * rounds !== maxTurns)
        throw new InputError(
          `this openspiel observation is for ${maxTurns} turns; for ${rounds} rounds, use openspiel:${2 * rounds}`,
        );
      const poolGroup = new BitGroup(features, poolOffset);
      const valueGroups = ITEMS.map(
        (_, item) => new BitGroup(features, valuesOffset + item * (POOL_POINTS + 1)),
      );
      const offerGroup = new BitGroup(features, offerOffset);
      let encodedValuation: Valuation | undefined;
      let encodedOfferCount = 0;
      return () => {
        const { valuation, session, offer } = view;
        features[0] = session.ending === "deal" ? 1 : 0;
        features[1 + encodedOfferCount] = 0;
        encodedOfferCount = countOffers(session);
        features[1 + encodedOfferCount] = 1;
        offerGroup.write(offer === undefined ? 0 : OFFER_BITS[offer.id]);
        if (valuation === encodedValuation) return;
        encodedValuation = valuation;
        poolGroup.write(POOL_BITS[valuation.pool.id]);
        for (let item = 0; item < valueGroups.length; item++)
          valueGroups[item].write(encodeThermometer(valuation.values[item]));
      };
    },
  };
}

/** Up to 30 consecutive binary features. A move changes few of them, so only the changes are written. */
class BitGroup {
  private readonly features: number[];
  private readonly offset: number;
  private bits = 0;

  constructor(features: number[], offset: number) {
    this.features = features;
    this.offset = offset;
  }

  /** Sets the feature at `offset + i` to bit i of `bits`. */
  write(bits: number): void {
    const { features, offset } = this;
    for (let changedBits = bits ^ this.bits; changedBits !== 0; changedBits &= changedBits - 1) {
      const index = 31 - Math.clz32(changedBits & -changedBits);
      features[offset + index] = (bits >> index) & 1;
    }
    this.bits = bits;
  }
}

function createThermometerLabels(
  max: number,
  formatLabel: (item: string, threshold: number) => string,
): string[] {
  return ITEMS.flatMap((item) =>
    Array.from({ length: max + 1 }, (_, threshold) => formatLabel(item, threshold)),
  );
}

/** Returns the thermometer encoding of `value`, in which bits 0 to `value` are set. */
function encodeThermometer(value: number): number {
  return (2 << value) - 1;
}

/** Concatenates the thermometer encodings of a count for each item. */
function encodeCounts(counts: Triple): number {
  return counts.reduce(
    (bits, count, item) => bits | (encodeThermometer(count) << (item * (MAX_ITEM_COUNT + 1))),
    0,
  );
}
