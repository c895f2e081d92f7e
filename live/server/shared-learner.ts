import type { Policy } from "../../policies/file/policy.ts";
import type { Agent } from "../contract.ts";
import { type AgentSettings, createAgent } from "./create-agent.ts";
import { formatErrorOrigin, type Logger } from "./logger.ts";
import type { LearningSnapshot, LearningStore } from "./storage/learning-store.ts";

/** The number of episodes between snapshots. A restart applies at most this many again. */
export const SNAPSHOT_INTERVAL = 5_000;
const EPISODE_PAGE_SIZE = 100;

/** Keeps an agent's table equal to its stored snapshot plus the later episodes, which any instance may append. */
export class SharedLearner {
  /** Replaced when a snapshot is loaded. */
  agent!: Agent;
  /** The number of episodes applied, including those in the snapshot. */
  episodeCount = 0;
  private snapshotEpisodeCount = 0;
  private readonly store: LearningStore;
  private readonly agentId: string;
  private readonly settings: AgentSettings;
  private readonly logger: Logger;
  private currentUpdate: Promise<unknown> = Promise.resolve();
  private queuedUpdate: Promise<void> | undefined;

  private constructor(store: LearningStore, agentId: string, settings: AgentSettings, logger: Logger) {
    this.store = store;
    this.agentId = agentId;
    this.settings = settings;
    this.logger = logger;
  }

  /** Loads what the agent has learned. Returns `undefined` if no server has started to learn with it. */
  static async loadLearner(
    store: LearningStore,
    agentId: string,
    settings: AgentSettings,
    logger: Logger,
  ): Promise<SharedLearner | undefined> {
    const snapshot = await store.findSnapshot(agentId);
    if (snapshot === undefined) return undefined;
    const learner = new SharedLearner(store, agentId, settings, logger);
    await learner.loadSnapshot(snapshot);
    await learner.updateTable();
    return learner;
  }

  /** Applies all episodes stored before this call. Concurrent calls share one update. */
  updateTable(): Promise<void> {
    if (this.queuedUpdate === undefined) {
      this.queuedUpdate = this.currentUpdate.then(() => {
        this.queuedUpdate = undefined;
        return this.applyEpisodes();
      });
      this.currentUpdate = this.queuedUpdate.catch(() => {});
    }
    return this.queuedUpdate;
  }

  private async applyEpisodes(): Promise<void> {
    const { store, agentId } = this;
    for (let isComplete = false; !isComplete;) {
      const episodes = await store.listEpisodes(agentId, this.episodeCount, EPISODE_PAGE_SIZE);
      if (episodes.length > 0 && episodes[0].position > this.episodeCount + 1) {
        await this.loadSnapshot((await store.findSnapshot(agentId)) as LearningSnapshot);
        continue;
      }
      for (const { state } of episodes) learnFromState(this.agent, JSON.parse(state), this.logger);
      this.episodeCount += episodes.length;
      isComplete = episodes.length < EPISODE_PAGE_SIZE;
    }
    const { episodeCount } = this;
    if (episodeCount < this.snapshotEpisodeCount + SNAPSHOT_INTERVAL) return;
    await store.updateSnapshot(agentId, { policy: this.agent.toPolicy() as Policy, episodeCount });
    this.snapshotEpisodeCount = episodeCount;
  }

  private async loadSnapshot({ policy, episodeCount }: LearningSnapshot): Promise<void> {
    this.agent = await createAgent({ ...this.settings, policy });
    this.episodeCount = episodeCount;
    this.snapshotEpisodeCount = episodeCount;
  }
}

/** Learns from a session, and logs an error instead of throwing it: a user's reward formula may throw. */
export function learnFromState(agent: Agent, state: unknown, logger: Logger): void {
  try {
    agent.learnFromSession(state);
  } catch (error) {
    logger.logEvent("warn", "learning-skipped", { error: formatErrorOrigin(error) });
  }
}
