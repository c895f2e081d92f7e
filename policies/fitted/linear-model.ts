/** The standard normal scores at which a stage stores the quantiles of its residuals. */
export const QUANTILE_SCORES = [-2.4, -1.8, -1.2, -0.6, 0, 0.6, 1.2, 1.8, 2.4];

/** Computes the dot product of `weights` and `features`. */
export function predictLinear(weights: readonly number[], features: readonly number[]): number {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) sum += weights[i] * features[i];
  return sum;
}

/** Computes the probability that a logistic model gives. */
export function predictProbability(weights: readonly number[], features: readonly number[]): number {
  return 1 / (1 + Math.exp(-predictLinear(weights, features)));
}

/** Evaluates the piecewise linear function through (`xs[i]`, `ys[i]`), which is constant outside the ascending `xs`. */
export function interpolateLinearly(xs: readonly number[], ys: readonly number[], x: number): number {
  if (x <= xs[0]) return ys[0];
  for (let i = 1; i < xs.length; i++)
    if (x <= xs[i]) return ys[i - 1] + ((ys[i] - ys[i - 1]) * (x - xs[i - 1])) / (xs[i] - xs[i - 1]);
  return ys[ys.length - 1];
}
