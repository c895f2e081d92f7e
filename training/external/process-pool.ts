import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../src/errors.ts";
import { AgentProcess } from "./agent-process.ts";
import { PROTOCOL_VERSION } from "./protocol.ts";
import type { TemporaryDirectory } from "./reaper.ts";

/** Starting a JVM or importing a framework can take far longer than a turn. */
const MIN_STARTUP_TIMEOUT_SECONDS = 60;

/** A storage directory and the process that uses it. A process that fails is replaced, and the directory stays. */
interface Slot {
  process: AgentProcess | undefined;
  isBusy: boolean;
}

/** A process on loan for one session. */
export interface ProcessLease {
  readonly process: AgentProcess;
  release(): void;
}

/** The processes of one external agent: one for each party that it plays at the same time. */
export class ProcessPool {
  private readonly command: readonly string[];
  private readonly directory: TemporaryDirectory;
  private readonly timeoutSeconds: number;
  private readonly slots: Slot[] = [];

  constructor(command: readonly string[], directory: TemporaryDirectory, timeoutSeconds: number) {
    this.command = command;
    this.directory = directory;
    this.timeoutSeconds = Math.max(timeoutSeconds, MIN_STARTUP_TIMEOUT_SECONDS);
  }

  /** Returns an idle process, and starts one if there is none. @throws InputError If it fails to start. */
  async acquire(): Promise<ProcessLease> {
    const { slots } = this;
    let index = slots.findIndex(({ isBusy }) => !isBusy);
    if (index < 0) index = slots.push({ process: undefined, isBusy: false }) - 1;
    const slot = slots[index];
    const release = (): void => {
      slot.isBusy = false;
    };
    slot.isBusy = true;
    if (slot.process?.isRunning) return { process: slot.process, release };
    try {
      const storage = join(this.directory.path, `storage-${index}`);
      mkdirSync(storage, { recursive: true });
      const process = new AgentProcess(this.command);
      slot.process = process;
      const { version } = await process.request(
        { type: "hello", version: PROTOCOL_VERSION, storage },
        "hello",
        this.timeoutSeconds,
      );
      if (version === PROTOCOL_VERSION) return { process, release };
      await process.close();
      throw new InputError(`expected protocol version ${PROTOCOL_VERSION}, got ${version}`);
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Stops every process. The pool can be used again. */
  async close(): Promise<void> {
    await Promise.all(this.slots.splice(0).map(({ process }) => process?.close()));
  }
}
