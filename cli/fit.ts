import { basename } from "node:path";
import type { Command } from "commander";
import type { FitOptions, FitResult, FittedAgentResult } from "../training/commands/fit.ts";
import { formatDecimal } from "../training/support/format.ts";
import { formatColumns, printResult } from "./output.ts";
import { appendValue, parseNumber } from "./run-flags.ts";

/** Adds `negym fit` to `program`. */
export function addFitCommand(program: Command): void {
  program
    .command("fit")
    .description("fit fast opponents to the agents in logged sessions")
    .argument("<logs...>", "runs of bench --transcripts, transcripts files, or data directories of serve")
    .option("--out <directory>", "write one file for each agent here (default: only measure the fit)")
    .option("--force", "replace existing files")
    .option("--agents <list>", "the agents to fit, by their names in the logs (default: all)", appendValue)
    .option(
      "--hold-out <fraction>",
      "measure the fit on this fraction of the sessions (default: 0.25)",
      parseNumber,
    )
    .option("--seed <n>", "decides which sessions are held out (default: 0)", parseNumber)
    .option("--policy <file>", "for a server's log: the policy that it served")
    .option("--scenario <source>", "for a server's log: its scenario (default: the policy's, if bundled)")
    .option("--profiles <a,b>", "for a server's log: the two profiles, where the scenario has more")
    .option("--side <name>", "for a server's log: the served side (default: the first)")
    .option("--rounds <n>", "for a server's log: its deadline (default: the policy's)", parseNumber)
    .option("--json", "print one JSON document")
    .action(async (logs: string[], { json, ...options }: FitOptions & { readonly json?: boolean }) => {
      const { fit } = await import("../training/commands/fit.ts");
      const result = await fit(logs, options);
      printResult(json, result, () => formatFitLines(result, options.out), result.notes);
    });
}

function formatFitLines({ agents }: FitResult, out: string | undefined): string[] {
  const header = ["agent", "sessions", "held out", "offer error", "accept log loss"];
  return [
    ...formatColumns([[...header, "deal rate", "utility", "opponent's"], ...agents.map(formatFitRow)]),
    "",
    "On held-out sessions. In brackets: a fitted time curve's error and log loss, and the log's deal rate and utilities.",
    out === undefined ? "Nothing was written; save the agents with --out." : `The agents are in ${out}.`,
  ];
}

function formatFitRow({ name, path, model, heldOut }: FittedAgentResult): string[] {
  const { offerError, acceptanceLogLoss, closedLoop } = heldOut ?? {};
  const formatPair = (value?: number, reference?: number): string =>
    value === undefined ? "-" : `${formatDecimal(value)} (${formatDecimal(reference)})`;
  return [
    path === null ? name : basename(path),
    `${model.sessions}`,
    `${heldOut?.sessions ?? 0}`,
    ...[offerError, acceptanceLogLoss].map((loss) => formatPair(loss?.fitted, loss?.timeCurve)),
    ...(["agreementRate", "utility", "opponentUtility"] as const).map((key) =>
      formatPair(closedLoop?.fitted[key], closedLoop?.logged[key]),
    ),
  ];
}
