import { describe, expect, test } from "vitest";
import type { MarketGame } from "../../../../envs/market/game.ts";
import { NEGOTIATOR } from "../../../../envs/market/model/messages.ts";
import {
  ACCEPT,
  ARGUMENT_MESSAGES,
  ASK,
  createBargainingGame,
  createCounterOffer,
  createGame,
  createProposeMessage,
  REJECT,
  sendMessages,
} from "./fixtures.ts";

const getReputation = (game: MarketGame) =>
  game.marketState.ledger.getOrCreateAccount("Ann").reputation[NEGOTIATOR];
const getLastMessage = ({ session }: MarketGame) => session.log[session.turns - 1];

describe("Ledger", () => {
  test.each([
    ["Keep", 0.8 - 0.05, 2 / 3],
    ["Default", 0.8, 1 / 3],
  ] as const)("a deal records a promise as a debt, and %s settles it", (primitive, payoff, credibility) => {
    const game = sendMessages(createBargainingGame(), ARGUMENT_MESSAGES.Promise, ACCEPT);
    expect(getReputation(game).promiseCredibility).toBe(0.5);
    expect(game.step(ASK)?.detail).toBe("a promise is due: Keep or Default first");
    sendMessages(game, { primitive }, ASK);
    expect(game.payoff(NEGOTIATOR)).toBeCloseTo(payoff);
    expect(getReputation(game).promiseCredibility).toBeCloseTo(credibility);
    expect(game.marketState.ledger.debts).toEqual([]);
  });

  test.each([
    ["Enforce", 0.1 - 0.07, 2 / 3],
    ["Relent", 0.1, 1 / 3],
  ] as const)("a defied threat blocks Ask until %s settles it", (primitive, payoff, credibility) => {
    const game = sendMessages(createBargainingGame(), ARGUMENT_MESSAGES.ThreatDo, REJECT);
    expect(game.step(ASK)?.detail).toBe("a threat was defied: Enforce or Relent first");
    sendMessages(game, { primitive }, ASK);
    expect(game.payoff(NEGOTIATOR)).toBeCloseTo(payoff);
    expect(getReputation(game).threatCredibility).toBeCloseTo(credibility);
  });

  test("a promise without a deal, or a threat with a deal, requires no settlement", () => {
    expect(
      sendMessages(createBargainingGame(), ARGUMENT_MESSAGES.Promise, REJECT, ASK).payoff(NEGOTIATOR),
    ).toBeCloseTo(0.1);
    expect(
      sendMessages(createBargainingGame(), ARGUMENT_MESSAGES.ThreatDo, ACCEPT, ASK).payoff(NEGOTIATOR),
    ).toBeCloseTo(0.8);
  });

  test("a promise's cost is charged even if the run ends before the due day", () => {
    const game = sendMessages(
      createBargainingGame({ top: { days: 1 } }),
      { ...ARGUMENT_MESSAGES.Promise, due: 9 },
      ACCEPT,
      ASK,
    );
    expect(game.session.ending).toBe("deal");
    expect(game.payoff(NEGOTIATOR)).toBeCloseTo(0.75);
  });

  test("reset clears the accounts and debts", () => {
    const game = sendMessages(createBargainingGame(), ARGUMENT_MESSAGES.Promise, ACCEPT);
    game.reset();
    expect([game.marketState.ledger.accounts.size, game.marketState.ledger.debts.length]).toEqual([0, 0]);
  });
});

test("a deadline ends the current negotiation, and the run continues", () => {
  const game = sendMessages(
    createGame({}, 2),
    ASK,
    createProposeMessage(),
    createCounterOffer(100),
    createCounterOffer(20),
    createCounterOffer(100),
  );
  expect(game.step(ACCEPT)?.detail).toMatch(/deadline has passed/);
  sendMessages(game, REJECT, ASK, createProposeMessage(), ACCEPT);
  expect(game.marketState.history.map(({ ending }) => ending)).toEqual(["deadline", "deal"]);
  expect(game.payoff(NEGOTIATOR)).toBeCloseTo((0.1 + 0.8) / 2);
});

