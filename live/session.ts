import * as z from "zod/mini";
import { convertToUnits, type LiveGame } from "../envs/core/live-adapter.ts";
import { formatValue } from "../src/errors.ts";
import { createNumberArraySchema } from "../src/parsing/schemas.ts";
import { IllegalMove } from "../src/protocol/engine.ts";
import { getSender } from "../src/protocol/session.ts";
import type { Profile } from "../src/scenarios/scenario.ts";
import type { Explanation, Message, Move, Reply, Session, SessionState, Status, Terms } from "./contract.ts";
import { BaseSession } from "./runtime/base-session.ts";
import { Checksum } from "./runtime/checksum.ts";
import type { SessionLog } from "./runtime/session-replayer.ts";
import type { SessionRuntime } from "./runtime/session-runtime.ts";
import { type SessionFormat, STATE_FIELDS } from "./runtime/session-serializer.ts";

const CODES_SCHEMA = createNumberArraySchema<number | null>(
  "number",
  (code) => code === null || Number.isFinite(code),
).check(z.minLength(1));
/** The protocol engine validates the details, as it did when the message arrived. */
const DETAILED_MESSAGE_SCHEMA = z.looseObject({ codes: CODES_SCHEMA });

export const SESSION_FORMAT: SessionFormat = {
  id: "negotiation-gym/session",
  schema: z.object({
    ...STATE_FIELDS,
    heard: z.array(z.union([CODES_SCHEMA, DETAILED_MESSAGE_SCHEMA])),
  }),
  computeChecksum(encodedTurns: SessionState["heard"], { seat, decisions }, configDigest) {
    const checksum = new Checksum()
      .addNumbers([configDigest, Number(seat.order === 0)])
      .addNumbers(decisions);
    for (const encoded of encodedTurns) {
      if ("codes" in encoded) {
        // A database may reorder the keys of `sent`.
        const entries = Object.entries(encoded.sent ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
        checksum.addNumbers(encoded.codes).addText(JSON.stringify([entries, encoded.note, encoded.final]));
      } else checksum.addNumbers(encoded);
    }
    return checksum.value;
  },
  needsVersion2: (encodedMessages) => !encodedMessages.every(Array.isArray),
};

/** One negotiation with one counterpart. Created by `LiveAgent` or `HeuristicAgent`. */
export class LiveSession extends BaseSession<LiveGame, SessionState, SessionRuntime> implements Session {
  // Cached, so that reading them does not replay the session.
  #status: Status = "running";
  #turns = 0;

  constructor(runtime: SessionRuntime, sessionLog: SessionLog) {
    super(runtime, sessionLog);
    this.updateStatus();
  }

  get opens(): boolean {
    return this.sessionLog.seat.order === 0;
  }

  get opening(): Move | undefined {
    return this.opens ? this.loadGame().getMove(0) : undefined;
  }

  get status(): Status {
    return this.#status;
  }

  get turns(): number {
    return this.#turns;
  }

  get senders(): string[] {
    const { frame, session } = this.loadGame();
    return Array.from({ length: this.turns }, (_, turn) => frame.parties[getSender(session, turn)]);
  }

  get nextParty(): string | undefined {
    const { frame, session } = this.loadGame();
    return this.status === "running" ? frame.parties[session.toMove] : undefined;
  }

  get rounds(): number {
    return this.loadGame().frame.rounds;
  }

  get terms(): Terms | undefined {
    const { terms } = this.sessionLog;
    return terms && JSON.parse(terms.json);
  }

  get profile(): Profile {
    return JSON.parse(JSON.stringify(this.loadGame().profile));
  }

  get payoff(): number | undefined {
    if (this.#status === "running") return undefined;
    const game = this.loadGame();
    return convertToUnits(game, game.payoff(game.side));
  }

  get noDealPayoff(): number {
    const game = this.loadGame();
    return convertToUnits(game, game.noDealPayoff(game.side));
  }

  receive(message: Message): Reply {
    const { runtime, sessionLog } = this;
    const turn = this.#turns + 1;
    runtime.replayer.receiveMessage(sessionLog, this.removeSender(message));
    const game = this.updateStatus();
    const move = turn < this.#turns ? game.getMove(turn) : undefined;
    const reply = new LiveReply(this, turn, move, game.getWarnings?.(turn - 1));
    // The explanation is cached before learning changes the values that selected the move.
    if (this.#status !== "running") runtime.onSessionEnd(sessionLog, () => reply.explanation);
    return reply;
  }

  expire(): void {
    if (this.#status !== "running") return;
    this.sessionLog.isExpired = true;
    this.updateStatus();
    this.runtime.onSessionEnd(this.sessionLog);
  }

  isSameMove(turn: number, message: Message): boolean {
    if (!(Number.isInteger(turn) && turn >= 0 && turn < this.#turns)) return false;
    const game = this.loadGame();
    const party = getSender(game.session, turn);
    const { sender = game.frame.parties[party], ...content }: Message = Object(message);
    if (party === game.side || sender !== game.frame.parties[party]) return false;
    const formatMove = (): string => JSON.stringify({ ...game.getMove(turn), sent: undefined });
    const expected = formatMove();
    this.runtime.replayer.replayToTurn(this.sessionLog, turn);
    return game.step(content) === undefined && formatMove() === expected;
  }

  explain(turn: number): Explanation {
    this.assertAgentTurn(turn, this.#turns);
    return this.runtime.explainTurn(this.sessionLog, turn);
  }

  /** Returns `message` without its `sender`. @throws IllegalMove If that is not the party to move. */
  private removeSender(message: Message): Message {
    if (message?.sender === undefined && !this.runtime.game.isMultilateral) return message;
    const { sender, ...content }: Message = Object(message);
    const { nextParty } = this;
    if (nextParty === undefined || sender === nextParty) return content;
    throw new IllegalMove("the counterpart", {
      reason: sender === undefined ? "content" : "out-of-turn",
      detail: `sender: it is the turn of ${formatValue(nextParty)}, got ${formatValue(sender)}`,
    });
  }

  /** Loads the session, and returns its game. Frees the cached terms of an ended session, which is rarely resumed. */
  private updateStatus(): LiveGame {
    const game = this.loadGame();
    const { terms, isExpired } = this.sessionLog;
    this.#status = game.session.ending ?? (isExpired ? "expired" : "running");
    this.#turns = game.session.turns;
    if (terms !== undefined && this.#status !== "running") this.runtime.termsCache.evictTerms(terms);
    return game;
  }
}

/** `explanation` is a prototype getter, so serializing or spreading a reply does not leak it. */
class LiveReply implements Reply {
  readonly move?: Move;
  readonly status: Status;
  declare readonly warnings?: readonly string[];
  readonly #session: Session;
  readonly #turn: number;
  #explanation: Explanation | undefined;

  constructor(
    session: Session,
    turn: number,
    move: Move | undefined,
    warnings: readonly string[] | undefined,
  ) {
    if (move !== undefined) this.move = move;
    this.status = session.status;
    if (warnings !== undefined) this.warnings = warnings;
    this.#session = session;
    this.#turn = turn;
  }

  get explanation(): Explanation | undefined {
    if (this.move !== undefined) this.#explanation ??= this.#session.explain(this.#turn);
    return this.#explanation;
  }
}
