import { threadId } from "node:worker_threads";
import { InputError } from "../../../src/errors.ts";

/** Creates a runner whose behaviour each request selects. */
export function createFixtureRunner(factor: number) {
  let offset = 0;
  return {
    receive(message: number) {
      offset = message;
    },
    // biome-ignore lint/correctness/useYield: The interface is a coroutine, and this implementation never waits.
    *runLane(index: number, request: string) {
      if (request === "identify") return threadId;
      if (request === "square") return index * index + offset;
      if (request === "fail-lanes" && index >= 5) throw new InputError(`lane ${index} failed`);
      if (request === "fail-worker" && index === 1) throw new InputError("thread 1 failed");
      if (request === "exit-worker" && index === 1) process.exit(7);
      return factor * index;
    },
  };
}
