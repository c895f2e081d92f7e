import type { Command } from "commander";
import { formatColumns, printResult } from "./output.ts";

/** Adds `negym list` to `program`. */
export function addListCommand(program: Command): void {
  program
    .command("list")
    .description("list the environments, scenarios, agents, groups, algorithms, rewards and components")
    .argument("[kind]", "list only this kind")
    .option("--env <name>", "the environment of the scenarios, agents and groups (default: offers)")
    .option("--json", "print one JSON document")
    .action(async (kind: string | undefined, { env, json }: { env?: string; json?: boolean }) => {
      const { lookUpByName: lookUp } = await import("../src/errors.ts");
      const listing = await (await import("../training/commands/list.ts")).list({ env });
      const filteredListing = kind === undefined ? listing : { [kind]: lookUp("kind", kind, listing) };
      printResult(json, filteredListing, () =>
        Object.entries(filteredListing).flatMap(([heading, items], i) => [
          ...(i > 0 ? [""] : []),
          heading,
          ...formatColumns(
            items.map(({ name, summary }) => [`  ${name}`, summary]),
            2,
          ),
        ]),
      );
    });
}
