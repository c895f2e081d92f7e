import { getMinUtility } from "../../src/negotiators/tactics.ts";
import { BinnedFeature } from "../core/binned-feature.ts";
import type { CodecSettings } from "../core/codec.ts";
import { getCodecSideIndex } from "../core/codec.ts";
import { Discrete, MultiDiscrete } from "../core/spaces.ts";
import { computeNovelty, getUtilityScale, ORDER_FEATURE, PHASE_FEATURE } from "./observations.ts";
import type { FrontObservation } from "./observations-front.ts";

/** Creates the table observation for `FRONT_TACTICS`. Its actions set the target, so it omits the concession so far. */
export function createFrontBinsObservation({ sides }: CodecSettings): FrontObservation {
  const bestOfferFeature = new BinnedFeature(
    "best offer received, from reservation value to top",
    [0, 0.2, 0.4, 0.55, 0.7, 0.85],
  );
  const lastOfferFeature = new BinnedFeature("last offer less the best received", [-0.1]);
  const noveltyFeature = new BinnedFeature("share of their offers that were new", [0.05, 0.25, 0.6, 0.95]);
  const discountFeature = new BinnedFeature("discount", [0.6, 0.8, 0.95]);
  const reservationFeature = new BinnedFeature("reservation value, if discounted", [0.12, 0.37]);
  const sideFeatures = sides.length > 0 ? [new Discrete("side", sides)] : [];
  return {
    space: new MultiDiscrete([
      PHASE_FEATURE,
      ORDER_FEATURE,
      bestOfferFeature,
      lastOfferFeature,
      noveltyFeature,
      discountFeature,
      reservationFeature,
      ...sideFeatures,
    ]),
    createObserver(view) {
      const { zero, unit } = getUtilityScale(view);
      const minUtility = Math.max(zero, getMinUtility(view));
      const utilityRange = view.index.best - minUtility || unit;
      const discountBin = discountFeature.getBin(view.discount);
      // Without a discount, walking away early gains nothing, so all reservation values share one bin.
      const reservationBin =
        discountBin === discountFeature.size - 1
          ? 0
          : reservationFeature.getBin((view.reservation - zero) / unit);
      const side = sideFeatures.map(() => getCodecSideIndex(sides, view.name, view.side));
      return (phase, _, received) => [
        phase,
        view.opens ? 0 : 1,
        bestOfferFeature.getBin((received.bestUtility - minUtility) / utilityRange),
        view.turnsLeft <= 2 && received.count > 0
          ? lastOfferFeature.getBin((received.lastUtility - received.bestUtility) / utilityRange)
          : 1,
        noveltyFeature.getBin(computeNovelty(received)),
        discountBin,
        reservationBin,
        ...side,
      ];
    },
  };
}
