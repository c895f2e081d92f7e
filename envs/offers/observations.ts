import type { OfferSummary } from "../../src/negotiators/offer-history.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import { BinnedFeature } from "../core/binned-feature.ts";
import { type CodecSettings, getCodecSideIndex } from "../core/codec.ts";
import type { ObservationKind } from "../core/components.ts";
import { Discrete, type LabelledSpace, MultiDiscrete } from "../core/spaces.ts";
import { PHASE_LABELS } from "./schedules.ts";

/** What the controller passes to an observer. `concededPercent` is the total concession of the learner's target. */
export type OffersInputs = [phase: number, concededPercent: number, received: OfferSummary];

export type OffersObserver = (...inputs: OffersInputs) => number[];
export type OffersObservation<Space extends LabelledSpace = MultiDiscrete> = ObservationKind<
  OffersView,
  OffersInputs,
  Space
>;

export const PHASE_FEATURE = new Discrete("phase", PHASE_LABELS);
export const ORDER_FEATURE = new Discrete("order", ["opening", "answering"]);

/** Creates the observation for one scenario. Fine bins of the received utility distinguish its opponents. */
function createSpecialistObservation(sides: readonly string[]): OffersObservation {
  const concededFeature = new BinnedFeature("percent conceded", [0, 4, 10, 20, 30, 40, 50, 60, 80]);
  const bestOfferFeature = new BinnedFeature(
    "best offer received",
    [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
  );
  const gainFeature = new BinnedFeature("gain since their first offer", [0, 0.1, 0.3]);
  const noveltyFeature = new BinnedFeature("share of their offers that were new", [0.2, 0.6, 0.95]);
  return {
    space: new MultiDiscrete([
      PHASE_FEATURE,
      ORDER_FEATURE,
      concededFeature,
      bestOfferFeature,
      gainFeature,
      noveltyFeature,
      new Discrete("side", sides),
    ]),
    createObserver(view) {
      const { zero, unit } = getUtilityScale(view);
      const side = getCodecSideIndex(sides, view.name, view.side);
      return (phase, concededPercent, received) => [
        phase,
        view.opens ? 0 : 1,
        concededFeature.getBin(concededPercent),
        bestOfferFeature.getBin((received.bestUtility - zero) / unit),
        received.count > 1 ? gainFeature.getBin((received.bestUtility - received.firstUtility) / unit) : 0,
        noveltyFeature.getBin(computeNovelty(received)),
        side,
      ];
    },
  };
}

/**
 * Creates the observation for many scenarios. Fine utility bins would let a table overfit the training
 * scenarios, so the features describe the opponent's behaviour and the cost of time instead.
 */
function createGeneralistObservation(): OffersObservation {
  const concededFeature = new BinnedFeature("percent conceded", [0, 10, 20, 40]);
  const bestOfferFeature = new BinnedFeature("best offer received, from reservation value to top", [0, 0.5]);
  const noveltyFeature = new BinnedFeature("share of their offers that were new", [0.05, 0.25, 0.6, 0.95]);
  const distinctOfferGapFeature = new BinnedFeature("their distinct offers less its own", [-2, 1]);
  const discountFeature = new BinnedFeature("discount", [0.6, 0.95]);
  const reservationFeature = new BinnedFeature("reservation value, if discounted", [0.12, 0.37]);
  return {
    space: new MultiDiscrete([
      PHASE_FEATURE,
      ORDER_FEATURE,
      concededFeature,
      bestOfferFeature,
      noveltyFeature,
      distinctOfferGapFeature,
      discountFeature,
      reservationFeature,
    ]),
    createObserver(view) {
      const { sent, index } = view;
      const { zero, unit } = getUtilityScale(view);
      const minUtility = Math.max(zero, view.reservation);
      const discountBin = discountFeature.getBin(view.discount);
      // Without a discount, walking away early gains nothing, so all reservation values share one bin.
      const reservationBin =
        discountBin === discountFeature.size - 1 ? 0 : reservationFeature.getBin((minUtility - zero) / unit);
      return (phase, concededPercent, received) => [
        phase,
        view.opens ? 0 : 1,
        concededFeature.getBin(concededPercent),
        bestOfferFeature.getBin((received.bestUtility - minUtility) / (index.best - minUtility || unit)),
        noveltyFeature.getBin(computeNovelty(received)),
        distinctOfferGapFeature.getBin(received.distinct - sent.distinct),
        discountBin,
        reservationBin,
      ];
    },
  };
}

/** Returns the offset and unit that map utilities from [min(0, worst), best] to [0, 1]. */
export function getUtilityScale({ index }: OffersView): { zero: number; unit: number } {
  const zero = Math.min(0, index.worst);
  return { zero, unit: index.best - zero || 1 };
}

/** Computes the fraction of the offers after the first that were new outcomes. */
export function computeNovelty({ count, distinct }: OfferSummary): number {
  return count > 1 ? (distinct - 1) / (count - 1) : 0;
}

const PAPER_STATE_FEATURE = new Discrete("state", ["SI", "SN", "SA^A", "SA^B", "SR^A", "SR^B"]);

/** Creates the states of Florea and Kalisz's Figure 3, with the learner as A. The deadline is a Reject by the next mover. */
export function createPaperObservation(): OffersObservation {
  return {
    space: new MultiDiscrete([PAPER_STATE_FEATURE]),
    createObserver: (view) => () => {
      const { ending, sentLastMessage } = view;
      if (ending === undefined) return [view.round === 1 ? 0 : 1];
      const isEndedByOpponent = sentLastMessage === (ending === "deadline");
      return [(ending === "deal" ? 2 : 4) + Number(isEndedByOpponent)];
    },
  };
}

/** Creates the specialist's observation for a single scenario, and the generalist's for several. */
export function createDefaultObservation({ sides }: CodecSettings): OffersObservation {
  return sides.length > 0 ? createSpecialistObservation(sides) : createGeneralistObservation();
}
