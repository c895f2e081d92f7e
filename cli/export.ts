import type { Command } from "commander";
import type { ExportOptions } from "../training/commands/deploy/export.ts";
import { createConductOption } from "./conduct-flag.ts";
import { printResult, printWarnings } from "./output.ts";
import { parseNumber } from "./run-flags.ts";

/** Adds `negym export` to `program`. */
export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write a policy as compact JSON, a CSV table, a standalone ES module or an ONNX model")
    .argument("<policy>", "a policy file, pretrained or pretrained-table")
    .option(
      "--format <name>",
      "json, csv, module, onnx, or scenario for one side alone (default: by --out, or json)",
    )
    .option("--out <file>", "the output file (default: stdout)")
    .option("--scenario <source>", "embed one side of this scenario in the module")
    .option("--side <name>", "the side to embed, by name or as 1 or 2 (default: the first)")
    .option("--profiles <a,b>", "the two profiles to use, where the scenario has more")
    .option("--rounds <n>", "the default deadline, for a policy that was trained for a range", parseNumber)
    .addOption(createConductOption())
    .option("--force", "overwrite existing files")
    .option("--json", "print one JSON document")
    .action(async (policy: string, { json, ...options }: ExportOptions & { json?: boolean }) => {
      const { exportPolicy } = await import("../training/commands/deploy/export.ts");
      const { text, ...result } = await exportPolicy(policy, options);
      const { files, side, notes } = result;
      if (files.length === 0 && !json) {
        printWarnings(notes);
        process.stdout.write(text);
        return;
      }
      const profileSuffix = side === null ? "" : `, with the private profile of ${side}`;
      const formatLines = (): string[] => [`Wrote ${files.join(" and ")}${profileSuffix}.`];
      printResult(json, files.length === 0 ? { ...result, text } : result, formatLines, notes);
    });
}
