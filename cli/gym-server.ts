import type { Command } from "commander";
import { reserveStdout } from "./output.ts";
import { parseNumber } from "./run-flags.ts";

/** Adds `negym gym-server` to `program`. */
export function addGymServerCommand(program: Command): void {
  program
    .command("gym-server")
    .description("serve an environment on stdin and stdout, for the Python package")
    .option("--parent <pid>", "exit when this process ends, even during a step", parseNumber)
    .action(async ({ parent }: { parent?: number }) => {
      const write = process.stdout.write.bind(process.stdout);
      reserveStdout();
      if (parent !== undefined) (await import("../training/commands/gym/watchdog.ts")).startWatchdog(parent);
      const { serveEnvironment } = await import("../training/commands/gym/server.ts");
      await serveEnvironment(process.stdin, write);
    });
}
