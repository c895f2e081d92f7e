import { expect } from "vitest";
import type { RecordedEpisode } from "../live/fixtures.ts";
import type { Client } from "../live/server/client.ts";

/** A running session, with the number of moves that the server has acknowledged. */
export interface SessionProgress {
  readonly id: string;
  readonly episode: RecordedEpisode;
  turnCount: number;
}

/** Replays episodes until the connection is lost. First retries the last request, which may have been applied. */
export async function playUntilDisconnected(
  client: Client,
  sessions: SessionProgress[],
  pickEpisode: () => RecordedEpisode,
): Promise<void> {
  try {
    for (;;) {
      const last = sessions.at(-1);
      if (last === undefined || last.turnCount === last.episode.moves.length) {
        const episode = pickEpisode();
        sessions.push({
          id: await client.openSession(episode.opens),
          episode,
          turnCount: Number(episode.opens),
        });
        continue;
      }
      const { id, episode, turnCount } = last;
      const { code, body } = await client.sendMove(id, turnCount, episode.moves[turnCount]);
      expect({ code, move: body.move }).toEqual({ code: 200, move: episode.moves[turnCount + 1] });
      last.turnCount = Math.min(turnCount + 2, episode.moves.length);
    }
  } catch (error) {
    // `fetch` reports a lost connection as a TypeError.
    if (!(error instanceof TypeError)) throw error;
  }
}

/** Checks that each stored session is a prefix of its episode, with every acknowledged move and at most one more. */
export async function expectAcknowledgedMoves(client: Client, sessions: SessionProgress[]): Promise<void> {
  for (const { id, episode, turnCount } of sessions) {
    const { moves } = await client.readSession(id);
    expect([turnCount, turnCount + 1, turnCount + 2]).toContain(moves.length);
    expect(moves).toEqual(episode.moves.slice(0, moves.length));
  }
}

/** Counts the moves that the server has acknowledged. */
export function countMoves(counterparts: SessionProgress[][]): number {
  return counterparts.flat().reduce((sum, { turnCount }) => sum + turnCount, 0);
}
