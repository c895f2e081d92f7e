// Each measurement runs in a new process, as a user's run does, so no JIT or heap state carries over.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export interface TimedResult<Result> {
  readonly result: Result;
  readonly seconds: number;
  readonly megabytes: number;
}

/** A row of a printed table. */
export type Row = object;

export const MAIN = fileURLToPath(new URL("../cli/main.js", import.meta.url));
const REPORT_MEMORY_MODULE = `data:text/javascript,import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

/** Times the command from its start to its exit. */
export function timeCommand(args: readonly (string | number)[], input = ""): TimedResult<string> {
  return runNode([MAIN, ...args.map(String)], input);
}

/** Times one call of the function `name` that a built module exports, excluding the module's load time. */
export function timeCall<Result>(module: string, name: string, ...args: unknown[]): TimedResult<Result> {
  const script = `const { ${name} } = await import(${JSON.stringify(new URL(module, import.meta.url))});
    const start = performance.now();
    const result = await ${name}(...${JSON.stringify(args)});
    const seconds = (performance.now() - start) / 1000;
    console.log(JSON.stringify({ result, seconds }, (key, value) => (key === "policies" ? undefined : value)));`;
  const { result, megabytes } = runNode(["--input-type=module", "--eval", script], "");
  return { ...JSON.parse(result), megabytes };
}

/** Calls `run` three times, and returns the result with the median `measure`. */
export function selectMedianRun<Run>(run: () => Run, measure: (run: Run) => number): Run {
  return [run(), run(), run()].sort((a, b) => measure(a) - measure(b))[1];
}

function runNode(args: readonly string[], input: string): TimedResult<string> {
  const start = performance.now();
  const { status, stdout, stderr, output } = spawnSync(
    process.execPath,
    ["--import", REPORT_MEMORY_MODULE, ...args],
    {
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
      env: { ...process.env, NEGYM_WORKERS: "1", NEGYM_QUEUE: undefined },
    },
  );
  if (status !== 0) throw new Error(`${args.join(" ")}\n${stderr}`);
  return { result: stdout, seconds: (performance.now() - start) / 1000, megabytes: Number(output[3]) / 1024 };
}
