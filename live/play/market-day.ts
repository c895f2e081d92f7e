// Presents the first day of a `market` run as a match of `persuasion`, in which the human player is a provider.
import type { Seat } from "../../envs/core/game.ts";
import type { MarketScenario } from "../../envs/market/model/scenario.ts";
import type { OffersGame } from "../../envs/offers/game.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import { ANYONE, type Desire } from "../../src/persuasion/agent.ts";
import { isArgument } from "../../src/persuasion/arguments.ts";
import type { PartyTraits } from "../../src/persuasion/profile.ts";
import { createBelievedTraits } from "../../src/persuasion/traits.ts";
import type { OffersMessage } from "../../src/protocol/alternating-offers.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import type { MarketMove } from "../market/contract.ts";
import { MarketTurnAgent, type MarketTurnSession } from "../market/turn-agent.ts";

/** The human player's seat: the provider, who answers. */
export const PROVIDER_SEAT = { side: 1, order: 1 };

/** The day on which the player's promise of a favour falls due. */
const DUE_DAY = 2;

/** Throws an `InputError` unless `seat` is `PROVIDER_SEAT`. */
export function assertProviderSeat({ side, order }: Seat): void {
  if (side !== PROVIDER_SEAT.side || order !== PROVIDER_SEAT.order)
    throw new InputError(
      "a market policy plays the negotiator and opens, so you are the provider and answer",
    );
}

/** Creates the two-party scenario of the service that `policy` asks for first, with its first provider. */
export function createMarketDayScenario(policy: Policy, market: MarketScenario): Scenario {
  const { negotiator, services, actions, partners, constants } = market;
  const { about } = new MarketTurnAgent(policy, market).open().opening as MarketMove;
  const service = services.find(({ name }) => name === about) as MarketScenario["services"][number];
  const partner = partners.find(({ abilities }) => abilities.includes(service.name));
  const provider = service.providers.find(({ name }) => name === partner?.profile) ?? service.providers.at(0);
  if (partner === undefined || provider === undefined)
    throw new InputError(
      `scenario ${formatValue(market.name)} has no provider of ${formatValue(about)} for you to play`,
    );
  const abilities = [...actions, ...services]
    .filter(({ name }) => negotiator.abilities.includes(name))
    .map(({ name, cost, satisfies, thwarts }) => ({
      name,
      cost: Math.min(1, cost * (constants.cost ?? 1)),
      satisfies,
      thwarts,
    }));
  const favour = {
    name: service.name,
    cost: Math.min(1, service.cost),
    satisfies: service.satisfies,
    thwarts: [],
  };
  const negotiatorTraits = {
    desires: listDesires(negotiator.desires),
    promises: abilities,
    threats: abilities,
    appeals: service.satisfies,
  };
  const partnerTraits = {
    desires: listDesires(partner.desires),
    promises: [favour],
    threats: [],
    appeals: [],
  };
  const beliefs = [partner.name, ANYONE].flatMap((name) =>
    negotiator.beliefs.filter((belief) => belief.about === name),
  );
  const negotiatorBelief = {
    name: partner.name,
    ...createBelievedTraits(partnerTraits, listDesires(beliefs.at(0)?.desires ?? [])),
  };
  const partnerBelief = {
    name: negotiator.name,
    ...createBelievedTraits(negotiatorTraits, negotiatorTraits.desires),
  };
  return {
    name: `${market.name}: ${service.name}`,
    attributes: service.attributes,
    profiles: [
      {
        ...service.customer,
        name: negotiator.name,
        persuasion: { ...negotiatorTraits, offered: service.offered, others: [negotiatorBelief] },
      },
      {
        ...provider,
        name: partner.name,
        persuasion: { ...partnerTraits, offered: [], others: [partnerBelief] },
      },
    ],
  };
}

/** Creates the agent that plays `policy` in `game`, a game of the scenario of `createMarketDayScenario`. */
export function createMarketDayAgent(
  name: string,
  policy: Policy,
  market: MarketScenario,
  game: OffersGame,
  allowThreats: readonly string[],
): OffersFactory {
  // The match starts without debts.
  const agent = new MarketTurnAgent(
    policy,
    { ...market, debts: [] },
    { allowThreats, rounds: game.frame.rounds },
  );
  const { session, frame } = game;
  let run: MarketTurnSession;
  const getNextMessage = (): MarketMove => {
    if (session.turns === 0) {
      run = agent.open();
      return { primitive: "Introduce", agents: [frame.parties[PROVIDER_SEAT.side]] };
    }
    const message = session.log[session.turns - 1];
    return JSON.parse(JSON.stringify({ ...message, due: isArgument(message) ? DUE_DAY : undefined }));
  };
  const respond = (): OffersMessage => {
    const message = getNextMessage();
    return run.receive(message).move as OffersMessage;
  };
  return { name, create: () => ({ respond }) };
}

function listDesires(desires: readonly Desire[]): PartyTraits["desires"] {
  return desires.map(({ name, worth }) => ({ name, worth: Math.min(1, worth) }));
}
