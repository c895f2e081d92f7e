import { computeMaskedSoftmax } from "./action-selection.ts";
import { computeLogDensity, GAUSSIAN_OUTPUT_COUNT, readGaussian } from "./gaussian.ts";
import { TRUNCATED, type TransitionBuffer } from "./transition-buffer.ts";

/** A mean loss over a batch. `slopes` is the gradient with respect to the network's outputs. */
export interface Loss {
  readonly value: number;
  readonly slopes: Float32Array;
}

/** PPO clips the probability ratio to 1 ± `CLIP_RANGE`. */
const CLIP_RANGE = 0.2;

/**
 * Computes PPO's clipped objective (Schulman et al. 2017) with an entropy bonus, over the legal actions only.
 * @param advantages One for each row of the batch.
 */
export function computePolicyLoss(
  logits: Float32Array,
  batch: TransitionBuffer,
  advantages: Float64Array,
  entropyCoefficient: number,
): Loss {
  const { actions, actionCount, masks, logProbabilities } = batch;
  const rowCount = advantages.length;
  const outputGradient = new Float32Array(logits.length);
  const probabilities = new Float64Array(actionCount);
  let total = 0;
  for (let row = 0; row < rowCount; row++) {
    const start = row * actionCount;
    const logNormaliser = computeMaskedSoftmax(logits, masks, probabilities, start);
    let entropy = 0;
    for (let action = 0; action < actionCount; action++)
      entropy -= probabilities[action] * (logits[start + action] - logNormaliser);

    const ratio = Math.exp(logits[start + actions[row]] - logNormaliser - logProbabilities[row]);
    const surrogate = ratio * advantages[row];
    const clippedSurrogate = clipRatio(ratio) * advantages[row];
    total -= Math.min(surrogate, clippedSurrogate) + entropyCoefficient * entropy;

    const policyTerm = surrogate <= clippedSurrogate ? surrogate : 0;
    for (let action = 0; action < actionCount; action++) {
      const entropyTerm = entropyCoefficient * (logits[start + action] - logNormaliser + entropy);
      outputGradient[start + action] = (probabilities[action] * (policyTerm + entropyTerm)) / rowCount;
    }
    outputGradient[start + actions[row]] -= policyTerm / rowCount;
  }
  return { value: total / rowCount, slopes: outputGradient };
}

/** Computes the same objective for a continuous action, from two outputs for each row. */
export function computeGaussianPolicyLoss(
  outputs: Float32Array,
  { samples, logProbabilities }: TransitionBuffer,
  advantages: Float64Array,
  entropyCoefficient: number,
): Loss {
  const rowCount = advantages.length;
  const outputGradient = new Float32Array(outputs.length);
  let total = 0;
  for (let row = 0; row < rowCount; row++) {
    const start = row * GAUSSIAN_OUTPUT_COUNT;
    const gaussian = readGaussian(outputs, start);
    const { mean, deviation, logDeviationSlope } = gaussian;
    const ratio = Math.exp(computeLogDensity(gaussian, samples[row]) - logProbabilities[row]);
    const surrogate = ratio * advantages[row];
    const clippedSurrogate = clipRatio(ratio) * advantages[row];
    // The entropy is the deviation's logarithm, up to a constant.
    total -= Math.min(surrogate, clippedSurrogate) + entropyCoefficient * Math.log(deviation);

    const policyTerm = surrogate <= clippedSurrogate ? surrogate : 0;
    const zScore = (samples[row] - mean) / deviation;
    outputGradient[start] = (-policyTerm * zScore) / deviation / rowCount;
    outputGradient[start + 1] =
      (-(policyTerm * (zScore * zScore - 1) + entropyCoefficient) * logDeviationSlope) / rowCount;
  }
  return { value: total / rowCount, slopes: outputGradient };
}

function clipRatio(ratio: number): number {
  return Math.max(1 - CLIP_RANGE, Math.min(1 + CLIP_RANGE, ratio));
}

/**
 * Computes half the mean squared error of one output per row.
 * @param columns The output's index in each row, or `TRUNCATED` to skip the row. Defaults to 0.
 */
export function computeSquaredLoss(outputs: Float32Array, targets: Float64Array, columns?: Int32Array): Loss {
  const rowCount = targets.length;
  const width = outputs.length / rowCount;
  const outputGradient = new Float32Array(outputs.length);
  let total = 0;
  for (let row = 0; row < rowCount; row++) {
    const column = columns === undefined ? 0 : columns[row];
    if (column === TRUNCATED) continue;
    const error = outputs[row * width + column] - targets[row];
    total += (error * error) / 2;
    outputGradient[row * width + column] = error / rowCount;
  }
  return { value: total / rowCount, slopes: outputGradient };
}
