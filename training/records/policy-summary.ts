import type { Policy } from "../../policies/file/policy.ts";
import { type ActionHistogram, convertHistogramToRow } from "../../policies/neural/action-histogram.ts";
import { getLeadingAction, type QTableRow } from "../../policies/tabular/q-table.ts";
import { computeSum } from "../statistics/scores.ts";
import type { PolicySummary } from "./record.ts";

const MAX_STATE_COUNT = 3000;

type PolicySummaryEntry = PolicySummary["states"][number];

/** Summarises `policy` by its `MAX_STATE_COUNT` most visited entries. */
export function summarizePolicy(agent: string, policy: Policy): PolicySummary {
  const entries =
    "table" in policy ? policy.table.flatMap(summarizeTableRow) : policy.habits.flatMap(summarizeHistogram);
  const states = entries
    .toSorted((a, b) => b[3] - a[3])
    .slice(0, MAX_STATE_COUNT)
    .map(
      ([state, action, value, visits]): PolicySummaryEntry => [
        state,
        action,
        Number(value.toPrecision(3)),
        visits,
      ],
    );
  const size = "table" in policy ? policy.table.length : entries.length;
  return { agent, features: policy.observation.features, actions: policy.actions.labels, size, states };
}

function summarizeTableRow(row: QTableRow): PolicySummaryEntry[] {
  const action = getLeadingAction(row);
  return action < 0 ? [] : [[row.state, action, row.values[action], computeSum(row.visits)]];
}

/** A network distinguishes observations with the same summary state, so one state may have several actions. */
function summarizeHistogram(histogram: ActionHistogram): PolicySummaryEntry[] {
  const { state, values, visits } = convertHistogramToRow(histogram);
  return visits.flatMap((count, action): PolicySummaryEntry[] =>
    count > 0 ? [[state, action, values[action], count]] : [],
  );
}
