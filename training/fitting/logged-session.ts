import type { OffersGame } from "../../envs/offers/game.ts";
import { InputError } from "../../src/errors.ts";
import type { OffersMessage } from "../../src/protocol/alternating-offers.ts";

/** One session of a log. It may stop before its end, as a forfeited or a running session does. */
export interface LoggedSession {
  /** Shared with the other sessions that have the same scenario and terms. */
  readonly game: OffersGame;
  /** The agents' names, by party. */
  readonly agents: readonly string[];
  readonly opener: number;
  readonly messages: readonly OffersMessage[];
}

/** The part that one party played in a session. */
export interface LoggedRole {
  readonly session: LoggedSession;
  readonly side: number;
}

export interface SessionLog {
  readonly sessions: readonly LoggedSession[];
  /** Warnings, one line each. */
  readonly notes: readonly string[];
}

/**
 * Replays a session, and leaves its game in the final state.
 * @param onTurn Called before each message is applied.
 * @throws InputError If a message is illegal.
 */
export function replaySession(
  { game, opener, messages }: LoggedSession,
  onTurn?: (message: OffersMessage) => void,
): void {
  game.reset({ opener });
  for (const [turn, message] of messages.entries()) {
    onTurn?.(message);
    const violation = game.step(message);
    if (violation !== undefined)
      throw new InputError(`${message.primitive} in turn ${turn + 1} is illegal: ${violation.detail}`);
  }
}
