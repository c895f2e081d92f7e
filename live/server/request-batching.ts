import { setImmediate as yieldToEventLoop } from "node:timers/promises";

let pendingBatch: Promise<void> | undefined;

/**
 * Resolves when the event loop has read all requests that have arrived. Their handlers then advance together, from one
 * `await` to the next, so each stage's code stays in the CPU's caches. One timer for each request would not do this,
 * because Node runs all microtasks between two timers.
 */
export function waitForRequestBatch(): Promise<void> {
  pendingBatch ??= yieldToEventLoop().then(() => {
    pendingBatch = undefined;
  });
  return pendingBatch;
}
