import { InputError } from "../errors.ts";
import type { Message } from "../protocol/frame.ts";

/** The agent in a seat: a heuristic, a trained policy or user code. */
export interface Negotiator<Move extends Message> {
  /** Returns the negotiator's message for the current turn. */
  respond(): Move;
  /**
   * Clears the state before every session, including the first. This is only an optimisation:
   * a negotiator without `reset` is recreated for each session.
   */
  reset?(): void;
}

/** Creates negotiators of one kind. */
export interface NegotiatorFactory<View, Move extends Message> {
  readonly name: string;
  /** The relative probability of meeting this opponent in training. @defaultValue 1 */
  readonly weight?: number;
  /** Creates a negotiator. @param view The negotiator's information, updated in place during the session. */
  create(view: View): Negotiator<Move>;
}

/** Thrown by a factory that cannot play a seat. Stops a benchmark, whereas other errors forfeit one session. */
export class UnsupportedRoleError extends InputError {}
