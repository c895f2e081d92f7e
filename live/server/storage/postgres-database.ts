import { Client, Pool, type PoolClient, type QueryResult, TypeOverrides, types } from "pg";
import { InputError } from "../../../src/errors.ts";
import type { Database, Statement, Write } from "./database.ts";

/** The time limit for a connection attempt, for a query, and for a pause within a transaction. */
const TIMEOUT_MS = 5_000;

const BEGIN: readonly Statement[] = [
  // The guards rely on this level: they wait for a concurrent change to their row, and then test it again.
  "BEGIN ISOLATION LEVEL READ COMMITTED",
  // A stalled instance must not keep its locks.
  `SET LOCAL idle_in_transaction_session_timeout = ${TIMEOUT_MS}`,
  // Any other value already waits for the flush.
  "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'",
].map((sql) => ({ sql }));
/** The key is "negym" in ASCII. */
const LOCK_EFFECTS: Statement = { sql: "SELECT pg_advisory_xact_lock(474147682669)" };
const COMMIT: Statement = { sql: "COMMIT" };

/** Connects on demand, so it recovers from an outage. A transaction takes two round trips, whatever its size. */
export class PostgresDatabase implements Database {
  readonly label: string;
  private readonly pool: Pool;
  private readonly statementNames = new Map<string, string>();

  /** @throws InputError if `url` is invalid. The message does not contain `url`. */
  constructor(url: string) {
    this.label = formatLabel(url);
    const numericTypes = new TypeOverrides();
    numericTypes.setTypeParser(types.builtins.INT8, Number);
    this.pool = new Pool({
      connectionString: url,
      fallback_application_name: "negym",
      pipeline: true,
      keepAlive: true,
      connectionTimeoutMillis: TIMEOUT_MS,
      query_timeout: TIMEOUT_MS,
      types: numericTypes,
    });
    // A lost connection emits an error, which would end the process. Its queries are rejected too.
    this.pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  queryRows<Row>(statement: Statement): Promise<Row[]> {
    return this.withClient(async (client) => (await this.runStatements(client, [statement]))[0].rows);
  }

  commitWrites(writes: readonly Write[]): Promise<boolean[]> {
    return this.withClient(async (client) => {
      const guards = writes.flatMap(({ guard }) => guard ?? []);
      const guardResults = await this.runStatements(client, [...BEGIN, ...guards]);
      let index = BEGIN.length;
      const results = writes.map(({ guard }) => guard === undefined || guardResults[index++].rowCount !== 0);
      const effects = writes.flatMap(({ effects = [] }, i) => (results[i] ? effects : []));
      await this.runStatements(client, effects.length === 0 ? [COMMIT] : [LOCK_EFFECTS, ...effects, COMMIT]);
      return results;
    });
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  /** Sends all `statements` without waiting for a result. */
  private runStatements(client: PoolClient, statements: readonly Statement[]): Promise<QueryResult[]> {
    const { statementNames } = this;
    const { stream } = (client as PoolClient & Client).connection;
    // The driver would make a system call for each statement.
    stream.cork();
    const results = statements.map(({ sql, parameters = [] }) => {
      const name = statementNames.getOrInsertComputed(sql, () => `negym_${statementNames.size}`);
      return client.query({ name, text: sql, values: [...parameters] });
    });
    stream.uncork();
    return Promise.all(results);
  }

  /** After an error, the connection is discarded, which rolls back its transaction. */
  private async withClient<Result>(operation: (client: PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    try {
      const result = await operation(client);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }
}

/** Formats the address that the driver reads from `url`, without the user, the password and the parameters. */
function formatLabel(url: string): string {
  const createError = (code = ""): InputError =>
    new InputError(
      `data is not a valid PostgreSQL URL${code}; expected postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded`,
    );
  // With an unescaped /, ? or # in the password, parts of it would be read as the host and the database.
  if (/:\/\/.*[/?#].*@/s.test(url)) throw createError();
  try {
    const { host, port, database = "" } = new Client(url);
    return `postgres://${host}:${port}/${database}`;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw createError(code && ` (${code})`);
  }
}
