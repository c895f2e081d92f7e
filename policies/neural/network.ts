import type { Random } from "../../src/random.ts";

/** A dense layer. `weights` is row-major, with a row for each input and a column for each bias. */
export interface Layer<Numbers extends ArrayLike<number> = readonly number[]> {
  readonly weights: Numbers;
  readonly biases: Numbers;
}

/** Counts the weights and biases of a network whose input and layers have `sizes`. */
export function countParameters(sizes: readonly number[]): number {
  return sizes.slice(1).reduce((count, width, i) => count + (sizes[i] + 1) * width, 0);
}

/**
 * A multilayer perceptron with ReLU activations. On a single input it is several times faster than TensorFlow,
 * so every decision that is not part of a batch uses it.
 */
export class Network {
  /** The input size, then each layer's output size. */
  readonly sizes: readonly number[];
  /** All weights and biases. The arrays in `layers` are views of this array. */
  readonly parameters: Float32Array;
  readonly layers: readonly Layer<Float32Array>[];
  private readonly outputs: Float32Array;
  /** The current layer's non-zero inputs. `rowOffsets` holds the offsets of their weight rows. */
  private readonly activeInputs: Float32Array;
  private readonly rowOffsets: Int32Array;
  private readonly sums: Float32Array;

  /** @param parameters Used without a copy. By default all are 0. */
  constructor(sizes: readonly number[], parameters: Float32Array = new Float32Array(countParameters(sizes))) {
    const widths = sizes.slice(1);
    this.sizes = sizes;
    this.parameters = parameters;
    let end = 0;
    const allocateView = (length: number): Float32Array => {
      end += length;
      return parameters.subarray(end - length, end);
    };
    this.layers = widths.map((width, i) => ({
      weights: allocateView(sizes[i] * width),
      biases: allocateView(width),
    }));
    const maxWidth = Math.max(...sizes);
    this.activeInputs = new Float32Array(maxWidth);
    this.rowOffsets = new Int32Array(maxWidth);
    this.sums = new Float32Array(maxWidth);
    this.outputs = this.sums.subarray(0, widths.at(-1));
  }

  static from(layers: readonly Layer<ArrayLike<number>>[]): Network {
    const inputSize = layers[0].weights.length / layers[0].biases.length;
    const network = new Network([inputSize, ...layers.map(({ biases }) => biases.length)]);
    for (const [i, { weights, biases }] of network.layers.entries()) {
      weights.set(layers[i].weights);
      biases.set(layers[i].biases);
    }
    return network;
  }

  /** Applies He uniform initialisation. The last layer is scaled down, so the initial policy is near uniform. */
  randomise(random: Random): this {
    for (const [i, { weights }] of this.layers.entries()) {
      const bound = (i === this.layers.length - 1 ? 0.01 : 1) * Math.sqrt(6 / this.sizes[i]);
      for (let index = 0; index < weights.length; index++) weights[index] = random.nextUniform(-bound, bound);
    }
    return this;
  }

  /**
   * Computes the outputs for the inputs at offset `start`. The next call overwrites the returned array.
   * @param usesTanh Replaces ReLU, for a network that another library has trained.
   */
  run(inputs: Float32Array, start = 0, usesTanh = false): Float32Array {
    const { activeInputs, rowOffsets, sums, sizes, layers } = this;
    let activeCount = 0;
    for (let i = 0; i < sizes[0]; i++) {
      activeInputs[activeCount] = inputs[start + i];
      rowOffsets[activeCount] = i * sizes[1];
      activeCount += Number(inputs[start + i] !== 0);
    }
    for (let layer = 1; layer < layers.length; layer++) {
      this.computeLayer(layers[layer - 1], activeCount);
      const width = sizes[layer + 1];
      activeCount = 0;
      // Branchless: a unit's sign is unpredictable, and branch mispredictions would cost more than the sums.
      for (let i = 0, unitCount = sizes[layer]; i < unitCount; i++) {
        activeInputs[activeCount] = usesTanh ? Math.tanh(sums[i]) : sums[i];
        rowOffsets[activeCount] = i * width;
        activeCount += Number(usesTanh || sums[i] > 0);
      }
    }
    this.computeLayer(layers[layers.length - 1], activeCount);
    return this.outputs;
  }

  /** Serialises the layers. Nine significant digits round-trip every 32-bit float. */
  toJSON(): Layer[] {
    const toNumberArray = (numbers: Float32Array): number[] =>
      Array.from(numbers, (x) => Number(x.toPrecision(9)));
    return this.layers.map(({ weights, biases }) => ({
      weights: toNumberArray(weights),
      biases: toNumberArray(biases),
    }));
  }

  /** Computes a layer's pre-activations eight at a time, which keeps the accumulators in registers. */
  private computeLayer({ weights, biases }: Layer<Float32Array>, activeCount: number): void {
    const { activeInputs, rowOffsets, sums } = this;
    let unit = 0;
    for (; unit + 8 <= biases.length; unit += 8) {
      let a = biases[unit];
      let b = biases[unit + 1];
      let c = biases[unit + 2];
      let d = biases[unit + 3];
      let e = biases[unit + 4];
      let f = biases[unit + 5];
      let g = biases[unit + 6];
      let h = biases[unit + 7];
      for (let i = 0; i < activeCount; i++) {
        const input = activeInputs[i];
        // The bit mask never changes the offset, but lets V8 omit an overflow check for each weight.
        const offset = (rowOffsets[i] + unit) & 0x3fffffff;
        a += input * weights[offset];
        b += input * weights[offset + 1];
        c += input * weights[offset + 2];
        d += input * weights[offset + 3];
        e += input * weights[offset + 4];
        f += input * weights[offset + 5];
        g += input * weights[offset + 6];
        h += input * weights[offset + 7];
      }
      sums[unit] = a;
      sums[unit + 1] = b;
      sums[unit + 2] = c;
      sums[unit + 3] = d;
      sums[unit + 4] = e;
      sums[unit + 5] = f;
      sums[unit + 6] = g;
      sums[unit + 7] = h;
    }
    for (; unit < biases.length; unit++) {
      let total = biases[unit];
      for (let i = 0; i < activeCount; i++) total += activeInputs[i] * weights[rowOffsets[i] + unit];
      sums[unit] = total;
    }
  }
}
