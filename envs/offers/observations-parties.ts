// The observations among more than two parties. They come with `FRONT_TACTICS` and a `JointSearch`.
import type { CounterpartEstimate, JointSearch } from "../../src/negotiators/joint-search.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../src/negotiators/tactics.ts";
import { BinnedFeature } from "../core/binned-feature.ts";
import { type CodecSettings, getCodecSideIndex } from "../core/codec.ts";
import type { ObservationKind } from "../core/components.ts";
import { Discrete, type LabelledSpace, MultiDiscrete, NamedBox } from "../core/spaces.ts";
import { computeNovelty, getUtilityScale, type OffersInputs } from "./observations.ts";
import { clampToUnit, encodeCount } from "./observations-window.ts";
import { PHASE_LABELS, SCHEDULES } from "./schedules.ts";

export type PartiesObservation<Space extends LabelledSpace = MultiDiscrete> = ObservationKind<
  OffersView,
  [...OffersInputs, search: JointSearch],
  Space
>;

/** A table observes its order and the standing offer only in this many last turns, where they decide the result. */
const ENDGAME_TURN_COUNT = 2;
/** Every party must accept a last offer in time, so two more phases start with this many turns left. */
const EXTRA_PHASE_TURN_COUNTS = [5, 3];
const PHASE_FEATURE = new Discrete(
  "phase",
  PHASE_LABELS.toSpliced(
    -ENDGAME_TURN_COUNT,
    0,
    ...EXTRA_PHASE_TURN_COUNTS.map((turnCount) => `${turnCount} turns left`),
  ),
);
const ORDER_FEATURE = new Discrete("order", ["opening", "in between", "last"]);
const DEMAND_FEATURE = new BinnedFeature("highest demand of another party", [0.5, 0.65, 0.8, 0.95]);

/** In place of `SCHEDULES`: `sparse` also decides at the start of the extra phases. */
export const PARTIES_SCHEDULES: typeof SCHEDULES = {
  ...SCHEDULES,
  sparse: (phases, round) =>
    SCHEDULES.sparse(phases, round) || EXTRA_PHASE_TURN_COUNTS.includes(phases.length - round),
};

/** Creates the table observation. A deal needs every party, so it describes the least yielding one. */
export function createPartiesObservation({ sides }: CodecSettings): PartiesObservation {
  const bestOfferFeature = new BinnedFeature("lowest of the parties' best offers", [0.3, 0.5, 0.7, 0.85]);
  const standingOfferFeature = new BinnedFeature("standing offer, in the last turns", [0.4, 0.6, 0.8]);
  const acceptanceFeature = new Discrete("other parties have accepted it", ["all", "not all"]);
  const discountFeature = new BinnedFeature("discount", [0.6, 0.95]);
  const reservationFeature = new BinnedFeature("reservation value, if discounted", [0.12, 0.37]);
  return {
    space: new MultiDiscrete([
      PHASE_FEATURE,
      ORDER_FEATURE,
      DEMAND_FEATURE,
      bestOfferFeature,
      standingOfferFeature,
      acceptanceFeature,
      ...(sides.length > 0 ? [new Discrete("side", sides)] : [discountFeature, reservationFeature]),
    ]),
    createObserver(view) {
      const { zero, unit } = getUtilityScale(view);
      const minUtility = Math.max(zero, view.reservation);
      const normaliseGain = (utility: number): number =>
        (utility - minUtility) / (view.index.best - minUtility || unit);
      const discountBin = discountFeature.getBin(view.discount);
      // Without a discount, walking away early gains nothing, so all reservation values share one bin.
      const reservationBin =
        discountBin === discountFeature.size - 1 ? 0 : reservationFeature.getBin((minUtility - zero) / unit);
      const constants =
        sides.length > 0 ? [getCodecSideIndex(sides, view.name, view.side)] : [discountBin, reservationBin];
      return (phase, _, received, search) => {
        const isEndgame = view.turnsLeft <= ENDGAME_TURN_COUNT;
        let maxDemand = -Infinity;
        let minBestUtility = Infinity;
        for (const { demand, offers } of search.getEstimates()) {
          maxDemand = Math.max(maxDemand, demand);
          minBestUtility = Math.min(minBestUtility, offers.bestUtility);
        }
        return [
          refinePhase(phase, view.turnsLeft),
          isEndgame ? getOrderBin(view) : 0,
          DEMAND_FEATURE.getBin(maxDemand),
          bestOfferFeature.getBin(normaliseGain(minBestUtility)),
          isEndgame ? standingOfferFeature.getBin(normaliseGain(received.lastUtility)) : 0,
          isEndgame ? Math.min(1, view.pendingAcceptanceCount) : 0,
          ...constants,
        ];
      };
    },
  };
}

