// Learning targets. There is no discount factor within a negotiation, because payoffs are already discounted.
import { selectGreedyAction } from "./action-selection.ts";
import { TRUNCATED, type TransitionBuffer } from "./transition-buffer.ts";

/**
 * Computes generalised advantage estimates (Schulman et al. 2016) for the first `values.length` rows.
 * @param rewardScale Divides each reward.
 */
export function computeAdvantages(
  transitions: TransitionBuffer,
  values: Float32Array,
  lambda: number,
  rewardScale: number,
): Float64Array {
  const { actions, rewards, terminated, discounts } = transitions;
  const advantages = new Float64Array(values.length);
  for (let row = values.length - 1; row >= 0; row--) {
    if (actions[row] === TRUNCATED) continue;
    const nextReturn = terminated[row] ? 0 : values[row + 1] + lambda * advantages[row + 1];
    advantages[row] = rewards[row] / rewardScale + discounts[row] * nextReturn - values[row];
  }
  return advantages;
}

/**
 * Computes double DQN targets (van Hasselt et al. 2016): the online network selects the next action, and the target
 * network evaluates it. If that action was taken, the next row's target has weight `lambda` (Watkins's Q(lambda)).
 */
export function computeDoubleQTargets(
  transitions: TransitionBuffer,
  onlineValues: Float32Array,
  targetValues: Float32Array,
  lambda: number,
  rewardScale: number,
): Float64Array {
  const { actions, actionCount, masks, rewards, terminated, discounts } = transitions;
  const targets = new Float64Array(onlineValues.length / actionCount);
  for (let row = targets.length - 1; row >= 0; row--) {
    if (actions[row] === TRUNCATED) continue;
    targets[row] = rewards[row] / rewardScale;
    if (terminated[row]) continue;
    const start = (row + 1) * actionCount;
    const greedyAction = selectGreedyAction(onlineValues, masks, actionCount, start);
    const traceWeight = actions[row + 1] === greedyAction ? lambda : 0;
    targets[row] +=
      discounts[row] *
      (traceWeight * targets[row + 1] + (1 - traceWeight) * targetValues[start + greedyAction]);
  }
  return targets;
}
