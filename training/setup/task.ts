import type { AsyncNegotiatorFactory } from "../../envs/core/async-negotiator.ts";
import type { Codec } from "../../envs/core/codec.ts";
import { type AnyScenario, resolveNetworkCodec } from "../../envs/core/definition.ts";
import type { EnvCoreConfig } from "../../envs/core/env-core.ts";
import type { SamplingOptions } from "../../envs/core/episode-sampler.ts";
import { Game, type Seat, type SessionConfig } from "../../envs/core/game.ts";
import type { RewardScheme } from "../../envs/core/reward-schemes.ts";
import { NegotiationEnv } from "../../envs/core/single-agent-env.ts";
import type { LabelledSpace } from "../../envs/core/spaces.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import { formatRole, getDeadlineWarnings } from "../../policies/file/load.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import type { ConductRules } from "../../src/negotiators/conduct-rules.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { clampRounds, parseRoundRange, type RoundRange } from "../../src/protocol/round-range.ts";
import { getSideIndex } from "../../src/scenarios/sides.ts";
import { type CodecRequest, resolveCodecSettings } from "./codec-settings.ts";
import { isolateAgent } from "./isolate-agent.ts";
import type { LoadedEnvironment } from "./loaded-environment.ts";
import type { TaskOptions } from "./options.ts";
import { createPolicyScope, type PolicyScope } from "./policy-scope.ts";
import { checkScenarioMatch, getMismatchWarnings } from "./scenario-match.ts";
import { createStreakOptions } from "./scenario-streaks.ts";
import { hasUnknownCounterpart, SessionTerms } from "./session-terms.ts";
import { assertConductApplicable, resolveTrainingConduct } from "./task-conduct.ts";

export type AnyGame = Game<unknown, Message>;
export type AgentFactory = AsyncNegotiatorFactory<unknown, Message>;

interface EnvSampling extends SamplingOptions {
  readonly opponents?: readonly AgentFactory[];
  /** From `resolveScenarioStreak`. If set, only the scenario of the current streak is compiled. */
  readonly scenarioStreak?: number;
}

/** Consecutive episodes with the same scenario and terms, where there are too many of those to keep a game for each. */
const VARIANT_STREAK = 8;

/** A task with more games plays copies of them, so that what a copy compiles is freed with it. */
const MAX_RETAINED_GAME_COUNT = 8;
/** The copy that this thread played last. The next job often has the same game. */
let latestCopy: { readonly game: AnyGame; readonly copy: AnyGame } | undefined;

const scenarioByGame = new WeakMap<AnyGame, AnyScenario>();
const roundRangeByGame = new WeakMap<AnyGame, RoundRange | undefined>();

/** Returns the scenario from which `Task.create` built `game`. */
export function getGameScenario(game: AnyGame): AnyScenario {
  return scenarioByGame.get(game) as AnyScenario;
}

/** A training or evaluation task: the games, the agent's seats in each game, and the opponents. */
export class Task {
  readonly environment: LoadedEnvironment;
  readonly games: readonly AnyGame[];
  readonly opponents: readonly AgentFactory[];
  readonly options: TaskOptions;
  /** The deadline of `games`. With `roundRange`, the one in it that is closest to the environment's default. */
  readonly rounds: number;
  /** Set if each session draws its deadline. */
  readonly roundRange: RoundRange | undefined;
  readonly terms: SessionTerms;
  /** Whether this task, or the one that `with` derived it from, has too many games to keep them compiled. */
  private readonly playsCopies: boolean;
  private cachedConduct: ConductRules | undefined = undefined;

  constructor(
    environment: LoadedEnvironment,
    games: readonly AnyGame[],
    opponents: readonly AgentFactory[],
    options: TaskOptions,
    playsCopies = games.length > MAX_RETAINED_GAME_COUNT,
  ) {
    this.playsCopies = playsCopies;
    this.environment = environment;
    this.games = games;
    this.opponents = opponents;
    this.options = options;
    ({ rounds: this.rounds, roundRange: this.roundRange } = resolveDeadlines(environment, options));
    this.terms = new SessionTerms(games, this.roundRange, options);
    for (const game of games) {
      const seats = this.getSeats(game);
      if (seats.length === 0) {
        if (hasUnknownCounterpart(game))
          throw new InputError(
            `side: scenario ${formatValue(game.name)} has only the profile ${formatValue(game.frame.parties[0])}, got ${formatValue(options.side)}`,
          );
        const availableSeats = game.seats.map(({ side, order }) =>
          formatRole(game.frame.parties[side], order),
        );
        throw new InputError(
          `side and order leave no seat in ${formatValue(game.name)}, which has ${availableSeats.join(" and ")}`,
        );
      }
      const opponentSeats = seats.flatMap((seat) => getOpponentSeats(game, seat));
      for (const opponent of opponents) assertAgentCompatible(opponent, game, opponentSeats);
    }
  }

