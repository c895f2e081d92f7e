import { expect, test } from "vitest";
import { ContractError, checkEnv } from "../../../envs/core/checker.ts";
import type { Env, StepResult } from "../../../envs/core/env.ts";
import { mapReward, oneHot, timeLimit } from "../../../envs/core/wrappers.ts";
import { Counter } from "./counter.ts";

type ContractDefect = (validEnv: Counter) => Partial<Record<"reset" | "step", (argument: never) => unknown>>;

/** Creates a defect that modifies every step result. */
const createStepDefect =
  (change: (result: StepResult<unknown>) => object): ContractDefect =>
  (validEnv) => ({
    step(action) {
      const result = validEnv.step(action);
      return { ...result, ...change(result) };
    },
  });
const createObservationDefect = (change: object) =>
  createStepDefect(({ observation }) => ({ observation: { ...observation, ...change } }));

const DEFECTS: [string, ContractDefect][] = [
  [
    "reset must return an observation and an info",
    (validEnv) => ({ reset: () => validEnv.reset().observation }),
  ],
  ["step must return an observation", (validEnv) => ({ step: (action) => void validEnv.step(action) })],
  ["outside the observation space", createObservationDefect({ features: [5, 0] })],
  ["outside the observation space", createObservationDefect({ features: [0] })],
  ["a boolean for each of the 2 actions", createObservationDefect({ mask: [1, 0] })],
  ["allows no action, but the episode has not terminated", createObservationDefect({ mask: [false, false] })],
  ["allows an action after termination", createObservationDefect({ mask: [true, false] })],
  ["reward must be a finite number, got NaN", createStepDefect(() => ({ reward: Number.NaN }))],
  ["must be booleans", createStepDefect(() => ({ truncated: undefined }))],
  ["both terminated and truncated", createStepDefect(({ terminated }) => ({ truncated: terminated }))],
  ["step ran after the episode ended", createStepDefect(({ terminated }) => ({ truncated: !terminated }))],
  ["the same seed and actions gave different episodes", (validEnv) => ({ reset: () => validEnv.reset() })],
  [
    "did not end within 50 steps",
    (validEnv) => ({ step: () => ({ ...validEnv.reset(), reward: 0, terminated: false, truncated: false }) }),
  ],
  [
    "step accepted the illegal action -1",
    (validEnv) => ({ step: (action) => validEnv.step(Math.max(0, action)) }),
  ],
  [
    "step accepted the illegal action 1",
    (validEnv) => ({ step: (action) => validEnv.step(action === 1 && validEnv.count % 2 ? 0 : action) }),
  ],
  [
    "a rejected action changed the episode",
    (validEnv) => ({
      step(action) {
        validEnv.random.next();
        return validEnv.step(action);
      },
    }),
  ],
  [
    "mutated an observation that was already returned",
    (validEnv) => {
      const reused = {};
      return createStepDefect(({ observation }) => ({ observation: Object.assign(reused, observation) }))(
        validEnv,
      );
    },
  ],
];

test("checkEnv accepts a valid environment, with and without wrappers", () => {
  expect(() => checkEnv(new Counter())).not.toThrow();
  expect(() =>
    checkEnv(
      oneHot(
        timeLimit(
          mapReward(new Counter(), () => 1),
          2,
        ),
      ),
    ),
  ).not.toThrow();
});

test.each(DEFECTS)("checkEnv reports: %s", (expectedMessage, defect) => {
  const validEnv = new Counter();
  const runChecker = () =>
    checkEnv({ ...mapReward(validEnv, ({ reward }) => reward), ...defect(validEnv) } as Env, { steps: 50 });
  expect(runChecker).toThrow(expectedMessage);
  expect(runChecker).toThrow(ContractError);
});

test("checkEnv rejects an episode count of 0", () => {
  expect(() => checkEnv(new Counter(), { episodes: 0 })).toThrow("episodes must be a whole number");
});
