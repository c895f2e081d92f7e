import type { Command } from "commander";
import type { TrainResult } from "../training/commands/train.ts";
import type { RunCallbacks, TrainOptions } from "../training/setup/options.ts";
import { formatDecimal } from "../training/support/format.ts";
import { sortHeldOutFirst } from "../training/tournament/leaderboard-summary.ts";
import { formatLeaderboardLines } from "./leaderboard.ts";
import { formatColumns } from "./output.ts";
import { runCommand } from "./run.ts";
import { addRunFlags, appendValue, type RunFlags } from "./run-flags.ts";

type PrintableTrainResult = Omit<TrainResult, "policies">;

/** Adds `negym train` to `program`. */
export function addTrainCommand(program: Command): void {
  const command = program
    .command("train")
    .description("train a policy, compare it with the heuristics and save it")
    .option("--from <policy>", "go on training this policy file, pretrained or pretrained-table")
    .option("--algorithm <name>", "see `negym list` (default: q-learning)")
    .option("--reward <list>", "schemes or formulas, one policy each (default: utility)", appendValue);
  addRunFlags(command)
    .option(
      "--hold-out-scenarios <source...>",
      "scenarios to exclude from training and score separately, or none (default: new generated ones, when training on several)",
    )
    .option(
      "--hold-out-opponents <list>",
      "opponents to exclude from training and score separately, or none (default for offers: competition)",
      appendValue,
    )
    .action(async (file: string | undefined, flags: RunFlags<TrainOptions>) => {
      const { train } = await import("../training/commands/train.ts");
      const runTraining = async (
        options: TrainOptions,
        callbacks: RunCallbacks,
      ): Promise<PrintableTrainResult> => {
        const { policies, ...result } = await train(options, callbacks);
        return result;
      };
      await runCommand("train", file, flags, runTraining, formatTrainLines);
    });
}

function formatTrainLines({ runs, leaderboards }: PrintableTrainResult): string[] {
  const hasHeldOut = leaderboards.length > 1;
  const rows = runs.map(({ reward, policy, seed, episodes, turns, cpuSeconds, utility, heldOutUtility }) => [
    reward,
    policy ?? "-",
    String(seed),
    episodes.toLocaleString("en"),
    `${formatDecimal(turns / cpuSeconds / 1e6, 1)}M`,
    ...(hasHeldOut ? [formatDecimal(heldOutUtility)] : []),
    formatDecimal(utility),
  ]);
  const utilityHeadings = hasHeldOut ? ["held-out utility", "training utility"] : ["utility"];
  return [
    ...sortHeldOutFirst(leaderboards).flatMap((leaderboard) => [
      ...(hasHeldOut ? [`On ${leaderboard.title}`] : []),
      ...formatLeaderboardLines(leaderboard),
      "",
    ]),
    ...formatColumns([["reward", "policy", "seed", "episodes", "turns/s", ...utilityHeadings], ...rows], 2),
  ];
}
