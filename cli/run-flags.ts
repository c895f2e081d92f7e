import { type Command, InvalidArgumentError, Option } from "commander";
import {
  findSplitNumber,
  formatDotGroupedError,
  getNumberFormatHint,
  parseDotGrouped,
} from "../src/parsing/separators.ts";
import { DEFAULTS, type RunOptions } from "../training/setup/options.ts";
import { createConductOption } from "./conduct-flag.ts";

export type RunFlags<Options extends RunOptions> = Options & {
  readonly json?: boolean;
  readonly allowAgent?: string[];
  readonly plugin?: string[];
};

/** Parses a flag's number. The library checks the range. */
export function parseNumber(text: string): number {
  if (parseDotGrouped(text) !== undefined)
    throw new InvalidArgumentError(`Expected a number, but ${formatDotGroupedError(text)}.`);
  return parseFraction(text);
}

/** Parses a number from 0 to 1, where `1.000` is not ambiguous. */
function parseFraction(text: string): number {
  const value = text.trim() === "" ? Number.NaN : Number(text.replaceAll("_", ""));
  if (Number.isNaN(value)) throw new InvalidArgumentError(`Expected a number${getNumberFormatHint(text)}.`);
  return value;
}

/** Parses a deadline. A range stays text, which the library checks. */
function parseRounds(text: string): number | string {
  return /\d\s*-/.test(text) ? text : parseNumber(text);
}

function parseLayerSizes(text: string): number[] {
  const sizes = text.split(",").map(parseNumber);
  const items = Array.from(text.matchAll(/[^,\s]+/g), ({ 0: item, index }) => ({
    text: item,
    start: index,
    end: index + item.length,
  }));
  const splitNumber = findSplitNumber(items);
  if (splitNumber) {
    throw new InvalidArgumentError(
      `The comma in "${splitNumber.text}" is ambiguous: write sizes without thousands separators, as in 1024,512.`,
    );
  }
  return sizes;
}

/** Appends `text` to the previous values of a repeated flag. */
export function appendValue(text: string, previous: readonly string[] = []): string[] {
  return [...previous, text];
}

/** Creates `--queue`, which also reads NEGYM_QUEUE: a password on a command line is visible to other users. */
export function createQueueOption(description: string): Option {
  const option = new Option("--queue <address>", description);
  return process.env.NEGYM_QUEUE === "" ? option : option.env("NEGYM_QUEUE");
}

/** Creates `--plugin`. */
export function createPluginOption(): Option {
  const description =
    "a module that defines observations, action sets, rewards, learners or opponent models; repeat it for several";
  return new Option("--plugin <file>", description).argParser(appendValue);
}

/** Creates `--agent-timeout`. */
export function createAgentTimeoutOption(): Option {
  const description = `the time that an external or async agent has for each response (default: ${DEFAULTS.agentTimeout})`;
  return new Option("--agent-timeout <seconds>", description).argParser(parseNumber);
}

