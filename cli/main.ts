#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { isMainThread } from "node:worker_threads";
import { flushOutput } from "./output.ts";
import { forwardOutput, superviseCommand } from "./supervisor.ts";

/** Commands that handle SIGINT and SIGTERM while they compute. */
const SUPERVISED_COMMANDS = ["train", "bench", "worker", "serve"];
/** By default, each thread's young generation takes 64 MB, and its old one grows to four times the live data. */
const HEAP_FLAGS = { "--max-semi-space-size": 8, "--heap-growing-percent": 50 };

// The flags apply to the threads that start later. A flag that the user gave to Node keeps its value.
if (isMainThread && ["train", "bench", "worker"].includes(process.argv[2])) {
  const userFlags = [...process.execArgv, process.env.NODE_OPTIONS].join(" ").replaceAll("_", "-");
  for (const [name, value] of Object.entries(HEAP_FLAGS))
    if (!userFlags.includes(name)) setFlagsFromString(`${name}=${value}`);
}

// A reader such as `head` may close the pipe early.
if (isMainThread) process.stdout.on("error", () => process.exit());
else forwardOutput();

const exitCode =
  isMainThread && SUPERVISED_COMMANDS.includes(process.argv[2])
    ? await superviseCommand(new URL(import.meta.url))
    : await (await import("./program.ts")).runProgram();

// A timer or socket that a user's module left open would keep the event loop alive.
await flushOutput();
process.exit(exitCode);