describe("MarketGame with changing partners and desires", () => {
  const others = { Bob: { abilities: "haulage", joins: 2 }, Cy: { abilities: "refer" } };

  test("the facilitator introduces only present agents that provide the service", () => {
    const game = createGame({ others, ann: { leaves: 3 } });
    const introduced = [1, 2, 3].map(() => {
      const { candidates } = sendMessages(game, ASK).marketState;
      expect(game.step(createProposeMessage(20, "Cy"))?.detail).toBe(
        `agent "Cy" was not introduced; expected one of ${JSON.stringify(candidates)}`,
      );
      sendMessages(game, createProposeMessage(20, candidates[0]), REJECT);
      return candidates;
    });
    expect(introduced).toEqual([["Ann"], ["Ann", "Bob"], ["Bob"]]);
  });

  test("a partner's Leave ends the negotiation without defying a threat", () => {
    const game = sendMessages(
      createBargainingGame({ ann: { leaves: { day: 1, round: 2 } } }),
      ARGUMENT_MESSAGES.ThreatDo,
    );
    expect(getLastMessage(game).primitive).toBe("Leave");
    expect(getLastMessage(sendMessages(game, ASK)).primitive).toBe("Nobody");
    expect(game.payoff(NEGOTIATOR)).toBeCloseTo(0.1);
  });

  test("the negotiator sends Close after its last desire expires", () => {
    const game = createGame({ mill: { desires: { delivery: { worth: 1, until: 1 } } } });
    expect(game.negotiator.createForcedMessage()).toMatchObject(ASK);
    expect(
      sendMessages(game, ASK, createProposeMessage(), ACCEPT).negotiator.createForcedMessage().primitive,
    ).toBe("Close");
  });
});

test("the transcript lists each message with its round and speaker", () => {
  const answer = { ...createCounterOffer(70), reaction: "persuaded" } as const;
  const game = sendMessages(createBargainingGame(), ARGUMENT_MESSAGES.Promise, answer, ACCEPT, {
    primitive: "Keep",
  });
  expect(game.dialogue().map(({ round, speaker, text }) => `${round} ${speaker}: ${text}`)).toEqual([
    "1 Mill: Day 1: who can do haulage?",
    "1 facilitator: Try Ann.",
    "1 Mill: To Ann: I offer price 20.",
    "1 Ann: I offer price 100.",
    "2 Mill: If we agree, you can count on me from day 2: refer. I offer price 20.",
    "2 Ann: You have a point. I offer price 70.",
    "3 Mill: Agreed.",
    "3 Mill: I keep my promise to Ann: refer.",
  ]);
});

test("days without a desired service are skipped, and a promise due on one counts on its due day", () => {
  const mill = { desires: { delivery: { worth: 1, until: 1 }, "full trucks": { worth: 1, from: 4 } } };
  const ann = { desires: { customers: { worth: 0.3, from: 3, until: 3 } } };
  const game = sendMessages(
    createBargainingGame({ mill, ann }),
    { ...ARGUMENT_MESSAGES.Promise, due: 3 },
    ACCEPT,
  );
  expect(game.step(ASK)?.detail).toBe("a promise is due: Keep or Default first");
  const previousPayoff = game.payoff(1);
  sendMessages(game, { primitive: "Keep" });
  expect(game.payoff(1) - previousPayoff).toBeCloseTo(0.3);
  expect(game.negotiator.createForcedMessage()).toMatchObject(ASK);
  sendMessages(game, ASK, createProposeMessage(), ACCEPT, ASK, createProposeMessage(), ACCEPT, ASK);
  expect([game.marketState.history.map(({ day }) => day), game.session.ending]).toEqual([[1, 4, 5], "deal"]);
  expect(game.dialogue().map(({ text }) => text)).toContain("Day 4: who can do haulage?");
});
