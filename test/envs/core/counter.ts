import type { Env, Observation, ResetOptions, StepResult } from "../../../envs/core/env.ts";
import { Discrete, MultiDiscrete } from "../../../envs/core/spaces.ts";
import { Random } from "../../../src/random.ts";

/** Counts from a random 0 or 1 up to 4, by 1 or, from an even number, by 2. A step pays the number reached. */
export class Counter implements Env<{ count: number }, MultiDiscrete> {
  readonly observationSpace = new MultiDiscrete([
    new Discrete("count", 5),
    new Discrete("parity", ["even", "odd"]),
  ]);
  readonly actionSpace = new Discrete("action", ["one", "two"]);
  readonly random = new Random(0);
  count = 4;

  reset({ seed }: ResetOptions = {}) {
    if (seed !== undefined) this.random.reseed(seed);
    this.count = this.random.nextInt(2);
    return { observation: this.observe(), info: { count: this.count } };
  }

  step(action: number): StepResult<{ count: number }> {
    if (!this.observe().mask[action]) throw new Error("illegal action");
    this.count += action + 1;
    const { count } = this;
    return {
      observation: this.observe(),
      reward: count,
      terminated: count === 4,
      truncated: false,
      info: { count },
    };
  }

  observe(): Observation {
    const { count } = this;
    return { features: [count, count % 2], mask: [count < 4, count < 4 && count % 2 === 0] };
  }
}

/** Creates a counter that always starts at 0. */
export function createZeroCounter(): Counter {
  const counter = new Counter();
  counter.random.nextInt = () => 0;
  return counter;
}
