import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { formatWorthLabel } from "../../live/play/briefing.ts";
import type { Match } from "../../live/play/match.ts";
import type { MatchArguments, Remarks } from "../../live/play/match-arguments.ts";
import { summarizeMatch } from "../../live/play/match-summary.ts";
import { applyTypedChanges, completeName } from "../../live/play/typed-offer.ts";
import { assertIntegerInRange, createUnknownNameError, formatValue, InputError } from "../../src/errors.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import type { Reaction } from "../../src/persuasion/arguments.ts";
import { REACTION_TEXTS } from "../../src/persuasion/sentences.ts";
import { ACCEPT, REJECT } from "../../src/protocol/alternating-offers.ts";
import { sanitizeLine } from "../output.ts";
import {
  formatArgumentLines,
  formatBriefingLines,
  formatHelpLines,
  formatOfferLine,
  formatSummaryLines,
  formatTurnLines,
} from "./lines.ts";

const COMMANDS = ["offer", "theirs", "final", "try", "accept", "reject", "show", "help", "quit"];
const REMARK_COMMANDS = ["argue", "react"];
const COMMAND_ALIASES = new Map([
  ["a", "accept"],
  ["r", "reject"],
  ["q", "quit"],
  ["?", "help"],
  ["exit", "quit"],
]);

/** What the human player's next move will say. */
interface RemarksDraft {
  remarks: Remarks;
}

/** Runs `match` with commands from a terminal or a pipe. The end of `input` acts as `quit`. */
export async function playInTerminal(
  match: Match,
  agentName: string,
  input: Readable,
  output: Writable,
): Promise<void> {
  const printLines = (lines: readonly string[]): void => {
    for (const line of lines) output.write(`${sanitizeLine(line)}\n`);
  };
  await match.waitForAgent();
  const interactive = "isTTY" in input && "isTTY" in output;
  const completions = [
    ...listCommands(match),
    ...match.humanView.space.axes.map(({ attribute }) => `${attribute.name}=`),
  ];
  const reader = createInterface({
    input,
    output,
    terminal: interactive,
    completer: createCompleter(completions),
  });
  const lineIterator = reader[Symbol.asyncIterator]();
  printLines([...formatBriefingLines(match, agentName), "", ...formatHelpLines(match), ""]);
  printLines([
    `Each offer shows its [${formatWorthLabel("you", match.humanPreferences)}], and a * on what its sender changed.`,
    ...formatTurnLines(match, 0),
  ]);
  const draft: RemarksDraft = { remarks: {} };
  try {
    while (match.humanView.ending === undefined) {
      const lossWarning = match.getLossWarning("Their offer", match.offerOnTable);
      printLines(["", ...[lossWarning, match.warning].flatMap((warning) => warning ?? [])]);
      const prompt = `round ${match.humanView.round} of ${match.humanView.rounds}> `;
      reader.setPrompt(prompt);
      // Piped input can close `reader` while lines are still buffered.
      if (interactive) reader.prompt();
      else output.write(prompt);
      const { done, value: line = "" } = await lineIterator.next();
      if (done || !interactive) printLines([line]);
      // A script cannot answer a question that it does not expect.
      if (interactive && lossWarning && parseCommand(line.trim(), match)[0] === "accept") {
        reader.setPrompt("Accept it anyway? (y/n)> ");
        reader.prompt();
        const answer = await lineIterator.next();
        if (answer.done) break;
        if (!/^\s*y/i.test(answer.value)) continue;
      }
      if (done || !(await executeLine(line.trim(), match, draft, agentName, printLines))) break;
    }
  } finally {
    reader.close();
  }
  if (match.humanView.ending === undefined && match.humanView.allows("Reject")) match.sendMessage(REJECT);
  await match.waitForAgent();
  printLines(
    match.humanView.ending === undefined
      ? ["You left before the first offer."]
      : formatSummaryLines(match, summarizeMatch(match)),
  );
}

