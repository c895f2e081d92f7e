// A policy over one continuous action: a network's two outputs give the mean and the deviation of a normal distribution.
import type { Random } from "../../src/random.ts";

export const GAUSSIAN_OUTPUT_COUNT = 2;

/** The bound keeps the entropy bonus from widening the distribution without limit. */
const MAX_DEVIATION = 0.5;

export interface Gaussian {
  readonly mean: number;
  readonly deviation: number;
  /** The derivative of the deviation's logarithm with respect to the second output. */
  readonly logDeviationSlope: number;
}

/** Reads the distribution from the outputs at `start`. Outputs of 0 give a mean of 0.5 and a deviation of 0.25. */
export function readGaussian(outputs: Float32Array, start = 0): Gaussian {
  const sigmoid = 1 / (1 + Math.exp(-outputs[start + 1]));
  return { mean: 0.5 + outputs[start], deviation: MAX_DEVIATION * sigmoid, logDeviationSlope: 1 - sigmoid };
}

/** Computes the logarithm of the density at `value`, up to a constant. */
export function computeLogDensity({ mean, deviation }: Gaussian, value: number): number {
  return -0.5 * ((value - mean) / deviation) ** 2 - Math.log(deviation);
}

/** Samples by the Box-Muller transform. */
export function sampleGaussian({ mean, deviation }: Gaussian, random: Random): number {
  const radius = Math.sqrt(-2 * Math.log(1 - random.next()));
  return mean + deviation * radius * Math.cos(2 * Math.PI * random.next());
}

/** Approximates the log-probabilities of equal intervals of [0, 1], up to a constant, by the density at their centres. */
export function computeIntervalLogits(gaussian: Gaussian, intervalCount: number): Float32Array {
  return Float32Array.from({ length: intervalCount }, (_, i) =>
    computeLogDensity(gaussian, (i + 0.5) / intervalCount),
  );
}
