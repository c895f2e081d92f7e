import { expect } from "vitest";
import { PersuasionGame } from "../../../envs/persuasion/game.ts";
import { readNative } from "../../../src/scenarios/native/read.ts";

const createParty = (prefer: string) => ({ preferences: { price: { weight: 1, prefer } }, "walk-away": 0.1 });

/** Creates a scenario in which the buyer's utility is 1 - price / 100, and that of the others is price / 100. */
export function createScenario({ buyer = {}, seller = {}, others = {} } = {}) {
  const document = {
    attributes: { price: { min: 0, max: 100, step: 1 } },
    parties: {
      buyer: {
        ...createParty("lower"),
        desires: { servicing: 0.2, privacy: 0.25 },
        promises: { refer: { cost: 0.05, satisfies: "customers" } },
        threats: {
          complain: { cost: 0.07, thwarts: "good name" },
          return: { cost: 0.02, satisfies: "customers" },
        },
        appeals: "turnover",
        offered: [{ price: 10 }],
        ...buyer,
      },
      seller: {
        ...createParty("higher"),
        desires: { customers: 0.3, "good name": 0.4, turnover: 0.12 },
        promises: { service: { cost: 0.04, satisfies: "servicing" } },
        threats: { gossip: { cost: 0.01, thwarts: "privacy" } },
        ...seller,
      },
      ...others,
    },
  };
  const { space, candidates } = readNative({
    name: "s.json",
    bytes: new TextEncoder().encode(JSON.stringify(document)),
  });
  return {
    name: "s",
    attributes: space.axes.map(({ attribute }) => attribute),
    profiles: candidates.map(({ profile }) => profile),
  };
}

export const createOffer = (price: number, fields = {}) => ({
  primitive: "ModifReq",
  object: { price },
  ...fields,
});

/** Sends each message for the party to move, and asserts that it is legal. */
export function sendMessages(game, ...messages) {
  for (const message of messages) expect(game.step(message)).toBeUndefined();
  return game;
}

/** Creates a game in which the seller has opened, so that the buyer can send an argument. */
export function createOpenedGame(overrides?) {
  const game = new PersuasionGame(createScenario(overrides), 20);
  game.reset({ seed: 0, opener: game.frame.parties.length - 1 });
  return sendMessages(game, createOffer(100, { primitive: "Propose" }));
}
