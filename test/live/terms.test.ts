import { describe, expect, test } from "vitest";
import { InputError, LiveAgent, type Session } from "../../live/index.ts";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { trainPolicy } from "./fixtures.ts";

const { scenario } = await loadScenario("used-car");
const policy = trainPolicy(scenario, {}, { rounds: "6-20" });
const createAgent = (options = {}) => new LiveAgent(policy, scenario, { side: "dealer", ...options });
const agent = createAgent();
const CAR = { warranty: "none", payment: "cash", handover: "next month", "winter tyres": false };
const PRICE_ONLY = { price: { prefer: "higher" } };
const copyAsJson = (value: unknown) => JSON.parse(JSON.stringify(value));

/** Raises the price by one step per round, up to `maxPrice`, until the session ends. */
function raisePrice(session: Session, maxPrice: number, reload = (current: Session) => current): Session {
  let current = session;
  for (let price = 9000; current.status === "running"; price = Math.min(maxPrice, price + 250)) {
    current = reload(current);
    current.receive({ primitive: current.turns === 0 ? "Propose" : "ModifReq", object: { ...CAR, price } });
  }
  return current;
}

describe("a session with its own terms", () => {
  test("plays as an agent whose scenario has those terms", () => {
    const terms = { preferences: PRICE_ONLY, walkAway: 0.3, discount: 0.9, rounds: 12 };
    for (const opens of [true, false]) {
      const session = raisePrice(agent.open({ opens, terms }), 10_500);
      const reference = new LiveAgent(policy, { ...scenario, profiles: [session.profile] }, { rounds: 12 });
      expect(session.profile).toMatchObject({ name: "dealer", reservation: 0.3, discount: 0.9 });
      expect(session.rounds).toBe(12);
      expect(raisePrice(reference.open({ opens }), 10_500).moves).toEqual(session.moves);
    }
  });

  test("keeps to its own walk-away value while other sessions keep to theirs", () => {
    const openSession = (price: number) =>
      agent.open({ terms: { preferences: PRICE_ONLY, walkAway: { ...CAR, price }, rounds: 10 } });
    const [lenient, strict] = [openSession(9500), openSession(11_000)];
    expect(raisePrice(strict, 10_000).status).not.toBe("deal");
    expect(raisePrice(lenient, 10_000).status).toBe("deal");
    expect(strict.payoff).toBeCloseTo(2 / 3);
    expect(lenient.noDealPayoff).toBeCloseTo(1 / 6);
  });

  test("resumes from its state alone, on another agent", () => {
    const terms = { walkAway: 0.5, rounds: 9 };
    const reload = (session: Session) => createAgent().resume(copyAsJson(session));
    const resumed = raisePrice(agent.open({ terms, seed: "secret" }), 11_000, reload);
    expect(resumed.toJSON()).toEqual(raisePrice(agent.open({ terms, seed: "secret" }), 11_000).toJSON());
    expect(resumed.toJSON()).toMatchObject({ version: 2, rounds: 9, seed: "secret" });
    expect(resumed.terms).toEqual(terms);
  });

  test("is unaffected by a later change of the terms object", () => {
    const terms = { walkAway: 0.5 };
    const session = agent.open({ terms });
    terms.walkAway = 0;
    expect(agent.resume(session.toJSON()).noDealPayoff).toBe(0.5);
  });

  test.each([
    [{ ownTerms: "{" }, "terms: expected plain JSON"],
    [{ heard: [[0, 9000, 0, 0, 0, 0]] }, "data was altered"],
    [{ opens: true }, "data was altered"],
    [{ ownTerms: '{"walkAway":0.1}' }, "saved with other attributes, preferences"],
    [{ ownTerms: undefined }, "saved with other attributes, preferences"],
    [{ seed: 2 }, "checksum mismatch"],
    [{ expired: true }, "checksum mismatch"],
  ])("rejects a state altered by %j", (changes, message) => {
    const state = agent.open({ terms: { walkAway: 0.5 }, seed: 1 }).toJSON();
    expect(() => agent.resume({ ...state, ...changes })).toThrow(message);
  });

  test("reads a number with three decimals as a decimal", () => {
    const preferences = {
      price: { weight: 2.125, prefer: "higher" },
      "winter tyres": { weight: 2, prefer: false },
    };
    expect(agent.open({ terms: { preferences, walkAway: 0 } }).profile.utility.terms[0].weight).toBe(
      2.125 / 4.125,
    );
  });

  test.each([
    [{ terms: [] }, "terms: expected a plain object, got []"],
    [{ terms: new Map([["walkAway", 1]]) }, "terms: expected a plain object"],
    [{ terms: { walkAway: 1n } }, "terms: expected plain JSON"],
    [{ terms: { walkAwy: 0.5 } }, 'terms: unknown key "walkAwy"; did you mean "walk-away"?'],
    [{ terms: { walkAway: 11_000 } }, "terms: walkAway: expected a utility from 0 to 1"],
    [{ terms: { walkAway: Number.NaN } }, "terms: walkAway: expected a number, got nothing"],
    [
      { terms: { walkAway: { price: 11_000 } } },
      'terms: walkAway: attribute "warranty": required value is missing',
    ],
    [{ terms: { preferences: PRICE_ONLY } }, 'terms: "walkAway" is missing'],
    [
      { terms: { preferences: { prize: {} }, walkAway: 0 } },
      'unknown attribute "prize"; did you mean "price"?',
    ],
    [{ terms: { discount: 0 } }, "terms: discount: expected a number above 0 and at most 1"],
    [{ terms: { rounds: 2.5 } }, "terms: rounds must be a whole number from 1"],
    [{ terms: { description: "x".repeat(100_000) } }, "terms: expected at most 100000 characters"],
    [{ walkAway: 0.5 }, 'unknown option "walkAway"'],
    [{ seed: {} }, "seed: expected a number, or a string"],
  ])("rejects invalid options (case %#)", (options, message) => {
    expect(() => agent.open(options)).toThrow(InputError);
    expect(() => agent.open(options)).toThrow(message);
  });

  test("rejects another deadline if the policy was trained for one", () => {
    const specialist = new LiveAgent(trainPolicy(scenario, { episodes: 5 }), scenario);
    expect(() => specialist.open({ terms: { rounds: 8 } })).toThrow("trained for 20 rounds, not 8");
  });

  test("without terms or a seed keeps version 1 of the state", () => {
    expect(agent.open({ terms: {} }).toJSON()).toEqual({ ...agent.open().toJSON(), version: 1 });
  });
});

