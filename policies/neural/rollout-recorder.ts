import type { Env, Observation, StepResult } from "../../envs/core/env.ts";
import { InputError } from "../../src/errors.ts";
import { createInputEncoder, type InputEncoder } from "./input-encoder.ts";
import { ObservationLog } from "./observation-log.ts";
import type { Memory } from "./shared-memory.ts";
import { TRUNCATED, TransitionBuffer } from "./transition-buffer.ts";

export type EnvSpaces = Pick<Env, "observationSpace" | "actionSpace">;

/**
 * Writes a learner's transitions to a ring buffer. Each method takes an `offset` from the next unused row, so that
 * many environments can fill separate ranges before the counts advance.
 */
export class RolloutRecorder {
  readonly transitions: TransitionBuffer;
  readonly observationLog: ObservationLog;
  /** The next unused row is `rowCount % capacity`. */
  rowCount = 0;
  decisionCount = 0;
  maxAbsoluteReward = 0;
  private readonly encoder: InputEncoder;

  constructor({ observationSpace, actionSpace }: EnvSpaces, capacity: number, memory: Memory) {
    this.encoder = createInputEncoder(observationSpace);
    this.transitions = new TransitionBuffer(capacity, this.encoder.size, actionSpace.size, memory);
    this.observationLog = new ObservationLog(observationSpace.length, actionSpace.size, memory);
  }

  /** Returns the row that was written. */
  writeObservation(offset: number, { features, mask }: Observation): number {
    const { inputs, inputSize, masks, actionCount } = this.transitions;
    const row = this.getRow(offset);
    this.encoder.write(features, inputs, row * inputSize);
    for (let action = 0; action < actionCount; action++)
      masks[row * actionCount + action] = Number(mask[action]);
    return row;
  }

  /** Writes the result of the row's action. See `NeuralLearner.observe`. */
  writeResult(
    offset: number,
    { reward, terminated }: StepResult<unknown>,
    baseline: number,
    discount: number,
  ): void {
    if (!Number.isFinite(reward)) throw new InputError(`reward must be a finite number, got ${reward}`);
    const { transitions } = this;
    const row = this.getRow(offset);
    transitions.rewards[row] = terminated ? reward - baseline : reward;
    transitions.terminated[row] = Number(terminated);
    transitions.discounts[row] = discount;
    this.maxAbsoluteReward = Math.max(this.maxAbsoluteReward, Math.abs(reward));
  }

  /** Writes the state to bootstrap from, after a transition whose successor is not recorded. */
  writeTruncation(offset: number, observation: Observation): void {
    this.transitions.actions[this.writeObservation(offset, observation)] = TRUNCATED;
  }

  private getRow(offset: number): number {
    return (this.rowCount + offset) % this.transitions.capacity;
  }
}
