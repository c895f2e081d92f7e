import { expect } from "vitest";
import { MarketGame } from "../../../../envs/market/game.ts";
import type { MarketMessage } from "../../../../envs/market/model/messages.ts";
import { readMarket } from "../../../../envs/market/model/read.ts";

export const PARTNER_DESIRES = { "full trucks": 0.2, customers: 0.3, "good name": 0.4 };

interface ScenarioOverrides {
  /** Overrides for the scenario, its service, the negotiator and the partner Ann. */
  readonly top?: object;
  readonly service?: object;
  readonly mill?: object;
  readonly ann?: object;
  readonly others?: object;
}

const createProfile = (prefer: string, walkAway: number) => ({
  preferences: { price: { weight: 1, prefer } },
  "walk-away": walkAway,
});

/**
 * Creates a scenario in which Mill buys haulage from Ann, and has true beliefs about Ann.
 * Ann's utility is price / 100, and Mill's is 1 - price / 100.
 */
export function createScenario({ top, service, mill, ann, others }: ScenarioOverrides = {}) {
  const document = {
    days: 5,
    desires: ["delivery", ...Object.keys(PARTNER_DESIRES)],
    actions: {
      refer: { cost: 0.05, satisfies: "customers" },
      complain: { cost: 0.07, thwarts: "good name" },
    },
    services: {
      haulage: {
        satisfies: ["delivery", "full trucks"],
        attributes: { price: { min: 0, max: 100, step: 1 } },
        customer: createProfile("lower", 0.1),
        providers: { firm: createProfile("higher", 0.5) },
        offered: [{ price: 10 }],
        ...service,
      },
    },
    negotiator: "Mill",
    agents: {
      Mill: {
        desires: { delivery: 1 },
        abilities: ["refer", "complain"],
        beliefs: { Ann: { desires: PARTNER_DESIRES } },
        ...mill,
      },
      Ann: { abilities: "haulage", desires: PARTNER_DESIRES, strategy: "hardliner", ...ann },
      ...others,
    },
    ...top,
  };
  return readMarket({ name: "s.json", bytes: new TextEncoder().encode(JSON.stringify(document)) });
}

export const ASK: MarketMessage = { primitive: "Ask", about: "haulage" };
export const ACCEPT: MarketMessage = { primitive: "Accept" };
export const REJECT: MarketMessage = { primitive: "Reject" };
export const createCounterOffer = (price: number): MarketMessage => ({
  primitive: "ModifReq",
  object: { price },
});
export const createProposeMessage = (price = 20, agent = "Ann"): MarketMessage => ({
  primitive: "Propose",
  agent,
  object: { price },
});

const object = { price: 20 };
export const ARGUMENT_MESSAGES = {
  CompareO: { primitive: "CompareO", object, other: { price: 10 } },
  CompareD: { primitive: "CompareD", object, about: "full trucks" },
  Remember: { primitive: "Remember", object, about: "haulage" },
  Promise: { primitive: "Promise", object, about: "refer", due: 2 },
  ThreatForbid: { primitive: "ThreatForbid", object, about: "refer" },
  ThreatDo: { primitive: "ThreatDo", object, about: "complain" },
} satisfies Record<string, MarketMessage>;

/** Sends each message for the party to move, and asserts that it is legal. */
export function sendMessages(game: MarketGame, ...messages: MarketMessage[]): MarketGame {
  for (const message of messages) expect(game.step(message)).toBeUndefined();
  return game;
}

export function createGame(overrides?: ScenarioOverrides, roundCount = 20): MarketGame {
  const game = new MarketGame(createScenario(overrides), roundCount);
  game.reset({ seed: 0 });
  return game;
}

/** Creates a game at the first turn in which the negotiator can send an argument. */
export const createBargainingGame = (overrides?: ScenarioOverrides) =>
  sendMessages(createGame(overrides), ASK, createProposeMessage(), createCounterOffer(100));