  /** Creates a task with one game per scenario. */
  static create(
    environment: LoadedEnvironment,
    scenarios: readonly AnyScenario[],
    opponents: readonly AgentFactory[],
    options: TaskOptions,
  ): Task {
    const { rounds, roundRange } = resolveDeadlines(environment, options);
    const games = scenarios.map((scenario) => {
      const game = environment.definition.createGame(scenario, rounds);
      roundRangeByGame.set(game, roundRange);
      scenarioByGame.set(game, scenario);
      return game;
    });
    const task = new Task(environment, games, opponents, options);
    if (games.some(({ isMultilateral }) => isMultilateral) && task.terms.drawsCounterparts)
      throw new InputError(`counterpart needs 2 parties, got ${options.parties}`);
    task.terms.assertApplicable();
    assertConductApplicable(task);
    task.compareOpponentScenarios(checkScenarioMatch);
    return task;
  }

  /** The relative probability of each opponent in training, or `undefined` if all have the default weight. */
  get opponentWeights(): number[] | undefined {
    const weights = this.opponents.map(({ name, weight = 1 }) => {
      if (Number.isFinite(weight) && weight > 0) return weight;
      throw new InputError(
        `opponent ${formatValue(name)}: weight must be a number above 0, got ${formatValue(weight)}`,
      );
    });
    return weights.every((weight) => weight === 1) ? undefined : weights;
  }

  /** Creates a game like one of `games`, with the terms of `session`. It shares the compiled scenario if it can. */
  createVariant(game: AnyGame, session: SessionConfig): AnyGame {
    const scenario = getGameScenario(game);
    const isDeadlineOnly = Object.keys(session).every((key) => key === "rounds");
    const variant =
      game.withSession === Game.prototype.withSession && isDeadlineOnly
        ? this.environment.definition.createGame(scenario, session.rounds ?? this.rounds, game)
        : game.withSession(session);
    scenarioByGame.set(variant, scenario);
    return variant;
  }

  /** Returns the game to play or analyse for one of `games`: that game or, in a large task, a temporary copy. */
  getPlayableGame(game: AnyGame): AnyGame {
    if (!this.playsCopies || !(game instanceof OffersGame)) return game;
    if (latestCopy?.game === game) return latestCopy.copy;
    const scenario = getGameScenario(game);
    const copy = this.environment.definition.createGame(scenario, this.rounds);
    scenarioByGame.set(copy, scenario);
    latestCopy = { game, copy };
    return copy;
  }

  /** Returns the options with which an environment draws the terms of each episode. */
  getVariantOptions(): Pick<
    EnvCoreConfig<unknown, Message, LabelledSpace>,
    "sampleSessions" | "createVariant"
  > {
    const { terms } = this;
    if (!terms.variesInTraining) return {};
    const { drawsCounterparts } = terms;
    return {
      sampleSessions: (random, gameIndex) => {
        const game = this.games[gameIndex];
        const draw = {
          deadlineQuantile: random.next(),
          counterpartQuantile: drawsCounterparts ? random.next() : 0,
        };
        return game.frame.parties.map((_, side) => terms.getSessionConfig(game, side, draw));
      },
      createVariant: (game, session) => this.createVariant(game, session),
    };
  }

  /** Returns a copy of this task with other games, opponents or options. */
  with(changes: Partial<Pick<Task, "games" | "opponents" | "options">>): Task {
    const { games = this.games, opponents = this.opponents, options = this.options } = changes;
    return new Task(this.environment, games, opponents, options, this.playsCopies);
  }

  /** Returns the seats of `game` that match the options `side` and `order`, without those of an unknown counterpart. */
  getSeats(game: AnyGame): Seat[] {
    return selectSeats(game, this.options).filter(({ side }) => side === 0 || !hasUnknownCounterpart(game));
  }

  /** The conduct rules that a learner obeys, if any. */
  get conduct(): ConductRules | undefined {
    this.cachedConduct ??= resolveTrainingConduct(this);
    return this.cachedConduct;
  }

  /** The frame and seats that a policy trained on this task supports. */
  get policyScope(): PolicyScope {
    return createPolicyScope(this);
  }

  /** Returns the opponents, each passed through `isolateAgent`. */
  getIsolatedOpponents(): AgentFactory[] {
    return this.opponents.map((opponent) => isolateAgent(opponent, this));
  }

  /** Returns a warning for each opponent policy that was trained on other scenarios or deadlines. */
  getOpponentWarnings(): string[] {
    return [
      ...this.compareOpponentScenarios(getMismatchWarnings),
      ...this.getDeadlineWarnings(this.opponents),
    ];
  }

  /** Returns a warning for each policy among `agents` that is to play outside its range of deadlines. */
  getDeadlineWarnings(agents: readonly AgentFactory[]): string[] {
    return agents
      .filter((agent) => agent instanceof PolicyAgent)
      .flatMap(({ name, policy }) => getDeadlineWarnings(name, policy, this));
  }

