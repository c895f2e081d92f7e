// The SQL of on-line learning. An agent's ended sessions form a log of episodes, numbered from 1 without gaps in
// the order of their commits. Every instance applies that log, from the latest snapshot on, to its own table.
import type { Policy } from "../../../policies/file/policy.ts";
import { type Statement, sql } from "./database.ts";
import type { Storage } from "./storage.ts";

/** A policy after the first `episodeCount` episodes. */
export interface LearningSnapshot {
  readonly policy: Policy;
  readonly episodeCount: number;
}

export interface Episode {
  readonly position: number;
  /** The JSON of a `SessionState`. */
  readonly state: string;
}

/** A snapshot deletes older episodes than these. An instance that lags further loads the snapshot. */
const RETAINED_EPISODE_COUNT = 1_000;

export class LearningStore {
  private readonly storage: Storage;

  constructor(storage: Storage) {
    this.storage = storage;
  }

  /** Stores an agent's first snapshot, and returns false if it already has one. */
  insertSnapshot(agentId: string, { policy, episodeCount }: LearningSnapshot): Promise<boolean> {
    return this.storage.commitWrite(agentId, {
      guard: sql`INSERT INTO negym_learners VALUES (${agentId}, 0, ${episodeCount}, ${JSON.stringify(policy)})
        ON CONFLICT DO NOTHING`,
    });
  }

  /** Replaces an agent's snapshot, unless another instance has stored a later one. */
  async updateSnapshot(agentId: string, { policy, episodeCount }: LearningSnapshot): Promise<void> {
    await this.storage.commitWrite(agentId, {
      guard: sql`UPDATE negym_learners SET episode_count = ${episodeCount}, policy = ${JSON.stringify(policy)}
        WHERE agent_id = ${agentId} AND episode_count < ${episodeCount}`,
      effects: [
        sql`DELETE FROM negym_episodes
          WHERE agent_id = ${agentId} AND position <= ${episodeCount - RETAINED_EPISODE_COUNT}`,
      ],
    });
  }

  async findSnapshot(agentId: string): Promise<LearningSnapshot | undefined> {
    const [row] = await this.storage.queryRows<{ policy: string; episodeCount: number }>(
      sql`SELECT policy, episode_count AS "episodeCount" FROM negym_learners WHERE agent_id = ${agentId}`,
    );
    return row && { policy: JSON.parse(row.policy), episodeCount: row.episodeCount };
  }

  /** Returns the agent that a server last started to learn with. */
  async findLatestLearner(): Promise<string | undefined> {
    const [row] = await this.storage.queryRows<{ agentId: string }>(
      sql`SELECT agent_id AS "agentId" FROM negym_learners ORDER BY started_at DESC LIMIT 1`,
    );
    return row?.agentId;
  }

  async markLatestLearner(agentId: string): Promise<void> {
    await this.storage.commitWrite(agentId, {
      guard: sql`UPDATE negym_learners SET started_at = ${Date.now()} WHERE agent_id = ${agentId}`,
    });
  }

  /** Returns up to `limit` episodes after the first `episodeCount`. */
  listEpisodes(agentId: string, episodeCount: number, limit: number): Promise<Episode[]> {
    return this.storage.queryRows(sql`SELECT position, state FROM negym_episodes
      WHERE agent_id = ${agentId} AND position > ${episodeCount} ORDER BY position LIMIT ${limit}`);
  }
}

/** Creates the effect that appends a session's `state` to its agent's log. */
export function createEpisodeStatement(agentId: string, state: string): Statement {
  return sql`INSERT INTO negym_episodes
    SELECT agent_id, 1 + COALESCE((SELECT MAX(position) FROM negym_episodes WHERE agent_id = ${agentId}), episode_count),
      CAST(${state} AS TEXT)
    FROM negym_learners WHERE agent_id = ${agentId}`;
}
