// Each observation extends the observation of `offers` that has the same name.
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { ARGUMENTS, getArgumentIndex, isThreat } from "../../src/persuasion/arguments.ts";
import { BinnedFeature } from "../core/binned-feature.ts";
import { Discrete, type LabelledSpace, MultiDiscrete, NamedBox } from "../core/spaces.ts";
import { getUtilityScale } from "../offers/observations.ts";
import { clampToUnit } from "../offers/observations-window.ts";
import { DECISION_TYPES, type DecisionType } from "./actions.ts";
import type { Relationship } from "./model/relationship.ts";
import type { PersuasionView } from "./model/view.ts";

export interface PersuasionObservation {
  readonly space: LabelledSpace;
  /** If false, `encode` gets no features of `offers` for a decision to argue. */
  readonly readsOffersAlways: boolean;
  /**
   * @param relationship With the party to argue with or to answer, or else with the party that moves next.
   * @param offer The planned offer, in a decision to argue. */
  encode(
    view: PersuasionView,
    decisionType: DecisionType,
    offersFeatures: readonly number[] | undefined,
    relationship: Relationship,
    offer?: Outcome,
  ): number[];
}

const DECISION = new Discrete("decision", DECISION_TYPES);
const STAGE = new BinnedFeature("stage", [0.15, 0.4, 0.7, 0.9]);
/** In order of precedence: only the last one that a group of arguments got is observed. */
const REACTION_LABELS = ["untried", "unmoved", "denies", "offended", "persuaded"];
const PERSUADED_INDEX = REACTION_LABELS.indexOf("persuaded");
/** The threats are the last of `ARGUMENTS`. */
const FIRST_THREAT_INDEX = ARGUMENTS.findIndex(isThreat);
const REASON_REACTION = new Discrete("reaction to appeals and promises", REACTION_LABELS);
const THREAT_REACTION = new Discrete("reaction to threats", REACTION_LABELS);
const HAS_PROMISED = new Discrete("has promised", ["no", "yes"]);
const COMPARISON_GAP = new BinnedFeature("terms it can cite, less its offer", [0.1]);
const PERSUADED = new Discrete("persuaded by", ["nothing", "appeals or promises", "threats"]);
const ARGUMENT_GROUP = new Discrete("argument received", ["appeal", "Remember", "promise", "threat"]);
const CREDIBILITY = new BinnedFeature("sender's credibility", [0.3, 0.45, 0.55, 0.7]);
const STANDING_OFFER = new BinnedFeature("offer on the table", [0.2, 0.4, 0.6]);
const DEAL_PREMIUM = new BinnedFeature("expected stake of promises and threats", [0.08]);
const MESSAGE_TYPES = ["ModifReq", ...ARGUMENTS];

/** Returns the stage of the negotiation. The learner may argue once it has chosen its tactic for a stage. */
export function getStage(view: PersuasionView): number {
  return STAGE.getBin(view.time);
}

/** Creates the observation that extends `offersSpace`, the space of the observation `name` of `offers`. */
export function createPersuasionObservation(name: string, offersSpace: LabelledSpace): PersuasionObservation {
  if (offersSpace instanceof NamedBox) return createNetworkObservation(offersSpace);
  return name === "paper" ? createPaperObservation(offersSpace) : createTableObservation(offersSpace);
}

/** Each type of decision sees only the features that it needs, so that the table is their sum and not their product. */
function createTableObservation(offersSpace: MultiDiscrete): PersuasionObservation {
  const ownFeatures = [
    STAGE,
    REASON_REACTION,
    THREAT_REACTION,
    HAS_PROMISED,
    COMPARISON_GAP,
    ARGUMENT_GROUP,
    CREDIBILITY,
    STANDING_OFFER,
    PERSUADED,
    DEAL_PREMIUM,
  ];
  const optionalFeatures = [...offersSpace.features, ...ownFeatures];
  const blankFeatures = [...optionalFeatures.map(({ size }) => size), 0];
  const [
    stage,
    reasonReaction,
    threatReaction,
    hasPromised,
    comparisonGap,
    argumentGroup,
    credibility,
    standingOffer,
    persuaded,
    dealPremium,
    decision,
  ] = [...blankFeatures.keys()].slice(offersSpace.length);
  return {
    space: new MultiDiscrete([
      ...optionalFeatures.map(({ name, labels }) => new Discrete(name, [...labels, "-"])),
      DECISION,
    ]),
    readsOffersAlways: false,
    encode(view, decisionType, offersFeatures = [], relationship, offer) {
      const features = blankFeatures.slice();
      if (decisionType === "bargaining") {
        for (let i = 0; i < offersFeatures.length; i++) features[i] = offersFeatures[i];
        features[persuaded] = getPersuasionLevel(view);
        if (view.turnsLeft === 1) features[dealPremium] = DEAL_PREMIUM.getBin(computeDealPremium(view));
        return features;
      }
      features[stage] = getStage(view);
      if (decisionType === "arguing") {
        features[decision] = 1;
        features[reasonReaction] = summariseReactions(view, relationship, false);
        features[threatReaction] = summariseReactions(view, relationship, true);
        features[hasPromised] = Number(view.computeCommitmentCost(true) > 0);
        features[comparisonGap] = COMPARISON_GAP.getBin(computeComparisonGap(view, relationship, offer));
        return features;
      }
      const primitive = view.pendingArgument?.argument.primitive ?? "CompareO";
      features[decision] = 2;
      features[argumentGroup] = isThreat(primitive) ? 3 : Math.max(0, getArgumentIndex(primitive) - 1);
      features[credibility] = CREDIBILITY.getBin(relationship.getCredibility(primitive));
      features[standingOffer] = STANDING_OFFER.getBin(getStandingUtility(view));
      return features;
    },
  };
}

