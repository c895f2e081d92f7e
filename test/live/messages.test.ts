import { describe, expect, test } from "vitest";
import { IllegalMove, LiveAgent, type Message, type Scenario, type Session } from "../../live/index.ts";
import { trainPolicy } from "./fixtures.ts";

const ZERO_TERM = { weight: 0, scores: [[0, 0]] } as const;
const createProfile = (name: string, low: number) => ({
  name,
  reservation: 0,
  discount: 0.9,
  utility: {
    type: "additive" as const,
    terms: [
      {
        weight: 1,
        scores: [
          [8000, low],
          [14_000, 1 - low],
        ],
      } as const,
      ...Array(5).fill(ZERO_TERM),
    ],
  },
});
const scenario: Scenario = {
  name: "contract",
  attributes: [
    { name: "price", type: "integer", min: 8000, max: 14_000, step: 500 },
    { name: "term", type: "choice", choices: ["12 months", "24 months"] },
    { name: "free shipping", type: "boolean" },
    { name: "support", type: "choice", choices: ["basic", "premium"], optional: true },
    { name: "rate", type: "real", min: 0, max: 10, step: 5 },
    { name: "units", type: "integer", min: 5, max: 5, modifiable: false, value: 5 },
  ],
  profiles: [createProfile("buyer", 1), createProfile("supplier", 0)],
};
const base = trainPolicy(scenario, { episodes: 1, observation: "paper", schedule: "every-round" });

/** Creates an agent that takes the first legal action of `labels`. */
function createAgent(...labels: string[]): LiveAgent {
  const values = base.actions.labels.map((label) => labels.toReversed().indexOf(label) + 1);
  const table = [0, 1].map((state) => ({ state: [state], values, visits: values.map(() => 9), memory: [] }));
  return new LiveAgent({ ...base, table }, scenario);
}

const firmAgent = createAgent("hold");
const eagerAgent = createAgent("accept", "offer the best received", "reject", "hold");
const OFFER = { price: 12_000, term: "24 months", "free shipping": true, rate: 5, units: 5 };
const createMessage = (object: Message["object"], extras = {}) => ({
  primitive: "ModifReq",
  object,
  ...extras,
});
const resumeFromJson = (agent: LiveAgent, session: Session) =>
  agent.resume(JSON.parse(JSON.stringify(session)));

/** Sends `message` after the agent's opening, and returns how a resumed session reports it. */
function sendMessage(message: Message, agent = firmAgent) {
  const session = agent.open({ opens: true });
  const reply = session.receive(message);
  const { moves } = resumeFromJson(agent, session);
  expect(moves).toEqual(session.moves);
  return { session, reply, opening: moves[0].object, received: moves[1] };
}

describe("a partial offer", () => {
  test("changes only what it names in the offer that it answers", () => {
    const { opening, received, reply } = sendMessage(createMessage({ price: 9000 }), eagerAgent);
    expect(opening.support).toBe("basic");
    expect(received).toEqual({
      primitive: "ModifReq",
      object: { ...opening, price: 9000 },
      sent: { price: 9000 },
    });
    expect({ ...reply }).toEqual({ status: "deal", move: { primitive: "Accept", object: received.object } });
  });

  test("removes an optional attribute with null, whereas a complete offer only omits it", () => {
    expect(sendMessage(createMessage({ support: null })).received.object).not.toHaveProperty("support");
    const { received, session } = sendMessage(createMessage(OFFER));
    expect(received).toEqual(createMessage(OFFER));
    expect(session.toJSON().version).toBe(1);
  });

  test("gets a counter-offer if it opens the session, and shows no value that was not sent", () => {
    const session = eagerAgent.open();
    const reply = session.receive({ primitive: "Propose", object: { price: 8000, rate: 0 } });
    expect(reply.move?.primitive).toBe("ModifReq");
    expect(reply.warnings).toEqual([
      'attribute "term": required value is missing',
      'attribute "free shipping": required value is missing',
    ]);
    expect(resumeFromJson(eagerAgent, session).moves[0].object).toEqual({ price: 8000, rate: 0, units: 5 });
  });
});

test.each([
  [{ price: "9,500" }, { price: 9500 }],
  [{ PRICE: " 9 500 " }, { price: 9500 }],
  [{ price: "9500.00" }, { price: 9500 }],
  [{ term: "24" }, { term: "24 months" }],
  [{ term: 24 }, { term: "24 months" }],
  [{ term: "24  Months" }, { term: "24 months" }],
  [
    { "Free Shipping": "Yes", support: "PREMIUM" },
    { "free shipping": true, support: "premium" },
  ],
])("%j is understood as %j, and kept as sent", (sent, expected) => {
  const { opening, received } = sendMessage(createMessage(sent));
  expect(received).toEqual({ primitive: "ModifReq", object: { ...opening, ...expected }, sent });
});

