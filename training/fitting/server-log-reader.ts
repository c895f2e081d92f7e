import { AgentRegistry } from "../../live/server/agent-registry.ts";
import { type AgentSettings, createAgent } from "../../live/server/create-agent.ts";
import { JournalMigration } from "../../live/server/journal-migration.ts";
import { Logger } from "../../live/server/logger.ts";
import { IN_MEMORY } from "../../live/server/storage/location.ts";
import { openDatabase } from "../../live/server/storage/open-database.ts";
import { migrateSchema, readSchemaVersion } from "../../live/server/storage/schema.ts";
import { SESSION_STATUSES, SessionStore } from "../../live/server/storage/session-store.ts";
import { Storage, StorageError } from "../../live/server/storage/storage.ts";
import { generateTranscripts } from "../../live/server/transcripts.ts";
import { InputError } from "../../src/errors.ts";
import type { SessionLog } from "./logged-session.ts";
import { TranscriptReader } from "./transcript-reader.ts";

/** Reads the sessions in a server's data directory or PostgreSQL database, without changing or locking it. */
export async function readDatabase(data: string): Promise<SessionLog> {
  const storage = new Storage(await openDatabase(data, "read"));
  const { label } = storage.database;
  try {
    await readSchemaVersion(storage);
    return await readSessions(
      label,
      new SessionStore(storage),
      new AgentRegistry(storage, {}, new Logger({})),
    );
  } catch (error) {
    throw error instanceof StorageError
      ? new InputError(`${label}: cannot read the database (${error.message})`)
      : error;
  } finally {
    await storage.close();
  }
}

/** Reads the sessions in an earlier release's journal, without changing it. @param settings Those that wrote it. */
export async function readJournal(path: string, settings: AgentSettings): Promise<SessionLog> {
  const notes = [`${path}: a journal has no expired sessions, so deals may be overrepresented`];
  const logger = new Logger({ log: (line) => notes.push(JSON.parse(line).message) });
  const agent = await createAgent(settings);
  const migration = await JournalMigration.readJournal(path, agent, logger);
  const storage = new Storage(await openDatabase(IN_MEMORY, "exclusive"));
  try {
    await migrateSchema(storage);
    const [store, registry] = [new SessionStore(storage), new AgentRegistry(storage, {}, logger)];
    await migration.importSessions(store, await registry.saveAgent(settings, agent));
    const log = await readSessions(path, store, registry);
    return { ...log, notes: [...notes, ...log.notes] };
  } finally {
    await storage.close();
  }
}

async function readSessions(name: string, store: SessionStore, registry: AgentRegistry): Promise<SessionLog> {
  const reader = new TranscriptReader(name);
  for await (const lines of generateTranscripts(store, registry, SESSION_STATUSES))
    for (const line of lines.split("\n")) reader.readLine(() => line);
  return reader.finishReading();
}
