// What the user of a `ThreadPool` implements.
import type { Coroutine } from "../../src/maybe-promise.ts";

/** One thread's part of a `LaneGroup`. Requests, results and messages cross threads by structured clone. */
export interface LaneRunner<Request, Result, Message = never> {
  /** @param index The lane's index or, in `LaneGroup.runTeam`, the thread's index in the team. */
  runLane(index: number, request: Request): Coroutine<Result>;
  /** Receives a message of `LaneGroup.broadcast`. */
  receive?(message: Message): void;
}

/** Names the exported function that creates a worker thread's `LaneRunner` from `setup`. It may be asynchronous. */
export interface RunnerSource {
  readonly moduleUrl: string;
  readonly exportName: string;
  readonly setup?: unknown;
}

/** Imports the function that `source` names. */
export async function importRunnerFactory<Factory>({
  moduleUrl,
  exportName,
}: RunnerSource): Promise<Factory> {
  return (await import(moduleUrl))[exportName];
}
