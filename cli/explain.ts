import { type Command, InvalidArgumentError, Option } from "commander";
import type { ActionValue, Decision, Explanation, Move } from "../live/contract.ts";
import { formatDeadlines } from "../src/protocol/round-range.ts";
import type {
  PolicyExplanation,
  PolicyQuery,
  TranscriptExplanation,
  TranscriptOptions,
} from "../training/commands/deploy/explain.ts";
import { formatCount, formatDecimal, formatPercent } from "../training/support/format.ts";
import { type AllowThreatFlag, createAllowThreatOption } from "./allow-threat.ts";
import { createConductOption } from "./conduct-flag.ts";
import { formatColumns, printResult } from "./output.ts";
import { parseNumber } from "./run-flags.ts";

type ExplainFlags = PolicyQuery &
  TranscriptOptions &
  AllowThreatFlag & { readonly transcript?: string; readonly json?: boolean };

/** Adds `negym explain` to `program`. */
export function addExplainCommand(program: Command): void {
  const createPolicyOption = (flags: string, description: string): Option =>
    new Option(flags, description).conflicts("transcript");
  const command = program
    .command("explain")
    .description("show a policy's action values by state, or explain each move of a session")
    .argument("<policy>", "a policy file, pretrained or pretrained-table")
    .addOption(
      createPolicyOption(
        "--state <feature=value>",
        "only the states that match; repeat it for more features",
      ).argParser(parseFeatureFilter),
    )
    .addOption(
      createPolicyOption("--top <n>", "the maximum number of states (default: 10)").argParser(parseNumber),
    )
    .option("--transcript <file>", "a session's stored state, or the server's { moves }")
    .option("--scenario <source>", "the transcript's scenario")
    .option("--side <name>", "the side that the policy played, by name or as 1 or 2 (default: the first)")
    .option("--profiles <a,b>", "the two profiles to use, where the scenario has more")
    .option(
      "--rounds <n>",
      "the session's deadline (default: the transcript's, or the policy's)",
      parseNumber,
    )
    .addOption(createConductOption())
    .addOption(createAllowThreatOption())
    .option("--json", "print one JSON document")
    .action(
      async (policy: string, { transcript, json, state, top, allowThreat, ...sideOptions }: ExplainFlags) => {
        const { explainPolicy, explainTranscript } = await import("../training/commands/deploy/explain.ts");
        if (transcript !== undefined) {
          const result = await explainTranscript(policy, transcript, {
            ...sideOptions,
            allowThreats: allowThreat,
          });
          printResult(json, result, () => formatTranscriptLines(result), result.notes);
          return;
        }
        for (const flag of Object.keys(sideOptions)) command.error(`--${flag} needs --transcript`);
        if (allowThreat !== undefined) command.error("--allow-threat needs --transcript");
        const result = await explainPolicy(policy, { state, top });
        printResult(json, result, () => formatPolicyLines(result));
      },
    );
}

function parseFeatureFilter(text: string, previous: ExplainFlags["state"]): ExplainFlags["state"] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("Expected FEATURE=VALUE.");
  return { ...previous, [name.trim()]: value.trim() };
}

function formatPolicyLines({
  environment,
  rounds,
  roundRange,
  counterpart,
  network,
  training,
  size,
  visits,
  matches,
  states,
}: PolicyExplanation): string[] {
  const onlineSessionCount = training.online?.reduce((total, { sessions }) => total + sessions, 0);
  const experience =
    formatCount(training.episodes, "episode") +
    (onlineSessionCount ? ` and ${formatCount(onlineSessionCount, "live session")}` : "");
  const model = network === null ? formatCount(size, "state") : `a ${network.join("-")} network`;
  return [
    `${environment}, ${formatDeadlines({ rounds, roundRange })}, reward ${training.reward}: ${model} from ${experience}.`,
    counterpart === "known"
      ? "It trained against the true counterpart of each training scenario."
      : `It trained against drawn counterparts (${counterpart}).`,
    ...(network === null
      ? []
      : [`What it chooses in the last ${formatCount(visits, "observation")} of its training.`]),
    matches === 0
      ? `It has met no such state${network === null ? ", so the fallback decides there" : " among them"}.`
      : `The most visited: ${states.length} of ${formatCount(matches, "state")}${matches < size ? " that match" : ""}.`,
    ...states.flatMap((summary) => [
      "",
      formatStateLine(summary.state),
      `${formatCount(summary.visits, "visit")} (${formatPercent(summary.visits / visits, 1)} of all)`,
      ...formatValueLines(
        summary.actions.filter((action) => action.visits !== 0),
        summary.best,
        network === null ? ["value", "visits"] : ["share", "choices"],
      ),
    ]),
  ];
}

function formatTranscriptLines({ side, status, payoff, moves }: TranscriptExplanation): string[] {
  return [
    ...moves.flatMap(({ explanation, sender = "counterpart", ...move }, turn) => [
      `${turn}. ${sender}: ${formatMoveLine(move)}`,
      ...(explanation === undefined ? [] : formatExplanationLines(explanation).map((line) => `    ${line}`)),
    ]),
    "",
    payoff === null
      ? "The session is running."
      : `Ending: ${status}, which pays ${side} ${formatDecimal(payoff)}.`,
  ];
}

function formatMoveLine({ primitive, object, ...fields }: Move): string {
  const parts = Object.keys(fields).length > 0 ? [object, fields] : [object];
  return [primitive, ...parts.flatMap((part) => JSON.stringify(part) ?? [])].join(" ");
}

/** Omits the state and values of a held tactic, which were printed at the turn that selected the tactic. */
function formatExplanationLines(explanation: Explanation): string[] {
  const { utility, summary, held, laterDecisions = [] } = explanation;
  const summaryLine = utility === null ? summary : `Utility ${formatDecimal(utility)}. ${summary}`;
  return held
    ? [summaryLine]
    : [summaryLine, ...[explanation, ...laterDecisions].flatMap(formatDecisionLines)];
}

function formatDecisionLines({ state, legal, masked, action, chosenBy }: Decision): string[] {
  return [
    formatStateLine(state),
    ...formatValueLines(legal, action, chosenBy === "network" ? ["value"] : ["value", "visits"]),
    ...masked.map((maskedAction) => `  masked: ${maskedAction.action}, as ${maskedAction.reason}`),
  ];
}

function formatStateLine(state: Explanation["state"]): string {
  return Object.entries(state)
    .map(([name, value]) => `${name}: ${value}`)
    .join("; ");
}

function formatValueLines(
  actions: readonly ActionValue[],
  markedAction: string,
  headings: readonly string[],
): string[] {
  const rows = actions.map(({ action, value, visits }) => [
    `${action === markedAction ? ">" : " "} ${action}`,
    formatDecimal(value),
    ...(visits === null ? [] : [visits.toLocaleString("en")]),
  ]);
  return formatColumns([["  action", ...headings], ...rows]);
}
