// Separate from `ThreadPool`, whose declarations must compile without Node's types.
import { SHARE_ENV, type WorkerOptions } from "node:worker_threads";

/** The options of every worker thread that runs training code. */
export const WORKER_THREAD_OPTIONS: Pick<WorkerOptions, "execArgv" | "env"> = {
  // The parent's own flags, such as --eval or --input-type, would stop a thread from loading.
  execArgv: [],
  // Native TensorFlow reads its settings from the process's environment, and not from a thread's copy.
  env: SHARE_ENV,
};
