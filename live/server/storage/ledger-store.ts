// The SQL of the ledger: each counterpart's record, and the obligations that sessions have left.
import { randomUUID } from "node:crypto";
import { type AccountChange, applyAccountChange } from "../../../src/persuasion/account-change.ts";
import {
  EMPTY_ACCOUNT,
  type Obligation,
  type PlainAccount,
  settleObligation,
} from "../../../src/persuasion/plain-account.ts";
import { type SqlValue, type Statement, sql } from "./database.ts";
import type { Cursor } from "./session-store.ts";
import type { Storage } from "./storage.ts";

export interface StoredObligation extends Obligation {
  readonly id: string;
  readonly sessionId: string;
  /** The operator's id of the counterpart, or null if the session had none. */
  readonly counterpart: string | null;
  /** The other party's name within the session. */
  readonly partner: string;
  readonly updatedAt: number;
}

/** A record with more changes than this is compacted when it is read. */
const MAX_CHANGE_COUNT = 20;

const SELECT_OBLIGATIONS = `SELECT id, session_id AS "sessionId", counterpart, updated_at AS "updatedAt", partner, content
  FROM negym_obligations`;

/**
 * A record is stored as a log of changes, which sessions on any instance append without reading it. Text from a session
 * is stored as JSON, which escapes the characters that PostgreSQL rejects.
 */
export class LedgerStore {
  private readonly storage: Storage;

  constructor(storage: Storage) {
    this.storage = storage;
  }

  /** Returns the account with `counterpart`, or null if no session has changed it. */
  async findAccount(counterpart: string): Promise<PlainAccount | null> {
    const rows = await this.storage.queryRows<{ position: number; change: string }>(
      sql`SELECT position, change FROM negym_record_changes WHERE counterpart = ${counterpart} ORDER BY position`,
    );
    if (rows.length === 0) return null;
    const record = rows.reduce(
      (sum, { change }) => applyAccountChange(sum, parseChange(change)),
      EMPTY_ACCOUNT,
    );
    if (rows.length > MAX_CHANGE_COUNT)
      await this.compactChanges(counterpart, rows[rows.length - 1].position, record);
    const obligations = await this.listObligations(counterpart, Number.MAX_SAFE_INTEGER);
    return {
      ...record,
      obligations: obligations.map(({ debtor, kind, about }) => ({ debtor, kind, about })),
    };
  }

  /** Returns up to `limit` open obligations after `cursor`, oldest first. */
  listObligations(
    counterpart: string | undefined,
    limit: number,
    cursor?: Cursor,
  ): Promise<StoredObligation[]> {
    const filter = counterpart === undefined ? "" : "AND counterpart = $4";
    return this.queryObligations(
      `WHERE (updated_at, id) > ($1, $2) ${filter} ORDER BY updated_at, id LIMIT $3`,
      [cursor?.updatedAt ?? -1, cursor?.id ?? "", limit, ...(counterpart === undefined ? [] : [counterpart])],
    );
  }

  /** Settles an open obligation once. Returns how it is settled, or `undefined` if there is no such obligation. */
  async settleObligation(id: string, isKept: boolean): Promise<{ isKept: boolean } | undefined> {
    const [obligation] = await this.queryObligations("WHERE id = $1", [id]);
    if (obligation !== undefined) {
      const { counterpart } = obligation;
      const change = settleObligation({ ...EMPTY_ACCOUNT, obligations: [obligation] }, 0, isKept);
      await this.storage.commitWrite(id, {
        guard: sql`INSERT INTO negym_settlements VALUES (${id}, ${Number(isKept)}) ON CONFLICT DO NOTHING`,
        effects: [
          sql`DELETE FROM negym_obligations WHERE id = ${id}`,
          ...(counterpart === null ? [] : [createRecordStatement(counterpart, change)]),
        ],
      });
    }
    const [settlement] = await this.storage.queryRows<{ kept: number }>(
      sql`SELECT is_kept AS kept FROM negym_settlements WHERE obligation_id = ${id}`,
    );
    return settlement && { isKept: settlement.kept === 1 };
  }

  private async queryObligations(clauses: string, parameters: SqlValue[]): Promise<StoredObligation[]> {
    const rows = await this.storage.queryRows<StoredObligation & { content: string }>({
      sql: `${SELECT_OBLIGATIONS} ${clauses}`,
      parameters,
    });
    return rows.map(({ content, partner, ...row }) => ({
      ...row,
      partner: JSON.parse(partner),
      ...JSON.parse(content),
    }));
  }

  /** Replaces the changes up to `position` with their sum. Concurrent compactions give the same sum in any order. */
  private async compactChanges(counterpart: string, position: number, sum: PlainAccount): Promise<void> {
    await this.storage.commitWrite("", {
      effects: [
        sql`UPDATE negym_record_changes SET change = ${formatChange(sum)}
          WHERE counterpart = ${counterpart} AND position = ${position}`,
        sql`DELETE FROM negym_record_changes WHERE counterpart = ${counterpart} AND position < ${position}`,
      ],
    });
  }
}

/**
 * Creates the effects that book what a session did to its account with `partner`.
 * @param counterpart The operator's id of `partner`. Without one, only new obligations are stored.
 */
export function createLedgerStatements(
  sessionId: string,
  partner: string,
  counterpart: string | null,
  change: AccountChange,
): Statement[] {
  const formatContent = ({ debtor, kind, about }: Obligation): string =>
    JSON.stringify({ debtor, kind, about });
  const insertions = change.obligations.map(
    (obligation) => sql`INSERT INTO negym_obligations VALUES
      (${randomUUID()}, ${sessionId}, ${counterpart}, ${Date.now()}, ${JSON.stringify(partner)}, ${formatContent(obligation)})`,
  );
  if (counterpart === null) return insertions;
  const deletions = change.usedObligations.map(
    (obligation) => sql`DELETE FROM negym_obligations WHERE id = (SELECT id FROM negym_obligations
      WHERE counterpart = ${counterpart} AND content = ${formatContent(obligation)} ORDER BY updated_at, id LIMIT 1)`,
  );
  return [createRecordStatement(counterpart, change), ...deletions, ...insertions];
}

function createRecordStatement(counterpart: string, change: PlainAccount): Statement {
  return sql`INSERT INTO negym_record_changes
    SELECT CAST(${counterpart} AS TEXT), 1 + COALESCE(MAX(position), 0), CAST(${formatChange(change)} AS TEXT)
    FROM negym_record_changes WHERE counterpart = ${counterpart}`;
}

function formatChange({ own, theirs }: PlainAccount): string {
  return JSON.stringify({ own, theirs });
}

function parseChange(json: string): AccountChange {
  return { ...JSON.parse(json), obligations: [], usedObligations: [] };
}
