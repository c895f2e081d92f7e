import { BinnedFeature } from "../core/binned-feature.ts";
import { type CodecSettings, getCodecSideIndex } from "../core/codec.ts";
import type { ObservationKind } from "../core/components.ts";
import { Discrete, MultiDiscrete } from "../core/spaces.ts";
import type { BarterView } from "./model/view.ts";

/** The features of one turn, before binning. Payoffs are divided by the cost of the party's goals. */
export interface DecisionFeatures {
  readonly round: number;
  /** Whether the opponent could still reply to a proposal made now. */
  readonly canGetReply: boolean;
  /** The payoff of the received proposal; `undefined` if the party may not accept. */
  readonly offerPayoff: number | undefined;
  /** The payoff of the best believed deal that has not been proposed. */
  readonly bestDealPayoff: number | undefined;
  /** Whether the received proposal offers all `asks` of one of this party's goal supports. */
  readonly offersNeededItems: boolean;
}

const ROUND_FEATURE = new BinnedFeature("round", [1, 2, 4, 8, 16]);
const PAYOFF_FEATURE = new BinnedFeature("worth", [0.3, 0.7, 1.1, 1.5]);
const createPayoffFeature = (name: string): Discrete =>
  new Discrete(name, ["none", ...PAYOFF_FEATURE.labels]);

const FEATURES = [
  new Discrete("round", [...ROUND_FEATURE.labels, "last word"]),
  createPayoffFeature("acceptable offer"),
  createPayoffFeature("best believed deal"),
  new Discrete("offered what it needs", ["no", "yes"]),
];

/** Creates the observation, with a "side" feature if `sides` is not empty. */
export function createDefaultObservation({
  sides,
}: CodecSettings): ObservationKind<BarterView, [DecisionFeatures]> {
  return {
    space: new MultiDiscrete(sides.length === 0 ? FEATURES : [...FEATURES, new Discrete("side", sides)]),
    createObserver(view) {
      const side = sides.length === 0 ? undefined : getCodecSideIndex(sides, view.name, view.side);
      return (features) => computeFeatures(features, side);
    },
  };
}

function computeFeatures(
  { round, canGetReply, offerPayoff, bestDealPayoff, offersNeededItems }: DecisionFeatures,
  side: number | undefined,
): number[] {
  const features = [
    canGetReply ? ROUND_FEATURE.getBin(round) : ROUND_FEATURE.size,
    getPayoffBin(offerPayoff),
    getPayoffBin(bestDealPayoff),
    Number(offersNeededItems),
  ];
  if (side !== undefined) features.push(side);
  return features;
}

function getPayoffBin(payoff: number | undefined): number {
  return payoff === undefined ? 0 : 1 + PAYOFF_FEATURE.getBin(payoff);
}
