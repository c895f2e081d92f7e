import { DatabaseSync, type StatementSync } from "node:sqlite";
import type { Database, Statement, Write } from "./database.ts";

/** The time to wait for another process's transaction. */
const BUSY_TIMEOUT_MS = 5_000;
/** Holds the indexes and the rows of about 10,000 running sessions. */
const CACHE_KIBIBYTES = 24_000;

export interface SqliteOptions {
  readonly directory?: string;
  readonly readOnly?: boolean;
  /** Called after the database is closed. */
  readonly onClose?: () => Promise<void>;
}

/** All calls are synchronous, so no query can see an open transaction's changes. */
export class SqliteDatabase implements Database {
  readonly label: string;
  readonly directory: string | undefined;
  private readonly connection: DatabaseSync;
  private readonly preparedStatements = new Map<string, StatementSync>();
  private readonly onClose: SqliteOptions["onClose"];

  /** @param path A file, or ":memory:". */
  constructor(path: string, { directory, readOnly = false, onClose }: SqliteOptions = {}) {
    this.label = directory ?? path;
    this.directory = directory;
    this.onClose = onClose;
    this.connection = new DatabaseSync(path, { readOnly, timeout: BUSY_TIMEOUT_MS });
    if (readOnly) return;
    try {
      // FULL syncs the write-ahead log at each commit. On macOS, only `fullfsync` flushes the drive's cache.
      this.connection.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
      this.connection.exec(`PRAGMA cache_size = -${CACHE_KIBIBYTES}`);
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  async queryRows<Row>({ sql, parameters = [] }: Statement): Promise<Row[]> {
    return this.prepareStatement(sql).all(...parameters) as Row[];
  }

  async commitWrites(writes: readonly Write[]): Promise<boolean[]> {
    const { connection } = this;
    connection.exec("BEGIN IMMEDIATE");
    try {
      const results = writes.map(({ guard, effects = [] }) => {
        if (guard !== undefined && this.runStatement(guard) === 0) return false;
        for (const effect of effects) this.runStatement(effect);
        return true;
      });
      connection.exec("COMMIT");
      return results;
    } finally {
      // Some errors, such as a full disk, roll back automatically.
      if (connection.isTransaction) connection.exec("ROLLBACK");
    }
  }

  async close(): Promise<void> {
    this.connection.close();
    await this.onClose?.();
  }

  /** Returns the number of changed rows. */
  private runStatement({ sql, parameters = [] }: Statement): number {
    return Number(this.prepareStatement(sql).run(...parameters).changes);
  }

  private prepareStatement(sql: string): StatementSync {
    // In SQLite, `$1` is a named parameter, and `?1` a positional one.
    return this.preparedStatements.getOrInsertComputed(sql, () =>
      this.connection.prepare(sql.replaceAll("$", "?")),
    );
  }
}
