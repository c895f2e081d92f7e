// A number from 0 to 1 as an action. It is coded as an integer, so that environments and stored sessions treat it
// like any other: the code modulo the number of intervals is its interval, which masks and reports use.
import { Discrete } from "./spaces.ts";

const INTERVAL_COUNT = 10;
const STEPS_PER_INTERVAL = 100_000;
const STEP_COUNT = INTERVAL_COUNT * STEPS_PER_INTERVAL;

/** The numbers from 0 to 1, to six decimals. To a discrete learner, action `i` is the upper end of interval `i`. */
export class ContinuousActions extends Discrete {
  /** @param name What the number stands for, such as `target`. */
  constructor(name: string) {
    const formatLabel = (_: unknown, i: number): string =>
      `${name} ${i / INTERVAL_COUNT} to ${(i + 1) / INTERVAL_COUNT}`;
    super("action", Array.from({ length: INTERVAL_COUNT }, formatLabel));
  }

  override getIndex(action: number): number {
    return Number.isInteger(action) && action < STEP_COUNT ? action % INTERVAL_COUNT : -1;
  }
}

/** Returns the action for `value`, which is clamped to [0, 1]. NaN counts as 1. */
export function encodeContinuousAction(value: number): number {
  const stepsBelowOne = Math.max(0, Math.min(STEP_COUNT - 1, Math.round((1 - value) * STEP_COUNT))) || 0;
  const interval = INTERVAL_COUNT - 1 - Math.floor(stepsBelowOne / STEPS_PER_INTERVAL);
  return interval + INTERVAL_COUNT * (stepsBelowOne % STEPS_PER_INTERVAL);
}

/** Inverts `encodeContinuousAction`. */
export function decodeContinuousAction(action: number): number {
  return ((action % INTERVAL_COUNT) + 1) / INTERVAL_COUNT - Math.floor(action / INTERVAL_COUNT) / STEP_COUNT;
}
