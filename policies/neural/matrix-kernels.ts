/** A handle to a row-major matrix in a numeric library's memory. */
export interface Matrix {
  readonly shape: readonly number[];
}

/**
 * The operations of a multilayer perceptron, on TensorFlow's kernels. They bypass the TensorFlow.js engine, whose
 * argument checks and tensor tracking cost more than a small product.
 */
export abstract class MatrixKernels<Handle extends Matrix = Matrix> {
  /** The row count into which larger batches are split: enough to outweigh the cost of a call. */
  abstract readonly shardRowCount: number;
  private readonly liveMatrices: Handle[] = [];

  /** Runs `action`, and then frees the matrices that it created. */
  runInScope<Result>(action: () => Result): Result {
    const { liveMatrices } = this;
    const outerCount = liveMatrices.length;
    try {
      return action();
    } finally {
      while (liveMatrices.length > outerCount) this.free(liveMatrices.pop() as Handle);
    }
  }

  /** Returns the number of tensors that the library holds. */
  abstract countTensors(): number;
  /** Creates a matrix, or a vector if `columnCount` is omitted. `values` must not change until the scope ends. */
  abstract upload(values: Float32Array, columnCount?: number): Handle;
  /** Returns the values of `matrix`. They are valid until the next operation. */
  abstract read(matrix: Handle): Float32Array;
  /** Computes `inputs` × `weights` + `biases`, followed by ReLU if `isHidden`. */
  abstract computeLayer(inputs: Handle, weights: Handle, biases: Handle, isHidden: boolean): Handle;
  /** Computes transpose(`inputs`) × `gradient`. */
  abstract computeWeightGradient(inputs: Handle, gradient: Handle): Handle;
  /** Computes the sum of each column of `gradient`. */
  abstract computeBiasGradient(gradient: Handle): Handle;
  /** Returns `weights` in the layout that `computeInputGradient` takes. */
  abstract prepareBackwardWeights(weights: Handle): Handle;
  /** Computes `gradient` × transpose(weights), with 0 wherever `inputs`, the outputs of a ReLU, are 0. */
  abstract computeInputGradient(inputs: Handle, backwardWeights: Handle, gradient: Handle): Handle;

  protected abstract free(matrix: Handle): void;

  /** Adds `matrix` to the current scope. */
  protected track(matrix: Handle): Handle {
    this.liveMatrices.push(matrix);
    return matrix;
  }
}
