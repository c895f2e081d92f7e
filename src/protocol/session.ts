import type { Frame, Message } from "./frame.ts";
import type { Conclusion } from "./grammar.ts";

export type TerminationReason = Conclusion | "deadline";

/** The public state of a negotiation, as plain data. Only the protocol engine mutates a session. */
export interface Session<Move extends Message = Message> {
  readonly partyCount: number;
  /** The party that sent, or will send, the first message. */
  opener: number;
  toMove: number;
  /** The state in the frame's protocol table. */
  state: number;
  /** The number of messages sent. */
  turns: number;
  /** The current round, from 1. After termination, the final round. */
  round: number;
  ending: TerminationReason | undefined;
  /** The first `turns` entries are this session's messages. The array is reused, so the rest are stale. */
  readonly log: Move[];
}

/** Creates an empty session in which `opener` moves first. */
export function openSession<Move extends Message>(partyCount: number, opener = 0): Session<Move> {
  return { partyCount, opener, toMove: opener, state: 0, turns: 0, round: 1, ending: undefined, log: [] };
}

/** Resets `session` in place. */
export function resetSession(session: Session, opener: number): void {
  session.opener = opener;
  session.toMove = opener;
  session.state = 0;
  session.turns = 0;
  session.round = 1;
  session.ending = undefined;
}

/** Returns the elapsed time: r / (N + 1) in round r of N, and 1 at the deadline. */
export function getElapsedTime(frame: Frame, session: Session): number {
  return session.ending === "deadline" ? 1 : session.round / (frame.rounds + 1);
}

/** Returns the party that sends the message at index `turn`. */
export function getSender(
  { opener, partyCount }: Pick<Session, "opener" | "partyCount">,
  turn: number,
): number {
  return (opener + turn) % partyCount;
}

/** Returns the round, counted from 1, of the message at index `turn`. */
export function getRound({ partyCount }: Pick<Session, "partyCount">, turn: number): number {
  return 1 + Math.floor(turn / partyCount);
}

/** Returns the messages from index `firstTurn` on, each with its sender. */
export function getTranscript<Move extends Message>(
  session: Session<Move>,
  firstTurn = 0,
): { party: number; message: Move }[] {
  return session.log
    .slice(firstTurn, session.turns)
    .map((message, offset) => ({ party: getSender(session, firstTurn + offset), message }));
}
