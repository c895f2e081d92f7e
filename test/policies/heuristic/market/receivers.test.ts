import { describe, expect, test } from "vitest";
import { SessionRunner } from "../../../../envs/core/session-runner.ts";
import { MarketGame } from "../../../../envs/market/game.ts";
import { generateMarket } from "../../../../envs/market/model/generate.ts";
import { MARKET, type MarketMessage } from "../../../../envs/market/model/messages.ts";
import { OffersGame } from "../../../../envs/offers/game.ts";
import { resolveHeuristics } from "../../../../policies/heuristic/heuristic-set.ts";
import { HEURISTICS } from "../../../../policies/heuristic/market/index.ts";
import { createReceiverFactory } from "../../../../policies/heuristic/market/receivers.ts";
import { LEAGUE } from "../../../../policies/heuristic/offers/index.ts";
import type { Outcome } from "../../../../src/outcomes/outcome.ts";
import { isArgument } from "../../../../src/persuasion/arguments.ts";
import { CONSTANT_NAMES } from "../../../../src/persuasion/constants.ts";
import type { ReceiverType } from "../../../../src/persuasion/receiver-weights.ts";
import type { OffersMessage } from "../../../../src/protocol/alternating-offers.ts";
import {
  ACCEPT,
  ARGUMENT_MESSAGES,
  ASK,
  createCounterOffer,
  createGame,
  createProposeMessage,
  REJECT,
  sendMessages,
} from "../../../envs/market/model/fixtures.ts";

/** Starts a negotiation with Ann, whose base price is 80. The returned function sends messages and returns her last reply. */
function startNegotiation(type: ReceiverType, ann: object = {}) {
  const game = createGame({ ann: { owes: "haulage", ...ann } });
  const steady = { primitive: "ModifReq", object: { price: 80 } } as const;
  const bargains = { name: "steady", create: () => ({ respond: () => steady }) };
  const partner = createReceiverFactory(type, { type, offersFactory: bargains }).create(game.view(MARKET));
  const sendToPartner = (...messages: MarketMessage[]) => {
    for (const message of messages) {
      if (sendMessages(game, message).session.toMove === MARKET) sendMessages(game, partner.respond());
    }
    const { object, reaction } = game.session.log[game.session.turns - 1];
    return { price: (object as Outcome).toJSON().price as number, reaction };
  };
  expect(sendToPartner(ASK, createProposeMessage()).price).toBe(80);
  return sendToPartner;
}

/** A price is rounded up to a whole number. */
const matchRoundedPrice = (price: number) =>
  expect.toSatisfy((actual: number) => actual > price - 1e-6 && actual <= price + 1);

