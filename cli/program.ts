// Commands import the library inside their actions, so that `--help` does not load the library.
import { Command, CommanderError } from "commander";
import { PACKAGE_VERSION } from "../training/support/package.ts";
import { addAgentCommand } from "./agent.ts";
import { addBenchCommand } from "./bench.ts";
import { addConvertCommand } from "./convert.ts";
import { addDataCommand } from "./data.ts";
import { addExplainCommand } from "./explain.ts";
import { addExportCommand } from "./export.ts";
import { addFitCommand } from "./fit.ts";
import { addGymServerCommand } from "./gym-server.ts";
import { addInspectCommand } from "./inspect.ts";
import { addListCommand } from "./list.ts";
import { addMediateCommand } from "./mediate.ts";
import { reserveStdout, sanitizeLine } from "./output.ts";
import { addPlayCommand } from "./play.ts";
import { addReasonCommand } from "./reason.ts";
import { addReplicateCommand } from "./replicate.ts";
import { addReportCommand } from "./report.ts";
import { createPluginOption } from "./run-flags.ts";
import { addServeCommand } from "./serve.ts";
import { addTrainCommand } from "./train.ts";
import { addWorkerCommand } from "./worker.ts";

const BAD_INPUT_EXIT_CODE = 2;
/** The commands that only load plugins. `train` and `bench` also record them in their settings. */
const PLUGIN_COMMANDS = ["worker", "explain", "export", "serve", "play", "list"];

const program = new Command("negym")
  .description("Train negotiators, benchmark them against heuristics and save their policies.")
  .version(PACKAGE_VERSION)
  .exitOverride()
  .hook("preAction", (_, command) => {
    if (command.opts().json) reserveStdout();
  })
  .configureOutput({ outputError: (text) => printError(text.replace(/^error: /, "")) });
for (const addCommand of [
  addTrainCommand,
  addBenchCommand,
  addFitCommand,
  addReportCommand,
  addWorkerCommand,
  addExplainCommand,
  addExportCommand,
  addServeCommand,
  addGymServerCommand,
  addPlayCommand,
  addAgentCommand,
  addInspectCommand,
  addConvertCommand,
  addDataCommand,
  addReasonCommand,
  addMediateCommand,
  addReplicateCommand,
  addListCommand,
])
  addCommand(program);
for (const command of program.commands)
  if (PLUGIN_COMMANDS.includes(command.name()))
    command.addOption(createPluginOption()).hook("preAction", loadCommandPlugins);

async function loadCommandPlugins(command: Command): Promise<void> {
  const options = command.opts<{ plugin?: string[] }>();
  if (options.plugin !== undefined)
    await (await import("../training/setup/plugins.ts")).loadPlugins(options.plugin);
  // The library functions reject an unknown option.
  delete options.plugin;
}

function printError(message: string): void {
  // Redacts URL credentials: an unknown flag is echoed with its value, which may be a queue address.
  console.error(
    `negym: ${sanitizeLine(message)
      .trim()
      .replace(/:\/\/\S*@/g, "://***@")}`,
  );
}

/** Runs the command that `process.argv` names, and returns the exit code. */
export async function runProgram(): Promise<typeof process.exitCode> {
  try {
    await program.parseAsync();
    return process.exitCode;
  } catch (error) {
    const { InputError } = await import("../src/errors.ts");
    if (error instanceof InputError) printError(error.message);
    else if (!(error instanceof CommanderError)) throw error;
    return error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_INPUT_EXIT_CODE;
  }
}
