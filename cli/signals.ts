import { parentPort } from "node:worker_threads";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** `npm` and `timeout` deliver one signal twice. The duplicate must leave time to save checkpoints. */
const GRACE_PERIOD_MS = 1000;

/** Asks the supervisor for a message at the first signal. */
export interface SignalRequest {
  readonly kind: "signal";
}

/** Resolves at the first SIGINT or SIGTERM, on the main thread or in a supervised command. */
export function waitForSignal(): Promise<void> {
  const port = parentPort;
  if (port === null) return waitForProcessSignal();
  port.postMessage({ kind: "signal" } satisfies SignalRequest);
  return new Promise((resolve) => port.once("message", () => resolve()));
}

/** Resolves at the first SIGINT or SIGTERM. A second one kills the process, once the grace period is over. */
export function waitForProcessSignal(): Promise<void> {
  return new Promise((resolve) => {
    let deadline: number | undefined;
    const killProcess = (signal: NodeJS.Signals): void => {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    };
    const handleSignal = (signal: NodeJS.Signals): void => {
      if (deadline !== undefined) setTimeout(killProcess, Math.max(0, deadline - performance.now()), signal);
      deadline ??= performance.now() + GRACE_PERIOD_MS;
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, handleSignal);
  });
}
