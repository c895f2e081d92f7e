import { extname } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { getErrorMessage } from "../../src/errors.ts";
import type { Coroutine } from "../../src/maybe-promise.ts";
import { CELL, ControlBlock, MAX_LANE_COUNT } from "./control-block.ts";
import { type AnyRunner, type LaneOutcome, runAssignment, unwrapOutcomes } from "./lane-execution.ts";
import type { LaneRunner, RunnerSource } from "./lane-runner.ts";
import type { Command, Reply, WorkerData } from "./worker-entry.ts";
import { WORKER_THREAD_OPTIONS } from "./worker-options.ts";

/** One `LaneRunner` on each thread of a pool. With one thread, every method is synchronous. */
export interface LaneGroup<Request, Result, Message = never> {
  /**
   * Runs each lane once, and returns the results in lane order. An idle thread steals the lanes of a busy or a
   * starting neighbour, so a lane's result must depend only on its index, `request` and shared state.
   */
  runLanes(laneCount: number, request: Request): Coroutine<Result[]>;
  /** Runs `request` once on each thread that has started: the team. The caller's thread has index 0. */
  runTeam(request: Request): Coroutine<Result[]>;
  /** Passes `message` to every runner's `receive`, before its next lane. */
  broadcast(message: Message): void;
  /** Releases the workers' runners. */
  close(): void;
}

interface WorkerHandle {
  readonly worker: Worker;
  readonly port: MessagePort;
  lastReply: Omit<Reply, "outcomes">;
}

const WORKER_ENTRY = new URL(`worker-entry${extname(import.meta.url)}`, import.meta.url);

/** The threads of one job: the caller's, and workers that start with the first group. Run one request at a time. */
export class ThreadPool {
  readonly threadCount: number;
  private readonly control = new ControlBlock();
  private readonly workers: WorkerHandle[] = [];
  private lastGroupId = 0;
  private lastRunId = 0;

  constructor(threadCount = 1) {
    this.threadCount = threadCount;
  }

  /** The CPU time of the worker threads. */
  get workerCpuSeconds(): number {
    return this.workers.reduce((sum, { lastReply }) => sum + lastReply.cpuSeconds, 0);
  }

  /**
   * @param runner The runner of the caller's thread.
   * @param getSource Is called only if there are workers.
   * @param maxThreadCount The most threads that the group can keep busy.
   */
  createGroup<Request, Result, Message>(
    runner: LaneRunner<Request, Result, Message>,
    getSource: () => RunnerSource,
    maxThreadCount = MAX_LANE_COUNT,
  ): LaneGroup<Request, Result, Message> {
    const groupId = ++this.lastGroupId;
    const workerCount = Math.min(this.threadCount, maxThreadCount) - 1;
    while (this.workers.length < workerCount) this.workers.push(this.startWorker());
    const workers = this.workers.slice(0, workerCount);
    const source = workerCount > 0 ? getSource() : undefined;
    if (source !== undefined) this.sendCommands(workers, () => ({ kind: "open", groupId, source }));
    const runRequest = (laneCount: number | undefined, request: Request): Coroutine<Result[]> =>
      this.runRequest(runner as AnyRunner, groupId, workers, laneCount, request) as Coroutine<Result[]>;
    return {
      runLanes: runRequest,
      runTeam: (request) => runRequest(undefined, request),
      broadcast: (message) => {
        this.sendCommands(workers, () => ({ kind: "broadcast", groupId, message }));
        runner.receive?.(message);
      },
      close: () => this.sendCommands(workers, () => ({ kind: "close", groupId })),
    };
  }

  /** Stops the workers, also in the middle of a request. */
  async close(): Promise<void> {
    await Promise.all(this.workers.map(({ worker }) => worker.terminate()));
  }

  private *runRequest(
    runner: AnyRunner,
    groupId: number,
    groupWorkers: readonly WorkerHandle[],
    laneCount: number | undefined,
    request: unknown,
  ): Coroutine<unknown[]> {
    const { control } = this;
    if (control.failure !== undefined) throw control.failure;
    // A team leaves out the workers that are still starting. Lanes need no such wait: a worker claims what is left.
    this.receiveOutcomes();
    const workers = groupWorkers.filter(
      ({ lastReply }) => laneCount !== undefined || lastReply.lastOpenedGroupId >= groupId,
    );
    const threadCount = workers.length + 1;
    const assignment = { runId: ++this.lastRunId, request, threadIndex: 0, threadCount, laneCount };
    this.sendCommands(workers, (index) => ({
      kind: "run",
      groupId,
      assignment: { ...assignment, threadIndex: index + 1 },
    }));
    const outcomes = yield* runAssignment(runner, control, assignment);
    for (;;) {
      const replyCount = control.getValue(CELL.REPLY_COUNT);
      outcomes.push(...this.receiveOutcomes());
      if (outcomes.length === (laneCount ?? threadCount)) return unwrapOutcomes(outcomes);
      yield* control.waitForChange(CELL.REPLY_COUNT, replyCount);
    }
  }

  private sendCommands(workers: readonly WorkerHandle[], createCommand: (index: number) => Command): void {
    for (const [index, { port }] of workers.entries()) port.postMessage(createCommand(index));
    if (workers.length > 0) this.control.signalChange(CELL.COMMAND_COUNT);
  }

  private receiveOutcomes(): LaneOutcome[] {
    const outcomes: LaneOutcome[] = [];
    for (const handle of this.workers) {
      for (let entry = receiveMessageOnPort(handle.port); entry; entry = receiveMessageOnPort(handle.port)) {
        const reply: Reply = entry.message;
        handle.lastReply = reply;
        outcomes.push(...reply.outcomes);
      }
    }
    return outcomes;
  }

  private startWorker(): WorkerHandle {
    const { control } = this;
    const { port1: port, port2: workerPort } = new MessageChannel();
    const worker = new Worker(WORKER_ENTRY, {
      workerData: { port: workerPort, controlCells: control.cells } satisfies WorkerData,
      transferList: [workerPort],
      ...WORKER_THREAD_OPTIONS,
    });
    worker.on("error", (cause) => {
      control.failure ??= new Error(`a worker thread failed: ${getErrorMessage(cause)}`, { cause });
    });
    worker.on("exit", (exitCode) => {
      control.failure ??= new Error(`a worker thread exited with code ${exitCode}`);
    });
    worker.unref();
    return { worker, port, lastReply: { lastOpenedGroupId: 0, cpuSeconds: 0 } };
  }
}
