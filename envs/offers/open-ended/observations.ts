// Observations that count offers and read no clock. Gains are fractions of the largest possible gain.
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../../src/negotiators/tactics.ts";
import { BinnedFeature } from "../../core/binned-feature.ts";
import { type CodecSettings, getCodecSideIndex } from "../../core/codec.ts";
import type { ObservationKind } from "../../core/components.ts";
import { Discrete, MultiDiscrete, NamedBox } from "../../core/spaces.ts";
import { clampToUnit } from "../observations-window.ts";
import { getDemand } from "./controller.ts";

/** Each feature with the range that a network's input covers. */
const FEATURES: readonly (readonly [feature: BinnedFeature, min: number, max: number])[] = [
  [new BinnedFeature("offers received", [0, 1, 2, 4, 7]), 0, 12],
  [new BinnedFeature("gain of its last offer", [0.2, 0.35, 0.5, 0.65, 0.8, 0.99]), 0, 1],
  [new BinnedFeature("gain of their last offer", [-0.3, 0, 0.1, 0.2, 0.3, 0.4, 0.55]), -1, 1],
  [new BinnedFeature("their last concession", [-0.01, 0.01, 0.06, 0.15]), -0.3, 0.3],
  [new BinnedFeature("their last offers called final", [0, 1]), 0, 2],
];
/** A network also reads these, which would make a table too sparse. */
const NETWORK_FEATURE_NAMES = [
  "gain of their first offer",
  "gain of their best offer",
  "answering",
  "discount",
];

/** Creates the table observation for negotiations whose end the agent does not know. */
export function createOpenEndedObservation({ sides }: CodecSettings): ObservationKind<OffersView, []> {
  const sideFeatures = sides.length > 0 ? [new Discrete("side", sides)] : [];
  return {
    space: new MultiDiscrete([...FEATURES.map(([feature]) => feature), ...sideFeatures]),
    createObserver(view) {
      const side = sideFeatures.map(() => getCodecSideIndex(sides, view.name, view.side));
      return () => [...readFeatures(view).map((value, i) => FEATURES[i][0].getBin(value)), ...side];
    },
  };
}

/** Creates the network observation for negotiations whose end the agent does not know. */
export function createOpenEndedWindowObservation(
  settings: CodecSettings,
): ObservationKind<OffersView, [], NamedBox> {
  const { sides } = settings;
  const names = [...FEATURES.map(([{ name }]) => name), ...NETWORK_FEATURE_NAMES, "second side"];
  return {
    space: new NamedBox(names, createOpenEndedObservation(settings).space, (values) => [
      ...FEATURES.map(([feature, min, max], i) => feature.getBin(min + values[i] * (max - min))),
      ...(sides.length > 0 ? values.slice(-1) : []),
    ]),
    createObserver: (view) => () =>
      [
        ...readFeatures(view).map((value, i) => (value - FEATURES[i][1]) / (FEATURES[i][2] - FEATURES[i][1])),
        (1 + computeGain(view, view.received.summary.firstUtility)) / 2,
        (1 + computeGain(view, view.received.bestUtility)) / 2,
        Number(!view.opens),
        view.discount,
        sides.length > 0 ? getCodecSideIndex(sides, view.name, view.side) : 0,
      ].map(clampToUnit),
  };
}

/** Returns the values of `FEATURES`. */
function readFeatures(view: OffersView): number[] {
  const { received } = view;
  const { count } = received;
  const lastGain = computeGain(view, received.lastUtility);
  const isFinal = count > 0 && received.isFinalAt(count - 1);
  return [
    count,
    computeGain(view, getDemand(view)),
    lastGain,
    count > 1 ? lastGain - computeGain(view, received.utilityAt(count - 2)) : 0,
    isFinal ? 1 + Number(count > 1 && received.isFinalAt(count - 2)) : 0,
  ];
}

/** Is finite even for the utility -Infinity, which stands for no offer. */
function computeGain(view: OffersView, utility: number): number {
  const minUtility = getMinUtility(view);
  return Math.max(-100, (utility - minUtility) / (view.index.best - minUtility || 1));
}
