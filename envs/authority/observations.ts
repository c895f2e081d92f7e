import { BinnedFeature } from "../core/binned-feature.ts";
import { type CodecSettings, getCodecSideIndex } from "../core/codec.ts";
import type { ObservationKind } from "../core/components.ts";
import { Discrete, MultiDiscrete } from "../core/spaces.ts";
import { PHASE_LABELS } from "../offers/schedules.ts";
import type { DecisionContext } from "./decision-context.ts";
import type { AuthorityView } from "./model/view.ts";

export type AuthorityObserver = (phase: number, context: DecisionContext) => number[];

const CONCEDED_FEATURE = new BinnedFeature("percent conceded", [0, 10, 25, 40, 60]);
const GAIN_FEATURE = new BinnedFeature("gain from accepting", [0, 0.2, 0.4]);
const PERSUASION_LABELS = ["none", "appeal", "threaten", "reward"];
const FEATURES = [
  new Discrete("phase", PHASE_LABELS),
  new Discrete("place", ["opening", "answering", "client of several", "one of several"]),
  new Discrete("the other is", ["a peer", "a subordinate", "a superior"]),
  CONCEDED_FEATURE,
  GAIN_FEATURE,
  new Discrete("their last argument", PERSUASION_LABELS),
  new Discrete("its best appeal", ["none", "not from above them", "from above them"]),
  new Discrete("its threat", ["none", "in force"]),
];

/** Creates the observation encoding. `sides` lists one scenario's party names; empty for a multi-scenario policy. */
export function createDefaultObservation({
  sides,
}: CodecSettings): ObservationKind<AuthorityView, Parameters<AuthorityObserver>> {
  return {
    space: new MultiDiscrete(sides.length > 0 ? [...FEATURES, new Discrete("side", sides)] : FEATURES),
    createObserver(view) {
      const side = Math.min(sides.length - 1, getCodecSideIndex(sides, view.name, view.side));
      return (phase, { threadGenerator, concededPercent, bestAcceptable, strongestArgument }) => {
        const hasActiveThreat = threadGenerator.thread.commitments.some(
          ({ conditional }) => conditional.primitive === "threaten" && conditional.from === view.name,
        );
        const features = [
          phase,
          view.partyCount > 2 ? 2 + Math.min(1, view.side) : Number(!threadGenerator.speaksFirst),
          threadGenerator.isSuperior ? 1 : threadGenerator.isSubordinate ? 2 : 0,
          CONCEDED_FEATURE.getBin(concededPercent),
          bestAcceptable === undefined
            ? 0
            : GAIN_FEATURE.getBin(bestAcceptable.payoff - view.computePayoff()),
          PERSUASION_LABELS.indexOf(threadGenerator.lastPersuasion?.primitive ?? "none"),
          strongestArgument === undefined
            ? 0
            : 1 + Number(view.society.isOutranked([threadGenerator.hearer], strongestArgument.support)),
          Number(hasActiveThreat),
        ];
        if (sides.length > 0) features.push(side);
        return features;
      };
    },
  };
}
