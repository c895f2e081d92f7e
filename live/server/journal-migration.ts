import { renameSync } from "node:fs";
import { dirname } from "node:path";
import type { Policy } from "../../policies/file/policy.ts";
import { withErrorContext } from "../../src/errors.ts";
import type { Agent, Session } from "../contract.ts";
import { type AgentSettings, createAgent } from "./create-agent.ts";
import { computePolicyDigest, saveLearnedPolicy } from "./learned-policy-file.ts";
import type { Logger } from "./logger.ts";
import { serializeProgress } from "./session-progress.ts";
import { learnFromState } from "./shared-learner.ts";
import { Journal, type JournalSession } from "./storage/journal.ts";
import type { LearningStore } from "./storage/learning-store.ts";
import { NO_OPERATOR_COLUMNS, type SessionStore } from "./storage/session-store.ts";
import { syncDirectory } from "./storage/write-file-atomic.ts";

const SESSIONS_PER_TRANSACTION = 5_000;

/** Moves an earlier release's journal into a database. Each step can be repeated, and the file is renamed last. */
export class JournalMigration {
  private readonly path: string;
  private readonly journal: Journal;
  private readonly agent: Agent;
  private readonly logger: Logger;

  private constructor(path: string, journal: Journal, agent: Agent, logger: Logger) {
    this.path = path;
    this.journal = journal;
    this.agent = agent;
    this.logger = logger;
  }

  /**
   * Reads a journal, and changes nothing. A journal holds no policy or scenario, so `agent` must supply them.
   * @throws InputError if the journal is corrupt, or `agent` cannot resume its sessions.
   */
  static async readJournal(path: string, agent: Agent, logger: Logger): Promise<JournalMigration> {
    const journal = await Journal.readFile(path);
    const migration = new JournalMigration(path, journal, agent, logger);
    for (const orderMark of "+-") {
      const sample = [...journal.sessions.values(), ...journal.backlog].find(({ story }) =>
        story.startsWith(orderMark),
      );
      if (sample !== undefined) migration.resumeSession(sample);
    }
    if (journal.partialLineLength > 0)
      logger.logEvent("warn", "journal-truncated", {
        message: `${path}: ignored the ${journal.partialLineLength} bytes of an unfinished write at its end`,
      });
    return migration;
  }

  async importSessions(store: SessionStore, agentId: string): Promise<void> {
    const { sessions, expiry } = this.journal;
    const remaining = [...sessions.values()];
    while (remaining.length > 0) {
      const rows = remaining.splice(-SESSIONS_PER_TRANSACTION).map((stored) => ({
        id: stored.id,
        agentId,
        createdAt: stored.at,
        ...NO_OPERATOR_COLUMNS,
        ...serializeProgress(this.resumeSession(stored), stored.at),
      }));
      // Release 0.1.0 let deals expire too. Those that its journal still holds are kept.
      const retainedRows = rows.filter(({ status, updatedAt }) => status === "deal" || updatedAt > expiry);
      await Promise.all(retainedRows.map((row) => store.importSession(row)));
    }
  }

  /** Stores what the agent has learned. What was learned from another policy is saved as a file instead. */
  async importLearning(store: LearningStore, agentId: string, settings: AgentSettings): Promise<void> {
    const { journal, logger } = this;
    const { progress, backlog } = journal;
    if (progress === undefined || progress.sessions + backlog.length === 0) return;
    let { policy } = progress;
    if (backlog.length > 0) {
      const { rounds } = this.agent;
      const learningAgent = await createAgent({ ...settings, policy, rounds, learn: settings.learn || true });
      for (const stored of backlog) learnFromState(learningAgent, journal.decodeState(stored), logger);
      policy = learningAgent.toPolicy() as Policy;
    }
    const isSameOrigin =
      typeof settings.policy !== "string" && progress.origin === computePolicyDigest(this.agent.toPolicy());
    const episodeCount = progress.sessions + backlog.length;
    if (!(isSameOrigin && (await store.insertSnapshot(agentId, { policy, episodeCount }))))
      saveLearnedPolicy(dirname(this.path), policy, logger);
  }

  /** Renames the journal, which ends the migration. */
  archiveJournal(): void {
    const archivePath = `${this.path}.migrated-${Date.now()}`;
    renameSync(this.path, archivePath);
    syncDirectory(dirname(this.path));
    this.logger.logEvent("warn", "journal-migrated", {
      message: `the journal's sessions are now in the database, and ${archivePath} can be deleted`,
    });
  }

  private resumeSession(stored: JournalSession): Session {
    return withErrorContext(
      `${this.path}: its sessions cannot be resumed; specify the policy, scenario, side and rounds that wrote it`,
      () => this.agent.resume(this.journal.decodeState(stored)),
    );
  }
}
