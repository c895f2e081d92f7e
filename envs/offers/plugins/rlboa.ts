// The state and actions of RLBOA (Bakker, Hammond, Bloembergen and Baarslag 2019), which divides utility into bins.
import type { OfferHistory } from "../../../src/negotiators/offer-history.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../../src/negotiators/tactics.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { getUtilityScale } from "../observations.ts";
import type { ActionSetComponent, ComponentContext, ObservationComponent } from "./types.ts";

const BIN_COUNT = 10;
const TIME_BIN_COUNT = 5;
/** The opponent model ranks at most this many evenly spaced outcomes of a bin, which can hold 500,000. */
const MAX_CANDIDATE_COUNT = 32;
const BIN_STEPS = { stay: 0, "one bin down": -1, "one bin up": 1 };
const STEPS = Object.values(BIN_STEPS);

function formatBins(count: number): string[] {
  return Array.from({ length: count }, (_, bin) => `${bin / count} to ${(bin + 1) / count}`);
}

function getBin(view: OffersView, utility: number): number {
  const { zero, unit } = getUtilityScale(view);
  return Math.max(0, Math.min(BIN_COUNT - 1, Math.floor((BIN_COUNT * (utility - zero)) / unit + 1e-9)));
}

export const RLBOA_OBSERVATION: ObservationComponent = {
  kind: "observation",
  name: "rlboa",
  summary: "RLBOA's state: the utility bins of each side's last two offers, and the time",
  features: [
    ...["own last", "own 2nd last", "their last", "their 2nd last"].map((name) => ({
      name: `${name} offer`,
      labels: [...formatBins(BIN_COUNT), "none"],
    })),
    { name: "time", labels: formatBins(TIME_BIN_COUNT) },
  ],
  observe(view) {
    const { sent, received, time } = view;
    const getOfferBin = (offers: OfferHistory, age: number): number =>
      offers.count < age ? BIN_COUNT : getBin(view, offers.utilityAt(offers.count - age));
    return [
      getOfferBin(sent, 1),
      getOfferBin(sent, 2),
      getOfferBin(received, 1),
      getOfferBin(received, 2),
      Math.min(TIME_BIN_COUNT - 1, Math.floor(time * TIME_BIN_COUNT)),
    ];
  },
};

export const RLBOA_ACTIONS: ActionSetComponent = {
  kind: "actions",
  name: "rlboa",
  summary: "RLBOA's actions: open in any utility bin, then stay or move by one bin",
  labels: [
    ...Object.keys(BIN_STEPS),
    ...formatBins(BIN_COUNT)
      .map((bin) => `open at ${bin}`)
      .reverse(),
  ],
  closingActions: false,
  observation: "rlboa",
  schedule: "every-round",
  create(view, context) {
    const rankRanges = listRankRanges(view);
    /** The bins that hold an outcome at or above the reservation value, ascending. */
    const bins = [...rankRanges.keys()].filter((bin) => rankRanges[bin][0] < rankRanges[bin][1]);
    /** An index into `bins`, or -1 before the first offer. */
    let binIndex = -1;
    const getNextBinIndex = (action: number): number =>
      action < STEPS.length
        ? binIndex + STEPS[action]
        : bins.indexOf(BIN_COUNT - 1 - (action - STEPS.length));
    return {
      reset() {
        binIndex = -1;
      },
      isLegal: (action) =>
        action < STEPS.length === binIndex >= 0 && bins[getNextBinIndex(action)] !== undefined,
      choose(action) {
        binIndex = getNextBinIndex(action);
        return { offer: findBestOffer(view, context, rankRanges[bins[binIndex]]) };
      },
    };
  },
};

/** Lists the ranks of each bin's acceptable outcomes, as half-open ranges. */
function listRankRanges(view: OffersView): [from: number, to: number][] {
  const { zero, unit } = getUtilityScale(view);
  const countFromBin = (bin: number): number =>
    bin === BIN_COUNT
      ? 0
      : view.index.countAtLeast(Math.max(getMinUtility(view), zero + ((bin - 1e-9) * unit) / BIN_COUNT));
  return Array.from({ length: BIN_COUNT }, (_, bin) => [countFromBin(bin + 1), countFromBin(bin)]);
}

function findBestOffer(
  { index }: OffersView,
  { estimate }: ComponentContext,
  [from, to]: readonly [number, number],
): Outcome {
  const candidateCount = Math.min(MAX_CANDIDATE_COUNT, to - from);
  let bestOffer = index.outcomeAt(from);
  for (let i = 0, bestEstimate = -1; i < candidateCount; i++) {
    const offer = index.outcomeAt(from + Math.floor((i * (to - from)) / candidateCount));
    const offerEstimate = estimate(offer);
    if (offerEstimate <= bestEstimate) continue;
    bestEstimate = offerEstimate;
    bestOffer = offer;
  }
  return bestOffer;
}
