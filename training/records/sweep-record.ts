import { join } from "node:path";
import { z } from "zod";
import { withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { parseVersioned } from "../../src/parsing/versioned.ts";
import { readSourceFile } from "../support/read-file.ts";
import { SWEEP_FILE } from "../support/run-files.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";
import {
  getBestBaselineComparisons,
  getFeaturedAgents,
  sortHeldOutFirst,
  sortRowsByUtility,
} from "../tournament/leaderboard-summary.ts";
import { ESTIMATE, TRAINING_RUN } from "./record.ts";

export const SWEEP_FORMAT = "negotiation-gym/sweep";
export const SWEEP_VERSION = 1;

const SWEEP_ROW = z.object({
  /** The name of the point's directory. */
  point: z.string(),
  /** In the order of the record's `swept`. */
  values: z.array(z.string()),
  leaderboard: z.string(),
  agent: z.string(),
  utility: ESTIMATE,
  agreementRate: z.number(),
  /** The agent's best baseline. `margin` is the relative lead over that baseline. */
  rival: z.string().nullable(),
  margin: ESTIMATE.nullable(),
});

const SWEEP_RECORD = z
  .object({
    format: z.literal(SWEEP_FORMAT),
    version: z.literal(SWEEP_VERSION),
    command: z.enum(["train", "bench"]),
    swept: z.array(z.string()).min(1),
    rows: z.array(SWEEP_ROW).min(1),
    /** The rows of the held-out leaderboards that the options did not request. Version 0.1.0 had none. */
    heldOutRows: z.array(SWEEP_ROW).optional(),
    /** The training runs of the best rows, each named after its point. */
    runs: z.array(TRAINING_RUN),
    /** The notes of the sweep's result. Records from version 0.1.0 have none. */
    notes: z.array(z.string()).optional(),
  })
  .refine(
    ({ swept, rows, heldOutRows = [] }) =>
      [...rows, ...heldOutRows].every(({ values }) => values.length === swept.length),
    "a row needs a value for each swept option",
  );

/** One agent at one point of a sweep. */
export type SweepRow = z.output<typeof SWEEP_ROW>;

/** The content of sweep.json, and all that a sweep's report needs. */
export type SweepRecord = z.output<typeof SWEEP_RECORD>;

/** The rows of a sweep's record or result. */
export interface SweepRows {
  readonly rows: readonly SweepRow[];
  readonly heldOutRows?: readonly SweepRow[];
}

/** Creates a point's rows: one for each trained or user-supplied agent, or for every agent if there is none. */
export function createSweepRows(
  point: Pick<SweepRow, "point" | "values">,
  leaderboards: readonly Leaderboard[],
): SweepRow[] {
  return leaderboards.flatMap((leaderboard) => {
    const featuredAgents = getFeaturedAgents(leaderboard);
    const comparisons = getBestBaselineComparisons(leaderboard);
    const includesAllAgents = leaderboard.agents.every(({ kind }) => kind === "fixed");
    return sortRowsByUtility(leaderboard)
      .filter(({ name }) => includesAllAgents || featuredAgents.includes(name))
      .map(({ name, utility, interval, agreementRate }) => {
        const { rival = null, margin = null } = comparisons.find(({ agent }) => agent === name) ?? {};
        const metrics = { utility: { value: utility, interval }, agreementRate, rival, margin };
        return { ...point, leaderboard: leaderboard.title, agent: name, ...metrics };
      });
  });
}

/** Groups all rows by leaderboard, with held-out scores first. A leaderboard that some points lack comes after the others. */
export function groupSweepRows({ rows, heldOutRows = [] }: SweepRows): SweepRow[][] {
  const countPoints = (group: readonly SweepRow[]): number => new Set(group.map(({ point }) => point)).size;
  const groups = [...Map.groupBy([...rows, ...heldOutRows], ({ leaderboard }) => leaderboard)].map(
    ([title, group]) => ({
      title,
      group,
    }),
  );
  return sortHeldOutFirst(groups)
    .map(({ group }) => group)
    .sort((a, b) => countPoints(b) - countPoints(a));
}

/** Formats a point's values, such as "lambda 0.5, rounds 20". */
export function formatPointName({ values }: Pick<SweepRow, "values">, swept: readonly string[]): string {
  return swept.map((key, i) => `${key} ${values[i]}`).join(", ");
}

/** Reads and validates the record in a sweep's output directory. */
export async function loadSweep(directory: string): Promise<SweepRecord> {
  const { name, bytes } = await readSourceFile(join(directory, SWEEP_FILE), LIMITS.policyBytes);
  return withErrorContext(name, () =>
    parseWithSchema(SWEEP_RECORD, parseVersioned(bytes, SWEEP_FORMAT, SWEEP_VERSION)),
  );
}
