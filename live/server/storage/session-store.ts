// The SQL of the sessions. Several instances may share the tables, so each change is conditional on the stored row.
import type { Status } from "../../contract.ts";
import { type SqlValue, type Statement, sql } from "./database.ts";
import type { Storage } from "./storage.ts";

export const SESSION_STATUSES = [
  "running",
  "deal",
  "walkaway",
  "deadline",
  "expired",
] as const satisfies Status[];

export type SessionCounts = Readonly<Record<Status, number>>;

/** The columns that a move changes. */
export interface SessionProgress {
  readonly status: Status;
  /** While a session runs, this is its version for optimistic concurrency. */
  readonly turnCount: number;
  readonly updatedAt: number;
  /** The JSON of a `SessionResult`, once the session has ended. */
  readonly result: string | null;
  /** The JSON of a `SessionState`. */
  readonly state: string;
}

/** The columns that only a session opened by the operator has. */
export interface OperatorColumns {
  readonly reference: string | null;
  readonly idempotencyKey: string | null;
  /** The digest of the request that opened the session. */
  readonly requestDigest: string | null;
  readonly tokenSalt: string | null;
  readonly tokenHash: string | null;
}

export const NO_OPERATOR_COLUMNS: OperatorColumns = {
  reference: null,
  idempotencyKey: null,
  requestDigest: null,
  tokenSalt: null,
  tokenHash: null,
};

export interface SessionRow extends SessionProgress, OperatorColumns {
  readonly id: string;
  readonly agentId: string;
  readonly createdAt: number;
}

/** The sort key of a page's last session, so deletions and restarts do not shift later pages. */
export type Cursor = Pick<SessionRow, "updatedAt" | "id">;

export interface SessionFilter {
  readonly statuses: readonly Status[];
  readonly reference?: string;
}

const SELECT_SESSIONS = `SELECT id, agent_id AS "agentId", status, turn_count AS "turnCount", created_at AS "createdAt",
  updated_at AS "updatedAt", reference, idempotency_key AS "idempotencyKey", request_digest AS "requestDigest",
  token_salt AS "tokenSalt", token_hash AS "tokenHash", result, state FROM negym_sessions`;
const SELECT_BY_ID = `${SELECT_SESSIONS} WHERE id = $1`;
const SELECT_BY_KEY = `${SELECT_SESSIONS} WHERE idempotency_key = $1`;

/** Small enough that processing one page does not delay requests for long. */
const SCAN_PAGE_SIZE = 100;

export class SessionStore {
  private readonly storage: Storage;

  constructor(storage: Storage) {
    this.storage = storage;
  }

  async findSession(id: string): Promise<SessionRow | undefined> {
    // PostgreSQL fails on a text with a NUL.
    if (id.includes("\0")) return undefined;
    return (await this.storage.queryRows<SessionRow>({ sql: SELECT_BY_ID, parameters: [id] }))[0];
  }

  async findSessionByKey(idempotencyKey: string): Promise<SessionRow | undefined> {
    return (
      await this.storage.queryRows<SessionRow>({ sql: SELECT_BY_KEY, parameters: [idempotencyKey] })
    )[0];
  }

  /** Returns the first `limit` matching sessions after `cursor`, in the order of their last changes. */
  listSessions(
    { statuses, reference }: SessionFilter,
    limit: number,
    cursor?: Cursor,
  ): Promise<SessionRow[]> {
    const parameters: SqlValue[] = [cursor?.updatedAt ?? -1, cursor?.id ?? "", limit];
    const addParameter = (value: string): string => `$${parameters.push(value)}`;
    // The unary plus keeps SQLite from scanning all sessions of a status for one reference.
    const condition =
      reference === undefined
        ? "(updated_at, id) > ($1, $2)"
        : `(+updated_at, id) > ($1, $2) AND reference = ${addParameter(reference)}`;
    const order = 'ORDER BY "updatedAt", id LIMIT $3';
    // One scan for each status uses the index on (status, updated_at, id).
    const scans = statuses.map(
      (status, index) =>
        `SELECT * FROM (${SELECT_SESSIONS} WHERE status = ${addParameter(status)} AND ${condition} ${order}) AS scan_${index}`,
    );
    return this.storage.queryRows({ sql: `${scans.join(" UNION ALL ")} ${order}`, parameters });
  }

