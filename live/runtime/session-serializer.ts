import * as z from "zod/mini";
import type { LiveGame } from "../../envs/core/live-adapter.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { assertSupportedVersion, COUNT_SCHEMA, COUNTS_SCHEMA } from "../../src/parsing/schemas.ts";
import { getSender } from "../../src/protocol/session.ts";
import type { SessionHeader } from "../contract.ts";
import { computeDigest } from "./checksum.ts";
import { getOrder } from "./seat.ts";
import type { SessionLog, SessionReplayer } from "./session-replayer.ts";
import { validateSeed } from "./session-seed.ts";
import type { TermsCache } from "./terms-cache.ts";

/** A state has version 2 only if it uses what version 1 lacks, so that a release can be rolled back. */
const SESSION_VERSION = 2;

/** The fields that all session states have, apart from `format`. */
export const STATE_FIELDS = {
  version: z.literal([1, SESSION_VERSION]),
  scenario: z.string(),
  side: z.string(),
  rounds: z.int().check(z.gte(1)),
  terms: COUNT_SCHEMA,
  opens: z.boolean(),
  order: z.optional(z.int().check(z.gte(2))),
  heard: z.array(z.unknown()),
  choices: COUNTS_SCHEMA,
  check: COUNT_SCHEMA,
  ownTerms: z.optional(z.string()),
  seed: z.optional(z.unknown()),
  expired: z.optional(z.literal(true)),
};

type StateFields = z.output<z.ZodMiniObject<typeof STATE_FIELDS>>;

const LOG_KEYS = ["check", "opens", "order", "expired", "choices", "heard"] as const;

/** The stored form of an agent class's sessions. */
export interface SessionFormat {
  readonly id: string;
  readonly schema: z.ZodMiniType<StateFields>;
  /** Covers both parties' `encodedTurns`, so a release that would replay different moves rejects the state. */
  computeChecksum(encodedTurns: readonly unknown[], sessionLog: SessionLog, configDigest: number): number;
  /** Returns whether any of `encodedMessages` has a form that version 1 lacks. */
  needsVersion2?(encodedMessages: readonly unknown[]): boolean;
}

/** Throws an `InputError` unless a state with the header `saved` can be resumed under the header `expected`. */
export function assertHeadersMatch(
  saved: Omit<SessionHeader, "format" | "version">,
  expected: Omit<SessionHeader, "format" | "version">,
): void {
  for (const key of ["scenario", "side", "rounds"] as const) {
    if (saved[key] !== expected[key])
      throw new InputError(
        `saved with ${key} ${formatValue(saved[key])}, expected ${formatValue(expected[key])}`,
      );
  }
  if (saved.terms !== expected.terms) {
    throw new InputError(
      `saved with other attributes, preferences, observations or actions: terms is ${saved.terms}, expected ${expected.terms}`,
    );
  }
}

/** Converts one agent's session logs to and from plain JSON. */
export class SessionSerializer {
  readonly header: Omit<SessionHeader, "format"> & { readonly format: string };
  private readonly replayer: SessionReplayer<LiveGame>;
  private readonly format: SessionFormat;
  private readonly termsCache: TermsCache;

  /** @param configuration Excludes the model, so a session can be resumed after retraining. */
  constructor(
    replayer: SessionReplayer<LiveGame>,
    format: SessionFormat,
    configuration: unknown,
    termsCache: TermsCache,
  ) {
    const { name, frame, side } = replayer.game;
    this.replayer = replayer;
    this.format = format;
    this.termsCache = termsCache;
    this.header = {
      format: format.id,
      version: 1,
      scenario: name,
      side: frame.parties[side],
      rounds: frame.rounds,
      terms: computeDigest(configuration),
    };
  }

  serializeSession(sessionLog: SessionLog): StateFields & { format: string } {
    const game = this.replayer.loadSession(sessionLog);
    const { terms: ownTerms, seed, isExpired } = sessionLog;
    const { format, scenario, side, rounds, terms } = this.getHeader(ownTerms);
    const encodedTurns: unknown[] = [];
    for (let turn = 0; turn < game.session.turns; turn++) encodedTurns.push(game.encodeTurn(turn));
    const state: StateFields & { format: string } = {
      format,
      version: 1,
      scenario,
      side,
      rounds,
      terms,
      opens: sessionLog.seat.order === 0,
      heard: encodedTurns.filter((_, turn) => getSender(game.session, turn) !== game.side),
      choices: [...sessionLog.decisions],
      check: this.format.computeChecksum(encodedTurns, sessionLog, terms),
    };
    if (seed !== undefined || isExpired) state.check = computeDigest([state.check, seed, isExpired]);
    if (ownTerms !== undefined) state.ownTerms = ownTerms.json;
    if (seed !== undefined) state.seed = seed;
    if (isExpired) state.expired = true;
    // With more than two parties, `opens` does not determine the agent's turn.
    if (sessionLog.seat.order > 1) state.order = sessionLog.seat.order;
    if (ownTerms !== undefined || seed !== undefined || isExpired || this.format.needsVersion2?.(state.heard))
      state.version = SESSION_VERSION;
    return state;
  }

  deserializeSession(data: unknown): SessionLog {
    const { replayer, format } = this;
    const { game } = replayer;
    assertSupportedVersion(data, format.id, SESSION_VERSION);
    const state = parseWithSchema(format.schema, data);
    const terms = this.termsCache.compileJson(state.ownTerms);
    assertHeadersMatch(state, this.getHeader(terms));
    const forkedLog =
      terms && replayer.forkLoadedSession(terms, (loadedLog) => this.isStateOfLog(state, loadedLog));
    if (forkedLog !== undefined) return forkedLog;
    return withErrorContext("data was altered", () => {
      const seat = { side: game.side, order: state.order ?? getOrder(state.opens) };
      if (seat.order >= game.frame.parties.length)
        throw new InputError(`order is ${seat.order}, expected less than ${game.frame.parties.length}`);
      const messages = state.heard.map((encoded) => game.decodeMessage(encoded));
      const setup = { seat, terms, seed: validateSeed(state.seed) };
      const sessionLog = replayer.restoreSession(setup, messages, state.choices);
      sessionLog.isExpired = state.expired === true && replayer.game.session.ending === undefined;
      const { check } = this.serializeSession(sessionLog);
      if (check !== state.check)
        throw new InputError(`checksum mismatch: check is ${state.check}, expected ${check}`);
      return sessionLog;
    });
  }

  /** Returns whether `state`, whose header and terms match, is what `sessionLog` serializes to. */
  private isStateOfLog(state: StateFields, sessionLog: SessionLog): boolean {
    if (state.heard.length !== sessionLog.receivedMessages.length || state.seed !== sessionLog.seed)
      return false;
    const expected = this.serializeSession(sessionLog);
    return LOG_KEYS.every((key) => isDeepEqual(state[key], expected[key]));
  }

  private getHeader(terms: SessionLog["terms"]): SessionSerializer["header"] {
    const { header } = this;
    return terms === undefined ? header : { ...header, rounds: terms.gameTerms.rounds, terms: terms.digest };
  }
}

/** Compares JSON values. Objects are equal only if their keys are in the same order. */
function isDeepEqual(a: unknown, b: unknown): boolean {
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, i) => isDeepEqual(item, b[i]));
  return a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));
}
