import { runCoroutine } from "../../../src/maybe-promise.ts";
import { Trainer } from "../../../training/learning/trainer.ts";
import { createTrainingConfig } from "../../../training/learning/training.ts";
import { resolveTask } from "../../../training/setup/make-env.ts";
import { deserializeTask, serializeTask } from "../../../training/setup/task-data.ts";

/** Creates a job that is long enough for lanes, on new game objects. */
export async function createLaneJob(options) {
  const task = await resolveTask(options);
  const { algorithm = "q-learning", reward = "utility" } = options;
  const course = createTrainingConfig({ episodes: 200_000, ...options }, algorithm, reward, 3);
  return { kind: "learn", arena: serializeTask(task), course } as const;
}

/** Creates the trainer of `createLaneJob(options)`. */
export async function createLaneTrainer(options, snapshot?, pool?) {
  const { arena, course } = await createLaneJob(options);
  return Trainer.create(await deserializeTask(arena), course, snapshot, pool);
}

/** Runs `batchCount` batches of `episodeCount` episodes, and returns their totals with the final snapshot. */
export async function runBatches(trainer, batchCount: number, episodeCount: number) {
  const totals = [];
  for (let batch = 0; batch < batchCount; batch++)
    totals.push(await runCoroutine(trainer.runEpisodes(episodeCount)));
  return { totals, snapshot: trainer.createSnapshot() };
}
