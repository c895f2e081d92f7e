import type { Command } from "commander";
import { sanitizeLine } from "./output.ts";
import { appendValue, createQueueOption, parseNumber } from "./run-flags.ts";
import { waitForSignal } from "./signals.ts";

/** Adds `negym worker` to `program`. */
export function addWorkerCommand(program: Command): void {
  program
    .command("worker")
    .description("execute the jobs of runs that were started with --queue")
    .addOption(createQueueOption("the Valkey or Redis server").default("redis://127.0.0.1:6379"))
    .option(
      "--workers <n>",
      "the number of concurrent jobs (default: one for each core, as memory allows)",
      parseNumber,
    )
    .option(
      "--allow-agent <name>",
      "an external agent that jobs may start; repeat it for several",
      appendValue,
    )
    .action(
      async ({ allowAgent, ...options }: { queue: string; workers?: number; allowAgent?: string[] }) => {
        const { startWorker } = await import("../training/jobs/executors/queue/worker.ts");
        const worker = await startWorker({
          ...options,
          allowAgents: allowAgent,
          log: (line) => console.error(sanitizeLine(line)),
        });
        await waitForSignal();
        await worker.close();
      },
    );
}
