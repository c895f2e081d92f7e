import { once } from "node:events";
import { resolve } from "node:path";
import { Client } from "../live/server/client.ts";
import { startNegym } from "./processes.ts";

/** Loading modules is most of a server's startup. Only a process that exits normally writes the cache. */
const ENABLE_COMPILE_CACHE = `export NODE_COMPILE_CACHE="${resolve("node_modules/.cache/node")}"`;

/** Starts a command that listens on a free loopback port. It is killed when the test ends. */
export async function startListeningCommand(
  cwd: string,
  commandLine: string,
  prelude = ENABLE_COMPILE_CACHE,
) {
  const { child, printed, exit, stop } = startNegym(cwd, `${commandLine} --port 0 --json`, prelude);
  await Promise.race([once(child.stdout, "data"), exit]);
  if (printed.stdout === "") throw new Error(`negym ${commandLine} did not start: ${printed.stderr}`);
  const { url, port }: { url: string; port: number } = JSON.parse(printed.stdout);
  return { url, port, printed, stop, client: new Client((path, init) => fetch(url + path, init)) };
}
