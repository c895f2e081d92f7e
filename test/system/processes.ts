import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished, vi } from "vitest";
import { MAIN, removeProgressLines } from "./negym.ts";

/** Starts a program, which is killed when the test ends. */
export function startProcess(cwd: string, program: string, args: string[]) {
  const child = spawn(program, args, { cwd });
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (text) => {
      printed[stream] = removeProgressLines(printed[stream] + text);
    });
  }
  /** The exit code, or else the signal that ended it. */
  const exit: Promise<number | string> = once(child, "close").then(
    ([code, exitSignal]) => code ?? exitSignal,
  );
  const stop = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return exit;
  };
  onTestFinished(async () => void (await stop("SIGKILL")));
  return { child, printed, exit, stop };
}

/**
 * Starts the built command in the background.
 * @param prelude Shell commands to run first, such as `export` and `ulimit`.
 */
export function startNegym(cwd: string, commandLine: string, prelude = ":") {
  return startProcess(cwd, "sh", [
    "-c",
    `${prelude}; exec "$@"`,
    "sh",
    process.execPath,
    MAIN,
    ...commandLine.split(" "),
  ]);
}

export function waitUntil(condition: () => unknown): Promise<unknown> {
  return vi.waitUntil(condition, { timeout: 100_000, interval: 20 });
}

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await once(server.close(), "close");
  return port;
}
