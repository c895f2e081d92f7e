// The entry point of a `ThreadPool`'s worker thread.
import { type MessagePort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { runCoroutine } from "../../src/maybe-promise.ts";
import { startThreadCpuClock } from "../support/cpu.ts";
import { CELL, ControlBlock } from "./control-block.ts";
import { type AnyRunner, type Assignment, type LaneOutcome, runAssignment } from "./lane-execution.ts";
import { importRunnerFactory, type RunnerSource } from "./lane-runner.ts";

export interface WorkerData {
  readonly port: MessagePort;
  readonly controlCells: Int32Array;
}

export type Command = { readonly groupId: number } & (
  | { readonly kind: "open"; readonly source: RunnerSource }
  | { readonly kind: "broadcast"; readonly message: unknown }
  | { readonly kind: "run"; readonly assignment: Assignment }
  | { readonly kind: "close" }
);

export interface Reply {
  readonly outcomes: readonly LaneOutcome[];
  /** Groups open in the order of their ids. */
  readonly lastOpenedGroupId: number;
  readonly cpuSeconds: number;
}

const { port, controlCells }: WorkerData = workerData;
const control = new ControlBlock(controlCells);
const runners = new Map<number, AnyRunner>();
const getCpuSeconds = startThreadCpuClock();
let lastOpenedGroupId = 0;

function sendReply(outcomes: readonly LaneOutcome[]): void {
  port.postMessage({ outcomes, lastOpenedGroupId, cpuSeconds: getCpuSeconds() } satisfies Reply);
  control.signalChange(CELL.REPLY_COUNT);
}

async function executeCommand(command: Command): Promise<void> {
  const { groupId } = command;
  const runner = runners.get(groupId) as AnyRunner;
  if (command.kind === "open") {
    const createRunner = await importRunnerFactory<(setup: unknown) => Promise<AnyRunner>>(command.source);
    runners.set(groupId, await createRunner(command.source.setup));
    lastOpenedGroupId = groupId;
    sendReply([]);
  } else if (command.kind === "run")
    sendReply(await runCoroutine(runAssignment(runner, control, command.assignment)));
  else if (command.kind === "broadcast") runner.receive?.(command.message);
  else runners.delete(groupId);
}

// Polling the port after an atomic wait has a fraction of the latency of its `message` event.
for (;;) {
  const commandCount = control.getValue(CELL.COMMAND_COUNT);
  for (let entry = receiveMessageOnPort(port); entry; entry = receiveMessageOnPort(port))
    await executeCommand(entry.message);
  await runCoroutine(control.waitForChange(CELL.COMMAND_COUNT, commandCount));
}
