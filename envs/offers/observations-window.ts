import type { OfferHistory } from "../../src/negotiators/offer-history.ts";
import { getMinUtility } from "../../src/negotiators/tactics.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { BinnedFeature } from "../core/binned-feature.ts";
import { getCodecSideIndex } from "../core/codec.ts";
import { Discrete, MultiDiscrete, NamedBox } from "../core/spaces.ts";
import { computeNovelty, getUtilityScale, type OffersObservation, ORDER_FEATURE } from "./observations.ts";

/** One label per offer in each side's window of recent offers. */
const WINDOW_LABELS = ["last", "2nd last", "3rd last", "4th last"];
/** Counts are encoded logarithmically, and saturate at this value. */
const MAX_ENCODED_COUNT = 1000;

const FEATURE_NAMES = [
  "time",
  "turns left, inverted",
  "last turn",
  "answering",
  "second side",
  "discount",
  "reservation value",
  "worst outcome",
  "share conceded",
  "outcomes at its target or above",
  "outcomes a fifth lower or above",
  "their first offer",
  "best offer received",
  "gain since their first offer",
  "share of their offers that were new",
  "their distinct offers less its own",
  "their distinct offers",
  "change between the two last offers",
  "their offer half-way so far",
  "its change from their first",
  ...WINDOW_LABELS.flatMap((label) => [
    `their ${label} offer`,
    `its change from their first (${label})`,
    `own ${label} offer`,
  ]),
];

const SUMMARY_FEATURES = [
  new BinnedFeature("time", [0.1, 0.4, 0.7, 0.9, 0.95]),
  new BinnedFeature("share conceded", [0, 0.1, 0.2, 0.4]),
  new BinnedFeature("best offer received", [0.25, 0.5, 0.75]),
  new BinnedFeature("share of their offers that were new", [0.25, 0.75]),
  new BinnedFeature("discount", [0.95]),
].map((feature) => ({ ranges: feature, valueIndex: FEATURE_NAMES.indexOf(feature.name) }));

/**
 * Creates the network observation: time, own preferences, a summary of received offers and the recent offers.
 * An offer is encoded by utility and Hamming distance, so the feature count is the same in every scenario.
 */
export function createWindowObservation(sides: readonly string[]): OffersObservation<NamedBox> {
  const sideFeatures = sides.length > 0 ? [new Discrete("side", sides)] : [];
  const summarySpace = new MultiDiscrete([
    ...SUMMARY_FEATURES.map(({ ranges: feature }) => feature),
    ORDER_FEATURE,
    ...sideFeatures,
  ]);
  const space = new NamedBox(FEATURE_NAMES, summarySpace, (values) => [
    ...SUMMARY_FEATURES.map(({ ranges: feature, valueIndex }) => feature.getBin(values[valueIndex])),
    values[FEATURE_NAMES.indexOf("answering")],
    ...sideFeatures.map(() => values[FEATURE_NAMES.indexOf("second side")]),
  ]);
  return {
    space,
    createObserver(view) {
      const { index, sent, received } = view;
      const { zero, unit } = getUtilityScale(view);
      const normaliseUtility = (utility: number): number => clampToUnit((utility - zero) / unit);
      const utilityRange = index.best - getMinUtility(view);
      const sideIndex = sides.length > 0 ? getCodecSideIndex(sides, view.name, view.side) : 0;
      return (_, concededPercent, summary) => {
        const { count } = summary;
        const target = index.best - (concededPercent / 100) * utilityRange;
        const values = [
          view.time,
          1 / Math.max(1, view.turnsLeft),
          Number(view.turnsLeft === 1),
          Number(!view.opens),
          sideIndex,
          view.discount,
          normaliseUtility(view.reservation),
          normaliseUtility(index.worst),
          concededPercent / 100,
          encodeCount(index.countAtLeast(target)),
          encodeCount(index.countAtLeast(target - utilityRange / 5)),
          normaliseUtility(summary.firstUtility),
          normaliseUtility(summary.bestUtility),
          count > 0 ? clampToUnit((2 * (summary.bestUtility - summary.firstUtility)) / unit) : 0,
          computeNovelty(summary),
          clampToUnit(0.5 + (summary.distinct - sent.distinct) / 8),
          encodeCount(summary.distinct ** 2),
          count > 0 && sent.count > 0
            ? computeHammingDistance(received.last as Outcome, sent.last as Outcome)
            : 1,
          count > 0 ? normaliseUtility(received.utilityAt(count >> 1)) : 0,
          computeDistanceFromFirst(received, count >> 1),
        ];
        for (let age = 1, sentCount = sent.count; age <= WINDOW_LABELS.length; age++) {
          // The window is padded with the first offer.
          const receivedIndex = Math.max(0, count - age);
          values.push(
            count > 0 ? normaliseUtility(received.utilityAt(receivedIndex)) : 0,
            computeDistanceFromFirst(received, receivedIndex),
            sentCount > 0 ? normaliseUtility(sent.utilityAt(Math.max(0, sentCount - age))) : 1,
          );
        }
        return values;
      };
    },
  };
}

/** Clamps `value` to [0, 1]. */
export function clampToUnit(value: number): number {
  return Math.max(0, Math.min(1, value));
}

/** Encodes `count` logarithmically in [0, 1]. */
export function encodeCount(count: number): number {
  return clampToUnit(Math.log(1 + count) / Math.log(MAX_ENCODED_COUNT));
}

/** Computes an offer's distance from the sender's first offer: a concession measure that needs no opponent model. */
function computeDistanceFromFirst(offers: OfferHistory, offerIndex: number): number {
  return offerIndex > 0 ? computeHammingDistance(offers.offerAt(offerIndex), offers.offerAt(0)) : 0;
}

/** Computes the fraction of attributes in which two outcomes differ. */
function computeHammingDistance({ cells }: Outcome, { cells: otherCells }: Outcome): number {
  let changedCount = 0;
  for (let i = 0; i < cells.length; i++) changedCount += Number(cells[i] !== otherCells[i]);
  return changedCount / cells.length;
}
