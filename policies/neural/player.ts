import { encodeContinuousAction } from "../../envs/core/continuous-actions.ts";
import type { Observation } from "../../envs/core/env.ts";
import type { ObservationSpace } from "../../envs/core/spaces.ts";
import type { ActionEstimate, Model } from "../model.ts";
import { computeMaskedSoftmax, selectGreedyAction } from "./action-selection.ts";
import { computeIntervalLogits, readGaussian } from "./gaussian.ts";
import { createInputEncoder, type InputEncoder } from "./input-encoder.ts";
import { type Layer, Network } from "./network.ts";

/** A trained network as plain data, with one output for each action, or two for a continuous action. */
export interface SavedNetwork {
  /** `logits` give the actions' probabilities, and `values` their expected returns. See also `readGaussian`. */
  readonly outputs: "logits" | "values" | "gaussian";
  /** The reward scale: an output times `unit` is an expected return. @defaultValue 1 */
  readonly unit?: number;
  /** The activation of the hidden layers. @defaultValue ReLU */
  readonly activation?: "tanh";
  readonly layers: readonly Layer[];
}

/** Runs inference on a trained network, without TensorFlow. */
export class NetworkPlayer implements Model {
  readonly kind = "network";
  readonly outputs: Model["outputs"];
  private readonly isGaussian: boolean;
  private readonly usesTanh: boolean;
  private readonly unit: number;
  private readonly network: Network;
  private readonly encoder: InputEncoder;
  private readonly inputs: Float32Array;

  constructor({ outputs, unit = 1, activation, layers }: SavedNetwork, observations: ObservationSpace) {
    this.outputs = outputs === "values" ? "values" : "logits";
    this.isGaussian = outputs === "gaussian";
    this.usesTanh = activation === "tanh";
    this.unit = unit;
    this.network = Network.from(layers);
    this.encoder = createInputEncoder(observations);
    this.inputs = new Float32Array(this.encoder.size);
  }

  bestAction({ features, mask }: Observation): number {
    const outputs = this.run(features);
    if (this.isGaussian) return encodeContinuousAction(readGaussian(outputs).mean);
    return selectGreedyAction(outputs, mask, mask.length);
  }

  /** Returns the action that a policy takes. A network has an estimate for every state, so it needs no fallback. */
  selectAction(observation: Observation): number {
    return this.bestAction(observation);
  }

  /** Returns each action's probability or expected return, depending on `outputs`. */
  getActionValues({ features, mask }: Observation): ActionEstimate[] {
    const outputs = this.run(features);
    if (this.outputs === "values")
      return Array.from(outputs, (value) => ({ value: value * this.unit, visits: null }));
    const probabilities = new Float64Array(mask.length);
    const logits = this.isGaussian ? computeIntervalLogits(readGaussian(outputs), mask.length) : outputs;
    computeMaskedSoftmax(logits, mask, probabilities);
    return Array.from(probabilities, (value) => ({ value, visits: null }));
  }

  private run(features: readonly number[]): Float32Array {
    this.encoder.write(features, this.inputs, 0);
    return this.network.run(this.inputs, 0, this.usesTanh);
  }
}
