import type { Command } from "commander";
import type { InstanceAnswer, QueryResult } from "../src/reasoning/delp/query.ts";
import type { DialecticalTree } from "../src/reasoning/delp/tree.ts";
import type { ReasonOptions, ReasonResult } from "../training/commands/reason.ts";
import { formatCount } from "../training/support/format.ts";
import { formatColumns, printResult } from "./output.ts";
import { parseNumber } from "./run-flags.ts";

/** Adds `negym reason` to `program`. */
export function addReasonCommand(program: Command): void {
  program
    .command("reason")
    .description("answer a query on a defeasible logic program, or solve an argumentation framework")
    .argument("<file>", "a .delp, .apx, .tgf or .af file, under any extension")
    .optionsGroup("For a .delp file:")
    .option("--query <literal>", "the literal to decide, such as 'flies(tina)' or '~flies(X)'")
    .option("--criterion <name>", "the comparison criterion: specificity (the default), brevity or none")
    .option("--steps <n>", "the step limit of the search (default: 50000000)", parseNumber)
    .optionsGroup("For an .apx, .tgf or .af file:")
    .option(
      "--semantics <name>",
      "conflict-free, admissible, complete, grounded, stable or preferred (the default)",
    )
    .option("--accepted", "print the credulously and sceptically accepted arguments, not the extensions")
    .option("--count", "print the number of extensions, not the extensions")
    .option("--seconds <n>", "the timeout of the search (default: 120)", parseNumber)
    .optionsGroup("Options:")
    .option("--json", "print one JSON document")
    .action(async (path: string, { json, ...options }: ReasonOptions & { readonly json?: boolean }) => {
      const { reason } = await import("../training/commands/reason.ts");
      const result = await reason(path, options);
      printResult(json, result, () => formatResultLines(result));
    });
}

function formatResultLines(result: ReasonResult): string[] {
  if ("answer" in result) return formatAnswerLines(result);
  const kind = `${result.semantics} extension`;
  if ("extensions" in result)
    return [formatCount(result.extensions.length, kind), ...result.extensions.map(formatSet)];
  if ("count" in result)
    return [typeof result.count === "number" ? formatCount(result.count, kind) : `${result.count} ${kind}s`];
  return [
    `credulous, in some ${kind}: ${formatSet(result.credulous)}`,
    `sceptical, in every ${kind}: ${formatSet(result.sceptical)}`,
  ];
}

function formatSet(names: readonly string[]): string {
  return `{${names.join(", ")}}`;
}

function formatAnswerLines({ query, answer, instances }: QueryResult): string[] {
  const headline = `${query}: ${answer}`;
  if (answer === "UNKNOWN")
    return [headline, "The program does not have this predicate, or one of these constants."];
  if (instances.length === 0) return [headline, "There is no argument for it or against it."];
  const listing =
    instances[0].literal === query
      ? []
      : formatColumns(
          instances.map((instance) => [`  ${instance.literal}`, instance.answer]),
          2,
        );
  return [headline, ...listing, ...instances.flatMap(formatInstanceLines), "", "U: undefeated. D: defeated."];
}

function formatInstanceLines({ trees, omitted }: InstanceAnswer): string[] {
  const lines = trees.flatMap((tree) => ["", ...formatTreeLines(tree)]);
  return omitted > 0 && trees.length > 0 ? [...lines, "", `(${formatCount(omitted, "more tree")})`] : lines;
}

function formatTreeLines({ conclusion, rules, defeat, mark, defeaters, omitted }: DialecticalTree): string[] {
  const branches = [
    ...defeaters.map(formatTreeLines),
    ...(omitted > 0 ? [[`(${formatCount(omitted, "more defeater")})`]] : []),
  ];
  const supportText = rules.length > 0 ? `{${rules.join("; ")}}` : "by facts and strict rules";
  return [
    `${mark === "undefeated" ? "U" : "D"} ${conclusion}${defeat ? ` (${defeat})` : ""}  ${supportText}`,
    ...branches.flatMap((lines, branchIndex) => {
      const [firstPrefix, continuationPrefix] =
        branchIndex === branches.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
      return lines.map((line, lineIndex) => (lineIndex === 0 ? firstPrefix : continuationPrefix) + line);
    }),
  ];
}
