import { InputError } from "../../src/errors.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Seed } from "../../src/random.ts";
import { type AsyncNegotiatorFactory, requireAwait } from "./async-negotiator.ts";
import type { Codec } from "./codec.ts";
import type { Env, Observation, ResetOptions, ResetResult, StepResult } from "./env.ts";
import { EnvCore, type EnvCoreConfig } from "./env-core.ts";
import {
  type EpisodeSampler,
  PairingSampler,
  type SamplingOptions,
  type SingleAgentEpisodeConfig,
} from "./episode-sampler.ts";
import type { Game, Seat } from "./game.ts";
import { ForfeitError } from "./session-runner.ts";
import type { Discrete, MultiDiscrete, ObservationSpace } from "./spaces.ts";
import type { TurnInfo } from "./turn.ts";

/** The sampled configuration of an episode, for logging. A policy receives only the observation. */
export interface Pairing {
  readonly scenario: string;
  readonly seat: Seat;
  /** The name of the negotiator in the first other seat. */
  readonly opponent: string;
  /** With the option `parties`, the name of each party's negotiator, and null for the learner's. */
  readonly lineup?: readonly (string | null)[];
  /**
   * With the default sampler, equal for two episodes if and only if `scenario`, `seat` and `opponent` are.
   * It also distinguishes `lineup`, unless there are too many of those.
   */
  readonly id: number;
}

export interface NegotiationInfo extends TurnInfo {
  readonly pairing: Pairing;
  /** The number of merged steps that the action covered: 1, unless the schedule holds tactics. */
  readonly steps: number;
  /** The number of messages in the session so far. */
  readonly turns: number;
  /** The number of negotiations whose reward this step includes. Only an episode of `market` has several. */
  readonly completedNegotiationCount: number;
  /** Set if an asynchronous opponent failed, which truncates the episode: the cause. */
  readonly forfeit?: string;
}

export interface NegotiationEnvConfig<View, Move extends Message, Space extends ObservationSpace>
  extends EnvCoreConfig<View, Move, Space>,
    SamplingOptions {
  readonly opponents: readonly AsyncNegotiatorFactory<View, Move>[];
  /** Returns the seats that the learner takes in `game`. @defaultValue all seats */
  readonly getSeats?: (game: Game<View, Move>) => readonly Seat[];
  /** Replaces the default sampler, and so `getSeats`, `opponentWeights`, `streak` and `sampleSessions`. */
  readonly sampler?: EpisodeSampler;
}

/** Episodes to sample before concluding that the learner never gets a turn. */
const MAX_SAMPLE_ATTEMPTS = 1000;
/** Consecutive episodes in which an opponent may fail before the learner's first turn. */
const MAX_OPENING_FORFEITS = 10;

/**
 * The single-agent wrapper of `EnvCore`, in which opponents play all parties but one. A step merges the
 * learner's message with the replies up to its next turn, as Florea and Kalisz merge their S^A and S^B states.
 * With an asynchronous opponent, `reset` and `step` can return a promise of their result, so await them.
 */
export class NegotiationEnv<
  View = unknown,
  Move extends Message = Message,
  Space extends ObservationSpace = MultiDiscrete,
