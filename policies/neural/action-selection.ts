// Masked action selection. `outputs` and `mask` may hold a whole batch; `start` is the offset of the row to use.

type Mask = ArrayLike<boolean | number>;

/** Returns the legal action with the highest output. Ties go to the lowest index. */
export function selectGreedyAction(
  outputs: Float32Array,
  mask: Mask,
  actionCount: number,
  start = 0,
): number {
  let bestIndex = -1;
  for (let index = start; index < start + actionCount; index++) {
    if (mask[index] && (bestIndex < 0 || outputs[index] > outputs[bestIndex])) bestIndex = index;
  }
  return bestIndex - start;
}

/** Fills `probabilities` with the softmax over the legal actions, and returns the log-sum-exp of their logits. */
export function computeMaskedSoftmax(
  logits: Float32Array,
  mask: Mask,
  probabilities: Float64Array,
  start = 0,
): number {
  const actionCount = probabilities.length;
  const maxLogit = logits[start + selectGreedyAction(logits, mask, actionCount, start)];
  let total = 0;
  for (let action = 0; action < actionCount; action++) {
    probabilities[action] = mask[start + action] ? Math.exp(logits[start + action] - maxLogit) : 0;
    total += probabilities[action];
  }
  for (let action = 0; action < actionCount; action++) probabilities[action] /= total;
  return maxLogit + Math.log(total);
}

/** Samples by inverse transform of `uniform`, in [0, 1). The action is legal even if `probabilities` are NaN. */
export function sampleAction(probabilities: Float64Array, mask: readonly boolean[], uniform: number): number {
  let remainder = uniform;
  for (let action = 0; action < probabilities.length; action++) {
    remainder -= probabilities[action];
    if (remainder < 0) return action;
  }
  return mask.lastIndexOf(true);
}
