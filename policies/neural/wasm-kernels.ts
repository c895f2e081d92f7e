import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import type * as TensorFlow from "@tensorflow/tfjs-core";
import { MatrixKernels } from "./matrix-kernels.ts";

type Tensor = TensorFlow.TensorInfo;
type Kernel = (inputs: Record<string, Tensor>, attributes?: TensorFlow.NamedAttrMap) => Tensor;

/** The members of Emscripten's runtime that are used. */
interface EmscriptenModule {
  /** Replaced when the heap grows. */
  readonly HEAP32: Int32Array;
  _malloc(byteCount: number): number;
  cwrap(name: string, returnType: null, parameterTypes: string[]): (...parameters: number[]) => void;
}

/** Values of the backend's enum `FusableActivation`. */
const LINEAR = 0;
const RELU = 1;
/** The tensor id that stands for an omitted operand. */
const NO_TENSOR = 0;
const RANK = 3;
const TRANSPOSITION = { perm: [0, 2, 1] };
const UNIT_STEP = { alpha: 0 };

/**
 * The kernels of TensorFlow.js's wasm backend. A matrix has the shape [1, rows, columns], as its product requires.
 * Operands are transposed beforehand, because a product with a transpose flag runs ten times slower.
 * A right operand is packed at its first product, at the cost of about 50 rows, and stays packed until it is freed.
 */
export class WasmKernels extends MatrixKernels<Tensor> {
  /** A transposition of 256 rows is three times slower for each value, because of cache conflicts. */
  readonly shardRowCount = 128;
  private readonly backend: BackendWasm;
  private readonly module: EmscriptenModule;
  private readonly kernels: Readonly<Record<"transpose" | "step" | "multiply", Kernel>>;
  /** The wasm export behind the kernel `_FusedMatMul`, whose JavaScript wrapper costs more than a rollout's product. */
  private readonly fusedMatMul: (...parameters: number[]) => void;
  /** The address of both operands' shapes in the wasm heap. */
  private readonly shapesAddress: number;

  /** @param tf Injected with `wasm` as its backend, so that TensorFlow is loaded only to train a network. */
  constructor(tf: typeof TensorFlow) {
    super();
    const backend = tf.backend() as BackendWasm;
    const bindKernel = (name: string): Kernel => {
      const { kernelFunc } = tf.getKernel(name, "wasm");
      return (inputs, attrs) => this.track(kernelFunc({ inputs, attrs, backend }) as Tensor);
    };
    this.backend = backend;
    this.module = backend.wasm as unknown as EmscriptenModule;
    this.fusedMatMul = this.module.cwrap(tf._FusedMatMul, null, Array(13).fill("number"));
    this.shapesAddress = this.module._malloc(2 * RANK * Int32Array.BYTES_PER_ELEMENT);
    this.kernels = {
      transpose: bindKernel(tf.Transpose),
      step: bindKernel(tf.Step),
      multiply: bindKernel(tf.Multiply),
    };
  }

  countTensors(): number {
    return this.backend.numDataIds();
  }

  upload(values: Float32Array, columnCount?: number): Tensor {
    const shape = columnCount === undefined ? [values.length] : [1, values.length / columnCount, columnCount];
    return this.track(this.backend.makeOutput(shape, "float32", undefined, values));
  }

  read(matrix: Tensor): Float32Array {
    return this.backend.typedArrayFromHeap(matrix) as Float32Array;
  }

  computeLayer(inputs: Tensor, weights: Tensor, biases: Tensor, isHidden: boolean): Tensor {
    return this.multiply(inputs, weights, this.getId(biases), isHidden ? RELU : LINEAR);
  }

  prepareBackwardWeights(weights: Tensor): Tensor {
    return this.transpose(weights);
  }

  computeWeightGradient(inputs: Tensor, gradient: Tensor): Tensor {
    return this.multiply(this.transpose(inputs), gradient);
  }

  computeBiasGradient(gradient: Tensor): Tensor {
    const rowCount = gradient.shape[1];
    const ones = this.track(this.backend.makeOutput([1, 1, rowCount], "float32"));
    this.read(ones).fill(1);
    return this.multiply(ones, gradient);
  }

  computeInputGradient(inputs: Tensor, transposedWeights: Tensor, gradient: Tensor): Tensor {
    const { multiply, step } = this.kernels;
    return multiply({ a: this.multiply(gradient, transposedWeights), b: step({ x: inputs }, UNIT_STEP) });
  }

  protected free({ dataId }: Tensor): void {
    this.backend.disposeData(dataId);
  }

  private multiply(a: Tensor, b: Tensor, biasId = NO_TENSOR, activation = LINEAR): Tensor {
    const { backend, module, shapesAddress: aShape } = this;
    const bShape = aShape + RANK * Int32Array.BYTES_PER_ELEMENT;
    const product = this.track(backend.makeOutput([1, a.shape[1], b.shape[2]], "float32"));
    module.HEAP32.set(a.shape, aShape / Int32Array.BYTES_PER_ELEMENT);
    module.HEAP32.set(b.shape, bShape / Int32Array.BYTES_PER_ELEMENT);
    const [aId, bId, productId] = [this.getId(a), this.getId(b), this.getId(product)];
    // The zeros are both transpose flags, and the slope of a leaky ReLU.
    this.fusedMatMul(aId, aShape, RANK, bId, bShape, RANK, 0, 0, activation, biasId, NO_TENSOR, 0, productId);
    return product;
  }

  private transpose(matrix: Tensor): Tensor {
    return this.kernels.transpose({ x: matrix }, TRANSPOSITION);
  }

  private getId({ dataId }: Tensor): number {
    return this.backend.dataIdMap.get(dataId).id;
  }
}
