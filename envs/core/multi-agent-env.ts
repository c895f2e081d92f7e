import { getOrCompute } from "../../src/cache.ts";
import { assertIntegerInRange, InputError } from "../../src/errors.ts";
import type { Message, Violation } from "../../src/protocol/frame.ts";
import { requireAwait } from "./async-negotiator.ts";
import { EnvCore, type EnvCoreConfig } from "./env-core.ts";
import type { EpisodeConfig, SessionSampler } from "./episode-sampler.ts";
import type { GameOptions } from "./game.ts";
import type { MultiDiscrete, ObservationSpace } from "./spaces.ts";
import { createTurnBuffer, EMPTY_OBSERVATION, type Turn } from "./turn.ts";

export interface TurnOptions extends GameOptions {
  /** The episode to play. @defaultValue a uniformly sampled game and opener */
  readonly episode?: EpisodeConfig;
  /** For speed: in this episode, a party's turn may overwrite its previous `Turn`, including the observation. */
  readonly inPlace?: boolean;
}

const EMPTY_MASK = EMPTY_OBSERVATION.mask;
const NO_OPPONENTS: EpisodeConfig["opponentIndices"] = [];

/**
 * An environment in which the caller acts for several parties, a `Turn` at a time. With an asynchronous opponent,
 * `reset`, `step` and `stepMessage` can return a promise of their result, so await them.
 *
 * @example
 * let turn = env.reset({ seed: 1 });
 * while (turn !== undefined) turn = env.step(agents[turn.party].act(turn.observation));
 * const { reward } = env.ending(0);
 */
export class MultiAgentEnv<
  View = unknown,
  Move extends Message = Message,
  Space extends ObservationSpace = MultiDiscrete,
> extends EnvCore<View, Move, Space> {
  /** The maximum number of parties over all games. */
  readonly partyCount: number;
  private readonly sampleSessions: SessionSampler | undefined;
  /** Keyed by mask identity, because codecs reuse a few mask arrays. */
  private readonly legalActionCache = new WeakMap<readonly boolean[], readonly number[]>();
  /** The latest entry of `legalActionCache`. */
  private listedMask = EMPTY_MASK;
  private listedActions: readonly number[] = [];

  constructor(config: EnvCoreConfig<View, Move, Space>) {
    super(config);
    this.sampleSessions = config.sampleSessions;
    this.partyCount = Math.max(...config.games.map(({ frame }) => frame.parties.length));
  }

  /** Starts an episode. @returns The first turn that needs a decision, or `undefined` if opponents ended the episode. */
  reset({ seed, opener, episode, inPlace = false }: TurnOptions = {}): Turn | undefined {
    if (seed !== undefined) this.reseed(seed);
    const pending = this.startEpisode(episode ?? this.sampleEpisode(opener), inPlace);
    return pending === undefined ? this.createNextTurn() : requireAwait(this.awaitNextTurn(pending));
  }

  /**
   * Applies `action` for the current party. Throws, without side effects, if `action` is masked.
   * @returns The next turn that needs a decision, or `undefined` if the episode has ended.
   */
  step(action: number): Turn | undefined {
    const pending = this.applyAction(action);
    return pending === undefined ? this.createNextTurn() : requireAwait(this.awaitNextTurn(pending));
  }

  /**
   * Sends a protocol message for the current party, in place of an action. Then read `currentParty` and `observe` it.
   * @returns The violation if `message` is illegal, which changes nothing.
   */
  stepMessage(message: Move): Violation | undefined {
    if (this.awaitedParty < 0) throw this.createIllegalActionError(message);
    const violation = this.sendMessage(this.context.parties[this.awaitedParty], message);
    if (violation !== undefined) return violation;
    this.clearAwaitedParty();
    const pending = this.advance();
    return pending === undefined ? undefined : requireAwait(pending.then(() => undefined));
  }

  /** Returns the actions that the current mask allows, in ascending order. */
  legalActions(): readonly number[] {
    const mask = this.isObserved ? this.mask : EMPTY_MASK;
    if (mask !== this.listedMask) {
      this.listedActions = getOrCompute(this.legalActionCache, mask, listLegalActions);
      this.listedMask = mask;
    }
    return this.listedActions;
  }

  /** Returns the final observation, reward and result of `party`. Throws if the episode has not ended. */
  ending(party: number): Turn {
    assertIntegerInRange("party", party, 0, this.context.parties.length - 1);
    if (this.game.session.ending === undefined) throw new InputError("the negotiation has not ended");
    return this.createTurn(party);
  }

  private sampleEpisode(opener: number | undefined): EpisodeConfig {
    const { random, opponents, pool } = this;
    const gameIndex = random.nextInt(pool.gameCount);
    const { openers, parties } = pool.getContext(gameIndex);
    const opponentIndices =
      opponents.length === 0 ? NO_OPPONENTS : assignOpponent(parties, random.nextInt(opponents.length));
    const session = this.sampleSessions?.(random, gameIndex)[0];
    return { gameIndex, session, opener: opener ?? random.pick(openers), opponentIndices };
  }

  private async awaitNextTurn(pending: Promise<void>): Promise<Turn | undefined> {
    await pending;
    return this.createNextTurn();
  }

  private createNextTurn(): Turn | undefined {
    return this.awaitedParty < 0 ? undefined : this.createTurn(this.awaitedParty);
  }

  private createTurn(party: number): Turn {
    const state = this.context.parties[party];
    const turn = this.inPlace ? state.turnBuffer : createTurnBuffer(party);
    turn.first = state.messageCount === 0;
    turn.terminated = this.awaitedParty < 0;
    if (turn.terminated || !turn.first) this.collectReward(party);
    turn.reward = state.lastReward;
    turn.observation = this.observe(party);
    turn.info.reply = state.accumulator.getReply(state.turnCountAfterMessage);
    turn.info.result = state.result;
    return turn;
  }
}

function listLegalActions(mask: readonly boolean[]): number[] {
  return [...mask.keys()].filter((action) => mask[action]);
}

/** Returns the `opponentIndices` of an episode in which one opponent plays every party that has no seat. */
function assignOpponent(parties: readonly { hasSeat: boolean }[], opponentIndex: number): (number | null)[] {
  return parties.map(({ hasSeat }) => (hasSeat ? null : opponentIndex));
}
