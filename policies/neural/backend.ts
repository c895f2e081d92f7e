import type { Loss } from "./losses.ts";
import type { Matrix, MatrixKernels } from "./matrix-kernels.ts";
import type { Layer, Network } from "./network.ts";

/** Computes a row of outputs for each row of `inputs`. The next call may overwrite the returned array. */
export type ForwardPass = (inputs: Float32Array) => Float32Array;

/** Returns the loss of a batch, and writes its gradient to `gradient` in the layout of the network's parameters. */
export type GradientPass = (
  inputs: Float32Array,
  computeLoss: (outputs: Float32Array) => Loss,
  gradient: Float32Array,
) => number;

type UploadedLayer = Record<keyof Layer, Matrix>;

/** Runs networks over whole batches, forward and back. No matrix outlives a call. */
export class Backend {
  readonly name: string;
  readonly kernels: MatrixKernels;
  private readonly rolloutKernels: MatrixKernels;

  /** @param rolloutKernels For the few rows of a rollout's step, where the cost of a call dominates. */
  constructor(name: string, kernels: MatrixKernels, rolloutKernels: MatrixKernels) {
    this.name = name;
    this.kernels = kernels;
    this.rolloutKernels = rolloutKernels;
  }

  /** Computes a row of outputs for each row of `inputs`. */
  run(network: Network, inputs: Float32Array): Float32Array {
    const { sizes, layers } = network;
    const { shardRowCount } = this.kernels;
    const outputs = new Float32Array((inputs.length / sizes[0]) * sizes[layers.length]);
    this.withForwardPass(network, (runForward) => {
      for (let row = 0; row * sizes[0] < inputs.length; row += shardRowCount) {
        const shard = inputs.subarray(row * sizes[0], (row + shardRowCount) * sizes[0]);
        outputs.set(runForward(shard), row * sizes[layers.length]);
      }
    });
    return outputs;
  }

  /** Computes a loss, and its gradient in the layout of the network's parameters. */
  gradient(
    network: Network,
    inputs: Float32Array,
    computeLoss: (outputs: Float32Array) => Loss,
  ): { loss: number; gradient: Float32Array } {
    const gradient = new Float32Array(network.parameters.length);
    const loss = this.withGradientPass(network, (runPass) => runPass(inputs, computeLoss, gradient));
    return { loss, gradient };
  }

  /** Does what `withForwardPass` does, for batches of a few rows. */
  withRolloutPass<Result>(network: Network, action: (runForward: ForwardPass) => Result): Result {
    return this.withForwardPass(network, action, this.rolloutKernels);
  }

  /** Uploads the parameters once for all the forward passes of `action`. They must not change between passes. */
  withForwardPass<Result>(
    network: Network,
    action: (runForward: ForwardPass) => Result,
    kernels = this.kernels,
  ): Result {
    return kernels.runInScope(() => {
      const layers = uploadLayers(kernels, network);
      let outputs: Float32Array | undefined;
      return action((inputs) =>
        kernels.runInScope(() => {
          const values = kernels.read(computeActivations(kernels, network, layers, inputs)[layers.length]);
          if (outputs?.length === values.length) outputs.set(values);
          else outputs = values.slice();
          return outputs;
        }),
      );
    });
  }

  /** Uploads the parameters once for all the gradients of `action`. They must not change between passes. */
  withGradientPass<Result>(network: Network, action: (runPass: GradientPass) => Result): Result {
    const { kernels } = this;
    return kernels.runInScope(() => {
      const layers = uploadLayers(kernels, network);
      const backwardWeights = layers.slice(1).map(({ weights }) => kernels.prepareBackwardWeights(weights));
      return action((inputs, computeLoss, gradient) =>
        kernels.runInScope(() => {
          const activations = computeActivations(kernels, network, layers, inputs);
          // A copy, because `computeLoss` may use the backend or keep its argument.
          const { value, slopes } = computeLoss(kernels.read(activations[layers.length]).slice());
          let layerGradient = kernels.upload(slopes, network.sizes[layers.length]);
          let offset = gradient.length;
          for (let i = layers.length - 1; i >= 0; i--) {
            offset -= network.layers[i].biases.length;
            gradient.set(kernels.read(kernels.computeBiasGradient(layerGradient)), offset);
            offset -= network.layers[i].weights.length;
            gradient.set(kernels.read(kernels.computeWeightGradient(activations[i], layerGradient)), offset);
            if (i > 0)
              layerGradient = kernels.computeInputGradient(
                activations[i],
                backwardWeights[i - 1],
                layerGradient,
              );
          }
          return value;
        }),
      );
    });
  }
}

function uploadLayers(kernels: MatrixKernels, { layers }: Network): UploadedLayer[] {
  return layers.map(({ weights, biases }) => ({
    weights: kernels.upload(weights, biases.length),
    biases: kernels.upload(biases),
  }));
}

/** Returns the inputs, followed by the outputs of each layer. */
function computeActivations(
  kernels: MatrixKernels,
  network: Network,
  layers: readonly UploadedLayer[],
  inputs: Float32Array,
): Matrix[] {
  const activations = [kernels.upload(inputs, network.sizes[0])];
  for (const [i, { weights, biases }] of layers.entries())
    activations.push(kernels.computeLayer(activations[i], weights, biases, i < layers.length - 1));
  return activations;
}
