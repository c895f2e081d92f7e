import { assertIntegerInRange, InputError } from "../../src/errors.ts";
import type { Env, Observation, StepResult } from "./env.ts";
import { Box, type MultiDiscrete, type ObservationSpace } from "./spaces.ts";

/** Returns an environment that delegates to `env`, except for the members in `overrides`. */
function wrapEnv<Info, Space extends ObservationSpace>(
  env: Env<Info, Space>,
  overrides: Partial<Env<Info, Space>>,
): Env<Info, Space> {
  const { observationSpace, actionSpace, replies } = env;
  return {
    observationSpace,
    actionSpace,
    replies,
    reset: (options) => env.reset(options),
    step: (action) => env.step(action),
    ...overrides,
  };
}

/** Truncates an episode after `maxStepCount` steps, unless the episode terminates at that step. */
export function timeLimit<Info, Space extends ObservationSpace>(
  env: Env<Info, Space>,
  maxStepCount: number,
): Env<Info, Space> {
  assertIntegerInRange("a time limit", maxStepCount, 1, Number.MAX_SAFE_INTEGER);
  let stepCount = 0;
  return wrapEnv(env, {
    reset(options) {
      stepCount = 0;
      return env.reset(options);
    },
    step(action) {
      if (stepCount === maxStepCount) throw new InputError("no episode is running; call reset first");
      const result = env.step(action);
      return ++stepCount === maxStepCount && !result.terminated ? { ...result, truncated: true } : result;
    },
  });
}

/** Replaces each step's reward with `reward(step)`. */
export function mapReward<Info, Space extends ObservationSpace>(
  env: Env<Info, Space>,
  reward: (step: StepResult<Info>) => number,
): Env<Info, Space> {
  return wrapEnv(env, {
    step(action) {
      const result = env.step(action);
      return { ...result, reward: reward(result) };
    },
  });
}

export interface EpisodeRecord<Info> {
  /** The sum of the rewards. */
  readonly return: number;
  /** The number of steps. */
  readonly length: number;
  /** The info of the last step. */
  readonly info: Info;
}

/** Calls `record` at the end of every episode. */
export function recordEpisodes<Info, Space extends ObservationSpace>(
  env: Env<Info, Space>,
  record: (episode: EpisodeRecord<Info>) => void,
): Env<Info, Space> {
  let total = 0;
  let length = 0;
  return wrapEnv(env, {
    reset(options) {
      total = 0;
      length = 0;
      return env.reset(options);
    },
    step(action) {
      const result = env.step(action);
      total += result.reward;
      length++;
      if (result.terminated || result.truncated) record({ return: total, length, info: result.info });
      return result;
    },
  });
}

/** Replaces the features with `map(features)`, which must return a new array in `observationSpace`. */
export function mapObservation<Info, Space extends ObservationSpace>(
  env: Env<Info>,
  observationSpace: Space,
  map: (features: readonly number[]) => readonly number[],
): Env<Info, Space> {
  const mapResult = <Result extends { observation: Observation }>(result: Result): Result => ({
    ...result,
    observation: { features: map(result.observation.features), mask: result.observation.mask },
  });
  return {
    ...wrapEnv(env, {
      reset: (options) => mapResult(env.reset(options)),
      step: (action) => mapResult(env.step(action)),
    }),
    observationSpace,
  };
}

/** One-hot encodes each discrete feature, as input for a network. */
export function oneHot<Info>(env: Env<Info, MultiDiscrete>): Env<Info, Box> {
  const sizes = env.observationSpace.features.map((feature) => feature.size);
  const length = env.observationSpace.valueCount;
  return mapObservation(env, new Box(length, 0, 1), (features) => {
    const encoded = new Array<number>(length).fill(0);
    for (let i = 0, start = 0; i < sizes.length; start += sizes[i++]) encoded[start + features[i]] = 1;
    return encoded;
  });
}
