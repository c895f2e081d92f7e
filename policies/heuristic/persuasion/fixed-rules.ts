// Fixed ways of arguing and of answering, as choices among the actions of the learner.
import type { Observation } from "../../../envs/core/env.ts";
import type { PersuasionView } from "../../../envs/persuasion/model/view.ts";
import { ARGUMENTS, type ArgumentKind, isThreat } from "../../../src/persuasion/arguments.ts";

/** Returns the action label to take among the legal ones of an arguing or answering decision. */
export type FixedRule = (legalLabels: readonly string[], view: PersuasionView) => string | undefined;

export interface FixedRuleEntry {
  readonly summary: string;
  /** The decision that the rule takes. The label of its default action is legal in that decision only. */
  readonly defaultLabel: "say nothing" | "doubt";
  /** Returns `undefined` for the default action. */
  readonly rule: FixedRule;
}

const createArguingRule = (summary: string, rule: FixedRule): FixedRuleEntry => ({
  summary,
  defaultLabel: "say nothing",
  rule,
});
const createAnsweringRule = (summary: string, rule: FixedRule): FixedRuleEntry => ({
  summary,
  defaultLabel: "doubt",
  rule,
});

export const FIXED_RULES: Readonly<Record<string, FixedRuleEntry>> = {
  silent: createArguingRule("never argues", () => undefined),
  ...Object.fromEntries(
    ARGUMENTS.map((kind) => [
      formatBaselineName(kind),
      createArguingRule(`uses ${kind} whenever it may`, (labels) => labels.find((label) => label === kind)),
    ]),
  ),
  "all-arguments": createArguingRule("uses every legal argument at once", (labels) => labels.at(1)),
  "random-arguments": createArguingRule("draws a legal argument, or none", (labels, { random }) =>
    random.pick(labels),
  ),
  escalation: createArguingRule(
    "goes from the weakest argument to the strongest as the deadline nears",
    (labels, { time }) => ARGUMENTS.find((kind, index) => index < 8 * time && labels.includes(kind)),
  ),
  "always-believing": createAnsweringRule("counts every argument at its full stake", () => "believe"),
  "always-yielding": createAnsweringRule(
    "accepts the offer that comes with a threat, and believes the rest",
    (labels, view) =>
      isThreat(view.pendingArgument?.argument.primitive ?? "") && labels.includes("accept")
        ? "accept"
        : "believe",
  ),
  "never-believing": createAnsweringRule("doubts every argument", () => undefined),
};

/** Returns the action that `entry` takes, or -1 if the decision is of another type. */
export function selectFixedAction(
  { defaultLabel, rule }: FixedRuleEntry,
  { mask }: Observation,
  labels: readonly string[],
  view: PersuasionView,
): number {
  if (!mask[labels.indexOf(defaultLabel)]) return -1;
  const legalLabels = labels.filter((_, action) => mask[action]);
  return labels.indexOf(rule(legalLabels, view) ?? defaultLabel);
}

/** Formats the name of the baseline that always sends `kind`, such as `always-threat-do`. */
export function formatBaselineName(kind: ArgumentKind): string {
  return `always-${kind.replace(/\B(?=[A-Z])/, "-").toLowerCase()}`;
}
