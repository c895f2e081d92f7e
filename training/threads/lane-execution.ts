// How one thread, the caller's or a worker, runs its part of a request.
import { InputError } from "../../src/errors.ts";
import type { Coroutine } from "../../src/maybe-promise.ts";
import type { ControlBlock } from "./control-block.ts";
import type { LaneRunner } from "./lane-runner.ts";

export type AnyRunner = LaneRunner<unknown, unknown, unknown>;

/** One thread's part of a run. */
export interface Assignment {
  readonly runId: number;
  readonly request: unknown;
  readonly threadIndex: number;
  readonly threadCount: number;
  /** Undefined if the threads run as a team. */
  readonly laneCount: number | undefined;
}

/** An error loses its class between threads, so an `InputError` is marked. */
export interface LaneOutcome {
  readonly index: number;
  readonly result?: unknown;
  readonly failure?: { readonly error: unknown; readonly isInputError: boolean };
}

/** A thread steals only from this many others, which bounds the lanes whose data it keeps. */
const NEIGHBOUR_COUNT = 2;

/** Runs the lanes that this thread can claim, or its part in a team. */
export function* runAssignment(
  runner: AnyRunner,
  control: ControlBlock,
  { runId, request, threadIndex, threadCount, laneCount }: Assignment,
): Coroutine<LaneOutcome[]> {
  if (laneCount === undefined) return [yield* captureOutcome(runner, threadIndex, request)];
  const outcomes: LaneOutcome[] = [];
  for (const index of listLanesByAffinity(laneCount, threadIndex, threadCount))
    if (control.claimLane(index, runId)) outcomes.push(yield* captureOutcome(runner, index, request));
  return outcomes;
}

/** Returns the results by index, or throws the error with the lowest index, so that neither depends on timing. */
export function unwrapOutcomes(outcomes: LaneOutcome[]): unknown[] {
  return outcomes
    .sort((a, b) => a.index - b.index)
    .map(({ result, failure }) => {
      if (failure === undefined) return result;
      const { error, isInputError } = failure;
      throw isInputError && !(error instanceof InputError) ? new InputError((error as Error).message) : error;
    });
}

function* captureOutcome(runner: AnyRunner, index: number, request: unknown): Coroutine<LaneOutcome> {
  try {
    return { index, result: yield* runner.runLane(index, request) };
  } catch (error) {
    return { index, failure: { error, isInputError: error instanceof InputError } };
  }
}

/** Lists the thread's own range of lanes, and then its neighbours' lanes from the end of their ranges. */
function listLanesByAffinity(laneCount: number, threadIndex: number, threadCount: number): number[] {
  const [stealStart, start, end] = [-Math.min(NEIGHBOUR_COUNT, threadCount - 1), 0, 1].map((offset) =>
    Math.ceil(((threadIndex + offset) * laneCount) / threadCount),
  );
  return [
    ...Array.from({ length: end - start }, (_, i) => start + i),
    ...Array.from({ length: start - stealStart }, (_, i) => (start - 1 - i + laneCount) % laneCount),
  ];
}
