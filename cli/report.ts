import type { Command } from "commander";
import type { ReportOptions } from "../training/commands/report.ts";
import { printResult } from "./output.ts";

/** Adds `negym report` to `program`. */
export function addReportCommand(program: Command): void {
  program
    .command("report")
    .description("write the HTML report of a saved run, and its figures and tables")
    .argument("[directory]", "a run directory (default: the newest under runs/)")
    .option("--out <file>", "the output file (default: report.html in the run directory)")
    .option("--figures <directory>", "write each chart there as SVG")
    .option("--tables <directory>", "write each leaderboard there as Markdown and LaTeX")
    .option("--force", "overwrite output files that exist")
    .option("--json", "print one JSON document")
    .action(
      async (directory: string | undefined, { json, ...options }: ReportOptions & { json?: boolean }) => {
        const { report } = await import("../training/commands/report.ts");
        const result = await report(directory, options);
        printResult(json, result, () => [...result.files, `Report: ${result.report}`]);
      },
    );
}