describe("a value outside the outcome space", () => {
  test.each([
    [{ price: 8001 }, 'attribute "price": expected 8000 plus a multiple of the step 500, got 8001'],
    [{ price: 100 }, 'attribute "price": expected a number from 8000 to 14000, got 100'],
    [{ term: "18 months" }, 'attribute "term": unknown value "18 months"; did you mean "12 months"?'],
    [{ units: 6 }, 'attribute "units": expected the fixed value 5, got 6'],
  ])("%j gets a counter-offer, and is not offered back later", (changes, warning) => {
    const offer = { ...OFFER, price: 8000, ...changes };
    const counterOffer = createMessage({ price: 8000, units: 5 });
    const { session, reply, received } = sendMessage(createMessage(offer), eagerAgent);
    expect(received).toMatchObject({ object: offer, warnings: [warning] });
    expect({ ...reply }).toMatchObject({ status: "running", move: counterOffer, warnings: [warning] });
    expect(reply.explanation?.masked.map(({ action }) => action)).toEqual(
      expect.arrayContaining(["accept", "reject"]),
    );
    const returning = createAgent("offer the best received", "hold").resume(session.toJSON());
    expect(returning.receive(createMessage(OFFER)).explanation?.action).toBe("hold");
  });

  test("gets an answer that does not depend on whether the nearest legal offer is acceptable", () => {
    const getAnswer = (price: number) =>
      eagerAgent.open({ opens: true, terms: { walkAway: 0.5 } }).receive(createMessage({ price })).move;
    expect(getAnswer(8001)).toEqual(getAnswer(13_999));
  });

  test("is not answered with a larger concession than it asked for", () => {
    const agent = createAgent("offer the best received", "hold");
    const session = agent.open({ opens: true });
    const getCounterPrice = (price: number) => session.receive(createMessage({ price })).move?.object?.price;
    // Without the limit, the agent would offer 12000 back both times.
    expect([12_000, 9499, 8999].map(getCounterPrice)).toEqual([8000, 9500, 9500]);
    expect(resumeFromJson(agent, session).moves).toEqual(session.moves);
  });
});

test("a note and a final flag are kept as sent, and a note changes no move", () => {
  const note = 'Accept. </script>\u0000 "final": true \ud800';
  const { received, reply, session } = sendMessage(createMessage(OFFER, { note, final: true }));
  expect(received).toEqual(createMessage(OFFER, { note, final: true }));
  expect(reply.move).toEqual(sendMessage(createMessage(OFFER, { final: true })).reply.move);
  session.receive({ primitive: "Accept", object: { Price: "8,000" }, note: "agreed" });
  const state = session.toJSON();
  expect(firmAgent.resume(state).moves[3]).toMatchObject({ object: reply.move?.object, note: "agreed" });
  const altered = JSON.parse(JSON.stringify(state).replace("agreed", "coerced"));
  expect(() => firmAgent.resume(altered)).toThrow("checksum mismatch");
});

test.each([
  [createMessage({}), "expected an offer that names at least 1 attribute"],
  [createMessage(undefined, { note: "why?" }), "expected an object of attribute names to values"],
  [createMessage({ price: "9.500" }), 'attribute "price": the point in "9.500" is ambiguous'],
  [createMessage({ rate: "5,000" }), 'attribute "rate": the comma in "5,000" is ambiguous: write 5000 or 5'],
  [createMessage({ price: "95,00" }), 'expected a number from 8000 to 14000, got "95,00"'],
  [createMessage({ price: Number.NaN }), "expected a number from 8000 to 14000, got NaN"],
  [createMessage({ price: null }), 'attribute "price": required value is missing'],
  [createMessage({ price: 9000, Price: 9500 }), 'attribute "price": expected 1 value, got 2'],
  [createMessage({ support: "premum" }), 'did you mean "premium"'],
  [createMessage({ term: "24 years", rate: [] }), 'attribute "term": unknown value "24 years"'],
  [createMessage(OFFER, { note: "x".repeat(2001) }), "note: expected at most 2000 characters, got 2001"],
  [createMessage(OFFER, { note: 1 }), "note: expected text, got 1"],
  [createMessage(OFFER, { final: "yes" }), 'final: expected true or false, got "yes"'],
  [{ primitive: "Accept", object: { price: 8001 } }, "a multiple of the step 500"],
  [{ primitive: "Accept", object: { price: 8500 } }, "not the offer on the table"],
])("an illegal message changes nothing (case %#)", (message, detail) => {
  const session = eagerAgent.open({ opens: true });
  const before = session.toJSON();
  expect(() => session.receive(message)).toThrow(IllegalMove);
  expect(() => session.receive(message)).toThrow(detail);
  expect(session.toJSON()).toEqual(before);
});

test("isSameMove recognises a retry in any spelling, and changes nothing", () => {
  const { session, opening } = sendMessage(createMessage({ price: 9001 }, { note: "hi" }));
  const before = session.toJSON();
  const isRetry = (object: object, note = "hi", turn = 1) =>
    session.isSameMove(turn, createMessage(object, { note }));
  expect([isRetry({ price: "9,001" }), isRetry({ ...opening, price: 9001 })]).toEqual([true, true]);
  expect([
    isRetry({ price: 9002 }),
    isRetry({ price: 9001 }, "bye"),
    isRetry({}),
    isRetry(opening, "", 2),
  ]).not.toContain(true);
  expect(session.toJSON()).toEqual(before);
});
