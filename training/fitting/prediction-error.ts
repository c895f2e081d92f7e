import type { FittedModel } from "../../policies/fitted/file.ts";
import {
  interpolateLinearly,
  predictLinear,
  predictProbability,
  QUANTILE_SCORES,
} from "../../policies/fitted/linear-model.ts";
import { computeAverage, computeSum } from "../statistics/scores.ts";
import { computeDecisionFeatures, computeResidualScore } from "./estimation.ts";
import { type Example, fitWeights, LOGISTIC_LOSS, SQUARED_LOSS } from "./regression.ts";
import type { Turn } from "./turns.ts";

/** A loss on held-out turns, of the fitted model and of a fitted time curve. Lower is better. */
export interface HeldOutLoss {
  /** The number of turns measured. */
  readonly turns: number;
  readonly fitted: number;
  readonly timeCurve: number;
}

export interface PredictionErrors {
  /** The mean absolute error of the next offer's utility, as a fraction of the best. Null without an offer. */
  readonly offerError: HeldOutLoss | null;
  /** The mean log loss of accepting or not, in nats. Null if the agent could never accept. */
  readonly acceptanceLogLoss: HeldOutLoss | null;
}

/** The powers of time that the baseline tries, from 1/8 to 256. */
const CURVE_POWERS = Array.from({ length: 23 }, (_, i) => 2 ** (i / 2 - 3));

/** Measures `model` on `heldOutSessions`, beside a time curve that is fitted to the same `trainingTurns`. */
export function measurePredictionErrors(
  model: FittedModel,
  trainingTurns: readonly Turn[],
  heldOutSessions: readonly (readonly Turn[])[],
): PredictionErrors {
  const predictTarget = fitTimeCurve(trainingTurns);
  const createCurveExample = (turn: Turn): Example => ({
    features: [1, turn.state.lastReceived - predictTarget(turn)],
    label: Number(turn.accepts),
  });
  const curveWeights = fitWeights(
    trainingTurns.filter(hasAcceptChoice).map(createCurveExample),
    LOGISTIC_LOSS,
    {
      means: [0, 0],
      deviations: [10, 100],
    },
  );
  const offerErrors = heldOutSessions.flatMap((turns) => {
    const predictions = predictOffers(model, turns);
    return turns.flatMap((turn, i) => {
      const { offerUtility } = turn;
      if (offerUtility === undefined) return [];
      return [[predictions[i], predictTarget(turn)].map((prediction) => Math.abs(prediction - offerUtility))];
    });
  });
  const logLosses = heldOutSessions
    .flat()
    .filter(hasAcceptChoice)
    .map((turn) => {
      const { state } = turn;
      const { features, label } = createCurveExample(turn);
      return [
        predictLinear(model.accept[state.stage], computeDecisionFeatures(model, state, state.lastReceived)),
        predictLinear(curveWeights, features),
      ].map((logit) => LOGISTIC_LOSS(logit, label)[0]);
    });
  return { offerError: averageLosses(offerErrors), acceptanceLogLoss: averageLosses(logLosses) };
}

function hasAcceptChoice({ accepts }: Turn): boolean {
  return accepts !== undefined;
}

function averageLosses(pairs: readonly (readonly number[])[]): HeldOutLoss | null {
  if (pairs.length === 0) return null;
  const [fitted, timeCurve] = [0, 1].map((column) => computeAverage(pairs.map((pair) => pair[column])));
  return { turns: pairs.length, fitted, timeCurve };
}

/** Predicts the utility of each offer of a session from the turns before it. */
function predictOffers(model: FittedModel, turns: readonly Turn[]): number[] {
  const { offer, residuals, returnOffer, returnBest, sessionCorrelation: correlation } = model;
  let scoreSum = 0;
  let scoreCount = 0;
  return turns.map((turn) => {
    const { stage, features, bestReceived } = turn.state;
    // The posterior mean of the session's score.
    const sessionScore =
      scoreCount === 0 ? 0 : (correlation * scoreSum) / (1 + (scoreCount - 1) * correlation);
    const score = computeResidualScore(model, turn);
    scoreSum += score ?? 0;
    scoreCount += Number(score !== undefined);
    const decisionFeatures = computeDecisionFeatures(model, turn.state, bestReceived);
    if (
      returnOffer !== null &&
      turn.returnsOffer !== undefined &&
      predictProbability(returnOffer[stage], decisionFeatures) *
        predictProbability(returnBest[stage], decisionFeatures) >
        0.5
    )
      return bestReceived;
    const residual = interpolateLinearly(QUANTILE_SCORES, residuals[stage], sessionScore);
    return Math.min(1, predictLinear(offer[stage], features) + residual);
  });
}

/** Fits a + b (1 - minUtility) t^p to the offers by least squares. The time-dependent agents are of that form. */
function fitTimeCurve(turns: readonly Turn[]): (turn: Turn) => number {
  const offerTurns = turns.filter(({ offerUtility }) => offerUtility !== undefined);
  const curves = CURVE_POWERS.map((power) => {
    const computeFeatures = ({ state }: Turn): number[] => [1, (1 - state.minUtility) * state.time ** power];
    const examples = offerTurns.map((turn) => ({
      features: computeFeatures(turn),
      label: turn.offerUtility as number,
    }));
    const weights = fitWeights(examples, SQUARED_LOSS, { means: [1, 0], deviations: [1000, 1000] });
    return {
      predict: (turn: Turn): number => predictLinear(weights, computeFeatures(turn)),
      error: computeSum(
        examples.map(({ features, label }) => (predictLinear(weights, features) - label) ** 2),
      ),
    };
  });
  return curves.reduce((best, curve) => (curve.error < best.error ? curve : best)).predict;
}
