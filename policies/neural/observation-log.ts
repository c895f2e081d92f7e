import type { Observation } from "../../envs/core/env.ts";
import type { Memory } from "./shared-memory.ts";

/** The number of recent observations that are stored for the policy's action histograms. */
export const OBSERVATION_LOG_CAPACITY = 16_384;

/** A ring buffer of the observations of the latest decisions. */
export class ObservationLog {
  private readonly featureCount: number;
  private readonly actionCount: number;
  private readonly features: Float64Array;
  private readonly masks: Uint8Array;

  constructor(featureCount: number, actionCount: number, memory: Memory) {
    this.featureCount = featureCount;
    this.actionCount = actionCount;
    this.features = memory.allocate(Float64Array, OBSERVATION_LOG_CAPACITY * featureCount);
    this.masks = memory.allocate(Uint8Array, OBSERVATION_LOG_CAPACITY * actionCount);
  }

  write(decisionIndex: number, observation: Observation): void {
    const { featureCount, actionCount, features, masks } = this;
    const row = decisionIndex % OBSERVATION_LOG_CAPACITY;
    for (let i = 0; i < featureCount; i++) features[row * featureCount + i] = observation.features[i];
    for (let i = 0; i < actionCount; i++) masks[row * actionCount + i] = Number(observation.mask[i]);
  }

  /** Returns the stored observations, unordered, after `decisionCount` decisions. */
  read(decisionCount: number): Observation[] {
    const { featureCount, actionCount } = this;
    return Array.from({ length: Math.min(decisionCount, OBSERVATION_LOG_CAPACITY) }, (_, row) => {
      const features: number[] = [];
      const mask: boolean[] = [];
      for (let i = 0; i < featureCount; i++) features.push(this.features[row * featureCount + i]);
      for (let i = 0; i < actionCount; i++) mask.push(this.masks[row * actionCount + i] === 1);
      return { features, mask };
    });
  }
}
