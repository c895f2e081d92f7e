import type { Seed } from "../../src/random.ts";
import type { Discrete, ObservationSpace } from "./spaces.ts";

/** An agent's input. Later steps do not mutate an observation, so callers may retain references. */
export interface Observation {
  /** A member of the observation space. */
  readonly features: readonly number[];
  /** Whether each action is legal. All false after termination. */
  readonly mask: readonly boolean[];
}

export interface ResetOptions {
  /** Reseeds every random stream. If omitted, the streams continue from their current state. */
  readonly seed?: Seed;
  /** For speed: in this episode, a step may overwrite earlier features, and masks are shared and must not be modified. */
  readonly inPlace?: boolean;
}

export interface ResetResult<Info> {
  readonly observation: Observation;
  readonly info: Info;
}

export interface StepResult<Info> extends ResetResult<Info> {
  readonly reward: number;
  /** The game ended by its rules, including the deadline. No further reward follows. */
  readonly terminated: boolean;
  /** The episode was cut short by a step limit. Bootstrap the value from `observation`. */
  readonly truncated: boolean;
}

/** The single-agent contract, after Gymnasium's. */
export interface Env<Info = unknown, Observations extends ObservationSpace = ObservationSpace> {
  readonly observationSpace: Observations;
  readonly actionSpace: Discrete;
  /** The possible values of `info.reply`, if the environment has another party that replies. */
  readonly replies?: readonly string[];
  reset(options?: ResetOptions): ResetResult<Info>;
  /** Applies `action`. Throws, without side effects, if `action` is masked or the episode has ended. */
  step(action: number): StepResult<Info>;
}
