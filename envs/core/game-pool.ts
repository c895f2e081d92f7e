import { getOrCompute } from "../../src/cache.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Seed } from "../../src/random.ts";
import type { ActionController } from "./codec.ts";
import type { Game, SessionConfig } from "./game.ts";
import type { NegotiationResult } from "./result.ts";
import type { RewardAccumulator } from "./reward-accumulator.ts";
import { SessionRunner } from "./session-runner.ts";
import { createTurnBuffer, type TurnBuffer } from "./turn.ts";

/** What an environment keeps for one party of one game. */
export class PartyState<Move extends Message> {
  /** Whether a caller can act for this party through the codec. */
  readonly hasSeat: boolean;
  readonly accumulator: RewardAccumulator;
  /** The reused `Turn` of `inPlace` episodes. */
  readonly turnBuffer: TurnBuffer;
  /** Created when a caller first acts for this party. */
  controller: ActionController<Move> | undefined = undefined;
  /** Whether a negotiator plays this party in the current episode. */
  isOpponent = false;
  /** The messages sent by the caller or the controller, and `session.turns` after the last of them. */
  messageCount = 0;
  turnCountAfterMessage = 0;
  /** The reward that was collected last. */
  lastReward = 0;
  /** Set when the terminal reward is collected. */
  result: NegotiationResult | undefined = undefined;

  constructor(game: Game<unknown, Move>, party: number) {
    this.hasSeat = game.seats.some(({ side }) => side === party);
    this.accumulator = game.createRewardAccumulator(party);
    this.turnBuffer = createTurnBuffer(party);
  }

  reset(isOpponent: boolean): void {
    this.accumulator.reset();
    this.isOpponent = isOpponent;
    this.messageCount = 0;
    this.turnCountAfterMessage = 0;
    this.lastReward = 0;
    this.result = undefined;
  }
}

/** A game with the objects that are reused across its episodes. */
export interface GameContext<View, Move extends Message> {
  readonly game: Game<View, Move>;
  readonly runner: SessionRunner<View, Move>;
  /** The parties that may open, in ascending order. */
  readonly openers: readonly number[];
  readonly parties: readonly PartyState<Move>[];
}

/** Creates the game that has the terms of `session`, and otherwise equals `game`. */
export type VariantFactory<View, Move extends Message> = (
  game: Game<View, Move>,
  session: SessionConfig,
) => Game<View, Move>;

/** Bounds memory when every episode has its own `SessionConfig`. */
const DEFAULT_MAX_VARIANT_COUNT = 1024;

/** An environment's games, and their variants by `SessionConfig`. A game's deadline is constant in the step loop. */
export class GamePool<View, Move extends Message> {
  readonly gameCount: number;
  private readonly games: readonly Game<View, Move>[];
  /** By game, and created on demand. */
  private readonly contexts: (GameContext<View, Move> | undefined)[];
  /** By game. A game is seeded when it is next used, so that `reseed` is cheap however many games there are. */
  private readonly needsSeed: Uint8Array;
  /** The variants that have been seeded since `reseed`. */
  private variants = new Map<string, GameContext<View, Move>>();
  /** Outlasts `reseed`, so that negotiators are reused. Its content affects only speed. */
  private variantCache = new Map<string, GameContext<View, Move>>();
  private readonly createVariant: VariantFactory<View, Move>;
  private readonly maxVariantCount: number;
  private seed: Seed = 0;
  private createdVariantCount = 0;

  constructor(
    games: readonly Game<View, Move>[],
    createVariant: VariantFactory<View, Move> = (game, session) => game.withSession(session),
    maxVariantCount = DEFAULT_MAX_VARIANT_COUNT,
  ) {
    this.maxVariantCount = maxVariantCount;
    this.createVariant = createVariant;
    this.gameCount = games.length;
    this.needsSeed = new Uint8Array(games.length);
    this.games = games;
    this.contexts = games.map(() => undefined);
  }

  reseed(seed: Seed): void {
    this.needsSeed.fill(1);
    this.variants = new Map();
    this.seed = seed;
    this.createdVariantCount = 0;
  }

  getContext(gameIndex: number, session?: SessionConfig): GameContext<View, Move> {
    const game = this.games[gameIndex];
    if (game === undefined)
      throw new RangeError(`gameIndex must be an integer from 0 to ${this.gameCount - 1}, got ${gameIndex}`);
    if (this.needsSeed[gameIndex] === 1) {
      this.needsSeed[gameIndex] = 0;
      game.reset({ seed: `${this.seed}/${gameIndex}` });
    }
    if (session !== undefined) return this.getVariant(gameIndex, session);
    this.contexts[gameIndex] ??= createContext(game);
    return this.contexts[gameIndex];
  }

  private getVariant(gameIndex: number, session: SessionConfig): GameContext<View, Move> {
    // After `clear`, a map's earlier entries survive minor garbage collections, so the maps are replaced.
    if (this.variants.size === this.maxVariantCount) this.variants = new Map();
    return getOrCompute(this.variants, JSON.stringify([gameIndex, session]), (key) => {
      if (this.variantCache.size === this.maxVariantCount && !this.variantCache.has(key))
        this.variantCache = new Map();
      const variant = getOrCompute(this.variantCache, key, () =>
        createContext(this.createVariant(this.games[gameIndex], session)),
      );
      variant.game.reset({ seed: `${this.seed}/variant/${this.createdVariantCount++}` });
      return variant;
    });
  }
}

function createContext<View, Move extends Message>(game: Game<View, Move>): GameContext<View, Move> {
  return {
    game,
    runner: new SessionRunner(game),
    openers: [...new Set(game.seats.map((seat) => game.getOpener(seat)))].sort((a, b) => a - b),
    parties: game.frame.parties.map((_, party) => new PartyState(game, party)),
  };
}
