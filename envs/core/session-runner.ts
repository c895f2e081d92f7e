import { formatValue, getErrorMessage, InputError, SearchLimitError } from "../../src/errors.ts";
import type { MaybePromise } from "../../src/maybe-promise.ts";
import { UnsupportedRoleError } from "../../src/negotiators/negotiator.ts";
import { IllegalMove } from "../../src/protocol/engine.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Seed } from "../../src/random.ts";
import type { AsyncNegotiator, AsyncNegotiatorFactory } from "./async-negotiator.ts";
import type { Game, Seat } from "./game.ts";

export interface Forfeit {
  readonly party: number;
  readonly cause: string;
}

/** The failure of an asynchronous negotiator, which ends one session. */
export class ForfeitError extends InputError {
  override readonly name = "ForfeitError";
  readonly forfeit: Forfeit;

  constructor(negotiatorName: string, forfeit: Forfeit) {
    super(`the negotiator ${formatValue(negotiatorName)} forfeited: ${forfeit.cause}`);
    this.forfeit = forfeit;
  }
}

/**
 * Runs the sessions of one game with a negotiator per party. Negotiators that have `reset` are reused.
 * A method returns a promise only if a negotiator did.
 */
export class SessionRunner<View, Move extends Message> {
  private readonly game: Game<View, Move>;
  /** These three are indexed by party. */
  private readonly negotiators: AsyncNegotiator<Move>[];
  private readonly factories: AsyncNegotiatorFactory<View, Move>[];
  private readonly caches: Map<AsyncNegotiatorFactory<View, Move>, AsyncNegotiator<Move>>[];
  /** The parties whose negotiators await `onSessionEnd`, if there are any. */
  private listeningParties: number[] | undefined = undefined;

  constructor(game: Game<View, Move>) {
    const { partyCount } = game.session;
    this.game = game;
    this.negotiators = new Array(partyCount).fill(undefined);
    this.factories = new Array(partyCount).fill(undefined);
    this.caches = new Array(partyCount).fill(undefined);
  }

  /** Starts a session of the game, with no negotiator assigned. */
  startSession(opener: number, seed?: Seed): void {
    this.listeningParties = undefined;
    this.game.reset({ seed, opener });
  }

  /** Assigns a new or reset negotiator to `party`. Call after `startSession`. */
  assignNegotiator(
    party: number,
    factory: AsyncNegotiatorFactory<View, Move>,
    opponentName = "learner",
  ): void {
    this.factories[party] = factory;
    this.caches[party] ??= new Map();
    let negotiator = this.caches[party].get(factory);
    if (negotiator === undefined) {
      negotiator = factory.create(this.game.view(party), this.game);
      if (negotiator.reset !== undefined) this.caches[party].set(factory, negotiator);
    }
    negotiator.reset?.(opponentName);
    this.negotiators[party] = negotiator;
    if (negotiator.onSessionEnd !== undefined)
      this.listeningParties = [...(this.listeningParties ?? []), party];
  }

  /**
   * Applies the next message of the party to move.
   * @throws IllegalMove If the engine rejects the message. A returned promise rejects with a `ForfeitError`.
   */
  takeTurn(): Promise<void> | undefined {
    const party = this.game.session.toMove;
    const response = this.negotiators[party].respond();
    // A promise has no primitive, so the engine rejects it unchanged, and the usual turn needs no test for one.
    const violation = this.game.step(response as Move);
    if (violation === undefined) return undefined;
    if (response instanceof Promise) return this.awaitTurn(party, response);
    throw new IllegalMove(`the negotiator ${formatValue(this.factories[party].name)}`, violation);
  }

  /** Tells the negotiators that the session has ended or was forfeited. A failure is a `ForfeitError`. */
  endSession(): Promise<void> | undefined {
    return this.listeningParties && this.notifyNegotiators(this.listeningParties);
  }

  /**
   * Runs a whole session, with `agent` in `seat` and `opponent` in every other seat.
   * @param opponent One opponent, or a list with an opponent for each party; the entry of `seat.side` is unused.
   * @returns The forfeit, if a negotiator threw or sent an illegal message; the session stops there.
   * @throws SearchLimitError, UnsupportedRoleError These come from the scenario or setup, so no party forfeits.
   */
  runSession(
    seat: Seat,
    agent: AsyncNegotiatorFactory<View, Move>,
    opponent: AsyncNegotiatorFactory<View, Move> | readonly AsyncNegotiatorFactory<View, Move>[],
    seed: Seed,
  ): MaybePromise<Forfeit | undefined> {
    const { game } = this;
    const { session } = game;
    this.startSession(game.getOpener(seat), seed);
    let party = 0;
    let pending: Promise<void> | undefined;
    let forfeit: Forfeit | undefined;
    try {
      for (; party < session.partyCount; party++) {
        // The agent is told the name of the opponent that answers it.
        const opponentParty = party === seat.side ? (party + 1) % session.partyCount : party;
        const factory = "create" in opponent ? opponent : opponent[opponentParty];
        if (party === seat.side) this.assignNegotiator(party, agent, factory.name);
        else this.assignNegotiator(party, factory, agent.name);
      }
      while (session.ending === undefined && pending === undefined) pending = this.takeTurn();
    } catch (error) {
      forfeit = this.createForfeit(party < session.partyCount ? party : session.toMove, error);
    }
    return pending === undefined && this.listeningParties === undefined
      ? forfeit
      : this.finishSession(pending, forfeit);
  }

  private async finishSession(
    pending: Promise<void> | undefined,
    earlierForfeit: Forfeit | undefined,
  ): Promise<Forfeit | undefined> {
    const { session } = this.game;
    let forfeit = earlierForfeit;
    try {
      await pending;
      while (session.ending === undefined && forfeit === undefined) await this.takeTurn();
    } catch (error) {
      forfeit = this.createForfeit(session.toMove, error);
    }
    try {
      await this.endSession();
    } catch (error) {
      forfeit ??= this.createForfeit(session.toMove, error);
    }
    return forfeit;
  }

  private async awaitTurn(party: number, response: Promise<Move>): Promise<void> {
    const { name } = this.factories[party];
    try {
      const violation = this.game.step(await response);
      if (violation !== undefined) throw new IllegalMove(`the negotiator ${formatValue(name)}`, violation);
    } catch (error) {
      throw new ForfeitError(name, this.createForfeit(party, error));
    }
  }

  private async notifyNegotiators(parties: readonly number[]): Promise<void> {
    const { game } = this;
    const { ending = "forfeit" } = game.session;
    this.listeningParties = undefined;
    let failure: ForfeitError | undefined;
    for (const party of parties) {
      try {
        await this.negotiators[party].onSessionEnd?.({
          ending,
          payoff: ending === "forfeit" ? game.noDealPayoff(party) : game.payoff(party),
        });
      } catch (error) {
        failure ??= new ForfeitError(this.factories[party].name, this.createForfeit(party, error));
      }
    }
    if (failure !== undefined) throw failure;
  }

  private createForfeit(party: number, error: unknown): Forfeit {
    if (error instanceof ForfeitError) return error.forfeit;
    if (error instanceof UnsupportedRoleError || error instanceof SearchLimitError) throw error;
    // The cached negotiator's state may be inconsistent.
    this.caches[party].delete(this.factories[party]);
    return { party, cause: getErrorMessage(error) };
  }
}