/** Splits Florea and Kalisz's state SN by the pair of the learner's last message type and that of the reply. */
function createPaperObservation(offersSpace: MultiDiscrete): PersuasionObservation {
  const pairFeatures = ["message sent", "reply"].map((name) => new Discrete(name, MESSAGE_TYPES));
  const getMessageType = (view: PersuasionView, offset: number): number =>
    view.ending === undefined ? 1 + getArgumentIndex(view.getRecentMessage(offset)?.primitive ?? "") : 0;
  return {
    space: new MultiDiscrete([...offersSpace.features, ...pairFeatures, DECISION]),
    readsOffersAlways: true,
    encode: (view, decisionType, offersFeatures = []) => [
      ...offersFeatures,
      getMessageType(view, view.partyCount),
      getMessageType(view, 1),
      DECISION_TYPES.indexOf(decisionType),
    ],
  };
}

function createNetworkObservation(offersSpace: NamedBox): PersuasionObservation {
  const { length, names, summarySpace } = offersSpace;
  const ownNames = [
    ...DECISION_TYPES.map((decisionType) => `decision: ${decisionType}`),
    ...[REASON_REACTION, THREAT_REACTION].flatMap(({ name, labels }) =>
      labels.map((label) => `${name}: ${label}`),
    ),
    ...ARGUMENTS.flatMap((kind) => [`sent ${kind}`, `answering ${kind}`]),
    "arguments that persuaded",
    COMPARISON_GAP.name,
    "stake of the argument received",
    "their credibility for promises",
    "their credibility for threats",
    "expected worth of their promises",
    "expected harm of their threats",
    "cost of its promises",
    "cost of its threats",
  ];
  return {
    space: new NamedBox(
      [...names, ...ownNames],
      new MultiDiscrete([...summarySpace.features, DECISION]),
      (values) => [
        ...offersSpace.summariseValues(values),
        Math.max(0, values.slice(length, length + DECISION.size).indexOf(1)),
      ],
    ),
    readsOffersAlways: true,
    encode(view, decisionType, offersFeatures = [], relationship, offer) {
      const pending = view.pendingArgument;
      const values = [...offersFeatures];
      for (const candidate of DECISION_TYPES) values.push(Number(candidate === decisionType));
      for (const ofThreats of [false, true]) {
        const reactionIndex = summariseReactions(view, relationship, ofThreats);
        for (let i = 0; i < REACTION_LABELS.length; i++) values.push(Number(i === reactionIndex));
      }
      for (const kind of ARGUMENTS) {
        const isSent = relationship.sentArguments.some(({ primitive }) => primitive === kind);
        values.push(Number(isSent), Number(pending?.argument.primitive === kind));
      }
      const sender = pending && view.getRelationship(pending.sender);
      values.push(
        clampToUnit(view.exchange.persuadedCounts[view.side] / ARGUMENTS.length),
        clampToUnit(computeComparisonGap(view, relationship, offer)),
        clampToUnit((pending && sender?.computeStake(pending.argument, pending.offer)) ?? 0),
        relationship.getCredibility("Promise"),
        relationship.getCredibility("ThreatDo"),
        clampToUnit(view.computeReceivedUtility(true)),
        clampToUnit(-view.computeReceivedUtility(false)),
        clampToUnit(view.computeCommitmentCost(true)),
        clampToUnit(view.computeCommitmentCost(false)),
      );
      return values;
    },
  };
}

/** Returns the index in `REACTION_LABELS` of the receiver's reactions to threats, or to the other arguments. */
function summariseReactions({ side }: PersuasionView, { account }: Relationship, ofThreats: boolean): number {
  const reactions = account.reactions[side];
  let summary = 0;
  const end = ofThreats ? reactions.length : FIRST_THREAT_INDEX;
  for (let i = ofThreats ? FIRST_THREAT_INDEX : 0; i < end; i++) {
    const reaction = reactions[i];
    if (reaction === "persuaded") return PERSUADED_INDEX;
    if (reaction !== undefined) summary = Math.max(summary, REACTION_LABELS.indexOf(reaction));
  }
  return summary;
}

/** Returns the index in `PERSUADED`: that of the party that the arguments have moved most. */
function getPersuasionLevel(view: PersuasionView): number {
  if (view.exchange.persuadedCounts[view.side] === 0) return 0;
  for (const relationship of view.relationships)
    if (summariseReactions(view, relationship, true) === PERSUADED_INDEX) return 2;
  return 1;
}

/** Computes the believed stake of a CompareO with `offer`, or 0 if there is none. */
function computeComparisonGap(
  { utility }: PersuasionView,
  relationship: Relationship,
  offer: Outcome | undefined,
): number {
  const other = offer && (relationship.findArgument("CompareO", offer)?.other as Outcome | undefined);
  return offer && other ? other.getUtility(utility) - offer.getUtility(utility) : 0;
}

/** Computes how much more the received arguments are expected to pay after a deal than after none. */
function computeDealPremium(view: PersuasionView): number {
  return view.computeReceivedUtility(true) - view.computeReceivedUtility(false);
}

function getStandingUtility(view: PersuasionView): number {
  const { zero, unit } = getUtilityScale(view);
  return (view.received.lastUtility - zero) / unit;
}
