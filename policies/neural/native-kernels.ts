import { MatrixKernels } from "./matrix-kernels.ts";

interface Tensor {
  readonly id: number;
  readonly shape: readonly number[];
}

interface Attribute {
  readonly name: string;
  readonly type: number;
  readonly value: number | boolean;
}

/** The part of `TFJSBinding` that is used. It is declared here, because @tensorflow/tfjs-node is optional. */
export interface NativeBinding {
  readonly TF_FLOAT: number;
  readonly TF_ATTR_TYPE: number;
  readonly TF_ATTR_BOOL: number;
  createTensor(shape: readonly number[], type: number, values: Float32Array): number;
  deleteTensor(id: number): void;
  tensorDataSync(id: number): Float32Array;
  executeOp(
    name: string,
    attributes: readonly Attribute[],
    inputIds: number[],
    outputCount: number,
  ): Tensor[];
  getNumOfTensors(): number;
}

/** The eager operations of libtensorflow, through the addon of @tensorflow/tfjs-node. */
export class NativeKernels extends MatrixKernels<Tensor> {
  readonly shardRowCount = 2048;
  private readonly binding: NativeBinding;
  private readonly attributes: Readonly<Record<"plain" | "transposeA" | "transposeB", readonly Attribute[]>>;

  constructor(binding: NativeBinding) {
    super();
    const plain = [{ name: "T", type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT }];
    const addFlag = (name: string): Attribute[] => [
      ...plain,
      { name, type: binding.TF_ATTR_BOOL, value: true },
    ];
    this.binding = binding;
    this.attributes = { plain, transposeA: addFlag("transpose_a"), transposeB: addFlag("transpose_b") };
    // The addon adds each new attribute name to a global set without a lock, so do that before other threads start.
    this.runInScope(() => {
      const matrix = this.upload(Float32Array.of(1), 1);
      this.computeWeightGradient(matrix, this.computeInputGradient(matrix, matrix, matrix));
    });
  }

  countTensors(): number {
    return this.binding.getNumOfTensors();
  }

  upload(values: Float32Array, columnCount?: number): Tensor {
    const { binding } = this;
    const shape = columnCount === undefined ? [values.length] : [values.length / columnCount, columnCount];
    return this.track({ id: binding.createTensor(shape, binding.TF_FLOAT, values), shape });
  }

  read({ id }: Tensor): Float32Array {
    return this.binding.tensorDataSync(id);
  }

  computeLayer(inputs: Tensor, weights: Tensor, biases: Tensor, isHidden: boolean): Tensor {
    const sums = this.execute("BiasAdd", [this.execute("MatMul", [inputs, weights]), biases]);
    return isHidden ? this.execute("Relu", [sums]) : sums;
  }

  prepareBackwardWeights(weights: Tensor): Tensor {
    return weights;
  }

  computeWeightGradient(inputs: Tensor, gradient: Tensor): Tensor {
    return this.execute("MatMul", [inputs, gradient], this.attributes.transposeA);
  }

  computeBiasGradient(gradient: Tensor): Tensor {
    return this.execute("BiasAddGrad", [gradient]);
  }

  computeInputGradient(inputs: Tensor, weights: Tensor, gradient: Tensor): Tensor {
    const product = this.execute("MatMul", [gradient, weights], this.attributes.transposeB);
    // `ReluGrad` takes twice as long as these two operations.
    return this.execute("Mul", [product, this.execute("Sign", [inputs])]);
  }

  protected free({ id }: Tensor): void {
    this.binding.deleteTensor(id);
  }

  private execute(name: string, inputs: readonly Tensor[], attributes = this.attributes.plain): Tensor {
    const inputIds = inputs.map(({ id }) => id);
    return this.track(this.binding.executeOp(name, attributes, inputIds, 1)[0]);
  }
}
