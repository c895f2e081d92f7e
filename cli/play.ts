import { type Command, Option } from "commander";
import type { PlayOptions } from "../training/commands/play/setup.ts";
import { type AllowThreatFlag, createAllowThreatOption } from "./allow-threat.ts";
import { printResult, printWarnings } from "./output.ts";
import { createAgentTimeoutOption, parseNumber } from "./run-flags.ts";
import { waitForSignal } from "./signals.ts";

interface PlayFlags extends PlayOptions, AllowThreatFlag {
  readonly web?: boolean;
  readonly port?: number;
  readonly out?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

/** Adds `negym play` to `program`. */
export function addPlayCommand(program: Command): void {
  program
    .command("play")
    .description("negotiate against an agent yourself, in the terminal or in a browser")
    .option("--scenario <source>", "a bundled name, file or directory (default: the policy's, or used-car)")
    .option("--profiles <a,b>", "the two profiles to play, where the scenario has more")
    .option(
      "--agent <name>",
      "a heuristic, pretrained, a policy file, a module or an external agent (default: boulware)",
    )
    .option("--side <name>", "your side, by name or as 1 or 2")
    .option("--order <order>", "whether you are opening or answering")
    .option(
      "--rounds <n>",
      "the deadline (default: 10, or the closest that the policy was trained for)",
      parseNumber,
    )
    .option("--seed <n>", "the random seed of the agent (default: 0)", parseNumber)
    .addOption(createAgentTimeoutOption())
    .addOption(createAllowThreatOption())
    .option("--web", "play on a page that runs the agent in the browser")
    .addOption(
      new Option("--port <n>", "serve the page on this port (default: any free port)")
        .argParser(parseNumber)
        .implies({ web: true }),
    )
    .addOption(
      new Option("--out <file>", "write the page to a file instead").implies({ web: true }).conflicts("port"),
    )
    .option("--force", "overwrite the output file if it exists")
    .option("--json", "print one JSON document; the game goes to stderr")
    .action(async ({ web, port, out, force, json, allowThreat, ...options }: PlayFlags) => {
      const { setUpPlay } = await import("../training/commands/play/setup.ts");
      const setup = await setUpPlay({ ...options, allowThreats: allowThreat });
      if (!web) {
        const { Match } = await import("../live/play/match.ts");
        const { playInTerminal } = await import("./play/terminal.ts");
        const match = new Match(setup.game, setup.seat, setup.agent, setup.seed, setup.context);
        printWarnings(setup.notes);
        await playInTerminal(match, setup.agent.name, process.stdin, json ? process.stderr : process.stdout);
        await setup.agent.close?.();
        if (json) printResult(json, match, () => []);
        return;
      }
      const { servePage, writePage } = await import("../training/commands/play/page.ts");
      if (out !== undefined) {
        await writePage(
          setup,
          out,
          force,
          typeof options.scenario === "string" ? options.scenario : undefined,
        );
        printResult(json, { page: out }, () => [`Page: ${out}`], setup.notes);
        return;
      }
      const { url, close } = await servePage(setup, port);
      const signalPromise = waitForSignal();
      printResult(json, { url }, () => [`Play at ${url}`, "Press Ctrl-C to stop."], setup.notes);
      await signalPromise;
      await close();
    });
}
