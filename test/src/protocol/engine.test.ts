import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import {
  ACCEPT,
  BASIC_PRIMITIVES,
  createOffersFrame,
  type OffersFrame,
  type OffersMessage,
  REJECT,
} from "../../../src/protocol/alternating-offers.ts";
import { applyMessage, isPrimitiveAllowed } from "../../../src/protocol/engine.ts";
import { compileProtocol } from "../../../src/protocol/grammar.ts";
import { getElapsedTime, getTranscript, openSession } from "../../../src/protocol/session.ts";
import { createSeededParameters } from "../arbitraries.ts";

const space = new OutcomeSpace([
  { name: "price", type: "integer", min: 0, max: 9 },
  { name: "model", type: "choice", choices: ["S", "X"], modifiable: false, value: "S" },
  { name: "minutes", type: "integer", min: 0, max: 60, optional: true },
]);
const PROPOSE: OffersMessage = { primitive: "Propose", object: { price: 9 } };
const createModifReq = (object: object) => ({ primitive: "ModifReq", object }) as OffersMessage;
const MODIFY = createModifReq({ price: 1 });
const twoPartyFrame = createOffersFrame(space, ["ann", "bob"], 3);

function playMessages(frame: OffersFrame, messages: OffersMessage[], opener = 0) {
  const session = openSession<OffersMessage>(frame.parties.length, opener);
  for (const message of messages)
    expect(applyMessage(frame, session, session.toMove, message)).toBeUndefined();
  return session;
}

describe("compileProtocol", () => {
  const compileGrammar = (grammar: Record<string, string>) => compileProtocol(grammar, ["Ask", "Yes", "No"]);

  test("returns a table that starts at the first rule", () => {
    expect(
      compileGrammar({ start: " Ask  reply ", reply: "Yes deal|No walkaway | Ask start" }),
    ).toMatchObject([
      { primitive: "Ask", next: 1, conclusion: undefined, alternative: undefined },
      {
        primitive: "Yes",
        conclusion: "deal",
        alternative: {
          primitive: "No",
          conclusion: "walkaway",
          alternative: { primitive: "Ask", next: 0, conclusion: undefined, alternative: undefined },
        },
      },
    ]);
  });

  test.each<[Record<string, string>, string]>([
    [{}, "at least one rule"],
    [{ start: "Ask" }, 'protocol rule "start": expected a primitive and what follows it'],
    [{ start: "Ask deal |" }, "expected a primitive and what follows it"],
    [{ start: "Aks deal" }, 'unknown primitive "Aks"; did you mean "Ask"?'],
    [{ start: "Ask strat" }, 'unknown rule "strat"; did you mean "start"?'],
    [{ start: "Ask deal | Ask start" }, "two alternatives start with the same primitive"],
    [{ start: "Ask deal", deal: "Yes walkaway" }, 'protocol rule "deal": the rule name is reserved'],
    [{ start: "Ask 2", 2: "Yes deal" }, 'protocol rule "2": the rule name must not be a number'],
  ])("rejects %j", (grammar, expectedMessage) => {
    expect(() => compileGrammar(grammar)).toThrow(expectedMessage);
  });
});

