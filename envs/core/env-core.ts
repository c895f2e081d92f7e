import { formatValue, InputError } from "../../src/errors.ts";
import { IllegalMove } from "../../src/protocol/engine.ts";
import type { Message, Violation } from "../../src/protocol/frame.ts";
import { Random, type Seed } from "../../src/random.ts";
import type { AsyncNegotiatorFactory } from "./async-negotiator.ts";
import type { ActionController, Codec } from "./codec.ts";
import type { Observation } from "./env.ts";
import type { EpisodeConfig, SessionSampler } from "./episode-sampler.ts";
import type { Game } from "./game.ts";
import { type GameContext, GamePool, type PartyState, type VariantFactory } from "./game-pool.ts";
import { computeResult, type NegotiationResult } from "./result.ts";
import type { RewardScheme } from "./reward-schemes.ts";
import type { Discrete, MultiDiscrete, ObservationSpace } from "./spaces.ts";
import { EMPTY_OBSERVATION } from "./turn.ts";

export interface EnvCoreConfig<View, Move extends Message, Space extends ObservationSpace> {
  readonly games: readonly Game<View, Move>[];
  readonly codec: Codec<View, Move, Space>;
  readonly reward: RewardScheme;
  /** The negotiators that an episode can assign to parties. By default one plays each party that has no seat. */
  readonly opponents?: readonly AsyncNegotiatorFactory<View, Move>[];
  /** Draws the terms of each sampled episode. */
  readonly sampleSessions?: SessionSampler;
  /** @defaultValue `Game.withSession` */
  readonly createVariant?: VariantFactory<View, Move>;
  /** The number of variants that are kept for later episodes. @defaultValue 1024 */
  readonly maxVariantCount?: number;
}

const WAITING_MESSAGE = "an asynchronous opponent is still responding; await the previous reset or step";

/**
 * The core of every environment. It owns the turn order, masks, rewards and seeding. It plays opponents' turns and
 * held actions itself, and stops wherever the caller has to decide. A method returns a promise only if an opponent did.
 */
export class EnvCore<
  View = unknown,
  Move extends Message = Message,
  Space extends ObservationSpace = MultiDiscrete,
