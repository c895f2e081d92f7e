import { createInterface } from "node:readline";
import { Worker } from "node:worker_threads";
import type { Command } from "commander";
import type { AgentEvent } from "../training/commands/agent/thread-entry.ts";
import type { ProtocolResponse } from "../training/external/protocol.ts";
import { printWarnings } from "./output.ts";
import { createPluginOption } from "./run-flags.ts";

/** After stdin closes, how long the agent may take to load, and then to answer each remaining request. */
const LOAD_TIMEOUT_MS = 10_000;
const RESPONSE_TIMEOUT_MS = 1000;

/** Adds `negym agent` to `program`. */
export function addAgentCommand(program: Command): void {
  program
    .command("agent")
    .description("play an agent of offers for another program, with the line protocol on stdin and stdout")
    .argument("<name>", "a heuristic, a policy file or a module")
    .addOption(createPluginOption())
    .action(async (name: string, { plugin = [] }: { plugin?: string[] }) => {
      const errorMessage = await relayRequests(name, plugin);
      if (errorMessage === undefined) return;
      const { InputError } = await import("../src/errors.ts");
      throw new InputError(errorMessage);
    });
}

/**
 * Relays stdin to the agent until stdin closes. The agent runs on a thread, so that the end of stdin is noticed
 * in mid-turn, and a module's `console.log` cannot corrupt stdout.
 * @returns The error message, if the agent failed to load or its thread stopped.
 */
function relayRequests(name: string, plugins: readonly string[]): Promise<string | undefined> {
  const { promise, resolve } = Promise.withResolvers<string | undefined>();
  const entryPoint = new URL("../training/commands/agent/thread-entry.js", import.meta.url);
  const worker = new Worker(entryPoint, { workerData: { name, plugins }, stdout: true });
  worker.stdout.pipe(process.stderr);
  let pendingCount = 0;
  let errorMessage: string | undefined;
  let isClosed = false;
  let timeoutMs = LOAD_TIMEOUT_MS;
  let timer: NodeJS.Timeout | undefined;

  const checkProgress = (): void => {
    clearTimeout(timer);
    if (isClosed) timer = setTimeout(resolve, timeoutMs, undefined);
    // A client expects the error as the response to a request.
    if (errorMessage === undefined || !(pendingCount > 0 || isClosed || process.stdin.isTTY)) return;
    if (pendingCount > 0) writeResponse({ type: "error", message: errorMessage });
    pendingCount = 0;
    resolve(errorMessage);
  };
  const recordFailure = (message: string): void => {
    errorMessage ??= message;
    checkProgress();
  };

  worker.on("message", (event: AgentEvent) => {
    if (event.kind === "failed") return recordFailure(event.message);
    if (event.kind === "finished") return resolve(undefined);
    if (event.kind === "warning") printWarnings([event.message]);
    if (event.kind === "response") {
      pendingCount--;
      writeResponse(event.response);
    }
    timeoutMs = RESPONSE_TIMEOUT_MS;
    checkProgress();
  });
  worker.on("error", (error) => recordFailure(`${name}: the agent threw: ${String(error).split("\n")[0]}`));
  worker.on("exit", (code) => recordFailure(`${name}: the agent exited with code ${code}`));
  createInterface({ input: process.stdin })
    .on("line", (line) => {
      if (line.trim() === "") return;
      pendingCount++;
      worker.postMessage(line);
      checkProgress();
    })
    .on("close", () => {
      isClosed = true;
      worker.postMessage(null);
      checkProgress();
    });
  return promise;
}

function writeResponse(response: ProtocolResponse): void {
  process.stdout.write(`${JSON.stringify(response)}\n`);
}
