import { assertIntegerInRange, formatValue } from "../../src/errors.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { Random } from "../../src/random.ts";
import type { Env, Observation } from "./env.ts";
import type { MultiAgentEnv } from "./multi-agent-env.ts";
import type { ObservationSpace } from "./spaces.ts";
import type { Turn } from "./turn.ts";

export interface CheckOptions {
  /** Episodes of random legal play under each seed. @defaultValue 20 */
  readonly episodes?: number;
  /** An episode must end within this many steps. @defaultValue 100,000 */
  readonly steps?: number;
}

/** Thrown by `checkEnv`. The message names the first contract rule that the environment violated. */
export class ContractError extends Error {
  override readonly name = "ContractError";
}

/**
 * Checks the `Env` contract by random play: immutable observations within the space, valid masks and flags, finite
 * rewards, finite episodes, determinism under a seed, and rejection of illegal actions without side effects.
 * @throws ContractError At the first violation.
 */
export function checkEnv(env: Env, { episodes = 20, steps = 100_000 }: CheckOptions = {}): void {
  assertIntegerInRange("episodes", episodes, 1, Number.MAX_SAFE_INTEGER);
  const recordTrace = (seed: number, shouldProbe: boolean): string =>
    playRandomEpisodes(env, seed, episodes, steps, shouldProbe);
  const firstTrace = recordTrace(1, false);
  recordTrace(2, false);
  assertContract(recordTrace(1, false) === firstTrace, "the same seed and actions gave different episodes");
  assertContract(recordTrace(1, true) === firstTrace, "a rejected action changed the episode");
}

/**
 * Checks a multi-agent environment as `checkEnv` does, over the turns of all parties. Also checks `currentParty`, and
 * each party's final turn.
 * @throws ContractError At the first violation.
 */
export function checkMultiAgentEnv(
  env: MultiAgentEnv<unknown, Message, ObservationSpace>,
  options?: CheckOptions,
): void {
  const checkTurn = (turn: Turn | undefined): Turn => {
    assertContract(
      turn?.party === env.currentParty,
      `currentParty is ${env.currentParty}, but the turn is for ${turn?.party}`,
    );
    if (turn !== undefined) return turn;
    const finalTurns = [...new Set(env.game.seats.map(({ side }) => side))].map((party) => env.ending(party));
    for (const { party, observation, reward, terminated, info } of finalTurns) {
      checkObservation(flattened, observation, true);
      assertContract(
        terminated && info.result !== undefined,
        `the final turn of party ${party} has no result`,
      );
      assertContract(env.ending(party).reward === reward, `ending(${party}) gave two different rewards`);
    }
    return finalTurns[0];
  };
  const flattened: Env = {
    observationSpace: env.observationSpace,
    actionSpace: env.actionSpace,
    reset: (resetOptions) => checkTurn(env.reset(resetOptions)),
    step: (action) => checkTurn(env.step(action)),
  };
  checkEnv(flattened, options);
}

/** Returns a trace of random play. @param shouldProbe Whether to try illegal actions before every step. */
function playRandomEpisodes(
  env: Env,
  seed: number,
  episodeCount: number,
  maxStepCount: number,
  shouldProbe: boolean,
): string {
  const random = new Random(seed, "checker");
  const trace: string[] = [];
  for (let episode = 0; episode < episodeCount; episode++) {
    const snapshots: [Observation, string][] = [];
    const recordObservation = (observation: Observation, terminated: boolean): void => {
      checkObservation(env, observation, terminated);
      snapshots.push([observation, JSON.stringify(observation)]);
    };
    const start = env.reset(episode === 0 ? { seed } : {});
    assertContract(
      start?.observation !== undefined && "info" in start,
      "reset must return an observation and an info",
    );
    let { observation } = start;
    recordObservation(observation, false);

    for (let step = 0, isDone = false; !isDone; step++) {
      assertContract(step < maxStepCount, `an episode did not end within ${maxStepCount} steps`);
      if (shouldProbe) probeIllegalActions(env, observation.mask);
      const result = env.step(env.actionSpace.sample(random, observation.mask));
      assertContract(result?.observation !== undefined, "step must return an observation");
      const { reward, terminated, truncated } = result;
      assertContract(Number.isFinite(reward), `reward must be a finite number, got ${formatValue(reward)}`);
      assertContract(
        typeof terminated === "boolean" && typeof truncated === "boolean",
        "terminated and truncated must be booleans",
      );
      assertContract(!(terminated && truncated), "a step was both terminated and truncated");
      assertContract("info" in result, "step must return an info");
      observation = result.observation;
      recordObservation(observation, terminated);
      trace.push(`${reward} ${terminated} ${truncated}`);
      isDone = terminated || truncated;
    }
    if (shouldProbe)
      assertContract(
        isActionRejected(env, Math.max(0, observation.mask.indexOf(true))),
        "step ran after the episode ended",
      );
    for (const [snapshotObservation, originalJson] of snapshots) {
      assertContract(
        JSON.stringify(snapshotObservation) === originalJson,
        "a later step mutated an observation that was already returned",
      );
      trace.push(originalJson);
    }
  }
  return trace.join("\n");
}

function checkObservation(env: Env, observation: Observation, terminated: boolean): void {
  const { features, mask } = observation ?? {};
  assertContract(
    env.observationSpace.contains(features),
    `the features ${formatValue(features)} are outside the observation space`,
  );
  assertContract(
    Array.isArray(mask) &&
      mask.length === env.actionSpace.size &&
      mask.every((legal) => typeof legal === "boolean"),
    `a mask must hold a boolean for each of the ${env.actionSpace.size} actions, got ${formatValue(mask)}`,
  );
  assertContract(
    mask.includes(true) !== terminated,
    terminated
      ? "the mask allows an action after termination"
      : "the mask allows no action, but the episode has not terminated",
  );
}

function probeIllegalActions(env: Env, mask: readonly boolean[]): void {
  const masked = [...mask.keys()].filter((action) => !mask[action]);
  for (const action of [-1, mask.length, 0.5, ...masked]) {
    assertContract(isActionRejected(env, action), `step accepted the illegal action ${action}`);
  }
}

function isActionRejected(env: Env, action: number): boolean {
  try {
    env.step(action);
    return false;
  } catch {
    return true;
  }
}

function assertContract(condition: boolean, message: string): void {
  if (!condition) throw new ContractError(message);
}
