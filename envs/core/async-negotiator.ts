import { InputError } from "../../src/errors.ts";
import type { MaybePromise } from "../../src/maybe-promise.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { TerminationReason } from "../../src/protocol/session.ts";
import type { Game } from "./game.ts";

/** How a session ended for one party. */
export interface SessionEnd {
  /** `forfeit` if a negotiator failed before the session could end. */
  readonly ending: TerminationReason | "forfeit";
  /** The party's discounted payoff. After a forfeit, its payoff without a deal. */
  readonly payoff: number;
}

/** A negotiator that may wait for something outside this thread. Every synchronous `Negotiator` is one too. */
export interface AsyncNegotiator<Move extends Message> {
  /** Returns the message for the current turn, or a promise of it. */
  respond(): MaybePromise<Move>;
  /** Called before every session. A negotiator without `reset` is recreated for each session. */
  reset?(opponentName: string): void;
  /** Called, and awaited, after every session that the negotiator played to its end or to a forfeit. */
  onSessionEnd?(end: SessionEnd): MaybePromise<void>;
}

/** What a `SessionRunner` seats. */
export interface AsyncNegotiatorFactory<View, Move extends Message> {
  readonly name: string;
  /** The relative probability of meeting this opponent in training. @defaultValue 1 */
  readonly weight?: number;
  /** @param game For this package's adapters. It holds every party's preferences, so users' code never receives it. */
  create(view: View, game: Game<View, Move>): AsyncNegotiator<Move>;
  /** Releases what its negotiators hold, such as processes. */
  close?(): MaybePromise<void>;
}

/**
 * Types `promise` as its value, for methods that are synchronous unless an opponent is not.
 * Reading a result's key without `await` throws, in place of giving `undefined`.
 */
export function requireAwait<Value>(promise: Promise<Value>): Value {
  const get = (): never => {
    throw new InputError("an opponent is asynchronous, so await the result of reset and step");
  };
  for (const key of ["observation", "reward", "terminated", "info", "party"])
    Object.defineProperty(promise, key, { get });
  return promise as Value;
}