  /** Compares the training scenarios of each opponent policy with this task's. */
  compareOpponentScenarios(compare: typeof checkScenarioMatch): string[] {
    return this.opponents
      .filter((opponent) => opponent instanceof PolicyAgent)
      .flatMap(({ name, policy }) => compare(name, policy.training, this.games.map(getGameScenario)));
  }

  /** Throws unless agents can take every seat, as the option `optionName` requires to use them as opponents. */
  assertAllSeatsPlayable(optionName: string): void {
    if (!this.hasSeatForEveryParty())
      throw new InputError(
        `${optionName}: in ${this.environment.name}, an agent cannot take its opponents' seats`,
      );
    const oneSidedGame = this.games.find(hasUnknownCounterpart);
    if (oneSidedGame !== undefined)
      throw new InputError(
        `${optionName}: the option needs both profiles, and scenario ${formatValue(oneSidedGame.name)} has 1`,
      );
    if (this.games.some((game) => this.getSeats(game).length < game.seats.length))
      throw new InputError(
        `${optionName}: the option needs an agent in every seat, so leave out side and order`,
      );
  }

  hasSeatForEveryParty(): boolean {
    return this.games.every(
      ({ frame, seats }) => new Set(seats.map(({ side }) => side)).size === frame.parties.length,
    );
  }

  createCodec(options: CodecRequest): Codec<unknown, Message, LabelledSpace> {
    return this.environment.definition.createCodec(resolveCodecSettings(this, options));
  }

  createNetworkCodec(options: CodecRequest): Codec<unknown, Message, LabelledSpace> {
    return resolveNetworkCodec(this.environment.definition, resolveCodecSettings(this, options));
  }

  /** Creates an environment. All environments of a task share its games, so use one at a time. */
  createEnv<Space extends LabelledSpace>(
    codec: Codec<unknown, Message, Space>,
    reward: RewardScheme,
    { scenarioStreak, ...sampling }: EnvSampling = {},
  ): NegotiationEnv<unknown, Message, Space> {
    const { terms, games, roundRange } = this;
    const hasManyVariants =
      games.length > 1 ? terms.variesInTraining : terms.drawsCounterparts && roundRange !== undefined;
    return new NegotiationEnv({
      // A benchmark trains a specialist for each game of a large task.
      games: games.length === 1 ? [this.getPlayableGame(games[0])] : games,
      opponents: this.getIsolatedOpponents(),
      codec,
      reward,
      getSeats: (game) => this.getSeats(game),
      // Other opponents come with their own weights, unless they are these, isolated.
      opponentWeights:
        (sampling.opponents ?? this.opponents).length === this.opponents.length
          ? this.opponentWeights
          : undefined,
      ...this.getVariantOptions(),
      ...sampling,
      streak: sampling.streak ?? (hasManyVariants ? VARIANT_STREAK : undefined),
      ...(scenarioStreak !== undefined && createStreakOptions(this, scenarioStreak)),
    });
  }
}

/** Returns the seats of `game` that match `side` and `order`. */
export function selectSeats(game: AnyGame, { side, order }: Pick<TaskOptions, "side" | "order">): Seat[] {
  const sideIndex =
    side === undefined
      ? undefined
      : withErrorContext(`scenario ${formatValue(game.name)}`, () => getSideIndex(side, game.frame.parties));
  return game.seats.filter(
    (seat) =>
      seat.side === (sideIndex ?? seat.side) &&
      (order === undefined || (order === "opening") === (seat.order === 0)),
  );
}

/** Throws if `agent` is a policy that was not trained for `seats` or for the deadline of `game`. */
export function assertAgentCompatible(agent: AgentFactory, game: AnyGame, seats: readonly Seat[]): void {
  if (!(agent instanceof PolicyAgent)) return;
  const { name, parties, rounds } = game.frame;
  const scope = {
    name,
    parties,
    rounds,
    roundRange: roundRangeByGame.get(game),
    partyCount: game.multilateralPartyCount,
  };
  for (const seat of seats) withErrorContext(agent.name, () => agent.assertCompatible(scope, seat));
}

function resolveDeadlines(
  { definition: { defaults } }: LoadedEnvironment,
  { rounds = defaults.rounds }: TaskOptions,
): Pick<Task, "rounds" | "roundRange"> {
  if (typeof rounds === "number") return { rounds, roundRange: undefined };
  const range = parseRoundRange(rounds);
  if (range === undefined)
    throw new InputError(`rounds: expected a number or a range such as 10-200, got ${formatValue(rounds)}`);
  return { rounds: clampRounds(defaults.rounds, range), roundRange: range[0] < range[1] ? range : undefined };
}

function getOpponentSeats(game: AnyGame, seat: Seat): Seat[] {
  const opener = game.getOpener(seat);
  return game.seats.filter((other) => other.side !== seat.side && game.getOpener(other) === opener);
}
