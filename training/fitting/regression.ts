import { lusolve } from "mathjs";
import { predictLinear } from "../../policies/fitted/linear-model.ts";

export interface Example {
  readonly features: readonly number[];
  /** 0 or 1 in logistic regression. */
  readonly label: number;
}

/** Independent normal priors on the weights. In linear regression, `deviations` is in units of the noise. */
export interface Prior {
  readonly means: readonly number[];
  readonly deviations: readonly number[];
}

/** Returns the loss of one example, and its first and second derivatives with respect to `prediction`. */
export type Loss = (prediction: number, label: number) => [value: number, slope: number, curvature: number];

export const SQUARED_LOSS: Loss = (prediction, label) => [
  (prediction - label) ** 2 / 2,
  prediction - label,
  1,
];

export const LOGISTIC_LOSS: Loss = (logit, label) => {
  const probability = 1 / (1 + Math.exp(-logit));
  const value = Math.max(logit, 0) - logit * label + Math.log1p(Math.exp(-Math.abs(logit)));
  return [value, probability - label, probability * (1 - probability)];
};

const MAX_ITERATIONS = 100;
const MIN_STEP_SIZE = 1e-6;
const MIN_IMPROVEMENT = 1e-7;

/** Finds the maximum a posteriori weights of a linear model, by Newton's method with step halving. */
export function fitWeights(examples: readonly Example[], computeLoss: Loss, prior: Prior): number[] {
  let current = evaluateObjective([...prior.means], examples, computeLoss, prior);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const { weights, value, gradient, hessian } = current;
    const direction = (lusolve(hessian, gradient) as number[][]).flat();
    for (let stepSize = 1; stepSize > MIN_STEP_SIZE && current.value >= value; stepSize /= 2) {
      const candidate = weights.map((weight, i) => weight - stepSize * direction[i]);
      const evaluation = evaluateObjective(candidate, examples, computeLoss, prior);
      if (evaluation.value < value) current = evaluation;
    }
    if (value - current.value < MIN_IMPROVEMENT) break;
  }
  return current.weights;
}

function evaluateObjective(
  weights: number[],
  examples: readonly Example[],
  computeLoss: Loss,
  { means, deviations }: Prior,
): { weights: number[]; value: number; gradient: number[]; hessian: number[][] } {
  const gradient = weights.map((weight, i) => (weight - means[i]) / deviations[i] ** 2);
  const hessian = deviations.map((deviation, i) => deviations.map((_, j) => (i === j ? deviation ** -2 : 0)));
  let value = weights.reduce((sum, weight, i) => sum + (gradient[i] * (weight - means[i])) / 2, 0);
  for (const { features, label } of examples) {
    const [loss, slope, curvature] = computeLoss(predictLinear(weights, features), label);
    value += loss;
    for (let i = 0; i < weights.length; i++) {
      gradient[i] += slope * features[i];
      for (let j = 0; j < weights.length; j++) hessian[i][j] += curvature * features[i] * features[j];
    }
  }
  return { weights, value, gradient, hessian };
}
