// Replicates a `TrainingContext` on the worker threads of a pool.
import type { ReturnBaselinesStorage } from "../../policies/return-baselines.ts";
import { listPluginPaths, loadPlugins } from "../setup/plugins.ts";
import { deserializeTask, serializeTask, type TaskData } from "../setup/task-data.ts";
import { importRunnerFactory, type LaneRunner, type RunnerSource } from "../threads/lane-runner.ts";
import { copySharedValue, type SharedValue, shareValue } from "../threads/shared-value.ts";
import type { LaneGroup, ThreadPool } from "../threads/thread-pool.ts";
import { OpponentPool } from "./opponent-pool.ts";
import type { TrainingConfig } from "./training.ts";
import { createTrainingContext, resolveTrainingConfig, type TrainingContext } from "./training-context.ts";
import type { PoolUpdate } from "./training-opponents.ts";

interface ReplicaSetup {
  readonly pluginPaths: readonly string[];
  readonly job: SharedValue<{ task: TaskData; config: TrainingConfig }>;
  readonly targetName: string | undefined;
  readonly source: RunnerSource;
}

type ReplicaMessage<Message> =
  | { readonly message: Message }
  | { readonly poolUpdates: SharedValue<PoolUpdate[]>; readonly baselines: ReturnBaselinesStorage };

/**
 * Creates a group whose workers call `source` with a replica of `context` and with `source.setup`. Before each run,
 * the replicas get the current opponents and baselines, which lanes may only read. A replica's learner is untrained.
 */
export function createLaneGroup<Request, Result, Message>(
  context: TrainingContext,
  pool: ThreadPool,
  runner: LaneRunner<Request, Result, Message>,
  source: RunnerSource,
  maxThreadCount?: number,
): LaneGroup<Request, Result, Message> {
  const { task, config, opponents, baselines } = context;
  const createSetup = (): ReplicaSetup => ({
    pluginPaths: listPluginPaths(),
    job: shareValue({
      task: serializeTask(task),
      config: { ...config, reward: config.reward.name, backend: config.backend?.name },
    }),
    targetName: opponents.target?.name,
    source,
  });
  const group = pool.createGroup(
    wrapRunner(runner),
    () => ({ moduleUrl: import.meta.url, exportName: createReplicaRunner.name, setup: createSetup() }),
    maxThreadCount,
  );
  let sentPolicyCounts = opponents.policyCounts.map(() => 0);
  let sentBaselines: ReturnBaselinesStorage | undefined;
  const updateReplicas = (): void => {
    if (pool.threadCount === 1) return;
    const { policyCounts } = opponents;
    if (baselines.storage === sentBaselines && policyCounts.join() === sentPolicyCounts.join()) return;
    sentBaselines = baselines.storage;
    group.broadcast({
      poolUpdates: shareValue(opponents.createUpdates(sentPolicyCounts)),
      baselines: sentBaselines,
    });
    sentPolicyCounts = policyCounts;
  };
  return {
    runLanes(laneCount, request) {
      updateReplicas();
      return group.runLanes(laneCount, request);
    },
    runTeam(request) {
      updateReplicas();
      return group.runTeam(request);
    },
    broadcast: (message) => group.broadcast({ message }),
    close: group.close,
  };
}

/** Creates the runner of a worker thread. */
export async function createReplicaRunner<Request, Result, Message>(
  setup: ReplicaSetup,
): Promise<LaneRunner<Request, Result, ReplicaMessage<Message>>> {
  const { pluginPaths, targetName, source } = setup;
  for (const path of pluginPaths) await loadPlugins([path]);
  const job = copySharedValue(setup.job);
  const task = await deserializeTask(job.task);
  const target =
    targetName === undefined ? undefined : new OpponentPool(task.environment.definition, targetName);
  const replica = createTrainingContext(task, await resolveTrainingConfig(job.config), target);
  const createRunner =
    await importRunnerFactory<
      (context: TrainingContext, setup: unknown) => Promise<LaneRunner<Request, Result, Message>>
    >(source);
  return wrapRunner(await createRunner(replica, source.setup), replica);
}

function wrapRunner<Request, Result, Message>(
  runner: LaneRunner<Request, Result, Message>,
  replica?: TrainingContext,
): LaneRunner<Request, Result, ReplicaMessage<Message>> {
  return {
    runLane: (index, request) => runner.runLane(index, request),
    receive(update) {
      if ("message" in update) runner.receive?.(update.message);
      else if (replica !== undefined) {
        replica.opponents.applyUpdates(copySharedValue(update.poolUpdates));
        replica.baselines.storage = update.baselines;
      }
    },
  };
}
