import type { Random } from "../../src/random.ts";
import type { Seat, SessionConfig } from "./game.ts";

/** What one episode plays, as plain data. Indices refer to the environment's `games` and `opponents`. */
export interface EpisodeConfig {
  readonly gameIndex: number;
  /** Replaces the game's deadline, reservation values or discounts for this episode. */
  readonly session?: SessionConfig;
  readonly opener: number;
  /** For each party, the index of the opponent that plays it, or null if the caller acts for it. */
  readonly opponentIndices: readonly (number | null)[];
}

/** An episode in which the caller acts for one seat. */
export interface SingleAgentEpisodeConfig extends EpisodeConfig {
  readonly seat: Seat;
  /** The key of the learner's return baseline. Episodes with the same expected return should share it. */
  readonly pairingId: number;
}

/** Draws the episodes of a single-agent environment. */
export interface EpisodeSampler {
  /** Called when the environment is seeded. Clear any state that would make a seed's episodes differ. */
  reset?(): void;
  sample(random: Random): SingleAgentEpisodeConfig;
}

/** Draws the terms of an episode in the game at `gameIndex`. The result is indexed by the caller's side. */
export type SessionSampler = (random: Random, gameIndex: number) => readonly SessionConfig[];

/** What the default sampler needs of a game. */
interface SampledGame {
  readonly seats: readonly Seat[];
  readonly partyCount: number;
  readonly isMultilateral: boolean;
  getOpener(seat: Seat): number;
}

export interface SamplingOptions {
  /** The relative probability of each opponent. @defaultValue equal */
  readonly opponentWeights?: readonly number[];
  /** The number of consecutive episodes that use the sampled game and terms. @defaultValue 1 */
  readonly streak?: number;
  /** @defaultValue every episode has the terms of its game */
  readonly sampleSessions?: SessionSampler;
  /** @defaultValue uniform */
  readonly sampleGameIndex?: (random: Random) => number;
}

/** A return baseline needs several episodes of its pairing, or it adds variance. */
const MAX_PAIRING_COUNT = 20_000;

/** Draws a game and a seat uniformly, and one opponent for all the other seats or, in a multilateral game, for each. */
export class PairingSampler implements EpisodeSampler {
  private readonly games: readonly SampledGame[];
  private readonly opponentCount: number;
  private readonly cumulativeWeights: readonly number[] | undefined;
  private readonly streak: number;
  private readonly sampleSessions: SessionSampler | undefined;
  private readonly sampleGameIndex: (random: Random) => number;
  private sessions: readonly SessionConfig[] | undefined = undefined;
  private gameIndex = 0;
  private remainingStreak = 0;

  constructor(games: readonly SampledGame[], opponentCount: number, options: SamplingOptions) {
    let total = 0;
    this.games = games;
    this.opponentCount = opponentCount;
    this.cumulativeWeights = options.opponentWeights?.map((weight) => (total += weight));
    this.streak = options.streak ?? 1;
    this.sampleSessions = options.sampleSessions;
    this.sampleGameIndex = options.sampleGameIndex ?? ((random) => random.nextInt(games.length));
  }

  reset(): void {
    this.remainingStreak = 0;
  }

  sample(random: Random): SingleAgentEpisodeConfig {
    const { games, opponentCount } = this;
    if (--this.remainingStreak <= 0) {
      if (games.length > 1) this.gameIndex = this.sampleGameIndex(random);
      this.sessions = this.sampleSessions?.(random, this.gameIndex);
      this.remainingStreak = this.streak;
    }
    const { gameIndex } = this;
    const game = games[gameIndex];
    const pairingIndex = this.samplePairing(random, game.seats.length);
    const seat = game.seats[(pairingIndex / opponentCount) | 0];
    const opponentIndices = new Array<number | null>(game.partyCount);
    for (let party = 0; party < game.partyCount; party++)
      opponentIndices[party] = party === seat.side ? null : pairingIndex % opponentCount;
    let pairingId = pairingIndex * games.length + gameIndex;
    if (game.isMultilateral) pairingId += this.sampleFurtherOpponents(random, game, opponentIndices);
    const session = this.sessions?.[seat.side];
    return { gameIndex, session, opener: game.getOpener(seat), opponentIndices, seat, pairingId };
  }

  /**
   * Draws the opponent of each seat after the first other one, into `opponentIndices`.
   * @returns What they add to the pairing id. An opponent adds nothing if there would be too many ids.
   */
  private sampleFurtherOpponents(
    random: Random,
    game: SampledGame,
    opponentIndices: (number | null)[],
  ): number {
    const { opponentCount } = this;
    let idCount = this.games.length * game.seats.length * opponentCount;
    let idOffset = 0;
    for (let party = opponentIndices[0] === null ? 2 : 1; party < game.partyCount; party++) {
      if (opponentIndices[party] === null) continue;
      const opponentIndex = this.samplePairing(random, 1);
      opponentIndices[party] = opponentIndex;
      if (idCount * opponentCount > MAX_PAIRING_COUNT) continue;
      idOffset += opponentIndex * idCount;
      idCount *= opponentCount;
    }
    return idOffset;
  }

  /** Returns `seatIndex * opponentCount + opponentIndex`. */
  private samplePairing(random: Random, seatCount: number): number {
    const { opponentCount, cumulativeWeights } = this;
    if (cumulativeWeights === undefined) return random.nextInt(seatCount * opponentCount);
    const threshold = random.next() * cumulativeWeights[opponentCount - 1];
    return random.nextInt(seatCount) * opponentCount + cumulativeWeights.findIndex((sum) => sum > threshold);
  }
}
