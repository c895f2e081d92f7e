import type { OfferSummary } from "../../src/negotiators/offer-history.ts";
import { ARGUMENTS } from "../../src/persuasion/arguments.ts";
import type { Account } from "../../src/persuasion/ledger.ts";
import { BinnedFeature } from "../core/binned-feature.ts";
import type { ObservationTable } from "../core/components.ts";
import { Discrete, MultiDiscrete } from "../core/spaces.ts";
import { PHASE_LABELS } from "../offers/schedules.ts";
import { type MarketPrimitive, NEGOTIATOR } from "./model/messages.ts";
import type { DecisionType, NegotiatorView } from "./model/negotiator-view.ts";
import { computeMeanGain, findBestPartner } from "./model/partner-selection.ts";
import { classifyReceiver, RECEIVER_CLASSES } from "./model/receiver-class.ts";

export interface MarketObservationEncoder {
  readonly space: MultiDiscrete;
  /** @param conceded The decrease of the learner's target utility, in percent. */
  encodeBargaining(view: NegotiatorView, phase: number, conceded: number, received: OfferSummary): number[];
  encodeOtherDecision(view: NegotiatorView, decisionType: DecisionType): number[];
}

const NON_BARGAINING_DECISIONS: readonly DecisionType[] = [
  "choosing a partner",
  "promise due",
  "threat defied",
  "over",
];
const STAGES = PHASE_LABELS.toSpliced(1, 1);
const STAGE = new Discrete("stage", [...STAGES, ...NON_BARGAINING_DECISIONS]);
const CONCEDED = new BinnedFeature("percent conceded", [0, 10, 20, 40]);
const NORMALIZED_GAIN = new BinnedFeature(
  "best offer received, from reservation value to top",
  [0, 0.3, 0.6, 0.8],
);
const PARTNER_CLASS = new Discrete("partner", RECEIVER_CLASSES);
const PERSUADED = new Discrete("persuaded today", ["no", "yes"]);

/** Maps an `offers` phase to a stage. Phases 0 and 1 merge, to leave rounds for every argument. */
export function getStage(phase: number): number {
  return phase > 0 ? phase - 1 : 0;
}

function classifyPartner(account: Account | undefined): number {
  return account === undefined ? 0 : classifyReceiver(account.reactions[NEGOTIATOR]);
}

/** Creates the default observation. It omits goodwill and credibility, which make tabular learning worse. */
function createDefaultEncoder(isSingleSociety: boolean): MarketObservationEncoder {
  const service = new Discrete("service to place", ["first", "second", "third", "a later one"]);
  return {
    space: new MultiDiscrete([
      STAGE,
      CONCEDED,
      NORMALIZED_GAIN,
      PARTNER_CLASS,
      PERSUADED,
      ...(isSingleSociety ? [service] : []),
    ]),
    encodeBargaining(
      { offers: { reservation, index }, marketState: { current } },
      phase,
      conceded,
      received,
    ) {
      const stage = getStage(phase);
      const gainBin = NORMALIZED_GAIN.getBin(
        (received.bestUtility - reservation) / (index.best - reservation || 1),
      );
      const features = [
        stage,
        CONCEDED.getBin(conceded),
        gainBin,
        classifyPartner(current.account),
        current.persuaded ? 1 : 0,
      ];
      if (isSingleSociety) features.push(0);
      return features;
    },
    encodeOtherDecision(view, decisionType) {
      const { current, dueDebt } = view.marketState;
      const isChoosingPartner = decisionType === "choosing a partner";
      const account = isChoosingPartner
        ? findBestPartner(view)
        : decisionType === "promise due"
          ? dueDebt?.account
          : current.account;
      const gainBin = account?.negotiations.length
        ? NORMALIZED_GAIN.getBin(computeMeanGain(view, account))
        : 0;
      const features = [
        STAGES.length + NON_BARGAINING_DECISIONS.indexOf(decisionType),
        0,
        gainBin,
        classifyPartner(account),
        0,
      ];
      if (isSingleSociety)
        features.push(
          isChoosingPartner ? Math.min(current.serviceContext.serviceIndex, service.size - 1) : 0,
        );
      return features;
    },
  };
}

const MESSAGE_TYPES: readonly MarketPrimitive[] = ["ModifReq", ...ARGUMENTS];
const BOUNDARY_STATES = ["SI", "SA^A", "SA^B", "SR^A", "SR^B"];
const CLUSTERED_STATE = new Discrete("state", [
  ...BOUNDARY_STATES,
  ...MESSAGE_TYPES.flatMap((sent) => MESSAGE_TYPES.map((reply) => `SN (${sent}, ${reply})`)),
]);

/** Encodes Florea and Kalisz's Figure 3, with SN split by message pair. Propose counts as ModifReq. */
function createPaperEncoder(): MarketObservationEncoder {
  const getTypeIndex = (primitive: MarketPrimitive): number => Math.max(0, MESSAGE_TYPES.indexOf(primitive));
  return {
    space: new MultiDiscrete([CLUSTERED_STATE]),
    encodeBargaining: (view) => [
      BOUNDARY_STATES.length +
        MESSAGE_TYPES.length * getTypeIndex(view.getRecentPrimitive(2)) +
        getTypeIndex(view.getRecentPrimitive(1)),
    ],
    encodeOtherDecision({ marketState: { history } }, decisionType) {
      const last = history.at(-1);
      if (decisionType === "choosing a partner" || last === undefined) return [0];
      // The deadline counts as a Reject by the negotiator, whose turn would be next.
      return [(last.ending === "deal" ? 1 : 3) + (last.ending === "deadline" ? NEGOTIATOR : last.endedBy)];
    },
  };
}

export const OBSERVATIONS: ObservationTable<MarketObservationEncoder> = {
  default: ({ sides }) => createDefaultEncoder(sides.length > 0),
  paper: createPaperEncoder,
};
