// Projects a Q-table onto one or two of its features.
import type { PolicySummary } from "../records/record.ts";
import { computeSum } from "../statistics/scores.ts";

/** Aggregates the states with the same labels on both axes, weighted by their visit counts in training. */
export interface PolicyGridCell {
  /** The action that is greedy in the most visits. */
  readonly action: number;
  /** The fraction of visits in which `action` is greedy. */
  readonly visitFraction: number;
  readonly value: number;
  readonly visitCount: number;
}

export interface PolicyGrid {
  /** Indices of the feature labels that occur in the states. */
  readonly columns: readonly number[];
  readonly rows: readonly number[];
  /** Indexed by row, then by column. */
  readonly cells: readonly (readonly (PolicyGridCell | null)[])[];
}

type StateSummaries = PolicySummary["states"];

/** Aggregates the states by two feature indices. Without `yFeature`, the grid has one row. */
export function computePolicyGrid(
  { states, actions }: PolicySummary,
  xFeature: number,
  yFeature?: number,
): PolicyGrid {
  const columns = [...groupStatesByLabel(states, xFeature).keys()];
  const rows = groupStatesByLabel(states, yFeature);
  const cells = [...rows.values()].map((row) => {
    const statesByColumn = groupStatesByLabel(row, xFeature);
    return columns.map((column) => aggregateStates(statesByColumn.get(column) ?? [], actions.length));
  });
  return { columns, rows: [...rows.keys()], cells };
}

/**
 * Returns the indices of the non-constant features. The first stays first, since environments put time there.
 * The others are sorted by how many visits' greedy actions each predicts together with the first.
 */
export function rankFeatures(summary: PolicySummary): number[] {
  const [first, ...rest] = [...summary.features.keys()].filter(
    (i) => groupStatesByLabel(summary.states, i).size > 1,
  );
  const featureScores = rest.map((feature) => {
    const cells = computePolicyGrid(summary, first, feature).cells.flat();
    return {
      feature,
      visits: computeSum(cells.map((cell) => (cell ? cell.visitFraction * cell.visitCount : 0))),
    };
  });
  return [first ?? 0, ...featureScores.sort((a, b) => b.visits - a.visits).map(({ feature }) => feature)];
}

/** Groups `states` by their label index for `feature`, in ascending order. */
function groupStatesByLabel(
  states: StateSummaries,
  feature: number | undefined,
): Map<number, StateSummaries> {
  const groups = Map.groupBy(states, ([state]) => (feature === undefined ? 0 : state[feature]));
  return new Map([...groups].sort(([a], [b]) => a - b));
}

function aggregateStates(states: StateSummaries, actionCount: number): PolicyGridCell | null {
  if (states.length === 0) return null;
  const visitsByAction = new Array<number>(actionCount).fill(0);
  let weightedValueSum = 0;
  for (const [, action, value, visitCount] of states) {
    visitsByAction[action] += visitCount;
    weightedValueSum += value * visitCount;
  }
  const visitCount = computeSum(visitsByAction);
  const action = visitsByAction.reduce((best, count, i) => (count > visitsByAction[best] ? i : best), 0);
  return {
    action,
    visitFraction: visitsByAction[action] / visitCount,
    value: weightedValueSum / visitCount,
    visitCount,
  };
}