/** Executes one input line. Returns false for `quit`. */
async function executeLine(
  line: string,
  match: Match,
  draft: RemarksDraft,
  agentName: string,
  printLines: (lines: readonly string[]) => void,
): Promise<boolean> {
  const [command, rest] = parseCommand(line, match);
  const { turns: initialTurnCount } = match.game.session;
  try {
    if (command === "quit") return false;
    if (command === "help") printLines(formatHelpLines(match));
    else if (command === "show")
      printLines([...formatBriefingLines(match, agentName), "", ...formatTurnLines(match, 0)]);
    else if (command === "argue" || command === "react") printLines(draftRemark(command, rest, match, draft));
    else if (command === "try")
      printLines([
        formatOfferLine(match, "try", parseOffer(...parseCommand(rest, match), match), match.defaultOffer),
      ]);
    else if (command === "accept" || command === "reject") {
      if (rest !== "") throw new InputError(`${command} takes no arguments, got ${formatValue(rest)}`);
      match.sendMessage(command === "accept" ? ACCEPT : REJECT, { reaction: draft.remarks.reaction });
    } else if (line === "")
      printLines([
        formatOfferLine(match, "you", match.defaultOffer),
        'Type "offer" to send that, or changes to it.',
      ]);
    else {
      const offer = parseOffer(command, rest, match);
      match.sendMessage(match.createOffer(offer, command === "final"), draft.remarks);
      draft.remarks = {};
      await match.waitForAgent();
      printLines(formatTurnLines(match, initialTurnCount));
      const warning = match.getLossWarning("Your offer", offer);
      if (warning) printLines([warning]);
    }
  } catch (error) {
    // After the human player's move is applied, an error comes from the agent, so a retry cannot succeed.
    if (!(error instanceof InputError) || match.game.session.turns > initialTurnCount) throw error;
    printLines([`Not sent: ${error.message}`]);
  }
  return true;
}

function listCommands(match: Match): string[] {
  return match.arguments ? [...COMMANDS, ...REMARK_COMMANDS] : COMMANDS;
}

/** Executes `argue` or `react`, which set what the next move says, and returns the lines to print. */
function draftRemark(command: string, choice: string, match: Match, draft: RemarksDraft): string[] {
  const { options, reactions } = match.arguments as MatchArguments;
  if (command === "react") {
    if (reactions.length === 0) throw new InputError("their last message has no argument to react to");
    const reaction = completeName("reaction", choice, reactions) as Reaction;
    draft.remarks = { ...draft.remarks, reaction };
    return [`Your next move will say: ${REACTION_TEXTS[reaction]}`];
  }
  if (choice === "") return formatArgumentLines(match);
  const number = assertIntegerInRange(
    "the argument's number (0 for none)",
    Number(choice),
    0,
    options.length,
  );
  const option = options[number - 1];
  draft.remarks = { ...draft.remarks, argument: option?.argument };
  return [option ? `Your next offer will say: ${option.label}` : "Your next offer will have no argument."];
}

/** Splits `line` into an optional command and the rest. `NAME=` is an attribute, even if NAME is a command. */
function parseCommand(line: string, match: Match): [command: string | undefined, rest: string] {
  const [, first = "", rest = ""] = /^(\S+)\s*(.*)$/s.exec(line) ?? [];
  const word = first.toLowerCase();
  const command = (rest === "" && COMMAND_ALIASES.get(word)) || word;
  const isAttribute = match.humanView.space.axes.some(({ attribute }) =>
    line.toLowerCase().replace(/\s*=/, "=").startsWith(`${attribute.name.toLowerCase()}=`),
  );
  return listCommands(match).includes(command) && !isAttribute ? [command, rest] : [undefined, line];
}

function parseOffer(command: string | undefined, changes: string, match: Match): Outcome {
  if (command === undefined && /^[^\s={]+$/.test(changes)) {
    const names = match.humanView.space.axes.map(({ attribute }) => attribute.name);
    if (!names.includes(changes)) throw createUnknownNameError("command", changes, listCommands(match));
  }
  const base = command === "theirs" ? match.offerOnTable : match.defaultOffer;
  if (base === undefined) throw new InputError("they have made no offer yet");
  return applyTypedChanges(base, changes);
}

function createCompleter(completions: readonly string[]): (line: string) => [string[], string] {
  return (line) => {
    const prefix = /[^\s,]*$/.exec(line)?.[0] ?? "";
    return [completions.filter((word) => word.startsWith(prefix)).map(sanitizeLine), prefix];
  };
}
