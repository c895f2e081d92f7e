import { InputError } from "../../../src/errors.ts";
import { sql } from "./database.ts";
import type { Storage } from "./storage.ts";

/** The statements that lead to each version of the schema. Append a version; never edit a released one. */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    // Policies, scenarios and agent definitions, as JSON.
    "CREATE TABLE negym_documents (digest TEXT PRIMARY KEY, content TEXT NOT NULL)",
    // Times are milliseconds since the Unix epoch. `result` and `state` are JSON.
    `CREATE TABLE negym_sessions (
      id TEXT PRIMARY KEY,
      agent_id TEXT NOT NULL,
      status TEXT NOT NULL,
      turn_count INTEGER NOT NULL,
      created_at BIGINT NOT NULL,
      updated_at BIGINT NOT NULL,
      reference TEXT,
      idempotency_key TEXT,
      request_digest TEXT,
      token_salt TEXT,
      token_hash TEXT,
      result TEXT,
      state TEXT NOT NULL
    )`,
    "CREATE INDEX negym_sessions_by_status ON negym_sessions (status, updated_at, id)",
    "CREATE INDEX negym_sessions_by_reference ON negym_sessions (reference) WHERE reference IS NOT NULL",
    "CREATE UNIQUE INDEX negym_sessions_by_key ON negym_sessions (idempotency_key) WHERE idempotency_key IS NOT NULL",
    // Counting a million rows for each new session would be too slow.
    "CREATE TABLE negym_session_counts (status TEXT PRIMARY KEY, session_count BIGINT NOT NULL)",
    // `policy` is the agent's policy after its first `episode_count` episodes.
    `CREATE TABLE negym_learners (
      agent_id TEXT PRIMARY KEY,
      started_at BIGINT NOT NULL,
      episode_count BIGINT NOT NULL,
      policy TEXT NOT NULL
    )`,
    `CREATE TABLE negym_episodes (
      agent_id TEXT NOT NULL,
      position BIGINT NOT NULL,
      state TEXT NOT NULL,
      PRIMARY KEY (agent_id, position)
    )`,
  ],
  [
    `CREATE TABLE negym_record_changes (
      counterpart TEXT NOT NULL,
      position BIGINT NOT NULL,
      change TEXT NOT NULL,
      PRIMARY KEY (counterpart, position)
    )`,
    // Those not settled. `partner` and `content` are JSON.
    `CREATE TABLE negym_obligations (
      id TEXT PRIMARY KEY,
      session_id TEXT NOT NULL,
      counterpart TEXT,
      updated_at BIGINT NOT NULL,
      partner TEXT NOT NULL,
      content TEXT NOT NULL
    )`,
    "CREATE INDEX negym_obligations_by_time ON negym_obligations (updated_at, id)",
    "CREATE INDEX negym_obligations_by_counterpart ON negym_obligations (counterpart, updated_at, id)",
    "CREATE TABLE negym_settlements (obligation_id TEXT PRIMARY KEY, is_kept INTEGER NOT NULL)",
  ],
];

/** Creates or upgrades the tables. Of instances that start together, exactly one applies each migration. */
export async function migrateSchema(storage: Storage): Promise<void> {
  await storage.commitWrite("", {
    effects: [sql`CREATE TABLE IF NOT EXISTS negym_schema (version INTEGER PRIMARY KEY, checked_at BIGINT)`],
  });
  for (let version = await readSchemaVersion(storage); version < MIGRATIONS.length; version++) {
    await storage.commitWrite("", {
      guard: sql`INSERT INTO negym_schema (version) VALUES (${version + 1}) ON CONFLICT DO NOTHING`,
      effects: MIGRATIONS[version].map((text) => ({ sql: text })),
    });
  }
}

/** Returns the schema's version. @throws InputError if a newer release wrote the database. */
export async function readSchemaVersion(storage: Storage): Promise<number> {
  const [{ version }] = await storage.queryRows<{ version: number }>(
    sql`SELECT COALESCE(MAX(version), 0) AS version FROM negym_schema`,
  );
  if (version <= MIGRATIONS.length) return version;
  throw new InputError(
    `${storage.database.label}: the database has schema version ${version}, expected at most ${MIGRATIONS.length}; upgrade negotiation-gym`,
  );
}
