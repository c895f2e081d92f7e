import { createRequire } from "node:module";
import { Backend } from "../../policies/neural/backend.ts";
import type { MatrixKernels } from "../../policies/neural/matrix-kernels.ts";
import { NativeKernels } from "../../policies/neural/native-kernels.ts";
import { WasmKernels } from "../../policies/neural/wasm-kernels.ts";
import { getErrorMessage, InputError, lookUpByName } from "../../src/errors.ts";

const NATIVE_PACKAGE = "@tensorflow/tfjs-node";
/** The package's index would also load a second TensorFlow.js, which only wraps this addon. */
const NATIVE_ADDON = `${NATIVE_PACKAGE}/lib/napi-v8/tfjs_binding.node`;

/** Each loader receives the wasm kernels, which every backend uses for rollouts. */
const LOADERS: Readonly<Record<string, (wasmKernels: MatrixKernels) => MatrixKernels>> = {
  wasm: (wasmKernels) => wasmKernels,
  native: loadNativeKernels,
};

/** Loads TensorFlow.js, with `wasm` or `native` for the updates. */
export async function loadBackend(name = "wasm"): Promise<Backend> {
  const loadKernels = lookUpByName("backend", name, LOADERS);
  const wasmKernels = await loadWasmKernels();
  return new Backend(name, loadKernels(wasmKernels), wasmKernels);
}

async function loadWasmKernels(): Promise<MatrixKernels> {
  const tf = await import("@tensorflow/tfjs-core");
  await import("@tensorflow/tfjs-backend-wasm");
  if (!(await tf.setBackend("wasm"))) throw new Error("TensorFlow's wasm backend did not start");
  return new WasmKernels(tf);
}

function loadNativeKernels(): MatrixKernels {
  // The matrices are too small to parallelise: additional threads only busy-wait.
  process.env.TF_NUM_INTRAOP_THREADS ??= "1";
  process.env.TF_NUM_INTEROP_THREADS ??= "1";
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "2";
  // A signal (Ctrl-C, a profiler) that arrives during oneDNN's matrix product corrupts the heap.
  process.env.TENSORFLOW_USE_CUSTOM_CONTRACTION_KERNEL ??= "false";
  const require = createRequire(import.meta.url);
  try {
    require.resolve(NATIVE_PACKAGE);
  } catch {
    throw new InputError(
      `the native backend needs ${NATIVE_PACKAGE}; run \`npm install ${NATIVE_PACKAGE}\`, or use --backend wasm`,
    );
  }
  try {
    return new NativeKernels(require(NATIVE_ADDON));
  } catch (error) {
    throw new InputError(
      `${NATIVE_PACKAGE} is installed but does not run (${getErrorMessage(error)}); allow its install script ` +
        `(see docs/neural.md) and run \`npm rebuild ${NATIVE_PACKAGE}\`, or use --backend wasm`,
    );
  }
}