describe("a receiver", () => {
  test.each([
    ["rational", "Promise", 80 - 30 / 2, "persuaded"],
    ["rational", "CompareD", 80 - 20 / 2, "persuaded"],
    ["rational", "CompareO", 80 - 10 / 2, "persuaded"],
    ["rational", "Remember", 80 - 5, "persuaded"],
    ["rational", "ThreatForbid", 80 - 30 / 2 + 1.95, "persuaded"],
    ["rational", "ThreatDo", 80 - 40 / 2 + 1.95, "persuaded"],
    ["timid", "ThreatDo", 80 - 40 + 0.78, "persuaded"],
    ["reciprocal", "Promise", 80 - 22.5, "persuaded"],
    ["reciprocal", "ThreatDo", 80 + 7.8, "offended"],
    ["spiteful", "Promise", 80 + 3, "offended"],
    ["deaf", "ThreatDo", 80, "unmoved"],
  ] as const)("that is %s answers %s by asking %d", (type, kind, price, reaction) => {
    expect(startNegotiation(type)(ARGUMENT_MESSAGES[kind])).toEqual({
      price: matchRoundedPrice(price),
      reaction,
    });
  });

  test("evaluates arguments by its true desires, and penalises the sender of a false appeal", () => {
    expect(startNegotiation("rational", { desires: {} })(ARGUMENT_MESSAGES.Promise)).toEqual({
      price: 80,
      reaction: "unmoved",
    });
    const sendToPartner = startNegotiation("rational", { desires: { customers: 0.3 } });
    expect(sendToPartner(ARGUMENT_MESSAGES.CompareD).reaction).toBe("denies");
    expect(sendToPartner(ARGUMENT_MESSAGES.Promise).price).toEqual(matchRoundedPrice(80 + 4 - 30 / 3));
  });

  test("does not change its price for a repeated argument", () => {
    const sendToPartner = startNegotiation("rational");
    expect(sendToPartner(ARGUMENT_MESSAGES.Promise).price).toBe(
      sendToPartner(ARGUMENT_MESSAGES.Promise).price,
    );
  });

  test.each([
    ["Keep", 80 - 3 - (45 * 2) / 3],
    ["Default", 80 + 8 - 45 / 3],
  ] as const)("remembers a %s the next day", (primitive, price) => {
    const sendToPartner = startNegotiation("reciprocal");
    const secondPromise = { ...ARGUMENT_MESSAGES.Promise, due: 3 };
    expect(
      sendToPartner(
        ARGUMENT_MESSAGES.Promise,
        ACCEPT,
        { primitive },
        ASK,
        createProposeMessage(),
        secondPromise,
      ).price,
    ).toEqual(matchRoundedPrice(price));
  });

  test("penalises an early threat more than a late one", () => {
    const getNextDayPrice = (offerCount: number) =>
      startNegotiation("reciprocal")(
        ...Array.from({ length: offerCount }, () => createCounterOffer(20)),
        ...[
          ARGUMENT_MESSAGES.ThreatDo,
          REJECT,
          { primitive: "Relent" } as const,
          ASK,
          createProposeMessage(),
        ],
      ).price;
    expect(getNextDayPrice(0)).toBeGreaterThan(getNextDayPrice(16));
    expect(getNextDayPrice(16)).toBeGreaterThan(80);
  });
});

test.each(LEAGUE.entries.map(({ factory }) => factory))(
  "with all effects at zero, a partner makes the moves of $name, regardless of arguments",
  (base) => {
    const constants = Object.fromEntries(CONSTANT_NAMES.map((name) => [name, 0]));
    const [arguing] = resolveHeuristics(HEURISTICS, "random");
    const opponent = createReceiverFactory("wrapped", { offersFactory: base });
    const stripArgument = ({ primitive, object }: MarketMessage | OffersMessage) =>
      (object
        ? { primitive: "ModifReq", object: (object as Outcome).toJSON() }
        : { primitive }) as OffersMessage;
    let argumentCount = 0;
    for (let seed = 0; seed < 4; seed++) {
      const days = { min: 1, max: 1 };
      const scenario = { ...generateMarket(seed), name: "", constants, days, turnover: 0 };
      const game = new MarketGame(scenario, 20);
      expect(new SessionRunner(game).runSession(game.seats[0], arguing, opponent, seed)).toBeUndefined();
      const [{ serviceContext, account, firstTurn, turns }] = game.marketState.history;
      const { attributes, customer, providers } = serviceContext.service;
      const partner = scenario.partners.find(({ name }) => name === account?.name);
      const profiles = [customer, ...providers.filter(({ name }) => name === partner?.profile)];
      const offersGame = new OffersGame({ name: "", attributes, profiles }, 20);
      offersGame.reset({ seed });
      const baseNegotiator = base.create(offersGame.view(MARKET));
      baseNegotiator.reset?.();
      for (const [turn, message] of game.session.log.slice(firstTurn, firstTurn + turns).entries()) {
        argumentCount += Number(isArgument(message));
        const move = turn % 2 === MARKET ? baseNegotiator.respond() : stripArgument(message);
        expect(offersGame.step(turn === 0 ? { ...move, primitive: "Propose" } : move)).toBeUndefined();
        expect(stripArgument(offersGame.session.log[turn])).toEqual(stripArgument(message));
      }
    }
    expect(argumentCount).toBeGreaterThan(0);
  },
);
