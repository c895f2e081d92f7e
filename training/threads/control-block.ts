import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Coroutine } from "../../src/maybe-promise.ts";

/** The cells of a control block, each in its own cache line. */
export const CELL = { COMMAND_COUNT: 0, REPLY_COUNT: 16 } as const;
/** From here on, one cell for each lane holds the id of the last run in which a thread claimed it. */
const FIRST_CLAIM_CELL = 32;
export const MAX_LANE_COUNT = 1024;

/** Waking a blocked thread takes about this long, so shorter waits spin. */
const SPIN_MS = 0.1;
/** A blocked thread returns to its event loop this often, to receive signals and its workers' `exit` events. */
const BLOCK_MS = 50;

/** The shared memory through which the threads of a pool synchronise. */
export class ControlBlock {
  readonly cells: Int32Array;
  /** Once set, every wait of this thread throws it. */
  failure: Error | undefined = undefined;

  constructor(
    cells: Int32Array = new Int32Array(
      new SharedArrayBuffer((FIRST_CLAIM_CELL + MAX_LANE_COUNT) * Int32Array.BYTES_PER_ELEMENT),
    ),
  ) {
    this.cells = cells;
  }

  getValue(cell: number): number {
    return Atomics.load(this.cells, cell);
  }

  /** Increments `cell`, and wakes the threads that wait for it. */
  signalChange(cell: number): void {
    Atomics.add(this.cells, cell, 1);
    Atomics.notify(this.cells, cell);
  }

  /** Returns once `cell` differs from `value`. */
  *waitForChange(cell: number, value: number): Coroutine<void> {
    const spinEnd = performance.now() + SPIN_MS;
    while (this.getValue(cell) === value) {
      if (this.failure !== undefined) throw this.failure;
      if (performance.now() < spinEnd) continue;
      if (Atomics.wait(this.cells, cell, value, BLOCK_MS) === "timed-out") yield yieldToEventLoop();
    }
  }

  /** Returns true for exactly one caller per lane and run. `runId` must increase from run to run. */
  claimLane(laneIndex: number, runId: number): boolean {
    const cell = FIRST_CLAIM_CELL + laneIndex;
    for (let lastRunId = this.getValue(cell); lastRunId < runId; lastRunId = this.getValue(cell))
      if (Atomics.compareExchange(this.cells, cell, lastRunId, runId) === lastRunId) return true;
    return false;
  }
}