> implements Env<NegotiationInfo, Space>
{
  readonly observationSpace: Space;
  readonly actionSpace: Discrete;
  readonly replies: readonly string[];
  readonly codec: Codec<View, Move, Space>;
  /** The wrapped environment. */
  readonly core: EnvCore<View, Move, Space>;
  private readonly opponents: readonly AsyncNegotiatorFactory<View, Move>[];
  private readonly sampler: EpisodeSampler;
  private observation: Observation | undefined = undefined;
  private pairing: Pairing | undefined = undefined;
  private inPlace = false;
  /** The learner's messages and the completed negotiations that earlier steps have reported. */
  private messageCount = 0;
  private negotiationCount = 0;

  constructor(config: NegotiationEnvConfig<View, Move, Space>) {
    const { games, opponents, getSeats = (game) => game.seats } = config;
    const sampledGames = games.map((game) => ({
      seats: getSeats(game),
      partyCount: game.frame.parties.length,
      isMultilateral: game.isMultilateral,
      getOpener: (seat: Seat) => game.getOpener(seat),
    }));
    if (games.length === 0 || opponents.length === 0 || sampledGames.some(({ seats }) => seats.length === 0))
      throw new InputError("an environment needs at least one scenario, one seat and one opponent");
    this.core = new EnvCore(config);
    this.opponents = opponents;
    this.sampler = config.sampler ?? new PairingSampler(sampledGames, opponents.length, config);
    this.codec = config.codec;
    this.observationSpace = this.core.observationSpace;
    this.actionSpace = this.core.actionSpace;
    this.replies = this.core.replies;
  }

  /** The game of the current episode, for transcripts and logs. Exposes every side's utility. */
  get game(): Game<View, Move> {
    return this.core.game;
  }

  reset({ seed, inPlace = false }: ResetOptions = {}): ResetResult<NegotiationInfo> {
    this.inPlace = inPlace;
    if (seed !== undefined) this.reseed(seed);
    return this.startPlayableEpisode(0, 0);
  }

  /** Restarts every random stream, without starting an episode. */
  reseed(seed: Seed): void {
    this.core.reseed(seed);
    this.sampler.reset?.();
  }

  step(action: number): StepResult<NegotiationInfo> {
    const pending = this.core.applyAction(action);
    return pending === undefined ? this.createStepResult() : requireAwait(this.awaitStepResult(pending));
  }

  /** Stops the processes of external opponents. They also stop when this process ends. */
  close(): Promise<void> {
    return this.core.close();
  }

  /** With three or more parties, the others can end a session before the learner's first turn. */
  private startPlayableEpisode(attemptCount: number, forfeitCount: number): ResetResult<NegotiationInfo> {
    const { core } = this;
    for (let attempt = attemptCount + 1; attempt <= MAX_SAMPLE_ATTEMPTS; attempt++) {
      const episode = this.sampler.sample(core.random);
      const pending = core.startEpisode(episode, this.inPlace);
      if (pending !== undefined)
        return requireAwait(this.awaitResetResult(pending, episode, attempt, forfeitCount));
      if (core.currentParty !== undefined) return this.createResetResult(episode);
    }
    throw new InputError("the opponents always end the negotiation before the learner's first turn");
  }

  private async awaitResetResult(
    pending: Promise<void>,
    episode: SingleAgentEpisodeConfig,
    attemptCount: number,
    forfeitCount: number,
  ): Promise<ResetResult<NegotiationInfo>> {
    try {
      await pending;
    } catch (error) {
      if (!(error instanceof ForfeitError) || forfeitCount + 1 === MAX_OPENING_FORFEITS) throw error;
      return this.startPlayableEpisode(attemptCount, forfeitCount + 1);
    }
    if (this.core.currentParty === undefined) return this.startPlayableEpisode(attemptCount, forfeitCount);
    return this.createResetResult(episode);
  }

  private createResetResult({
    seat,
    opponentIndices,
    pairingId: id,
  }: SingleAgentEpisodeConfig): ResetResult<NegotiationInfo> {
    const { core } = this;
    const opponent = this.opponents[opponentIndices[seat.side === 0 ? 1 : 0] as number].name;
    const { name: scenario, isMultilateral } = core.game;
    const lineup =
      isMultilateral && opponentIndices.map((index) => (index === null ? null : this.opponents[index].name));
    const pairing = lineup ? { scenario, seat, opponent, lineup, id } : { scenario, seat, opponent, id };
    this.pairing = pairing;
    this.messageCount = core.getPartyState(seat.side).messageCount;
    this.negotiationCount = 0;
    this.observation = core.observe(seat.side);
    const { turns } = core.game.session;
    const info = { pairing, steps: 0, turns, reply: "ok", completedNegotiationCount: 0, result: undefined };
    return { observation: this.observation, info };
  }

  /** A forfeit is no move of the game, so the episode is truncated at the learner's last observation. */
  private async awaitStepResult(pending: Promise<void>): Promise<StepResult<NegotiationInfo>> {
    try {
      await pending;
    } catch (error) {
      if (!(error instanceof ForfeitError)) throw error;
      const { turns } = this.game.session;
      const pairing = this.pairing as Pairing;
      const info = {
        pairing,
        steps: 1,
        turns,
        reply: "ok",
        completedNegotiationCount: 0,
        result: undefined,
        forfeit: error.forfeit.cause,
      };
      return {
        observation: this.observation as Observation,
        reward: 0,
        terminated: false,
        truncated: true,
        info,
      };
    }
    return this.createStepResult();
  }

  private createStepResult(): StepResult<NegotiationInfo> {
    const { core } = this;
    const pairing = this.pairing as Pairing;
    const { side } = pairing.seat;
    const reward = core.collectReward(side);
    const { accumulator, messageCount, turnCountAfterMessage, result } = core.getPartyState(side);
    const { negotiationCount } = accumulator;
    const info = {
      pairing,
      steps: messageCount - this.messageCount,
      turns: core.game.session.turns,
      reply: accumulator.getReply(turnCountAfterMessage),
      completedNegotiationCount: negotiationCount - this.negotiationCount,
      result,
    };
    this.messageCount = messageCount;
    this.negotiationCount = negotiationCount;
    this.observation = core.observe(side);
    return {
      observation: this.observation,
      reward,
      terminated: result !== undefined,
      truncated: false,
      info,
    };
  }
}
