import { expect } from "vitest";
import type { Env, Observation } from "../../../envs/core/env.ts";
import type { NeuralLearner } from "../../../policies/neural/learner.ts";
import { TransitionBuffer } from "../../../policies/neural/transition-buffer.ts";

interface TransitionRow {
  readonly action: number;
  readonly reward?: number;
  readonly terminated?: boolean;
  readonly mask?: readonly number[];
  readonly probability?: number;
}

export function createTransitions(actionCount: number, rows: readonly TransitionRow[]): TransitionBuffer {
  const transitions = new TransitionBuffer(rows.length, 1, actionCount);
  rows.forEach(
    ({ action, reward = 0, terminated = false, mask = Array(actionCount).fill(1), probability = 1 }, row) => {
      transitions.actions[row] = action;
      transitions.rewards[row] = reward;
      transitions.terminated[row] = Number(terminated);
      transitions.masks.set(mask, row * actionCount);
      transitions.logProbabilities[row] = Math.log(probability);
    },
  );
  return transitions;
}

/** Trains `learner` for `decisionCount` steps, and advances its schedules from 0 to 1. */
export function trainLearner(learner: NeuralLearner, env: Env, decisionCount: number): void {
  let observation: Observation = env.reset().observation;
  for (let decisionIndex = 0; decisionIndex < decisionCount; decisionIndex++) {
    learner.progress = decisionIndex / decisionCount;
    const step = env.step(learner.act(observation));
    learner.observe(step);
    ({ observation } = step.terminated || step.truncated ? env.reset() : step);
  }
}

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-5): void {
  expect(actual.length).toBe(expected.length);
  const differences = Array.from(actual, (value, i) => Math.abs(value - expected[i]));
  expect(Math.max(...differences)).toBeLessThan(tolerance);
}