describe("the protocol engine", () => {
  test.each<[string, OffersMessage[], number, unknown, string]>([
    ["ended", [PROPOSE, REJECT], 0, MODIFY, "has ended (walkaway)"],
    ["ended", [PROPOSE, ACCEPT], 0, REJECT, "has ended (deal)"],
    ["ended", [PROPOSE, MODIFY, MODIFY, MODIFY, MODIFY, MODIFY], 0, ACCEPT, "has ended (deadline)"],
    ["out-of-turn", [PROPOSE], 0, ACCEPT, 'the turn of "bob"'],
    ["unknown-primitive", [PROPOSE], 1, { primitive: "Acept" }, 'did you mean "Accept"?'],
    ["unknown-primitive", [], 0, undefined, "needs a primitive"],
    ["not-now", [], 0, REJECT, "legal: Propose"],
    ["not-now", [], 0, ACCEPT, "legal: Propose"],
    ["not-now", [PROPOSE], 1, PROPOSE, "legal: ModifReq, Accept, Reject"],
    ["content", [], 0, { primitive: "Propose" }, "expected an object"],
    ["content", [PROPOSE], 1, createModifReq({ price: 10 }), "from 0 to 9, got 10"],
    ["content", [PROPOSE], 1, createModifReq({ price: 1, model: "X" }), 'expected the fixed value "S"'],
    ["content", [PROPOSE], 1, createModifReq({ price: 1, bribe: 5 }), 'unknown attribute "bribe"'],
    ["content", [PROPOSE], 1, { primitive: "Accept", object: { price: 1 } }, "not the offer on the table"],
  ])(
    "returns the violation %s and leaves the session unchanged (case %#)",
    (reason, history, party, message, detail) => {
      const session = playMessages(twoPartyFrame, history);
      const before = structuredClone(session);
      expect(applyMessage(twoPartyFrame, session, party, message as OffersMessage)).toEqual({
        reason,
        detail: expect.stringContaining(detail),
      });
      expect(session).toEqual(before);
    },
  );

  test("lets a ModifReq add an attribute", () => {
    expect(
      playMessages(twoPartyFrame, [PROPOSE, createModifReq({ price: 9, minutes: 30 }), ACCEPT]).ending,
    ).toBe("deal");
  });

  test("logs a copy of an offer, unaffected by later mutation", () => {
    const object = { price: 3 };
    const { log } = playMessages(twoPartyFrame, [PROPOSE, createModifReq(object)]);
    object.price = 4;
    expect(JSON.stringify(log[1].object)).toBe('{"price":3,"model":"S"}');
  });

  test("checks an outcome of another space by its values", () => {
    const other = new OutcomeSpace([{ name: "price", type: "integer", min: 5, max: 20 }]);
    const reasons = [9, 15].map(
      (price) =>
        applyMessage(
          twoPartyFrame,
          playMessages(twoPartyFrame, [PROPOSE]),
          1,
          createModifReq(other.parseOutcome({ price })),
        )?.reason,
    );
    expect(reasons).toEqual([undefined, "content"]);
  });

  test("sets the time to r / (N + 1) in round r of N, including a final-turn deal, and to 1 at the deadline", () => {
    const history = [PROPOSE, MODIFY, MODIFY, MODIFY, MODIFY, MODIFY];
    const times = [0, 1, 2, 3, 4, 5, 6].map((turns) =>
      getElapsedTime(twoPartyFrame, playMessages(twoPartyFrame, history.slice(0, turns), 1)),
    );
    expect(times).toEqual([0.25, 0.25, 0.5, 0.5, 0.75, 0.75, 1]);
    expect(
      getElapsedTime(twoPartyFrame, playMessages(twoPartyFrame, [...history.slice(0, 5), ACCEPT], 1)),
    ).toBe(0.75);
  });

  test("needs both others to accept the same offer, among three parties", () => {
    const threePartyFrame = createOffersFrame(space, ["ann", "bob", "cy"], 3);
    const history = [PROPOSE, ACCEPT, MODIFY, ACCEPT];
    expect(playMessages(threePartyFrame, history, 2).ending).toBeUndefined();
    const session = playMessages(threePartyFrame, [...history, ACCEPT], 2);
    expect(session.ending).toBe("deal");
    expect(getTranscript(session).map(({ party }) => party)).toEqual([2, 0, 1, 2, 0]);
  });

  test("matches a reference model for any party count and message sequence", async () => {
    const messages = fc.array(fc.constantFrom(PROPOSE, MODIFY, MODIFY, ACCEPT, ACCEPT, REJECT), {
      size: "medium",
    });
    const createCountArbitrary = (min: number) => fc.integer({ min, max: 4 });
    const property = fc.property(
      createCountArbitrary(2),
      createCountArbitrary(1),
      fc.nat(),
      messages,
      (partyCount, roundCount, first, attempts) => {
        const frame = createOffersFrame(space, [..."abcd"].slice(0, partyCount), roundCount);
        const session = openSession<OffersMessage>(partyCount, first % partyCount);
        let initials = "";
        let ending: string | undefined;
        for (const message of attempts) {
          const legal = ending ? [] : initials === "" ? ["Propose"] : ["ModifReq", "Accept", "Reject"];
          expect(
            BASIC_PRIMITIVES.filter((primitive) => isPrimitiveAllowed(frame, session, primitive)),
          ).toEqual(legal);
          const violation = applyMessage(frame, session, (first + initials.length) % partyCount, message);
          expect(violation === undefined).toBe(legal.includes(message.primitive));
          if (violation === undefined) initials += message.primitive[0];
          if (initials.length === partyCount * roundCount) ending = "deadline";
          if (initials.endsWith("R")) ending = "walkaway";
          if (initials.endsWith("A".repeat(partyCount - 1))) ending = "deal";
          expect([session.ending, session.turns]).toEqual([ending, initials.length]);
        }
      },
    );
    await fc.assert(property, createSeededParameters());
  });
});

test("a frame requires at least two parties and one round", () => {
  expect(() => createOffersFrame(space, ["ann"], 3)).toThrow("the number of parties");
  expect(() => createOffersFrame(space, ["ann", "bob"], 0)).toThrow("rounds must be");
});
