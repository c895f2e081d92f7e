// npm run pretrain -- network|table [--seed N] [--out FILE] [--workers N]
// Trains a bundled policy. `train` with the same options gives the same one, and then scores it.
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Policy } from "../policies/file/policy.ts";
import { formatPolicy } from "../policies/file/serialize.ts";
import { assertIntegerInRange, lookUpByName } from "../src/errors.ts";
import { LIMITS } from "../src/limits.ts";
import { resolveThreadCount } from "../training/jobs/dispatcher.ts";
import { Trainer } from "../training/learning/trainer.ts";
import { createTrainingConfig } from "../training/learning/training.ts";
import { resolveTask } from "../training/setup/make-env.ts";
import type { TrainOptions } from "../training/setup/options.ts";
import { computeSum } from "../training/statistics/scores.ts";
import { PACKAGE_ROOT } from "../training/support/package.ts";
import { writeAtomically } from "../training/support/write-file.ts";
import { ThreadPool } from "../training/threads/thread-pool.ts";

export type PretrainingOptions = TrainOptions & { readonly algorithm: string };

const DIRECTORY = join(PACKAGE_ROOT, "pretrained");
const MIN_STATE_VISIT_COUNT = 50;
const TASK = { scenario: "varied:0-499", rounds: "10-200" } as const;
const OPPONENTS = ["league", join(DIRECTORY, "opponents")];

export const PRETRAINING_OPTIONS: Readonly<Record<string, PretrainingOptions>> = {
  network: {
    ...TASK,
    opponents: OPPONENTS,
    algorithm: "ppo",
    observation: "front",
    rollout: 16_384,
    episodes: 1_000_000,
  },
  table: {
    ...TASK,
    opponents: ["population", ...OPPONENTS],
    algorithm: "q-learning",
    observation: "front-bins",
    episodes: 3_000_000,
  },
};

/** Trains one policy. To halve a table's file, its values are rounded and its rarest states are left to the fallback. */
export async function pretrainPolicy(
  options: PretrainingOptions,
  seed: number,
  pool?: ThreadPool,
): Promise<Policy> {
  const task = await resolveTask(options);
  const trainer = await Trainer.create(
    task,
    createTrainingConfig(options, options.algorithm, "utility", seed),
    undefined,
    pool,
  );
  const { policy } = await trainer.finish();
  if (!("table" in policy)) return policy;
  const roundValue = (value: number): number => Number(value.toFixed(4));
  const rows = policy.table.filter(({ visits }) => computeSum(visits) >= MIN_STATE_VISIT_COUNT);
  return { ...policy, table: rows.map((row) => ({ ...row, values: row.values.map(roundValue) })) };
}

if (import.meta.main) {
  const { values, positionals } = parseArgs({
    options: { seed: { type: "string", default: "0" }, out: { type: "string" }, workers: { type: "string" } },
    allowPositionals: true,
  });
  const [name] = positionals;
  const workers =
    values.workers && assertIntegerInRange("workers", Number(values.workers), 1, LIMITS.threads);
  const pool = new ThreadPool(resolveThreadCount(workers || undefined));
  const policy = await pretrainPolicy(
    lookUpByName("policy", name, PRETRAINING_OPTIONS),
    Number(values.seed),
    pool,
  );
  await pool.close();
  writeAtomically(values.out ?? join(DIRECTORY, `${name}.json`), formatPolicy(policy));
}
