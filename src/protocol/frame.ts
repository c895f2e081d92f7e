import { assertIntegerInRange } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { type Conclusion, compileProtocol, type Grammar, type ProtocolTable } from "./grammar.ts";
import type { Session } from "./session.ts";

/** A party's move. Each frame adds the content that its primitives carry. */
export interface Message {
  readonly primitive: string;
}

/** Why a message is illegal. */
export interface Violation {
  readonly reason: "ended" | "out-of-turn" | "unknown-primitive" | "not-now" | "content";
  /** A one-line, human-readable explanation. */
  readonly detail: string;
}

export interface FrameDefinition<Move extends Message, Subject> {
  readonly name: string;
  readonly primitives: readonly string[];
  readonly protocol: Grammar;
  /** What is negotiated. */
  readonly object: Subject;
  /** The parties' names, in turn order. */
  readonly parties: readonly string[];
  /** The deadline. In a round each party has one turn. */
  readonly rounds: number;
  /**
   * Validates the content of `message`, and returns the form to log, which the sender must be unable to mutate.
   * @throws InputError To reject `message`.
   */
  guard?(message: Move, session: Session<Move>): Move;
  /**
   * Updates the frame's state outside the log, such as an argument pool, with a logged `message`.
   * @returns A conclusion if the content, rather than the primitive, ends the negotiation.
   */
  apply?(message: Move, sender: number, session: Session<Move>): Conclusion | undefined;
  /**
   * Returns the round of the current negotiation, in a session of several negotiations that each have `rounds`
   * as their deadline. Such a session ends only by a conclusion.
   */
  getCurrentRound?(): number;
}

/** A negotiation frame: the fixed rules of a negotiation, independent of utilities. */
export interface Frame<Move extends Message = Message, Subject = unknown>
  extends FrameDefinition<Move, Subject> {
  readonly table: ProtocolTable;
}

/** Validates `definition` and compiles its protocol. @throws InputError If `definition` is invalid. */
export function compileFrame<Move extends Message, Subject>(
  definition: FrameDefinition<Move, Subject>,
): Frame<Move, Subject> {
  const { name, primitives, protocol, object, parties, rounds, guard, apply, getCurrentRound } = definition;
  assertIntegerInRange("rounds", rounds, 1, LIMITS.rounds);
  assertIntegerInRange("the number of parties", parties.length, 2, LIMITS.parties);
  return {
    name,
    primitives,
    protocol,
    object,
    parties,
    rounds,
    guard,
    apply,
    getCurrentRound,
    table: compileProtocol(protocol, primitives),
  };
}
