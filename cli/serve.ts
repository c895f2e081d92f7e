import { type Command, Option } from "commander";
import { SERVER_DEFAULTS } from "../live/server/defaults.ts";
import { LOG_LEVELS } from "../live/server/logger.ts";
import { IN_MEMORY } from "../live/server/storage/location.ts";
import type { ServeFileOptions } from "../training/commands/deploy/serve.ts";
import { formatCount } from "../training/support/format.ts";
import { type AllowThreatFlag, createAllowThreatOption } from "./allow-threat.ts";
import { createConductOption } from "./conduct-flag.ts";
import { printResult } from "./output.ts";
import { parseNumber } from "./run-flags.ts";
import { waitForSignal } from "./signals.ts";

interface ServeFlags extends ServeFileOptions, AllowThreatFlag {
  readonly exploration?: string;
  readonly json?: boolean;
}

/** Adds `negym serve` to `program`. */
export function addServeCommand(program: Command): void {
  const { port, idle, maxSessions, maxDeals, dataRoot } = SERVER_DEFAULTS;
  program
    .command("serve")
    .description("serve a policy over HTTP, to negotiate with real counterparts")
    .requiredOption("--policy <source>", "a policy file, pretrained, pretrained-table or a heuristic's name")
    .option("--scenario <source>", "a bundled name, file or directory (default: the policy's, if bundled)")
    .option("--profiles <a,b>", "the two profiles to use, where the scenario has more")
    .option("--side <name>", "the agent's side, by name or as 1 or 2 (default: the first)")
    .option(
      "--rounds <n>",
      "the deadline, unless the policy was trained for exactly one (default: the policy's)",
      parseNumber,
    )
    .option("--hidden-deadline", "do not tell counterparts the deadline (default: as in training)")
    .addOption(createConductOption())
    .addOption(createAllowThreatOption())
    .option("--host <address>", "a non-loopback address requires a token (default: 127.0.0.1)")
    .option("--port <n>", `0 selects a free port (default: ${port})`, parseNumber)
    .addOption(
      new Option(
        "--data <location>",
        `where sessions are stored: a directory, a postgres:// URL or :memory: (default: a directory in ${dataRoot})`,
      ).env("NEGYM_DATA"),
    )
    .addOption(new Option("--token <secret>", "the token that counterparts must send").env("NEGYM_TOKEN"))
    .addOption(
      new Option("--operator-token <secret>", "enables /metrics and the /operator routes").env(
        "NEGYM_OPERATOR_TOKEN",
      ),
    )
    .option(
      "--idle <seconds>",
      `end a running session this long after its last move (default: ${idle})`,
      parseNumber,
    )
    .option(
      "--max-sessions <n>",
      `the maximum number of open sessions (default: ${maxSessions})`,
      parseNumber,
    )
    .option(
      "--max-deals <n>",
      `reject new sessions once this many deals are stored (default: ${maxDeals})`,
      parseNumber,
    )
    .option("--learn", "let finished sessions update a copy of the table")
    .addOption(new Option("--exploration <rate>", "learn, and explore at this rate").implies({ learn: true }))
    .addOption(
      new Option("--log-level <level>", "the least level that is logged").choices(LOG_LEVELS).default("info"),
    )
    .option("--json", "print one JSON document")
    .action(async ({ json, learn, exploration, allowThreat, ...options }: ServeFlags) => {
      // By default V8 lets garbage reach three times the live heap, which is large with many sessions.
      (await import("node:v8")).setFlagsFromString("--heap-growing-percent=45");
      const { serveFiles } = await import("../training/commands/deploy/serve.ts");
      const logWriter = createLogWriter();
      const { app, close, notes, ...server } = await serveFiles({
        ...options,
        allowThreats: allowThreat,
        learn: learn && { exploration },
        log: logWriter.writeLine,
      });
      const { url, scenario, side, rounds, data, resumed } = server;
      const signalPromise = waitForSignal();
      const formatLines = (): string[] => [
        `Listening on ${url} as ${side} in ${scenario}, for up to ${formatCount(rounds, "round")}.`,
        data === IN_MEMORY
          ? "Sessions and deals end with this process."
          : `Sessions are kept in ${data}; ${formatCount(resumed, "open session")} found there.`,
      ];
      printResult(json, { ...server, pid: process.pid }, formatLines, notes);
      await signalPromise;
      await close();
      logWriter.flushLines();
    });
}

/** Joins the lines of one event loop iteration into one write to stderr, because each write wakes the main thread. */
function createLogWriter(): { writeLine(line: string): void; flushLines(): void } {
  let pendingText = "";
  const flushLines = (): void => {
    process.stderr.write(pendingText);
    pendingText = "";
  };
  return {
    flushLines,
    writeLine(line) {
      if (pendingText === "") setImmediate(flushLines);
      pendingText += `${line}\n`;
    },
  };
}
