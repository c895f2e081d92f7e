import type { Command } from "commander";
import type { InstallOptions, SuiteStatus } from "../training/commands/data.ts";
import { formatCount } from "../training/support/format.ts";
import { formatColumns, printResult } from "./output.ts";

/** Adds `negym data` to `program`. */
export function addDataCommand(program: Command): void {
  program
    .command("data")
    .description("install the competitions' scenarios, which --scenario then takes by name")
    .argument("[suites...]", "the suites to install; without any, list them")
    .option("--from <directory>", "take the files from this local copy, and download nothing")
    .option("--mirror <url>", "download from this server in place of GitHub")
    .option("--json", "print one JSON document")
    .action(async (names: string[], { json, ...options }: InstallOptions & { json?: boolean }) => {
      const { installSuite, listSuites } = await import("../training/commands/data.ts");
      const { parseList } = await import("../training/support/lists.ts");
      const isListing = names.length === 0;
      const suites = isListing ? listSuites() : [];
      for (const name of isListing ? [] : parseList<never>(names))
        suites.push(await installSuite(name, options));
      printResult(json, { suites }, () =>
        isListing ? formatSuiteTable(suites) : suites.flatMap(formatSuite),
      );
    });
}

function formatSuiteTable(suites: readonly SuiteStatus[]): string[] {
  const rows = suites.map(({ name, summary, installed, scenarios }) => [
    name,
    summary,
    installed ? "yes" : "no",
    String(scenarios),
  ]);
  return formatColumns([["suite", "content", "installed", "scenarios"], ...rows], 3);
}

function formatSuite({ name, scenarios, directory, source, licence }: SuiteStatus): string[] {
  return [
    `${name}: ${formatCount(scenarios, "scenario")} in ${directory}`,
    `  Source: ${source}`,
    `  Licence: ${licence}`,
  ];
}
