import { describe, expect, test } from "vitest";
import type { MarketGame } from "../../../../envs/market/game.ts";
import { LiveMarketGame } from "../../../../envs/market/live.ts";
import { extractNegotiatorSide } from "../../../../live/market/negotiator-side.ts";
import {
  ACCEPT,
  ARGUMENT_MESSAGES,
  ASK,
  createCounterOffer,
  createGame,
  createProposeMessage,
  createScenario,
  REJECT,
  sendMessages,
} from "./fixtures.ts";

const createProfile = (prefer) => ({ preferences: { price: { weight: 1, prefer } } });
const SERVICE = {
  attributes: { price: { min: 0, max: 100, step: 1 } },
  customer: createProfile("lower"),
  providers: { firm: createProfile("higher") },
};
const SERVICE_NAMES = ["milling", "haulage", "courier", "storage"];

const createOverrides = (mill) => ({
  top: {
    days: 20,
    desires: ["delivery", "reserve", "full trucks", "customers", "good name"],
    services: Object.fromEntries(SERVICE_NAMES.map((name) => [name, { ...SERVICE, satisfies: "delivery" }])),
  },
  mill,
  ann: { abilities: SERVICE_NAMES },
});

/** Plays one negotiation per entry of `results`, and lists each day with its service, then the next message. */
function playDays(game: MarketGame, results: boolean[]): string[] {
  const entries = results.map((isDeal) => {
    const ask = game.negotiator.createForcedMessage();
    sendMessages(game, ask, createProposeMessage(), isDeal ? ACCEPT : REJECT);
    return `${game.marketState.day} ${ask.about}`;
  });
  const { primitive, about } = game.negotiator.createForcedMessage();
  return [...entries, about ?? primitive];
}

describe("plans", () => {
  const deliver = { goal: "delivery", steps: ["milling", ["haulage", "courier"]] };
  const store = { goal: "delivery", steps: "storage" };

  test.each([
    [
      "steps run in order, and an achieved goal ends all of its plans",
      { deliver, store },
      [true, true],
      ["1 milling", "2 haulage", "Close"],
    ],
    [
      "a failed step tries its alternative",
      { deliver },
      [true, false, true],
      ["1 milling", "2 haulage", "3 courier", "Close"],
    ],
    [
      "a failed plan gives way to the next",
      { deliver, store },
      [false, true],
      ["1 milling", "2 storage", "Close"],
    ],
    [
      "attempts retries a step",
      { store: { ...store, attempts: 2 } },
      [false, false],
      ["1 storage", "2 storage", "Close"],
    ],
    [
      "repeat restarts a complete plan",
      { deliver: { ...deliver, repeat: true } },
      [true, true],
      ["1 milling", "2 haulage", "milling"],
    ],
  ])("%s", (_, plans, results, expected) => {
    expect(playDays(createGame(createOverrides({ plans })), results)).toEqual(expected);
  });

  test("the active plan finishes before one of higher priority, and idle days are skipped", () => {
    const desires = { delivery: 1, reserve: { worth: 1, from: 2 }, customers: { worth: 1, from: 9 } };
    const plans = {
      stock: { goal: "reserve", steps: "storage" },
      deliver,
      grow: { goal: "customers", steps: "courier" },
    };
    const game = createGame(createOverrides({ desires, plans }));
    expect(playDays(game, [true, true, true, true])).toEqual([
      "1 milling",
      "2 haulage",
      "3 storage",
      "9 courier",
      "Close",
    ]);
    expect(
      game
        .dialogue()
        .filter(({ primitive }) => primitive === "Ask")
        .at(-1).text,
    ).toBe("Day 9: who can do courier?");
    game.reset();
    expect(playDays(game, [])).toEqual(["milling"]);
  });

  test("a plan stops when its goal is no longer desired, and intentions fill the other days", () => {
    const desires = { delivery: 1, reserve: { worth: 1, until: 1 } };
    const overrides = createOverrides({
      desires,
      intentions: "courier",
      plans: { stock: { ...deliver, goal: "reserve" } },
    });
    expect(playDays(createGame(overrides), [true, true])).toEqual(["1 milling", "2 courier", "courier"]);
  });

  test("the negotiator's side keeps its plans", () => {
    const scenario = createScenario(createOverrides({ plans: { deliver } }));
    expect(extractNegotiatorSide(scenario).negotiator.plans).toEqual(scenario.negotiator.plans);
  });

  test.each([
    [
      { goal: "delivry", steps: "milling" },
      'plan "p": goal: unknown desire "delivry"; did you mean "delivery"?',
    ],
    [{ goal: "delivery", steps: ["milling", "baking"] }, 'plan "p": steps[1]: unknown service "baking"'],
    [{ goal: "delivery", steps: [] }, "the number of steps must be a whole number from 1 to 200, got 0"],
    [{ goal: "delivery", steps: "milling", attempts: 0 }, "attempts must be a whole number from 1"],
  ])("the invalid plan %j is rejected", (plan, expected) => {
    expect(() => createScenario(createOverrides({ plans: { p: plan } }))).toThrow(expected);
  });
});

describe("frames that the facilitator supplies", () => {
  const frames = { polite: { parties: 2, arguments: ["Promise"] } };
  const overrides = { top: { frames }, service: { frame: ["multi-party", "polite"] } };
  const getLastMessage = ({ session }) => session.log[session.turns - 1];

  test("the service's first frame needs no definition in the Introduce", () => {
    const others = { Bob: { abilities: "haulage", understands: "Promise" } };
    const introduction = getLastMessage(sendMessages(createGame({ ...overrides, others }), ASK));
    expect([introduction.agents, introduction.frame]).toEqual([["Ann"], undefined]);
  });

  test("the first frame that a provider understands governs the negotiation", () => {
    const game = sendMessages(
      createGame({ ...overrides, ann: { understands: ["Promise", "Remember"] } }),
      ASK,
    );
    expect(getLastMessage(game).frame).toEqual({ name: "polite", ...frames.polite });
    expect(game.dialogue().at(-1).text).toBe("Try Ann, in the frame polite.");
    sendMessages(game, createProposeMessage(), createCounterOffer(100));
    expect(game.step(ARGUMENT_MESSAGES.ThreatDo)?.detail).toBe('the frame "polite" has no ThreatDo');
    expect(game.negotiator.findArgument("ThreatDo", game.negotiator.offers.sent.last)).toBeUndefined();
    sendMessages(game, ARGUMENT_MESSAGES.Promise);
  });

  test("a provider that understands none of the frames is not introduced", () => {
    const game = sendMessages(createGame({ ...overrides, ann: { understands: [] } }), ASK);
    expect(getLastMessage(game).primitive).toBe("Nobody");
  });

  test("a live negotiator takes a frame that is not in its scenario, if it knows the primitives", () => {
    const game = new LiveMarketGame(extractNegotiatorSide(createScenario()), 20);
    game.reset();
    game.step(ASK);
    const introduce = (frame) => game.step({ primitive: "Introduce", agents: ["Ann", "Bob"], frame });
    const frame = { name: "new", parties: 2, arguments: ["CompareD"] };
    expect(introduce({ ...frame, arguments: ["Bribe"] })?.detail).toContain(
      '"frame": unknown argument "Bribe"',
    );
    expect(introduce({ ...frame, parties: 1 })?.detail).toContain('1 to 1 agents in the frame "new"');
    expect(introduce(null)?.detail).toContain('"frame": name must be a name');
    expect(introduce(frame)).toBeUndefined();
    expect(game.marketState.current.libraryFrame).toEqual(frame);
  });
});
