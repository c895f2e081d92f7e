import { LOCAL_MEMORY, type Memory } from "./shared-memory.ts";

/** The action of a row that follows a truncation. The row only provides a state to bootstrap from. */
export const TRUNCATED = -1;

/** Transitions in chronological order, one per row. Unless a row is terminal, the next row is its next state. */
export class TransitionBuffer {
  readonly capacity: number;
  readonly inputSize: number;
  readonly actionCount: number;
  readonly inputs: Float32Array;
  readonly masks: Uint8Array;
  readonly actions: Int32Array;
  readonly rewards: Float64Array;
  readonly terminated: Uint8Array;
  /** The factor applied to the return after each row's reward. */
  readonly discounts: Float32Array;
  /** The log-probability of each action when it was sampled. Only PPO uses it. */
  readonly logProbabilities: Float64Array;
  /** Each continuous action as it was sampled, before it was clamped. Only PPO uses it. */
  readonly samples: Float32Array;

  constructor(capacity: number, inputSize: number, actionCount: number, memory: Memory = LOCAL_MEMORY) {
    this.capacity = capacity;
    this.inputSize = inputSize;
    this.actionCount = actionCount;
    this.inputs = memory.allocate(Float32Array, capacity * inputSize);
    this.masks = memory.allocate(Uint8Array, capacity * actionCount);
    this.actions = memory.allocate(Int32Array, capacity);
    this.rewards = memory.allocate(Float64Array, capacity);
    this.terminated = memory.allocate(Uint8Array, capacity);
    this.discounts = memory.allocate(Float32Array, capacity, (discounts) => discounts.fill(1));
    this.logProbabilities = memory.allocate(Float64Array, capacity);
    this.samples = memory.allocate(Float32Array, capacity);
  }

  /** Copies only the inputs of `sourceRow` of `source` into `row`. */
  copyInputs(row: number, { inputs: sourceInputs }: TransitionBuffer, sourceRow: number): void {
    const { inputs, inputSize } = this;
    for (let i = 0; i < inputSize; i++) inputs[row * inputSize + i] = sourceInputs[sourceRow * inputSize + i];
  }

  /** Returns a view of the inputs of the rows from `start` to before `end`. */
  getInputs(start: number, end: number): Float32Array {
    return this.inputs.subarray(start * this.inputSize, end * this.inputSize);
  }

  /** Copies `sourceRow` of `source` into `row`. */
  copyRow(row: number, source: TransitionBuffer, sourceRow: number): void {
    const { masks, actionCount } = this;
    const { masks: sourceMasks } = source;
    this.copyInputs(row, source, sourceRow);
    for (let i = 0; i < actionCount; i++)
      masks[row * actionCount + i] = sourceMasks[sourceRow * actionCount + i];
    this.actions[row] = source.actions[sourceRow];
    this.rewards[row] = source.rewards[sourceRow];
    this.terminated[row] = source.terminated[sourceRow];
    this.discounts[row] = source.discounts[sourceRow];
    this.logProbabilities[row] = source.logProbabilities[sourceRow];
    this.samples[row] = source.samples[sourceRow];
  }
}
