import type { Offer, Session } from "../contract.ts";
import type { SessionProgress } from "./storage/session-store.ts";

/** What the operator's list shows of an ended session. Payoffs are in the user's units. */
export interface SessionResult {
  readonly payoff: number;
  readonly noDealPayoff: number;
  readonly deal?: Offer;
}

/** Returns the result of an ended session. */
function getSessionResult(session: Session): SessionResult {
  const { status, payoff, noDealPayoff } = session;
  const deal = status === "deal" ? session.moves.at(-1)?.object : undefined;
  return { payoff: payoff ?? noDealPayoff, noDealPayoff, deal };
}

/** Converts a session to the columns that a move changes. */
export function serializeProgress(session: Session, updatedAt: number): SessionProgress {
  const { turns: turnCount } = session;
  // A market run continues after a deal, and must be kept as one even if it then expires.
  const hasDeal =
    session.status === "expired" && session.moves.some(({ primitive }) => primitive === "Accept");
  const status = hasDeal ? "deal" : session.status;
  const result = status === "running" ? null : JSON.stringify(getSessionResult(session));
  return { status, turnCount, updatedAt, result, state: JSON.stringify(session.toJSON()) };
}
