import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HttpBindings } from "@hono/node-server";
import type { Hono } from "hono";
import type { Policy } from "../../policies/file/policy.ts";
import { InputError } from "../../src/errors.ts";
import type { Agent } from "../contract.ts";
import { AgentRegistry } from "./agent-registry.ts";
import { createApp, type DirectBindings } from "./app.ts";
import { type Credentials, checkCredentials } from "./auth.ts";
import { type AgentSettings, createAgent } from "./create-agent.ts";
import { SERVER_DEFAULTS } from "./defaults.ts";
import { JournalMigration } from "./journal-migration.ts";
import { type Address, type Listener, startListening } from "./listen.ts";
import { Logger, type LogOptions } from "./logger.ts";
import { Maintenance } from "./maintenance.ts";
import { Metrics } from "./metrics.ts";
import { type LimitOptions, resolveLimits, SessionLimits } from "./session-limits.ts";
import { SessionService } from "./session-service.ts";
import { SessionTokens } from "./session-token.ts";
import { LedgerStore } from "./storage/ledger-store.ts";
import { IN_MEMORY, JOURNAL_FILE } from "./storage/location.ts";
import { openDatabase } from "./storage/open-database.ts";
import { migrateSchema } from "./storage/schema.ts";
import { SessionStore } from "./storage/session-store.ts";
import { Storage, StorageError, type StorageListener } from "./storage/storage.ts";

export interface ServiceOptions extends AgentSettings, LimitOptions, LogOptions, Credentials {
  /** A directory for a SQLite database, or a `postgres://` URL. Without it, sessions are only in memory. */
  readonly data?: string;
  /** Whether other servers on this machine may use the directory at the same time. @defaultValue false */
  readonly sharedData?: boolean;
  /** Whether to omit the deadline when a session opens. @defaultValue true only for a policy trained without it */
  readonly hiddenDeadline?: boolean;
}

export interface Service {
  /** The routes, to mount in an application of your own or to call with `app.request`. */
  readonly app: Hono;
  /** The name of the agent's side. */
  readonly side: string;
  readonly rounds: number;
  /** Where sessions are stored, without credentials. */
  readonly data: string;
  /** The number of running sessions found there. */
  readonly resumed: number;
  /** Waits for pending writes, and closes the database. */
  close(): Promise<void>;
}

export interface ServeOptions extends ServiceOptions, Partial<Address> {}

export interface Server extends Service, Listener {}

/** Creates the HTTP routes without listening. @throws InputError if an option is invalid, or `data` is unusable. */
export async function openService(options: ServiceOptions): Promise<Service> {
  checkCredentials(options);
  const logger = new Logger(options);
  const limits = resolveLimits(options);
  const agent = await createAgent(options);
  const { data = IN_MEMORY, sharedData } = options;
  const storage = new Storage(await openDatabase(data, sharedData ? "shared" : "exclusive"));
  try {
    return await startService({ ...options, ...limits }, agent, storage, logger);
  } catch (error) {
    await storage.close();
    if (!(error instanceof StorageError)) throw error;
    throw new InputError(`${storage.database.label}: sessions cannot be stored there (${error.message})`);
  }
}

/** Opens a service and listens, by default on 127.0.0.1, port 8080. */
export async function serve(options: ServeOptions): Promise<Server> {
  const { host, port = SERVER_DEFAULTS.port } = options;
  checkCredentials(options, host);
  const service = await openService(options);
  try {
    const listener = await startListening(
      {
        fetch: (request, { outgoing }: HttpBindings) =>
          service.app.fetch(request, { directResponse: outgoing } satisfies DirectBindings),
      },
      { host, port },
    );
    return { ...service, ...listener, close: () => listener.close().then(service.close) };
  } catch (error) {
    await service.close();
    throw error;
  }
}

async function startService(
  options: ServiceOptions & Required<LimitOptions>,
  agent: Agent,
  storage: Storage,
  logger: Logger,
): Promise<Service> {
  const { token, operatorToken, hiddenDeadline = false } = options;
  const { label, directory } = storage.database;
  const store = new SessionStore(storage);
  const registry = new AgentRegistry(storage, options, logger);
  const journalPath = directory && join(directory, JOURNAL_FILE);
  const migration =
    journalPath && existsSync(journalPath)
      ? await JournalMigration.readJournal(journalPath, agent, logger)
      : undefined;
  await migrateSchema(storage);
  const agentId = await registry.saveAgent(options, agent);
  await migration?.importSessions(store, agentId);
  await migration?.importLearning(registry.learningStore, agentId, options);
  migration?.archiveJournal();
  await store.recountSessions();
  if (options.learn) await registry.startLearning(agentId, agent.toPolicy() as Policy, directory);
  await registry.getAgent(agentId);

  const metrics = new Metrics();
  const limits = new SessionLimits(options, store, logger);
  const ledger = new LedgerStore(storage);
  const tokens = new SessionTokens(operatorToken);
  const dependencies = {
    agentId,
    hiddenDeadline,
    registry,
    store,
    ledger,
    storage,
    limits,
    tokens,
    metrics,
    logger,
  };
  const sessionService = new SessionService(dependencies);
  const maintenance = new Maintenance({ ...dependencies, sessionService });
  await maintenance.startPasses(options.idle);
  storage.listener = createStorageListener(label, metrics, logger);
  return {
    app: createApp({ ...dependencies, sessionService, token, operatorToken }),
    side: agent.side,
    rounds: agent.rounds,
    data: label,
    resumed: (await store.readCounts()).running,
    close: () => maintenance.stopPasses().then(() => storage.close()),
  };
}

function createStorageListener(label: string, metrics: Metrics, logger: Logger): StorageListener {
  return {
    onCommit: (seconds) => metrics.commitDuration.observe(seconds),
    onHealthChange(cause) {
      if (cause === undefined) logger.logEvent("warn", "storage-recovered", { data: label });
      else logger.logEvent("error", "storage-failed", { data: label, error: cause });
    },
  };
}
