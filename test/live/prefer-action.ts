import type { Policy, TablePolicy } from "../../policies/file/policy.ts";

/** Returns a copy of a table that, in each of its states, takes the first legal action of `labels`, or else any. */
export function preferAction(policy: Policy, ...labels: string[]): Policy {
  const values = policy.actions.labels.map((label) => labels.toReversed().indexOf(label) + 1);
  const table = (policy as TablePolicy).table.map((row) => ({
    ...row,
    values,
    visits: values.map(() => 100),
  }));
  return { ...policy, table } as Policy;
}
