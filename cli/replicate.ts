import { Argument, type Command } from "commander";
import type { ReplicateOptions, Replication, ReplicationMetrics } from "../training/commands/replicate.ts";
import { formatCount, formatDecimal, formatPercent } from "../training/support/format.ts";
import { formatColumns, printResult } from "./output.ts";
import { parseNumber } from "./run-flags.ts";

/** Adds the `replicate` command to `program`. */
export function addReplicateCommand(program: Command): void {
  program
    .command("replicate")
    .description("rerun a paper's experiment, and print its figures beside ours")
    .addArgument(new Argument("<env>", "the environment that implements the paper").choices(["barter"]))
    .option("--scenarios <n>", "how many to generate (default: 1000)", parseNumber)
    .option("--seed <n>", "the first scenario's seed (default: 0)", parseNumber)
    .option("--rounds <n>", "the deadline (default: 100, which no dialogue reaches)", parseNumber)
    .option("--json", "print one JSON document")
    .action(async (_env: string, { json, ...options }: ReplicateOptions & { readonly json?: boolean }) => {
      const { replicateBarter } = await import("../training/commands/replicate.ts");
      const result = replicateBarter(options);
      printResult(json, result, () => formatReplication(result));
    });
}

function formatCells({ agreementRate, length, mistakenRatio, correctRatio }: ReplicationMetrics): string[] {
  const ratios = [mistakenRatio, correctRatio].map((ratio) =>
    ratio === null ? "-" : formatPercent(ratio, 1),
  );
  return [formatPercent(agreementRate, 1), formatDecimal(length, 2), ...ratios];
}

function formatReplication({ scenarios, seed, rounds, agents }: Replication): string[] {
  const rows = agents.flatMap((agent) => [
    [agent.name, "here", ...formatCells(agent), formatPercent(agent.deadlineRate, 1)],
    ...(agent.paper === null ? [] : [["", "paper", ...formatCells(agent.paper), "-"]]),
  ]);
  return [
    `Pilotti, Casali and Chesñevar, section 6: ${formatCount(scenarios, "scenario")} from seed ${seed}, ${formatCount(rounds, "round")}`,
    "",
    ...formatColumns([["agents", "", "agreement", "length", "mistaken", "correct", "deadline"], ...rows], 2),
    "",
    "Length counts messages. Mistaken (missing or wrong) and correct are the first agent's beliefs about the other's",
    "resources, at the end over at the start. The scenario sizes and two of the agents' rules are fitted to the paper's",
    "figures, and differ from those of the barter environment: see docs/barter.md.",
  ];
}