> {
  readonly observationSpace: Space;
  readonly actionSpace: Discrete;
  readonly replies: readonly string[];
  readonly codec: Codec<View, Move, Space>;
  /** The stream that episodes are sampled from. */
  readonly random = new Random(0, "pairings");
  protected readonly pool: GamePool<View, Move>;
  protected readonly opponents: readonly AsyncNegotiatorFactory<View, Move>[];
  private readonly scheme: RewardScheme;
  protected context: GameContext<View, Move>;
  /** -1 while no party awaits the caller. An exception leaves it so, which ends the episode. */
  protected awaitedParty = -1;
  /** Whether `awaitedParty` has been observed, which sets `mask`. */
  protected isObserved = false;
  protected mask = EMPTY_OBSERVATION.mask;
  protected inPlace = false;
  private isWaiting = false;

  constructor(config: EnvCoreConfig<View, Move, Space>) {
    const { games, codec, reward, opponents = [] } = config;
    if (games.length === 0) throw new InputError("an environment needs at least one scenario");
    this.pool = new GamePool(games, config.createVariant, config.maxVariantCount);
    this.context = this.pool.getContext(0);
    this.opponents = opponents;
    this.codec = codec;
    this.scheme = reward;
    this.observationSpace = codec.observationSpace;
    this.actionSpace = codec.actionSpace;
    this.replies = this.context.parties[games[0].seats[0].side].accumulator.replies;
  }

  /** The game of the current episode, for transcripts and logs. Exposes every side's utility. */
  get game(): Game<View, Move> {
    return this.context.game;
  }

  /** The party that the caller must act for, or `undefined` if no episode is running. */
  get currentParty(): number | undefined {
    return this.awaitedParty < 0 ? undefined : this.awaitedParty;
  }

  /** Stops the processes of external opponents. They also stop when this process ends. */
  async close(): Promise<void> {
    await Promise.all(this.opponents.map((opponent) => opponent.close?.()));
  }

  /** Restarts every random stream. */
  reseed(seed: Seed): void {
    if (this.isWaiting) throw new InputError(WAITING_MESSAGE);
    this.random.reseed(seed);
    this.pool.reseed(seed);
  }

  /** Starts `episode`, and plays it up to the caller's first decision. @param inPlace See `ResetOptions`. */
  startEpisode(episode: EpisodeConfig, inPlace = false): Promise<void> | undefined {
    if (this.isWaiting) throw new InputError(WAITING_MESSAGE);
    this.inPlace = inPlace;
    this.clearAwaitedParty();
    // The previous episode may have been abandoned while an opponent awaits its end.
    const pending = this.context.runner.endSession();
    if (pending !== undefined) return this.resumeAfter(pending, episode);
    const { gameIndex, session, opener, opponentIndices } = episode;
    this.context = this.pool.getContext(gameIndex, session);
    const { game, runner, parties } = this.context;
    runner.startSession(opener);
    for (let party = 0; party < parties.length; party++) {
      const state = parties[party];
      const opponentIndex = party < opponentIndices.length ? (opponentIndices[party] ?? -1) : -1;
      state.reset(opponentIndex >= 0);
      if (state.isOpponent) runner.assignNegotiator(party, this.opponents[opponentIndex]);
      else if (state.hasSeat) {
        state.controller ??= this.codec.attach(game.view(party));
        state.controller.reset();
      }
    }
    return this.advance();
  }

  /** Applies `action` for the current party, which must have been observed. Throws, without side effects, if it is masked. */
  applyAction(action: number): Promise<void> | undefined {
    if (
      !this.isObserved ||
      typeof action !== "number" ||
      this.mask[this.actionSpace.getIndex(action)] !== true
    )
      throw this.createIllegalActionError(action);
    const state = this.context.parties[this.awaitedParty];
    const controller = state.controller as ActionController<Move>;
    this.clearAwaitedParty();
    controller.choose(action);
    if (!controller.needsAction?.()) this.sendControllerMessage(state, controller);
    return this.advance();
  }

  /** Returns the observation of the current party or, after termination, of any party. Empty for one without a seat. */
  observe(party: number): Observation {
    const isCurrent = party === this.awaitedParty;
    if (!isCurrent && this.game.session.ending === undefined)
      throw new InputError(`party must be the current party (${this.currentParty}), got ${party}`);
    const { controller, isOpponent } = this.context.parties[party];
    if (controller === undefined || isOpponent) return EMPTY_OBSERVATION;
    const observation =
      this.inPlace && controller.observeInPlace !== undefined
        ? controller.observeInPlace()
        : controller.observe();
    if (isCurrent) {
      this.mask = observation.mask;
      this.isObserved = true;
    }
    return observation;
  }

  /** Returns the reward of `party` since the last call. @throws InputError If the scheme's reward is not finite. */
  collectReward(party: number): number {
    const state = this.context.parties[party];
    if (state.result !== undefined) return 0;
    const { game } = this.context;
    const result = game.session.ending === undefined ? undefined : computeResult(game, party);
    const reward = state.accumulator.collectReward(this.scheme, result);
    if (!Number.isFinite(reward)) throw this.createRewardError(reward, result);
    if (result !== undefined) state.result = result;
    state.lastReward = reward;
    return reward;
  }

  /** Returns the state of `party` in the current episode, for wrappers. */
  getPartyState(party: number): Readonly<PartyState<Move>> {
    return this.context.parties[party];
  }

  protected clearAwaitedParty(): void {
    this.awaitedParty = -1;
    this.isObserved = false;
  }

  /** Plays opponents' turns and held actions, up to the caller's next decision or termination. */
  protected advance(): Promise<void> | undefined {
    const { game, runner, parties } = this.context;
    const { session } = game;
    while (session.ending === undefined) {
      const state = parties[session.toMove];
      if (state.isOpponent) {
        const pending = runner.takeTurn();
        if (pending !== undefined) return this.resumeAfter(pending);
      } else if (state.controller?.holds()) this.sendControllerMessage(state, state.controller);
      else {
        this.awaitedParty = session.toMove;
        return undefined;
      }
    }
    const pending = runner.endSession();
    return pending && this.resumeAfter(pending);
  }

  /** Rejects with a `ForfeitError` if the opponent fails, which ends the episode. */
  private async resumeAfter(pending: Promise<void>, nextEpisode?: EpisodeConfig): Promise<void> {
    this.isWaiting = true;
    try {
      await pending;
    } catch (error) {
      await this.context.runner.endSession()?.catch(() => {});
      throw error;
    } finally {
      this.isWaiting = false;
    }
    return nextEpisode === undefined ? this.advance() : this.startEpisode(nextEpisode, this.inPlace);
  }

  private sendControllerMessage(state: PartyState<Move>, controller: ActionController<Move>): void {
    const violation = this.sendMessage(state, controller.message());
    if (violation !== undefined) throw new IllegalMove("the learner", violation);
  }

  protected sendMessage(state: PartyState<Move>, message: Move): Violation | undefined {
    const { game } = this.context;
    // A game may append messages of its own, so the count is read afterward.
    const violation = game.step(message);
    if (violation === undefined) {
      state.turnCountAfterMessage = game.session.turns;
      state.messageCount++;
    }
    return violation;
  }

  protected createIllegalActionError(action: unknown): InputError {
    const { actionSpace: space } = this;
    if (this.isWaiting) return new InputError(WAITING_MESSAGE);
    if (this.awaitedParty < 0) return new InputError("no episode is running; call reset first");
    if (space.contains(action))
      return new InputError(`the mask forbids action ${action} (${space.labels[action]})`);
    return new InputError(
      `action must be an integer from 0 to ${space.size - 1}, got ${formatValue(action)}`,
    );
  }

  private createRewardError(reward: number, result: NegotiationResult | undefined): InputError {
    this.clearAwaitedParty();
    const context = result ? ` at a ${result.ending} ending with utility ${result.utility}` : "";
    return new InputError(
      `the reward ${formatValue(this.scheme.name)} gave ${reward}${context}; expected a finite number`,
    );
  }
}
