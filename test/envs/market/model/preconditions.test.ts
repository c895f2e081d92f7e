import { describe, expect, test } from "vitest";
import { createMarketCodec } from "../../../../envs/market/codec.ts";
import type { MarketGame } from "../../../../envs/market/game.ts";
import { ARGUMENTS, type ArgumentKind } from "../../../../src/persuasion/arguments.ts";
import {
  ACCEPT,
  ARGUMENT_MESSAGES,
  ASK,
  createBargainingGame,
  createCounterOffer,
  createProposeMessage,
  PARTNER_DESIRES,
  REJECT,
  sendMessages,
} from "./fixtures.ts";

const ANN_OWES_HAULAGE = { ann: { owes: "haulage" } };
const createBeliefOverrides = (desires: object, abilities: string[] = []) => ({
  mill: { beliefs: { Ann: { desires, abilities } } },
});

function isUnmasked(game: MarketGame, kind: ArgumentKind): boolean {
  const codec = createMarketCodec();
  return codec.attach(game.negotiator).observe().mask[codec.actionSpace.labels.indexOf(kind)];
}

function expectRejected(game: MarketGame, kind: ArgumentKind, expectedError: RegExp): void {
  const { turns } = game.session;
  expect(isUnmasked(game, kind)).toBe(false);
  expect(game.step(ARGUMENT_MESSAGES[kind])?.detail).toMatch(expectedError);
  expect(game.session.turns).toBe(turns);
}

test.each(ARGUMENTS)(
  "%s is legal and unmasked when its precondition holds, and masked after it is sent",
  (kind) => {
    const game = createBargainingGame(ANN_OWES_HAULAGE);
    expect(isUnmasked(game, kind)).toBe(true);
    expect(isUnmasked(sendMessages(game, ARGUMENT_MESSAGES[kind], createCounterOffer(100)), kind)).toBe(
      false,
    );
  },
);

test.each([
  ["Remember", "no promise is owed", {}, /no promise of "haulage" is owed/],
  ["Promise", "the sender believes in no matching desire", createBeliefOverrides({}), /precondition/],
  [
    "Promise",
    "the desire ends today",
    createBeliefOverrides({ customers: { worth: 0.3, until: 1 } }),
    /precondition/,
  ],
  ["Promise", "the sender lacks the ability", { mill: { abilities: "complain" } }, /precondition/],
  [
    "CompareD",
    "the sender believes in no matching desire",
    createBeliefOverrides({ customers: 0.3 }),
    /precondition/,
  ],
  [
    "CompareD",
    "the desire starts on a later day",
    createBeliefOverrides({ "full trucks": { worth: 1, from: 2 } }),
    /precondition/,
  ],
  ["CompareD", "the deal satisfies no such desire", { service: { satisfies: "delivery" } }, /satisfies no/],
  ["CompareO", "no terms were offered on the market", { service: { offered: [] } }, /never offered/],
  [
    "ThreatForbid",
    "the action satisfies no believed desire",
    createBeliefOverrides({ "good name": 1 }),
    /precondition/,
  ],
  ["ThreatForbid", "the sender lacks the ability", { mill: { abilities: "complain" } }, /precondition/],
  [
    "ThreatDo",
    "the action thwarts no believed desire",
    createBeliefOverrides({ customers: 1 }),
    /precondition/,
  ],
  ["ThreatDo", "the sender lacks the ability", { mill: { abilities: "refer" } }, /precondition/],
] as const)("%s is masked and rejected if %s", (kind, _, overrides, expectedError) => {
  expectRejected(createBargainingGame(overrides), kind, expectedError);
});

test("CompareO is rejected unless the offer is better for the partner than the other terms", () => {
  const game = sendMessages(createBargainingGame(), createCounterOffer(5), createCounterOffer(100));
  expect(isUnmasked(game, "CompareO")).toBe(false);
  expect(game.step({ ...ARGUMENT_MESSAGES.CompareO, object: { price: 5 } })?.detail).toMatch(/precondition/);
});

test.each(ARGUMENTS)("%s is masked and rejected in the basic frame", (kind) => {
  expectRejected(
    createBargainingGame({ ...ANN_OWES_HAULAGE, service: { frame: "basic" } }),
    kind,
    /the frame "basic" has no/,
  );
});

test.each(["Promise", "CompareD", "ThreatForbid", "ThreatDo"] as const)(
  "the precondition of %s depends on the sender's beliefs, even false ones",
  (kind) => {
    sendMessages(createBargainingGame({ ann: { desires: {} } }), ARGUMENT_MESSAGES[kind]);
    expectRejected(createBargainingGame(createBeliefOverrides({})), kind, /beliefs/);
  },
);

test("findStrongestArgument promises an action that the partner cannot perform itself", () => {
  const actions = { refer: { satisfies: "customers" }, advertise: { satisfies: "customers" } };
  for (const [partnerAbility, expectedAction] of [Object.keys(actions), Object.keys(actions).reverse()]) {
    const mill = {
      ...createBeliefOverrides(PARTNER_DESIRES, [partnerAbility]).mill,
      abilities: Object.keys(actions),
    };
    const { negotiator } = createBargainingGame({ top: { actions }, mill });
    expect(negotiator.bdiState.findStrongestArgument("Promise", negotiator.beliefs)?.about).toBe(
      expectedAction,
    );
  }
});

describe("preconditions that depend on earlier days", () => {
  const partnerPromise = { primitive: "Promise", object: { price: 90 }, about: "haulage", due: 2 } as const;
  const nextDayOpening = [ASK, createProposeMessage(), createCounterOffer(100)];

  test("Remember is legal exactly once after a deal with the partner's promise", () => {
    const game = sendMessages(
      createBargainingGame(),
      createCounterOffer(20),
      partnerPromise,
      ACCEPT,
      ...nextDayOpening,
    );
    expect(isUnmasked(game, "Remember")).toBe(true);
    sendMessages(game, ARGUMENT_MESSAGES.Remember, REJECT, ...nextDayOpening);
    expectRejected(game, "Remember", /no promise/);
  });

  test("Remember is rejected if the negotiation with the promise ended without a deal", () => {
    expectRejected(
      sendMessages(createBargainingGame(), createCounterOffer(20), partnerPromise, REJECT, ...nextDayOpening),
      "Remember",
      /no promise/,
    );
  });

  test("CompareO can cite the terms of an earlier deal", () => {
    sendMessages(
      createBargainingGame({ service: { offered: [] } }),
      createCounterOffer(10),
      ACCEPT,
      ...nextDayOpening,
      ARGUMENT_MESSAGES.CompareO,
    );
  });

  test("CompareD is rejected for a desire that the partner denied", () => {
    const game = sendMessages(
      createBargainingGame(),
      ARGUMENT_MESSAGES.CompareD,
      { ...REJECT, reaction: "denies" },
      ...nextDayOpening,
    );
    expectRejected(game, "CompareD", /beliefs/);
  });

  test("Promise is rejected for an action that is already owed", () => {
    const latePromise = { ...ARGUMENT_MESSAGES.Promise, due: 4 };
    expectRejected(
      sendMessages(createBargainingGame(), latePromise, ACCEPT, ...nextDayOpening),
      "Promise",
      /owed already/,
    );
  });
});
