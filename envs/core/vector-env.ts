import { formatValue, InputError } from "../../src/errors.ts";
import type { MaybePromise } from "../../src/maybe-promise.ts";
import type { Seed } from "../../src/random.ts";
import type { Env, Observation, ResetOptions, ResetResult, StepResult } from "./env.ts";
import { mapMaybePromise } from "./map-maybe-promise.ts";
import type { Discrete, ObservationSpace } from "./spaces.ts";

/** Observations of many environments: one row of each array per environment. */
export interface BatchObservations {
  readonly features: Float32Array;
  /** 1 where an action is legal. */
  readonly masks: Uint8Array;
}

export interface BatchResetOptions extends Pick<ResetOptions, "seed"> {
  /** One seed per environment. `seed` applies only where an entry is `undefined`. */
  readonly seeds?: readonly (Seed | undefined)[];
}

/** Returns the seed that a batch's `seed` gives the environment in `row`. */
export function getRowSeed(seed: Seed | undefined, row: number): Seed | undefined {
  return seed === undefined ? undefined : `${seed}/batch/${row}`;
}

/**
 * Steps many environments at once, over typed arrays that every call reuses.
 * An episode that ends is reset in the same step: `observations` then holds the new episode's first observation,
 * and `finalObservations` the ended episode's last. Rewards, flags and infos are those of the final step.
 * If an environment returns a promise, `reset` and `step` return a promise of the batch, and rows run concurrently.
 */
export class BatchEnv<Info> {
  readonly size: number;
  readonly observationSpace: ObservationSpace;
  readonly actionSpace: Discrete;
  readonly observations: BatchObservations;
  /** A row is valid only where `terminated` or `truncated` is set. */
  readonly finalObservations: BatchObservations;
  readonly rewards: Float64Array;
  readonly terminated: Uint8Array;
  readonly truncated: Uint8Array;
  readonly infos: Info[] = [];
  private readonly envs: readonly Env<Info>[];
  private readonly resetOptions: ResetOptions;
  /** False before the first reset, during a call, and after a call that failed for some rows. */
  private isRunning = false;

  /**
   * @param envs Separate environments with the same spaces.
   * @param options `inPlace` is passed to every reset. Set it unless a wrapper keeps or modifies observations.
   */
  constructor(envs: readonly Env<Info>[], { inPlace }: Pick<ResetOptions, "inPlace"> = {}) {
    if (envs.length === 0 || new Set(envs).size < envs.length) {
      throw new InputError("a batch needs one or more environments, each listed once");
    }
    const [{ observationSpace, actionSpace }] = envs;
    const hasSameSpaces = (env: Env<Info>): boolean =>
      env.observationSpace.length === observationSpace.length && env.actionSpace.size === actionSpace.size;
    if (!envs.every(hasSameSpaces))
      throw new InputError("the environments of a batch must have the same spaces");
    const allocateObservations = (): BatchObservations => ({
      features: new Float32Array(envs.length * observationSpace.length),
      masks: new Uint8Array(envs.length * actionSpace.size),
    });
    this.envs = envs;
    this.resetOptions = { inPlace };
    this.size = envs.length;
    this.observationSpace = observationSpace;
    this.actionSpace = actionSpace;
    this.observations = allocateObservations();
    this.finalObservations = allocateObservations();
    this.rewards = new Float64Array(envs.length);
    this.terminated = new Uint8Array(envs.length);
    this.truncated = new Uint8Array(envs.length);
  }

  /** Resets each environment with a separate seed derived from `seed`, which defaults to 0 at the first reset. */
  reset({ seed = this.infos.length === 0 ? 0 : undefined, seeds }: BatchResetOptions = {}): this {
    if (seeds !== undefined && seeds.length !== this.size)
      throw new InputError(`expected ${this.size} seeds, got ${seeds.length}`);
    this.isRunning = false;
    this.rewards.fill(0);
    this.terminated.fill(0);
    this.truncated.fill(0);
    return this.updateRows((row) => {
      const rowSeed = seeds?.[row] ?? getRowSeed(seed, row);
      return mapMaybePromise(
        this.envs[row].reset({ ...this.resetOptions, seed: rowSeed }),
        ({ observation, info }) => {
          writeObservation(observation, this.observations, row);
          this.infos[row] = info;
        },
      );
    });
  }

  /** Steps every environment. @throws InputError If any action is illegal; no environment then steps. */
  step(actions: ArrayLike<number>): this {
    this.validateActions(actions);
    this.isRunning = false;
    return this.updateRows((row) => {
      const result: MaybePromise<StepResult<Info>> = this.envs[row].step(actions[row]);
      return result instanceof Promise ? this.awaitStep(result, row) : this.recordStep(result, row);
    });
  }

  /** Calls `updateRow` for each row. If any call returns a promise, so does this one, once all have settled. */
  private updateRows(updateRow: (row: number) => MaybePromise<void>): this {
    const pendingRows: Promise<void>[] = [];
    try {
      for (let row = 0; row < this.size; row++) {
        const pendingRow = updateRow(row);
        if (pendingRow !== undefined) pendingRows.push(pendingRow);
      }
    } catch (error) {
      if (pendingRows.length === 0) throw error;
      pendingRows.push(Promise.reject(error));
    }
    this.isRunning = pendingRows.length === 0;
    return (this.isRunning ? this : this.awaitRows(pendingRows)) as this;
  }

  private async awaitRows(pendingRows: readonly Promise<void>[]): Promise<this> {
    // No row may still be running when the caller handles a failure.
    await Promise.allSettled(pendingRows);
    await Promise.all(pendingRows);
    this.isRunning = true;
    return this;
  }

  // The two `await` methods are separate, so that the synchronous path allocates no closure.
  private async awaitStep(result: Promise<StepResult<Info>>, row: number): Promise<void> {
    await this.recordStep(await result, row);
  }

  private async awaitReset(result: Promise<ResetResult<Info>>, row: number): Promise<void> {
    writeObservation((await result).observation, this.observations, row);
  }

  private recordStep(result: StepResult<Info>, row: number): MaybePromise<void> {
    const { observation, terminated, truncated } = result;
    this.rewards[row] = result.reward;
    this.terminated[row] = terminated ? 1 : 0;
    this.truncated[row] = truncated ? 1 : 0;
    this.infos[row] = result.info;
    if (!terminated && !truncated) return writeObservation(observation, this.observations, row);
    writeObservation(observation, this.finalObservations, row);
    const start: MaybePromise<ResetResult<Info>> = this.envs[row].reset(this.resetOptions);
    return start instanceof Promise
      ? this.awaitReset(start, row)
      : writeObservation(start.observation, this.observations, row);
  }

  private validateActions(actions: ArrayLike<number>): void {
    const { actionSpace, size } = this;
    if (!this.isRunning) throw new InputError("no episode is running; call reset first");
    if (actions.length !== size) throw new InputError(`expected ${size} actions, got ${actions.length}`);
    for (let row = 0; row < size; row++) {
      const action = actions[row];
      if (!actionSpace.contains(action) || this.observations.masks[row * actionSpace.size + action] === 0) {
        throw new InputError(`action ${formatValue(action)} is not legal in environment ${row}`);
      }
    }
  }
}

function writeObservation({ features, mask }: Observation, target: BatchObservations, row: number): void {
  for (let i = 0; i < features.length; i++) target.features[row * features.length + i] = features[i];
  for (let i = 0; i < mask.length; i++) target.masks[row * mask.length + i] = mask[i] ? 1 : 0;
}
