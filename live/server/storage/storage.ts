import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { getErrorMessage } from "../../../src/errors.ts";
import { type Database, type Statement, sql, type Write } from "./database.ts";

/** A failure of the database. The message is the cause, which is for the operator only. */
export class StorageError extends Error {
  override readonly name = "StorageError";
}

export interface StorageListener {
  /** Called when the first operation fails, with its cause, and with `undefined` when a write succeeds again. */
  onHealthChange(cause: string | undefined): void;
  onCommit(seconds: number): void;
}

interface PendingWrite extends PromiseWithResolvers<boolean> {
  readonly key: string;
  readonly write: Write;
}

/** Adds group commit and health tracking to a database. All methods reject with a `StorageError`. */
export class Storage {
  readonly database: Database;
  listener: StorageListener | undefined;
  private pendingWrites: PendingWrite[] = [];
  /** Resolves when no write is pending. */
  private flushing: Promise<void> | undefined;
  private isFailing = false;
  private isClosed = false;

  constructor(database: Database) {
    this.database = database;
  }

  async queryRows<Row>(statement: Statement): Promise<Row[]> {
    this.assertOpen();
    try {
      return await this.database.queryRows<Row>(statement);
    } catch (error) {
      throw this.recordFailure(error);
    }
  }

  /**
   * Resolves when `write` is durable, with whether it was applied. Concurrent writes share one transaction.
   * @param key Identifies the guard's row. Guards run in the order of their keys, so that instances cannot deadlock.
   */
  async commitWrite(key: string, write: Write): Promise<boolean> {
    this.assertOpen();
    const { promise, resolve, reject } = Promise.withResolvers<boolean>();
    this.pendingWrites.push({ key, write, promise, resolve, reject });
    this.flushing ??= this.flushWrites();
    return promise;
  }

  /** Rejects unless the database is reachable. After a failure, also tests that it can be written. */
  async checkHealth(): Promise<void> {
    if (this.isFailing)
      await this.commitWrite("", { effects: [sql`UPDATE negym_schema SET checked_at = ${Date.now()}`] });
    else await this.queryRows(sql`SELECT version FROM negym_schema`);
  }

  /** Waits for the pending writes, and closes the database. */
  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    await this.flushing;
    await this.database.close();
  }

  private async flushWrites(): Promise<void> {
    do {
      // The other requests that have already arrived join this transaction.
      await yieldToEventLoop();
      const batch = this.pendingWrites.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
      this.pendingWrites = [];
      await this.commitBatch(batch);
    } while (this.pendingWrites.length > 0);
    this.flushing = undefined;
  }

  private async commitBatch(batch: readonly PendingWrite[]): Promise<void> {
    const startTime = performance.now();
    let results: boolean[];
    try {
      results = await this.database.commitWrites(batch.map(({ write }) => write));
    } catch (cause) {
      const error = this.recordFailure(cause);
      for (const { reject } of batch) reject(error);
      return;
    }
    for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
    this.listener?.onCommit((performance.now() - startTime) / 1000);
    if (this.isFailing) this.listener?.onHealthChange(undefined);
    this.isFailing = false;
  }

  /** The original error is dropped, because a driver's errors can refer to its connection settings. */
  private recordFailure(error: unknown): StorageError {
    const cause = formatCause(error);
    if (!this.isFailing) this.listener?.onHealthChange(cause);
    this.isFailing = true;
    return new StorageError(cause);
  }

  private assertOpen(): void {
    if (this.isClosed) throw new StorageError("the server is shutting down");
  }
}

/** Formats a database's error. A failure to connect to any of several addresses has a code but no message. */
export function formatCause(error: unknown): string {
  return getErrorMessage(error) || `${(error as NodeJS.ErrnoException).code}`;
}
