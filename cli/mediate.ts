import { type Command, Option } from "commander";
import { AGREED_SEMANTICS, type AgreedSemantics } from "../envs/mediation/model/scenario.ts";
import type { MediatedDeal } from "../envs/mediation/reasoning.ts";
import { printResult } from "./output.ts";

/** Adds `negym mediate` to `program`. */
export function addMediateCommand(program: Command): void {
  program
    .command("mediate")
    .description("infer the mediator's deal from the parties' arguments, and say why")
    .argument("<file>", "a mediation scenario in YAML or JSON; the parties need no values")
    .addOption(new Option("--semantics <name>", "overrides the file's semantics").choices(AGREED_SEMANTICS))
    .option("--json", "print one JSON document")
    .action(async (file: string, { json, semantics }: { json?: boolean; semantics?: AgreedSemantics }) => {
      const { mediate } = await import("../training/commands/mediate.ts");
      const result = await mediate(file, { semantics });
      printResult(json, result, () => formatResultLines(result));
    });
}

function formatResultLines({ deal, reason, arguments: allArguments, alternatives }: MediatedDeal): string[] {
  const formatArguments = (isAccepted: boolean): string[] =>
    allArguments.filter(({ accepted }) => accepted === isAccepted).map(formatArgumentLine);
  return [
    deal === null ? "No deal." : `Deal: ${deal.join(" and ")}`,
    reason,
    ...formatSection("Accepted arguments", formatArguments(true)),
    ...formatSection(deal === null ? "Arguments" : "Other arguments", formatArguments(false)),
    ...formatSection(
      "Alternatives",
      alternatives.map(({ deal: terms, arguments: names, missingParties }) => {
        const objection = missingParties.length > 0 ? `; no argument of ${missingParties.join(" or ")}` : "";
        return `${terms.join(" and ")}, from ${names.join(", ")}${objection}`;
      }),
    ),
  ];
}

function formatArgumentLine({
  name,
  party,
  conclusions,
  undercutBy,
  rebuttedBy,
}: MediatedDeal["arguments"][number]): string {
  return [
    `${name} (${party}): ${conclusions.join(", ")}`,
    ...(undercutBy.length > 0 ? [`undercut by ${undercutBy.join(", ")}`] : []),
    ...(rebuttedBy.length > 0 ? [`rebutted by ${rebuttedBy.join(", ")}`] : []),
  ].join("; ");
}

function formatSection(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ["", `${heading}:`, ...lines.map((line) => `  ${line}`)];
}
