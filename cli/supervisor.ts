// Node runs signal handlers only on the main thread's event loop, so synchronous code there would block them.
// A supervised command runs on a worker thread; the main thread only relays signals and output.
import { Writable } from "node:stream";
import { parentPort, SHARE_ENV, Worker, workerData } from "node:worker_threads";
import { type SignalRequest, waitForProcessSignal } from "./signals.ts";

const STREAM_NAMES = ["stdout", "stderr"] as const;

type CommandMessage =
  | SignalRequest
  | {
      readonly kind: "output";
      readonly streamName: (typeof STREAM_NAMES)[number];
      readonly chunk: Uint8Array;
    };

/** Runs `entryPoint` on a worker thread with this process's arguments, and resolves to its exit code. */
export function superviseCommand(entryPoint: URL): Promise<number> {
  const terminals = Object.fromEntries(
    STREAM_NAMES.map((name) => [name, { isTTY: process[name].isTTY, columns: process[name].columns }]),
  );
  const worker = new Worker(entryPoint, {
    argv: process.argv.slice(2),
    env: SHARE_ENV,
    workerData: terminals,
  });
  // As with `console.error`, a closed stderr does not stop the command.
  process.stderr.on("error", () => {});
  worker.on("message", (message: CommandMessage) => {
    if (message.kind === "output") process[message.streamName].write(message.chunk);
    else if (message.kind === "signal") waitForProcessSignal().then(() => worker.postMessage("stop"));
  });
  worker.on("error", (error) => console.error(error));
  return new Promise((resolve) => worker.on("exit", resolve));
}

/**
 * Makes the command thread's stdout and stderr post each write at once and in order.
 * By default, a worker's streams buffer until the next event loop iteration, and do not set `isTTY`.
 */
export function forwardOutput(): void {
  for (const streamName of STREAM_NAMES) {
    const stream = new Writable({
      write(chunk: Buffer, _encoding, callback): void {
        // The copy avoids cloning the whole pool that backs a small Buffer.
        const message: CommandMessage = { kind: "output", streamName, chunk: new Uint8Array(chunk) };
        parentPort?.postMessage(message);
        callback();
      },
    });
    // Node calls internal methods of the original stream, so that object must stay.
    Object.assign(process[streamName], workerData[streamName], { write: stream.write.bind(stream) });
  }
}