  /** Yields pages of the matching sessions whose last change is at or before `latestTime`, oldest first. */
  async *scanSessions(filter: SessionFilter, latestTime: number): AsyncGenerator<SessionRow[]> {
    for (let cursor: Cursor | undefined, isComplete = false; !isComplete;) {
      const page = (await this.listSessions(filter, SCAN_PAGE_SIZE, cursor)).filter(
        ({ updatedAt }) => updatedAt <= latestTime,
      );
      isComplete = page.length < SCAN_PAGE_SIZE;
      cursor = page.at(-1);
      yield page;
    }
  }

  async readCounts(): Promise<SessionCounts> {
    const rows = await this.storage.queryRows<{ status: Status; count: number }>(
      sql`SELECT status, session_count AS count FROM negym_session_counts`,
    );
    const counts = { running: 0, deal: 0, walkaway: 0, deadline: 0, expired: 0 };
    for (const { status, count } of rows) counts[status] = count;
    return counts;
  }

  /** Rebuilds the counts from the sessions, which an import or an administrator may have changed. */
  async recountSessions(): Promise<void> {
    await this.storage.commitWrite("", {
      effects: [
        sql`DELETE FROM negym_session_counts`,
        sql`INSERT INTO negym_session_counts SELECT status, COUNT(*) FROM negym_sessions GROUP BY status`,
      ],
    });
  }

  /** Stores a new session. Returns false if its idempotency key is taken. */
  insertSession(row: SessionRow): Promise<boolean> {
    return this.storage.commitWrite(row.idempotencyKey ?? row.id, {
      guard: createInsertStatement(row, "ON CONFLICT DO NOTHING"),
      effects: [createCountStatement(row.status, 1)],
    });
  }

  /** Stores a session unless a copy with as many moves is stored. Call `recountSessions` afterwards. */
  importSession(row: SessionRow): Promise<boolean> {
    const onConflict = `ON CONFLICT (id) DO UPDATE SET agent_id = excluded.agent_id, status = excluded.status,
      turn_count = excluded.turn_count, updated_at = excluded.updated_at, result = excluded.result, state = excluded.state
      WHERE negym_sessions.turn_count < excluded.turn_count`;
    return this.storage.commitWrite(row.id, { guard: createInsertStatement(row, onConflict) });
  }

  /**
   * Stores `progress` if the session is still running with `expectedTurnCount` moves, and returns whether it was.
   * @param effects Statements that must be applied exactly if the update is.
   */
  updateSession(
    id: string,
    expectedTurnCount: number,
    { status, turnCount, updatedAt, result, state }: SessionProgress,
    effects: readonly Statement[],
  ): Promise<boolean> {
    return this.storage.commitWrite(id, {
      guard: sql`UPDATE negym_sessions
        SET status = ${status}, turn_count = ${turnCount}, updated_at = ${updatedAt}, result = ${result}, state = ${state}
        WHERE id = ${id} AND turn_count = ${expectedTurnCount} AND result IS NULL`,
      effects:
        status === "running"
          ? effects
          : [createCountStatement("running", -1), createCountStatement(status, 1), ...effects],
    });
  }

  /** Deletes a session if it has the given status, and returns whether it had. */
  deleteSession({ id, status }: Pick<SessionRow, "id" | "status">): Promise<boolean> {
    return this.storage.commitWrite(id, {
      guard: sql`DELETE FROM negym_sessions WHERE id = ${id} AND status = ${status}`,
      effects: [createCountStatement(status, -1)],
    });
  }
}

function createInsertStatement(row: SessionRow, onConflict: string): Statement {
  const { sql: text, parameters } = sql`INSERT INTO negym_sessions
    (id, agent_id, status, turn_count, created_at, updated_at, reference, idempotency_key, request_digest, token_salt,
      token_hash, result, state)
    VALUES (${row.id}, ${row.agentId}, ${row.status}, ${row.turnCount}, ${row.createdAt}, ${row.updatedAt},
      ${row.reference}, ${row.idempotencyKey}, ${row.requestDigest}, ${row.tokenSalt}, ${row.tokenHash}, ${row.result},
      ${row.state})`;
  return { sql: `${text} ${onConflict}`, parameters };
}

function createCountStatement(status: Status, change: number): Statement {
  return sql`INSERT INTO negym_session_counts VALUES (${status}, ${change})
    ON CONFLICT (status) DO UPDATE SET session_count = negym_session_counts.session_count + excluded.session_count`;
}
