import { z } from "zod";
import type { AsyncNegotiatorFactory } from "../../../envs/core/async-negotiator.ts";
import type { Seat } from "../../../envs/core/game.ts";
import type { MarketScenario } from "../../../envs/market/model/scenario.ts";
import type { OffersGame } from "../../../envs/offers/game.ts";
import { PersuasionGame } from "../../../envs/persuasion/game.ts";
import { MARKET_ID } from "../../../envs/versions.ts";
import { extractNegotiatorSide } from "../../../live/market/negotiator-side.ts";
import { createPlayGame, hasArguments } from "../../../live/play/create-game.ts";
import {
  assertProviderSeat,
  createMarketDayAgent,
  createMarketDayScenario,
  PROVIDER_SEAT,
} from "../../../live/play/market-day.ts";
import { getOpposingSeat, type MatchContext } from "../../../live/play/match.ts";
import { parseAllowedThreats } from "../../../live/threats.ts";
import { getDeadlineWarnings } from "../../../policies/file/load.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { PolicyAgent } from "../../../policies/policy-negotiator.ts";
import { formatValue, InputError, withErrorContext } from "../../../src/errors.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { parseWithSchema } from "../../../src/parsing/schema-issue.ts";
import type { OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import { clampRounds } from "../../../src/protocol/round-range.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";
import { InputResolver, loadPolicy } from "../../setup/input-resolver.ts";
import { isolateAgent } from "../../setup/isolate-agent.ts";
import { TASK_OPTIONS } from "../../setup/option-schemas.ts";
import { DEFAULTS, type TaskOptions } from "../../setup/options.ts";
import { loadScenario } from "../../setup/scenario-loader.ts";
import { type AgentFactory, assertAgentCompatible, selectSeats } from "../../setup/task.ts";
import { loadScenarioOrDefault, type NamedPolicy } from "../deploy/inputs.ts";
import { getOwnFormatDefault, loadOwnFormatScenario } from "../deploy/own-format.ts";
import { checkDeployedScenario, getDefaultScenario } from "../deploy/training-scenario.ts";

/** `side` and `order` are the human player's. They default to the first seat that the agent can oppose. */
export interface PlayOptions extends Pick<TaskOptions, "profiles" | "side" | "order" | "agentTimeout"> {
  readonly scenario?: string;
  /** @defaultValue the deadline of a policy, or the one in its range that is closest to 10; otherwise 10 */
  readonly rounds?: number;
  /** A heuristic, a policy file, a module or an external agent. @defaultValue "boulware" */
  readonly agent?: string;
  readonly seed?: number;
  /** The threats that a `persuasion` or `market` policy may make, by name. @defaultValue none */
  readonly allowThreats?: readonly string[];
}

export interface PlaySetup {
  readonly scenario: Scenario;
  readonly game: OffersGame;
  /** The human player's seat. */
  readonly seat: Seat;
  readonly agent: AsyncNegotiatorFactory<OffersView, OffersMessage>;
  readonly policy: Policy | undefined;
  /** For a `market` policy, the negotiator's side. */
  readonly market?: MarketScenario;
  readonly seed: number;
  readonly context: MatchContext;
  readonly notes: readonly string[];
}

/** The training deadline is too long for a human player. */
const DEFAULT_PLAY_ROUNDS = 10;

const OPTIONS_SCHEMA = z
  .object({ order: TASK_OPTIONS.order, agentTimeout: TASK_OPTIONS.agentTimeout, seed: z.int() })
  .partial();

/** Loads the game, seat and agent for human play. @throws InputError If the agent is incompatible. */
export async function setUpPlay(options: PlayOptions): Promise<PlaySetup> {
  parseWithSchema(OPTIONS_SCHEMA, options);
  const { agent: agentName = "boulware", seed = DEFAULTS.seed, allowThreats } = options;
  // Any other agent, and a policy that does not load, is left to the resolver.
  const arguingPolicy = await loadPolicy(agentName).then(
    (loaded) => (hasArguments(loaded) ? loaded : undefined),
    () => undefined,
  );
  if (arguingPolicy?.environment === MARKET_ID)
    return setUpMarketPlay({ name: agentName, policy: arguingPolicy }, options);
  const resolver = await InputResolver.create({
    env: arguingPolicy?.environment,
    agentTimeout: options.agentTimeout,
  });
  const [agent, ...others] = await resolver.resolveAgentSource(agentName);
  if (others.length > 0)
    throw new InputError(
      `${formatValue(agentName)} is a group; name one agent, such as ${formatValue(agent.name)}`,
    );
  const policy = agent instanceof PolicyAgent ? agent.policy : undefined;
  const {
    scenario,
    notes: scenarioWarnings,
    descriptions,
  } = await loadScenarioOrDefault(
    options,
    async () =>
      (policy && (await getDefaultScenario(agent.name, policy))) ??
      resolver.environment.definition.defaults.scenario,
  );
  const notes = [
    ...scenarioWarnings,
    ...(policy ? await checkDeployedScenario(agent.name, policy, scenario) : []),
  ];
  const baseGame = createPlayGame(scenario, options.rounds ?? getDefaultRounds(policy), policy);
  const game = baseGame.hasUnknownCounterpart
    ? baseGame.withSession({ counterpart: { side: 1, seed: `play/${seed}` } })
    : baseGame;
  if (policy) notes.push(...getDeadlineWarnings(agent.name, policy, game.frame));
  // Prefers answering, so that the human player sees an offer before making one.
  const seats = selectSeats(game, options).sort((a, b) => a.side - b.side || b.order - a.order);
  const seat = findCompatibleSeat(seats, agent, game);
  const agentThreats =
    game instanceof PersuasionGame ? game.view(getOpposingSeat(game, seat).side).profile.threats : [];
  parseAllowedThreats(
    allowThreats,
    agentThreats.map(({ name }) => name),
  );
  return {
    scenario: game.scenario,
    game,
    seat,
    agent: isolateAgent(agent, { environment: resolver.environment, options }) as PlaySetup["agent"],
    policy,
    seed,
    context: {
      // A policy's default scenario is a bundled one, which is loaded without its descriptions.
      descriptions:
        descriptions ??
        (options.scenario === undefined ? (await loadScenario(scenario.name)).descriptions : undefined),
      allowThreats,
      hiddenDeadline: Boolean(policy?.hiddenDeadline),
    },
    notes,
  };
}

async function setUpMarketPlay({ name, policy }: NamedPolicy, options: PlayOptions): Promise<PlaySetup> {
  const { allowThreats = [], seed = DEFAULTS.seed } = options;
  const whole = (await loadOwnFormatScenario(
    policy,
    options.scenario ?? getOwnFormatDefault(name, policy),
  )) as MarketScenario;
  const scenario = createMarketDayScenario(policy, whole);
  const game = createPlayGame(scenario, options.rounds ?? getDefaultRounds(policy), policy);
  const seats = selectSeats(game, options);
  assertProviderSeat(
    seats.find(({ side, order }) => side === PROVIDER_SEAT.side && order === PROVIDER_SEAT.order) ?? seats[0],
  );
  const market = extractNegotiatorSide(whole);
  const agent = withErrorContext(name, () => createMarketDayAgent(name, policy, market, game, allowThreats));
  const notes = await checkDeployedScenario(name, policy, whole);
  return {
    scenario,
    game,
    seat: PROVIDER_SEAT,
    agent,
    policy,
    market,
    seed,
    context: { allowThreats },
    notes,
  };
}

function getDefaultRounds(policy: Policy | undefined): number {
  if (policy === undefined) return DEFAULT_PLAY_ROUNDS;
  const { rounds, roundRange = [rounds, rounds] } = policy.frame;
  return clampRounds(DEFAULT_PLAY_ROUNDS, roundRange);
}

function findCompatibleSeat([seat, ...rest]: readonly Seat[], agent: AgentFactory, game: OffersGame): Seat {
  try {
    assertAgentCompatible(agent, game, [getOpposingSeat(game, seat)]);
    return seat;
  } catch (error) {
    if (rest.length === 0) throw error;
    return findCompatibleSeat(rest, agent, game);
  }
}