describe("sessions that keep their game between moves", () => {
  const humanPolicy = trainPolicy(scenario, { episodes: 20, observation: "open-ended" });
  const createHumanAgent = () =>
    new LiveAgent(humanPolicy, scenario, { side: "dealer", conduct: true, learn: false });
  const openSession = (humanAgent: LiveAgent, seed: number) =>
    humanAgent.open({
      opens: true,
      seed,
      terms: { preferences: PRICE_ONLY, walkAway: 0.3 + (seed % 2) / 10 },
    });
  const sendPrice = (session: Session, price: number) =>
    session.receive({ primitive: "ModifReq", object: { price } });

  test("play as they do alone when they are interleaved, forked, explained and share terms", () => {
    const humanAgent = createHumanAgent();
    const seeds = [0, 1, 2, 3];
    let sessions = seeds.map((seed) => openSession(humanAgent, seed));
    const references = seeds.map((seed) => openSession(createHumanAgent(), seed));
    for (const price of [9000, 9250, 9500]) {
      sessions = sessions.map((session, seed) => {
        const state = copyAsJson(session);
        const [fork, resumed] = [humanAgent.resume(state), humanAgent.resume(state)];
        sendPrice(fork, 12_000);
        expect(sendPrice(resumed, price).move).toEqual(sendPrice(references[seed], price).move);
        expect(session.toJSON()).toEqual(state);
        resumed.explain(0);
        return resumed;
      });
    }
    expect(copyAsJson(sessions)).toEqual(copyAsJson(references));
  });
});

describe("an expired session", () => {
  const PROPOSAL = { primitive: "Propose", object: { ...CAR, price: 9000 } };
  const terms = { preferences: PRICE_ONLY, walkAway: 0.6 };

  test("pays the walk-away value, adds no move, and stays ended after a resume", () => {
    const session = agent.open({ terms });
    session.receive(PROPOSAL);
    session.expire();
    const resumed = agent.resume(copyAsJson(session));
    expect(resumed).toMatchObject({ status: "expired", turns: 2, payoff: 0.6 });
    expect(() => resumed.receive({ primitive: "Accept" })).toThrow("the negotiation has ended (expired)");
  });

  test("teaches what a walk-away of the counterpart does, once", () => {
    const [silent, rejecting, deferred] = [true, true, { automatic: false }].map((learn) =>
      createAgent({ learn }),
    );
    const sessions = [silent, rejecting, deferred].map((learner) => learner.open({ terms }));
    for (const session of sessions) session.receive(PROPOSAL);
    sessions[0].expire();
    sessions[0].expire();
    sessions[1].receive({ primitive: "Reject" });
    sessions[2].expire();
    deferred.learnFromSession(copyAsJson(sessions[2]));
    expect(silent.learned).toBe(1);
    expect(silent.toPolicy().table).not.toEqual(policy.table);
    expect(silent.toPolicy()).toEqual(rejecting.toPolicy());
    expect(deferred.toPolicy()).toEqual(rejecting.toPolicy());
  });

  test("teaches nothing if nobody has moved", () => {
    const learner = createAgent({ learn: true });
    const session = learner.open();
    session.expire();
    expect([session.status, learner.learned]).toEqual(["expired", 0]);
  });

  test("keeps the status of a session that had ended", () => {
    const session = agent.open({ opens: true });
    session.receive({ primitive: "Accept" });
    session.expire();
    expect(agent.resume(session.toJSON()).status).toBe("deal");
  });
});
