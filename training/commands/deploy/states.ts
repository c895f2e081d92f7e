import type { ActionValue } from "../../../live/contract.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { convertHistogramToRow } from "../../../policies/neural/action-histogram.ts";
import { getActionEstimate, getLeadingAction } from "../../../policies/tabular/q-table.ts";
import { computeSum } from "../../statistics/scores.ts";

/** A labelled table row, or a network's action histogram, in which a value is the action's frequency. */
export interface StateSummary {
  /** Maps feature names to value labels. */
  readonly state: Readonly<Record<string, string>>;
  readonly visits: number;
  /** The highest-valued action, among those that reach the visit threshold if any does. */
  readonly best: string;
  readonly actions: readonly ActionValue[];
}

/** Summarizes every visited state, in table order. */
export function summarizeStates(policy: Policy): StateSummary[] {
  const { features } = policy.observation;
  const { labels } = policy.actions;
  return ("table" in policy ? policy.table : policy.habits.map(convertHistogramToRow))
    .map((row) => ({
      state: Object.fromEntries(features.map((feature, i) => [feature.name, feature.labels[row.state[i]]])),
      visits: computeSum(row.visits),
      best: labels[getLeadingAction(row)],
      actions: labels.map((action, i) => ({ action, ...getActionEstimate(row, i) })),
    }))
    .filter(({ visits }) => visits > 0);
}
