import { normal } from "jstat";
import {
  DECISION_FEATURES,
  FIRST_ENDGAME_STAGE,
  OFFER_FEATURES,
  STAGE_COUNT,
  type TurnState,
  writeDecisionFeatures,
} from "../../policies/fitted/features.ts";
import { FITTED_FORMAT, FITTED_VERSION, type FittedModel } from "../../policies/fitted/file.ts";
import { interpolateLinearly, predictLinear, QUANTILE_SCORES } from "../../policies/fitted/linear-model.ts";
import { computeSum } from "../statistics/scores.ts";
import {
  type Example,
  fitWeights,
  LOGISTIC_LOSS,
  type Loss,
  type Prior,
  SQUARED_LOSS,
} from "./regression.ts";
import type { Turn } from "./turns.ts";

type OfferModel = Pick<FittedModel, "offer" | "residuals">;

interface StagedExample extends Example {
  readonly stage: number;
}

/** The weights that all stages share have the prior `shared`. A stage's weights deviate from those. */
interface StagedPrior {
  readonly shared: Prior;
  readonly stageDeviations: readonly number[];
  readonly endgameDeviations: readonly number[];
}

/** Lists a value for each of `features`: the one in `values`, or else `otherwise`. */
function listByFeature<Feature extends string>(
  features: readonly Feature[],
  values: Partial<Record<NoInfer<Feature>, number>>,
  otherwise: number,
): number[] {
  return features.map((feature) => values[feature] ?? otherwise);
}

/** Without data, an agent offers its best outcome. */
const OFFER_PRIOR: StagedPrior = {
  shared: {
    means: listByFeature(OFFER_FEATURES, { intercept: 1 }, 0),
    deviations: listByFeature(OFFER_FEATURES, { intercept: 1000, time: 30 }, 2),
  },
  stageDeviations: listByFeature(OFFER_FEATURES, { intercept: 1000, time: 30 }, 2),
  endgameDeviations: listByFeature(OFFER_FEATURES, { intercept: 1000 }, 3),
};

/** Without data, an agent tends to take a received offer that is worth more than its own next offer. */
const DECISION_PRIOR: StagedPrior = {
  shared: {
    means: listByFeature(DECISION_FEATURES, { gainOverTarget: 30 }, 0),
    deviations: listByFeature(DECISION_FEATURES, { intercept: 5, time: 3, opens: 1, minUtility: 3 }, 20),
  },
  stageDeviations: listByFeature(DECISION_FEATURES, { intercept: 1, time: 1, opens: 0.3, minUtility: 1 }, 5),
  endgameDeviations: listByFeature(
    DECISION_FEATURES,
    { intercept: 10, time: 0.1, opens: 5, minUtility: 3 },
    15,
  ),
};

const WALK_AWAY_PRIOR: StagedPrior = {
  ...DECISION_PRIOR,
  shared: { ...DECISION_PRIOR.shared, means: listByFeature(DECISION_FEATURES, { intercept: -5 }, 0) },
};

const RETURN_BEST_PRIOR: StagedPrior = {
  ...DECISION_PRIOR,
  shared: { ...DECISION_PRIOR.shared, means: listByFeature(DECISION_FEATURES, { intercept: 2 }, 0) },
};

/** The weight of a band percentile's prior, in offers. */
const PRIOR_OFFER_COUNT = 10;

/** Fits a model to the turns of `agent`, which `sessions` groups by session. */
export function fitModel(agent: string, sessions: readonly (readonly Turn[])[]): FittedModel {
  const turns = sessions.flat();
  const offerModel = fitOfferModel(turns);
  const fitDecision = (
    key: "accepts" | "walksAway" | "returnsOffer" | "returnsBest",
    subject: "lastReceived" | "bestReceived",
    prior: StagedPrior,
  ): number[][] => {
    const examples = turns
      .filter((turn) => turn[key] !== undefined)
      .map(({ state, [key]: label }) => ({
        stage: state.stage,
        features: computeDecisionFeatures(offerModel, state, state[subject]),
        label: Number(label),
      }));
    return fitStages(examples, LOGISTIC_LOSS, prior, 2);
  };
  const repeats = turns.flatMap((turn) => turn.repeats ?? []);
  return {
    format: FITTED_FORMAT,
    version: FITTED_VERSION,
    agent,
    sessions: sessions.length,
    ...offerModel,
    sessionCorrelation: roundNumber(estimateSessionCorrelation(offerModel, sessions), 3),
    repeatProbability: roundNumber(repeats.filter(Boolean).length / Math.max(1, repeats.length), 3),
    bandPercentiles: estimateBandPercentiles(turns),
    accept: fitDecision("accepts", "lastReceived", DECISION_PRIOR),
    walkAway: turns.some((turn) => turn.walksAway)
      ? fitDecision("walksAway", "bestReceived", WALK_AWAY_PRIOR)
      : null,
    returnOffer: turns.some((turn) => turn.returnsOffer)
      ? fitDecision("returnsOffer", "bestReceived", DECISION_PRIOR)
      : null,
    returnBest: fitDecision("returnsBest", "bestReceived", RETURN_BEST_PRIOR),
  };
}

