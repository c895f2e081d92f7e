import type { Command } from "commander";
import type { BenchOptions } from "../training/setup/options.ts";
import { formatLeaderboardLines } from "./leaderboard.ts";
import { runCommand } from "./run.ts";
import { addRunFlags, appendValue, type RunFlags } from "./run-flags.ts";

/** Adds `negym bench` to `program`. */
export function addBenchCommand(program: Command): void {
  const command = program
    .command("bench")
    .description("score agents against opponents, with intervals and tests")
    .option(
      "--agents <list>",
      "as for --opponents, a run directory, or an algorithm or `tuned` to train first (default: the opponents)",
      appendValue,
    )
    .option("--transcripts", "write every scored session to transcripts.jsonl, for `negym fit`");
  addRunFlags(command).action(async (file: string | undefined, flags: RunFlags<BenchOptions>) => {
    const { bench } = await import("../training/commands/bench.ts");
    await runCommand("bench", file, flags, bench, formatLeaderboardLines);
  });
}
