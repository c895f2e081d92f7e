import type { Command } from "commander";
import type { ConvertOptions } from "../training/commands/convert.ts";
import { formatCount } from "../training/support/format.ts";
import { printResult } from "./output.ts";

/** Adds `negym convert` to `program`. */
export function addConvertCommand(program: Command): void {
  program
    .command("convert")
    .description("write a scenario of offers in another tool's format")
    .argument("<scenario>", "a bundled name, a file, a directory or generated:SEED")
    .requiredOption("--format <name>", "genius, geniusweb, negmas or yaml")
    .requiredOption("--out <directory>", "the output directory; several scenarios get a subdirectory each")
    .option("--profiles <a,b>", "the profiles to write, where the scenario has more than two")
    .option("--force", "overwrite existing files")
    .option("--json", "print one JSON document")
    .action(async (source: string, { json, ...options }: ConvertOptions & { json?: boolean }) => {
      const { convert } = await import("../training/commands/convert.ts");
      const result = await convert(source, options);
      const formatLines = (): string[] =>
        result.scenarios.map(
          ({ name, directory, files }) =>
            `Wrote ${name} to ${directory}: ${formatCount(files.length, "file")}.`,
        );
      printResult(json, result, formatLines, result.notes);
    });
}