/** Computes the inputs of a decision about a received offer of `utility`. */
export function computeDecisionFeatures({ offer }: OfferModel, state: TurnState, utility: number): number[] {
  return writeDecisionFeatures(state, utility, predictLinear(offer[state.stage], state.features), []);
}

/** Computes the normal score of the residual of the turn's offer, or `undefined` if the offer model does not cover it. */
export function computeResidualScore({ offer, residuals }: OfferModel, turn: Turn): number | undefined {
  if (!isOwnOffer(turn)) return undefined;
  const { stage, features } = turn.state;
  const quantiles = residuals[stage];
  const residual = turn.offerUtility - predictLinear(offer[stage], features);
  return quantiles[0] === quantiles.at(-1) ? 0 : interpolateLinearly(quantiles, QUANTILE_SCORES, residual);
}

function isOwnOffer(turn: Turn): turn is Turn & { offerUtility: number } {
  return turn.offerUtility !== undefined && !turn.returnsBest;
}

function fitOfferModel(turns: readonly Turn[]): OfferModel {
  const examples = turns
    .filter(isOwnOffer)
    .map(({ state: { stage, features }, offerUtility: label }) => ({ stage, features, label }));
  const offer = fitStages(examples, SQUARED_LOSS, OFFER_PRIOR, 4);
  const residuals = offer.map((weights, stage) => {
    const sorted = Float64Array.from(
      examples.filter((example) => example.stage === stage),
      ({ features, label }) => label - predictLinear(weights, features),
    ).sort();
    return QUANTILE_SCORES.map((score) =>
      roundNumber(sorted[Math.floor(normal.cdf(score, 0, 1) * sorted.length)] ?? 0, 4),
    );
  });
  return { offer, residuals };
}

/** Fits the weights of each stage, rounded to `digits`. A stage with few examples stays near the shared weights. */
function fitStages(
  examples: readonly StagedExample[],
  loss: Loss,
  { shared, stageDeviations, endgameDeviations }: StagedPrior,
  digits: number,
): number[][] {
  const earlyExamples = examples.filter(({ stage }) => stage < FIRST_ENDGAME_STAGE);
  const means = fitWeights(earlyExamples, loss, shared);
  return Array.from({ length: STAGE_COUNT }, (_, stage) =>
    fitWeights(
      examples.filter((example) => example.stage === stage),
      loss,
      { means, deviations: stage < FIRST_ENDGAME_STAGE ? stageDeviations : endgameDeviations },
    ).map((weight) => roundNumber(weight, digits)),
  );
}

/** Estimates the intraclass correlation of the residuals' normal scores. */
function estimateSessionCorrelation(model: OfferModel, sessions: readonly (readonly Turn[])[]): number {
  let productSum = 0;
  let squareSum = 0;
  for (const turns of sessions) {
    const scores = turns.flatMap((turn) => computeResidualScore(model, turn) ?? []);
    const squares = computeSum(scores.map((score) => score ** 2));
    productSum += computeSum(scores) ** 2 - squares;
    squareSum += (scores.length - 1) * squares;
  }
  return squareSum > 0 ? Math.max(0, productSum / squareSum) : 0;
}

/** Averages the band percentiles of each stage. Without data that is the mean of all stages, or else 0.5. */
function estimateBandPercentiles(turns: readonly Turn[]): number[] {
  const computeShrunkMean = (stageTurns: readonly Turn[], priorMean: number): number => {
    const percentiles = stageTurns.flatMap((turn) => turn.bandPercentile ?? []);
    return (
      (computeSum(percentiles) + PRIOR_OFFER_COUNT * priorMean) / (percentiles.length + PRIOR_OFFER_COUNT)
    );
  };
  const overallMean = computeShrunkMean(turns, 0.5);
  return Array.from({ length: STAGE_COUNT }, (_, stage) =>
    roundNumber(
      computeShrunkMean(
        turns.filter(({ state }) => state.stage === stage),
        overallMean,
      ),
      3,
    ),
  );
}

function roundNumber(value: number, digits: number): number {
  return Number(value.toFixed(digits)) + 0;
}
