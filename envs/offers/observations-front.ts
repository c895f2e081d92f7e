import type { FrontSearch } from "../../src/negotiators/front-search.ts";
import type { OfferHistory } from "../../src/negotiators/offer-history.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../src/negotiators/tactics.ts";
import { BinnedFeature } from "../core/binned-feature.ts";
import type { ObservationKind } from "../core/components.ts";
import { type LabelledSpace, MultiDiscrete, NamedBox } from "../core/spaces.ts";
import { computeNovelty, getUtilityScale, type OffersInputs, ORDER_FEATURE } from "./observations.ts";
import { clampToUnit, encodeCount } from "./observations-window.ts";

/** An observation that also reads the estimated front. */
export type FrontObservation<Space extends LabelledSpace = MultiDiscrete> = ObservationKind<
  OffersView,
  [...OffersInputs, front: FrontSearch],
  Space
>;

/** The concessions, in percent, at which the estimated front is observed. */
const FRONT_PERCENTS = [0, 10, 20, 33, 50];
/** Means are taken over at most this many evenly spaced offers, so that a long deadline costs no more. */
const MAX_SAMPLE_COUNT = 8;

const MAX_ENCODED_TURN_COUNT = 200;

const FEATURE_NAMES = [
  "time",
  "turns left",
  "last turn",
  "2 turns left",
  "3 turns left",
  "deadline",
  "answering",
  "discount",
  "reservation value",
  "median outcome",
  "outcomes",
  "outcomes in its top fifth",
  "share conceded",
  "their first offer",
  "their last offer",
  "their 2nd last offer",
  "best offer received",
  "their offers in the first half",
  "their offers in the last quarter",
  "share of their offers that were new",
  "their distinct offers",
  "their distinct offers less its own",
  "their last offer is new",
  "their last offer is one of its own",
  "concentration of their offers",
  "their estimate of their last offer",
  "their estimate of their 2nd last offer",
  "their estimate of their offers in the first half",
  "their estimate of their offers in the last quarter",
  "their estimate of the best offer received",
  "their estimate of its last offer",
  ...FRONT_PERCENTS.flatMap((percent) => [
    `its offer at ${percent}% conceded`,
    `their estimate of its offer at ${percent}% conceded`,
  ]),
];

const SUMMARY_FEATURES = [
  new BinnedFeature("time", [0.1, 0.4, 0.7, 0.9, 0.95]),
  new BinnedFeature("best offer received", [0.25, 0.5, 0.75]),
  new BinnedFeature("share of their offers that were new", [0.25, 0.75]),
  new BinnedFeature("discount", [0.95]),
];

/**
 * Creates the network observation for any scenario and deadline. Beside the agent's own utilities, it has the opponent's
 * as `LogFrequencyModel` estimates them: of the offers so far, and of the offers that the agent could make next.
 */
export function createFrontObservation(): FrontObservation<NamedBox> {
  const space = new NamedBox(
    FEATURE_NAMES,
    new MultiDiscrete([...SUMMARY_FEATURES, ORDER_FEATURE]),
    (values) => [
      ...SUMMARY_FEATURES.map((feature) => feature.getBin(values[FEATURE_NAMES.indexOf(feature.name)])),
      values[FEATURE_NAMES.indexOf("answering")],
    ],
  );
  return {
    space,
    createObserver(view) {
      const { index, sent, received, utility } = view;
      const { zero, unit } = getUtilityScale(view);
      const utilityRange = index.best - getMinUtility(view);
      const normaliseUtility = (value: number): number => clampToUnit((value - zero) / unit);
      return (_, concededPercent, summary, front) => {
        front.updateModel();
        const { model } = front;
        const { count } = summary;
        const { turnsLeft } = view;
        const getUtility = (offerIndex: number): number => normaliseUtility(received.utilityAt(offerIndex));
        const getEstimate = (offerIndex: number): number =>
          encodeEstimate(model.estimate(received.offerAt(offerIndex)));
        const quarterStart = count - Math.ceil(count / 4);
        const values = [
          view.time,
          encodeTurnCount(turnsLeft - 1),
          Number(turnsLeft === 1),
          Number(turnsLeft === 2),
          Number(turnsLeft === 3),
          encodeTurnCount(view.rounds),
          Number(!view.opens),
          view.discount,
          normaliseUtility(view.reservation),
          normaliseUtility(index.utilityAt(index.size >> 1)),
          encodeCount(Math.sqrt(index.size)),
          encodeCount(index.countAtLeast(index.best - utilityRange / 5)),
          concededPercent / 100,
          normaliseUtility(summary.firstUtility),
          normaliseUtility(summary.lastUtility),
          count > 0 ? getUtility(Math.max(0, count - 2)) : 0,
          normaliseUtility(summary.bestUtility),
          computeSampleMean(getUtility, 0, Math.ceil(count / 2)),
          computeSampleMean(getUtility, quarterStart, count),
          computeNovelty(summary),
          encodeTurnCount(summary.distinct),
          clampToUnit(0.5 + (summary.distinct - sent.distinct) / 16),
          Number(count > 0 && received.getDistinctOffer(summary.distinct - 1).equals(received.last)),
          Number(count > 0 && hasOffered(sent, view)),
          clampToUnit(model.concentration / (3 * view.space.axes.length)),
          count > 0 ? getEstimate(count - 1) : 0,
          count > 0 ? getEstimate(Math.max(0, count - 2)) : 0,
          computeSampleMean(getEstimate, 0, Math.ceil(count / 2)),
          computeSampleMean(getEstimate, quarterStart, count),
          received.best === undefined ? 0 : encodeEstimate(model.estimate(received.best)),
          sent.last === undefined ? 0 : encodeEstimate(model.estimate(sent.last)),
        ];
        for (const percent of FRONT_PERCENTS) {
          const offer = front.findOffer(index.best - (percent / 100) * utilityRange);
          values.push(normaliseUtility(offer.getUtility(utility)), encodeEstimate(model.estimate(offer)));
        }
        return values;
      };
    },
  };
}

/** Encodes `count` so that all long deadlines look alike, and a policy need not be trained on the longest. */
function encodeTurnCount(count: number): number {
  return encodeCount(Math.min(count, MAX_ENCODED_TURN_COUNT));
}

/** Maps an estimate from [-0.5, 1] to [0, 1]. */
function encodeEstimate(estimate: number): number {
  return clampToUnit((estimate + 0.5) / 1.5);
}

/** Computes the mean of `getValue` over a sample of the indices in [from, to), or 0 if there are none. */
function computeSampleMean(getValue: (index: number) => number, from: number, to: number): number {
  const sampleCount = Math.min(MAX_SAMPLE_COUNT, to - from);
  let mean = 0;
  for (let i = 0; i < sampleCount; i++)
    mean += getValue(to - 1 - Math.floor((i * (to - from)) / sampleCount)) / sampleCount;
  return clampToUnit(mean);
}

/** Tests whether the last offer received is among `sent`. */
function hasOffered(sent: OfferHistory, { received: { last } }: OffersView): boolean {
  for (let index = 0; index < sent.distinct; index++)
    if (sent.getDistinctOffer(index).equals(last)) return true;
  return false;
}