const WINDOW_FEATURE_NAMES = [
  "time",
  "highest demand of another party",
  "turn order",
  "opening",
  "turns left, inverted",
  "last turn",
  "2 turns left",
  "discount",
  "reservation value",
  "median outcome",
  "outcomes in its top fifth",
  "share conceded",
  "standing offer",
  "share of the others that have yet to accept it",
  "best offer that all others supported",
];

const COUNTERPART_FEATURE_NAMES = [
  "first offer",
  "last offer",
  "best offer",
  "share of offers that were new",
  "share of turns in which it accepted",
  "demand",
  "margin of the standing offer",
  "margin of the agent's last offer",
];

/** Creates the network observation, with the features of each other party in turn order. */
export function createPartiesWindowObservation({
  sides,
  partyCount = 2,
}: CodecSettings): PartiesObservation<NamedBox> {
  const names = [
    ...WINDOW_FEATURE_NAMES,
    ...Array.from({ length: partyCount - 1 }, (_, offset) =>
      COUNTERPART_FEATURE_NAMES.map((name) => `party +${offset + 1}: ${name}`),
    ).flat(),
    ...sides.map((_, side) => `side ${side + 1}`),
  ];
  const timeFeature = new BinnedFeature("time", [0.1, 0.4, 0.7, 0.9, 0.95]);
  const summarySpace = new MultiDiscrete([timeFeature, DEMAND_FEATURE, ORDER_FEATURE]);
  return {
    space: new NamedBox(names, summarySpace, ([time, demand, order]) => [
      timeFeature.getBin(time),
      DEMAND_FEATURE.getBin(demand),
      Number(order > 0) + Number(order === 1),
    ]),
    createObserver(view) {
      const { index, unanimous } = view;
      const { zero, unit } = getUtilityScale(view);
      const normaliseUtility = (utility: number): number => (utility - zero) / unit;
      const topCount = index.countAtLeast(index.best - (index.best - getMinUtility(view)) / 5);
      const sideIndex = getCodecSideIndex(sides, view.name, view.side);
      const observeCounterpart = (estimate: CounterpartEstimate, offset: number): number[] => {
        const { summary } = estimate.offers;
        const madeCount = view.getOffersFrom((view.side + 1 + offset) % partyCount).count;
        return [
          ...[summary.firstUtility, summary.lastUtility, summary.bestUtility].map(normaliseUtility),
          computeNovelty(summary),
          (summary.count - madeCount) / (summary.count || 1),
          estimate.demand,
          ...[view.received.last, view.sent.last].map((offer) =>
            offer ? 0.7 + estimate.computeMargin(offer) / 2 : 0,
          ),
        ];
      };
      return (_, concededPercent, received, search) => {
        const estimates = search.getEstimates();
        return [
          view.time,
          Math.max(...estimates.map(({ demand }) => demand)),
          view.order / (partyCount - 1),
          Number(view.opens),
          1 / view.turnsLeft,
          Number(view.turnsLeft === 1),
          Number(view.turnsLeft === 2),
          view.discount,
          normaliseUtility(view.reservation),
          normaliseUtility(index.utilityAt(index.size >> 1)),
          encodeCount(topCount),
          concededPercent / 100,
          normaliseUtility(received.lastUtility),
          view.pendingAcceptanceCount / (partyCount - 1),
          normaliseUtility(unanimous.bestUtility),
          ...estimates.flatMap(observeCounterpart),
          ...sides.map((_, side) => Number(side === sideIndex)),
        ].map(clampToUnit);
      };
    },
  };
}

/** Converts a two-party phase to an index into `PHASE_FEATURE`. */
function refinePhase(phase: number, turnsLeft: number): number {
  if (turnsLeft <= ENDGAME_TURN_COUNT) return phase + EXTRA_PHASE_TURN_COUNTS.length;
  const extraIndex = EXTRA_PHASE_TURN_COUNTS.findLastIndex((turnCount) => turnsLeft <= turnCount);
  return extraIndex < 0 ? phase : PHASE_LABELS.length - ENDGAME_TURN_COUNT + extraIndex;
}

function getOrderBin({ order, partyCount }: OffersView): number {
  return Number(order > 0) + Number(order === partyCount - 1);
}
