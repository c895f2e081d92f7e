import { InputError } from "../../src/errors.ts";
import type { Network } from "./network.ts";
import { LOCAL_MEMORY, type Memory } from "./shared-memory.ts";

/** Thrown when a loss or gradient is not finite, after the last parameters with a finite loss are restored. */
export class DivergenceError extends InputError {
  override readonly name: string = "DivergenceError";
}

/** A network's parameters, Adam's first (`means`) and second (`squares`) moments, and the step count. */
export interface OptimiserState {
  readonly parameters: readonly number[];
  readonly means: readonly number[];
  readonly squares: readonly number[];
  readonly steps: number;
}

/** Adam's decay rates for the first and second moments. */
const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-8;
/** Gradients are clipped to this L2 norm. */
const MAX_GRADIENT_NORM = 1;

/** Adam (Kingma and Ba 2015). It updates the network's parameter array in place, so no weights are copied. */
export class Optimiser {
  readonly network: Network;
  private readonly means: Float64Array;
  private readonly squares: Float64Array;
  private readonly lastFiniteParameters: Float32Array;
  /** Has one element, so that it can be shared. */
  private readonly stepCount: Float64Array;

  constructor(network: Network, memory: Memory = LOCAL_MEMORY) {
    const { parameters } = network;
    this.network = network;
    this.means = memory.allocate(Float64Array, parameters.length);
    this.squares = memory.allocate(Float64Array, parameters.length);
    this.lastFiniteParameters = memory.allocate(Float32Array, parameters.length, (copy) =>
      copy.set(parameters),
    );
    this.stepCount = memory.allocate(Float64Array, 1);
  }

  getState(): OptimiserState {
    const { network, means, squares, stepCount } = this;
    return {
      parameters: [...network.parameters],
      means: [...means],
      squares: [...squares],
      steps: stepCount[0],
    };
  }

  restore({ parameters, means, squares, steps }: OptimiserState): void {
    this.network.parameters.set(parameters);
    this.lastFiniteParameters.set(parameters);
    this.means.set(means);
    this.squares.set(squares);
    this.stepCount[0] = steps;
  }

  /**
   * Takes one step against `gradient`.
   * @returns False if `loss` or `gradient` is not finite. The last parameters with a finite loss are then restored.
   */
  applyGradient(loss: number, gradient: Float32Array, stepSize: number): boolean {
    const { means, squares } = this;
    const { parameters } = this.network;
    let squaredNorm = 0;
    for (let i = 0; i < gradient.length; i++) squaredNorm += gradient[i] * gradient[i];
    if (!Number.isFinite(loss + squaredNorm)) {
      parameters.set(this.lastFiniteParameters);
      return false;
    }
    this.lastFiniteParameters.set(parameters);

    const steps = ++this.stepCount[0];
    const clipFactor = Math.min(1, MAX_GRADIENT_NORM / Math.sqrt(squaredNorm));
    const rate = stepSize / (1 - BETA_1 ** steps);
    const correction = 1 / (1 - BETA_2 ** steps);
    for (let i = 0; i < gradient.length; i++) {
      const clippedGradient = clipFactor * gradient[i];
      means[i] = BETA_1 * means[i] + (1 - BETA_1) * clippedGradient;
      squares[i] = BETA_2 * squares[i] + (1 - BETA_2) * clippedGradient * clippedGradient;
      parameters[i] -= (rate * means[i]) / (Math.sqrt(correction * squares[i]) + EPSILON);
    }
    return true;
  }
}
