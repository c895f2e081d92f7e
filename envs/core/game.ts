import { formatValue, InputError } from "../../src/errors.ts";
import { applyMessage } from "../../src/protocol/engine.ts";
import type { Frame, Message, Violation } from "../../src/protocol/frame.ts";
import {
  getRound,
  getTranscript,
  openSession,
  resetSession,
  type Session,
} from "../../src/protocol/session.ts";
import { Random, type Seed } from "../../src/random.ts";
import { type RewardAccumulator, SessionRewardAccumulator } from "./reward-accumulator.ts";
import type { ArgumentDiagram, TranscriptEntry } from "./transcript.ts";

/** A role in a negotiation: a side and a turn order. */
export interface Seat {
  /** The index in `frame.parties`, which selects the preferences. */
  readonly side: number;
  /** The turn index within each round: 0 opens, and the others answer. */
  readonly order: number;
}

export interface GameOptions {
  /** Reseeds each party's random stream. If omitted, the streams continue. */
  readonly seed?: Seed;
  /** The party that moves first. @defaultValue 0 */
  readonly opener?: number;
}

/** Identifies preferences that are drawn for one party. */
export interface CounterpartDraw {
  /** The party whose preferences are replaced. */
  readonly side: number;
  readonly seed: string;
  /** Nothing, or ranges of this width that contain the true values. @defaultValue the scenario's ranges, if any */
  readonly knowledge?: "unknown" | { readonly rangeWidth: number };
  /** Replaces an unknown reservation value by one that leaves the other party this fraction of its largest gain, at most. */
  readonly maxGainFraction?: number;
}

/** The terms of a session that can differ from the scenario's. Arrays are indexed by party. */
export interface SessionConfig {
  readonly rounds?: number;
  readonly reservationValues?: readonly number[];
  readonly discounts?: readonly number[];
  readonly counterpart?: CounterpartDraw;
}

/**
 * A turn-based game for any number of parties: a frame run by the protocol engine,
 * plus each party's private view and payoff, which the engine cannot access.
 */
export abstract class Game<View, Move extends Message> {
  /** The scenario's name. */
  readonly name: string;
  readonly frame: Frame<Move>;
  readonly session: Session<Move>;
  /** One random stream per party. */
  protected readonly randoms: readonly Random[];

  constructor(name: string, frame: Frame<Move>) {
    this.name = name;
    this.frame = frame;
    this.session = openSession(frame.parties.length);
    this.randoms = frame.parties.map((_, party) => new Random(0, `party ${party}`));
  }

  /** Returns the information available to `party`: always the same object, updated in place. */
  abstract view(party: number): View;

  /** Returns the payoff of `party` at termination. */
  abstract payoff(party: number): number;

  /** Returns the payoff of `party` if the session ended now without a deal. */
  abstract noDealPayoff(party: number): number;

  /** Resets the views for a new session. */
  protected abstract begin(): void;

  /** Every seat that a learner or a scored agent can take. */
  get seats(): Seat[] {
    const partyIndices = [...this.frame.parties.keys()];
    return partyIndices.flatMap((side) => partyIndices.map((order) => ({ side, order })));
  }

  /** Whether the option `parties` gave this game more than two parties, each of which has an opponent of its own. */
  get isMultilateral(): boolean {
    return false;
  }

  /** The number of parties if `isMultilateral`, as a policy file records it. */
  get multilateralPartyCount(): number | undefined {
    return this.isMultilateral ? this.frame.parties.length : undefined;
  }

  /** Returns the opening party of a session in which the given seat is occupied. */
  getOpener({ side, order }: Seat): number {
    return side >= order ? side - order : side - order + this.frame.parties.length;
  }

  /** Creates a game that has other terms and shares this game's compiled scenario. */
  withSession(_config: SessionConfig): Game<View, Move> {
    throw new InputError(`the frame ${formatValue(this.frame.name)} does not support terms for each session`);
  }

  /** Creates what accumulates the reward of `party`. A game of several negotiations overrides it. */
  createRewardAccumulator(_party: number): RewardAccumulator {
    return new SessionRewardAccumulator(this.frame, this.session);
  }

  /** Starts a new session. @throws RangeError If `opener` is not a party index. */
  reset({ seed, opener = 0 }: GameOptions = {}): void {
    if (this.randoms[opener] === undefined)
      throw new RangeError(
        `opener must be a party index from 0 to ${this.randoms.length - 1}, got ${opener}`,
      );
    if (seed !== undefined) for (const random of this.randoms) random.reseed(seed);
    resetSession(this.session, opener);
    this.begin();
  }

  /** Applies `message` for `session.toMove`. An illegal message changes nothing and returns a violation. */
  step(message: Move): Violation | undefined {
    return applyMessage(this.frame, this.session, this.session.toMove, message);
  }

  /** Returns the transcript of the current session. Later entries never change earlier ones. */
  dialogue(): TranscriptEntry[] {
    const { parties } = this.frame;
    return getTranscript(this.session).map(({ party, message }, turn) => ({
      party,
      speaker: parties[party],
      round: getRound(this.session, turn),
      primitive: message.primitive,
      text: this.formatMessage(message, party),
    }));
  }

  /** Returns the argument diagram of the current session, or `undefined` if the game has no arguments. */
  createDiagram(): ArgumentDiagram | undefined {
    return undefined;
  }

  /** Formats the content of a logged message, without the primitive. */
  protected formatMessage({ primitive, ...content }: Move, _sender: number): string {
    return Object.values(content)
      .map((part) => JSON.stringify(part))
      .join(" ");
  }
}