/** Adds the flags of both `train` and `bench`. None has a default, which would override an experiment file. */
export function addRunFlags(command: Command): Command {
  return command
    .argument("[file]", "an experiment file (YAML) of options; flags override it")
    .addOption(createPluginOption())
    .option("--env <name>", `the environment (default: ${DEFAULTS.env})`)
    .option(
      "--scenario <source...>",
      "bundled names, files, directories or generated:FROM-TO (default for offers: used-car)",
    )
    .option("--profiles <a,b>", "the profiles to play, where a scenario has more")
    .option("--parties <n>", "play the scenario's first n usable profiles (default: 2)", parseNumber)
    .option(
      "--opponents <list>",
      "heuristics, groups, policy files, modules or external agents (default for offers: population to train, basic to bench)",
      appendValue,
    )
    .option("--rounds <n>", "the deadline, or a range such as 10-200 (default for offers: 40)", parseRounds)
    .option(
      "--counterpart <what>",
      "hide the other side's profile from training: unknown, or ranges:WIDTH such as ranges:0.2",
    )
    .option(
      "--preset <name>",
      "human: the deadlines, opponents and conduct rules for negotiating with people",
    )
    .option("--hidden-deadline", "do not tell the agent the deadline")
    .addOption(createConductOption())
    .option("--no-conduct", "disable the conduct rules of a preset")
    .option("--side <name>", "play only this side, by name or by number from 1")
    .option("--order <order>", "play only opening, or only answering")
    .option(
      "--episodes <n>",
      "training episodes for each policy (default for offers: 500000; 300000 against population; 50000 for a network)",
      parseNumber,
    )
    .option(
      "--observation <name>",
      "for offers: default, front-bins or paper (its clustered states), and for networks window or front",
    )
    .option(
      "--actions <name>",
      "for offers: default, target (continuous), attributes, rlboa or a plugin's action set",
    )
    .option("--opponent-model <name>", "for offers, the model that selects offers: frequency or a plugin's")
    .option("--schedule <name>", "when the learner decides: sparse, dense, endgame or every-round")
    .option(
      "--arguments <list>",
      "for persuasion: the arguments that the learner may send, or none (default: all)",
    )
    .option("--lambda <x>", "the weight of sampled returns, from 0 to 1", parseFraction)
    .option("--exploration <schedule>", "a rate, linear:FROM:TO, exponential:FROM:TO or visits:POWER:FLOOR")
    .option("--step-size <schedule>", "in the same forms")
    .option(
      "--self-play <fraction>",
      "the fraction of episodes against the learner's past policies, from 0 to 1",
      parseFraction,
    )
    .option(
      "--best-responses <n>",
      "train this many best responses to the learner's past policies, and add them to its opponents",
      parseNumber,
    )
    .option("--backend <name>", "the backend for network training: wasm (the default) or native")
    .option("--hidden <sizes>", "a network's hidden layers (default: 64,64)", parseLayerSizes)
    .option("--rollout <n>", "a network's rollout length, in decisions", parseNumber)
    .option("--batch-size <n>", "a network's minibatch size, in decisions", parseNumber)
    .option("--epochs <n>", "a network's training passes over each decision", parseNumber)
    .option(
      "--sessions <n>",
      `scored sessions per scenario, opponent and seat (default: up to ${DEFAULTS.sessions})`,
      parseNumber,
    )
    .option("--seed <n>", `the first seed (default: ${DEFAULTS.seed})`, parseNumber)
    .option("--seeds <n>", "the number of seeds to run, for intervals and tests", parseNumber)
    .option(
      "--compare <list>",
      'the pairs in the family of tests, as "A vs B" or "A" (default: your agents with all others)',
      appendValue,
    )
    .option(
      "--measures <list>",
      "the measures in the family of tests, or all (default: utility)",
      appendValue,
    )
    .option(
      "--exploit [episodes]",
      "train a best response to each agent, and report its utility",
      parseNumber,
    )
    .addOption(createAgentTimeoutOption())
    .option(
      "--allow-agent <name>",
      "a process: agent that the experiment file or resumed run may start",
      appendValue,
    )
    .option(
      "--workers <n>",
      "the maximum number of threads (default: one for each core, as memory allows)",
      parseNumber,
    )
    .addOption(
      createQueueOption("run the jobs on `negym worker` processes, through this Valkey or Redis server"),
    )
    .option("--resume [directory]", "resume the interrupted run in this directory, or in --out")
    .option("--out <directory>", "the output directory (default: a new directory under runs/)")
    .option("--force", "overwrite an earlier run in the output directory")
    .option("--no-report", "write no report.html")
    .option("--no-save", "write no file")
    .option("--json", "print one JSON document");
}

/** Drops `json` and Commander's defaults for `save` and `report`, which would override an experiment file. */
export function getExplicitOptions<Options extends RunOptions>({
  json,
  save,
  report,
  allowAgent: allowAgents,
  plugin: plugins,
  ...options
}: RunFlags<Options>): Options {
  return {
    ...options,
    ...(!save && { save }),
    ...(!report && { report }),
    ...(allowAgents && { allowAgents }),
    ...(plugins && { plugins }),
  } as Options;
}
