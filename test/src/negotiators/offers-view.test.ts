import * as fc from "fast-check";
import { expect, test } from "vitest";
import { OffersView } from "../../../src/negotiators/offers-view.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { ACCEPT, createOffersFrame, REJECT } from "../../../src/protocol/alternating-offers.ts";
import { applyMessage } from "../../../src/protocol/engine.ts";
import { openSession, resetSession } from "../../../src/protocol/session.ts";
import { Random } from "../../../src/random.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";

const { attributes, profiles } = generateScenario({ seed: 1, attributes: 2, values: 4 });
const space = new OutcomeSpace(attributes);
const preferences = new Preferences(space, profiles[0]);

/** Creates a session with a view per party. A move is Accept, Reject or the rank of an offer. */
function createSession(partyCount: number, opener = 0) {
  const frame = createOffersFrame(space, ["A", "B", "C", "D"].slice(0, partyCount), 5);
  const session = openSession(partyCount, opener);
  const views = frame.parties.map(
    (_, side) => new OffersView(frame, session, side, preferences, new Random(0, "test")),
  );
  const sendMove = (move) =>
    applyMessage(
      frame,
      session,
      session.toMove,
      typeof move === "number" ? views[session.toMove].offer(preferences.index.outcomeAt(move)) : move,
    );
  return { session, views, sendMove };
}

function listOffers(history) {
  return Array.from({ length: history.count }, (_, index) => history.offerAt(index).toJSON());
}

function listOutcomes(...ranks: number[]) {
  return ranks.map((rank) => preferences.index.outcomeAt(rank).toJSON());
}

test("getOffersFrom skips an Accept that does not end a three-party session", () => {
  const { session, views, sendMove } = createSession(3, 1);
  // The senders are B, C, A, B, C, A, B, C.
  for (const move of [5, ACCEPT, 2, ACCEPT, 7, 0, ACCEPT, ACCEPT]) expect(sendMove(move)).toBeUndefined();
  expect(session.ending).toBe("deal");
  for (const view of views) {
    expect([0, 1, 2].map((party) => listOffers(view.getOffersFrom(party)))).toEqual([
      listOutcomes(2, 0),
      listOutcomes(5),
      listOutcomes(7),
    ]);
    expect(view.sent).toBe(view.getOffersFrom(view.side));
  }
  expect(views[1].getOffersFrom(0).summary).toMatchObject({
    count: 2,
    distinct: 2,
    bestUtility: preferences.index.best,
  });
  expect(views.map((view) => view.sentLastMessage)).toEqual([false, false, true]);
});

test("with two parties, received, unanimous and counterparts are the other party's offers", () => {
  for (const view of createSession(2).views) {
    expect(view.counterparts).toHaveLength(1);
    for (const history of [view.received, view.unanimous, ...view.counterparts])
      expect(history).toBe(view.getOffersFrom(1 - view.side));
  }
});

test("with three parties, received lists the standing offers, and counterparts include acceptances", () => {
  const { session, views, sendMove } = createSession(3, 1);
  const pendingCounts = [];
  // The senders are B, C, A, B, C, A, B, C.
  for (const move of [5, ACCEPT, 2, ACCEPT, 7, 0, ACCEPT, ACCEPT]) {
    pendingCounts.push(views[session.toMove].pendingAcceptanceCount);
    sendMove(move);
  }
  expect(pendingCounts).toEqual([2, 1, 0, 1, 0, 1, 1, 0]);
  expect(views.map(({ order }) => order)).toEqual([2, 0, 1]);
  expect(views.map(({ received }) => listOffers(received))).toEqual([
    listOutcomes(5, 7),
    listOutcomes(2, 0),
    listOutcomes(5, 2, 0),
  ]);
  expect(views.map(({ unanimous }) => listOffers(unanimous))).toEqual([
    listOutcomes(5),
    [],
    listOutcomes(2, 0),
  ]);
  expect(views[0].counterparts.map(listOffers)).toEqual([listOutcomes(5, 2, 0), listOutcomes(5, 7, 0)]);
});

test("isFinalAt returns the sender's claim, which a repeat of the offer does not keep", () => {
  const { views, sendMove } = createSession(2);
  const object = preferences.index.outcomeAt(1);
  for (const move of [0, { primitive: "ModifReq", object, final: true }, 0, 1]) sendMove(move);
  expect([0, 1].map((index) => views[0].received.isFinalAt(index))).toEqual([true, false]);
});

test("getOffersFrom rejects an index that is not a party's", () => {
  expect(() => createSession(3).views[0].getOffersFrom(3)).toThrow(/party.* 0 to 2.*3/);
});

test("getOffersFrom lists each party's offers after every message, across resets", async () => {
  const move = fc.oneof(
    { arbitrary: fc.nat(15), weight: 8 },
    { arbitrary: fc.constant(ACCEPT), weight: 4 },
    fc.constant(REJECT),
  );
  const sessions = fc.array(fc.tuple(fc.nat(), fc.array(move, { maxLength: 25, size: "max" })), {
    minLength: 2,
    maxLength: 3,
  });
  await fc.assert(
    fc.property(fc.integer({ min: 2, max: 4 }), sessions, (partyCount, scripts) => {
      const { session, views, sendMove } = createSession(partyCount);
      for (const [opener, moves] of scripts) {
        resetSession(session, opener % partyCount);
        views[0].reset();
        const expectedRanks = views.map(() => []);
        for (const move of moves) {
          const sender = session.toMove;
          if (sendMove(move) === undefined && typeof move === "number") expectedRanks[sender].push(move);
          expect(views.map(({ side }) => listOffers(views[0].getOffersFrom(side)))).toEqual(
            expectedRanks.map((ranks) => listOutcomes(...ranks)),
          );
        }
      }
    }),
  );
});
