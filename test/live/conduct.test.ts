import { describe, expect, test } from "vitest";
import { HeuristicAgent } from "../../live/heuristics.ts";
import { type Agent, LiveAgent, type OpenOptions } from "../../live/index.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import { createOffer, trainPolicy } from "./fixtures.ts";

const pie = createPieScenario();
const scenario = { ...pie, attributes: [{ ...pie.attributes[0], type: "real" as const }] };
const policy = trainPolicy(scenario, { episodes: 50, schedule: "every-round" });
const CONDUCT = { minGain: ["20%", "60%"], targetGain: 0 } as const;

/** Raises the offer by 0.25 slices per round from 2, resuming the session each time, and returns the last state. */
function probeLimit(agent: Agent, options: OpenOptions) {
  let session = agent.open(options);
  for (let slices = 2; session.status === "running"; slices += 0.25) {
    session = agent.resume(JSON.parse(JSON.stringify(session)));
    session.receive(createOffer(slices, session.turns === 0 ? "Propose" : "ModifReq"));
  }
  return session;
}

describe.each([
  ["the policy", () => new LiveAgent({ ...policy, conduct: CONDUCT }, scenario), {}],
  ["the agent", () => new LiveAgent(policy, scenario, { conduct: CONDUCT }), {}],
  ["the session", () => new LiveAgent(policy, scenario), { conduct: CONDUCT }],
  [
    "all three",
    () =>
      new LiveAgent({ ...policy, conduct: { targetGain: 0 } }, scenario, {
        conduct: { minGain: CONDUCT.minGain },
      }),
    { conduct: { askAgain: false } },
  ],
  ["a heuristic", () => new HeuristicAgent("conceder", scenario, { rounds: 20, conduct: CONDUCT }), {}],
])("with the conduct rules of %s", (_, createAgent, conductTerms) => {
  const terms = { walkAway: 0, ...conductTerms };

  test("the seed decides a minimum gain within the range", () => {
    const agent = createAgent();
    const getPayoff = (seed: number) => probeLimit(agent, { terms, seed }).payoff;
    const payoffs = [1, 2, 3, 4, 5, 6].map(getPayoff);
    expect(Math.min(...payoffs)).toBeGreaterThanOrEqual(0.2);
    expect(Math.max(...payoffs)).toBeLessThanOrEqual(0.625);
    expect(new Set(payoffs).size).toBeGreaterThan(2);
    expect(getPayoff(1)).toBe(payoffs[0]);
  });

  test("each session gets its own secret seed", () => {
    const agent = createAgent();
    const [first, second] = [probeLimit(agent, { terms }), probeLimit(agent, { terms })];
    expect(first.toJSON().seed).not.toBe(second.toJSON().seed);
    expect(JSON.stringify(first.moves)).not.toContain(first.toJSON().seed);
  });
});

test("on-line learning replays each session under its own rules and minimum gain", () => {
  const agent = new LiveAgent(policy, scenario, { learn: true, conduct: CONDUCT });
  for (let seed = 0; seed < 8; seed++)
    probeLimit(agent, { seed, terms: seed % 2 ? { conduct: { minGain: "30%" } } : {} });
  expect(agent.learned).toBe(8);
});

test("an incomplete first offer asks for nothing in the terms that it omits", () => {
  const attributes = [...scenario.attributes, { name: "extras", type: "integer", min: 0, max: 10 } as const];
  const openEndedPolicy = { ...trainPolicy(scenario, { episodes: 1, observation: "open-ended" }), table: [] };
  const [profile] = scenario.profiles;
  const utility = { ...profile.utility, terms: [...profile.utility.terms, { weight: 0, scores: [[0, 0]] }] };
  const agent = new LiveAgent(openEndedPolicy, {
    ...scenario,
    attributes,
    profiles: [{ ...profile, utility }],
  });
  const reply = agent
    .open({ terms: { utility: "100 * slices + extras", walkAway: 0, conduct: true } })
    .receive(createOffer(1, "Propose"));
  expect(reply.move?.object?.slices).toBeLessThan(10);
  expect(reply.move?.object?.extras).toBe(10);
  expect(reply.explanation?.fallback).toBe("open-ended");
});

test("a hidden deadline changes no move before the last turn, and no reply names it", () => {
  const agent = new LiveAgent({ ...policy, hiddenDeadline: true }, scenario);
  const sendOffers = (rounds: number) => {
    const session = agent.open({ opens: true, terms: { rounds } });
    return [1, 1, 11, 2].map((slices) => JSON.stringify(session.receive(createOffer(slices))));
  };
  expect([agent.hiddenDeadline, new LiveAgent(policy, scenario).hiddenDeadline]).toEqual([true, false]);
  expect(sendOffers(6)).toEqual(sendOffers(777));
});

describe.each([
  ["a table", { ...policy, hiddenDeadline: true }],
  ["an open-ended table", trainPolicy(scenario, { episodes: 1 }, { hiddenDeadline: true })],
])("in its last turn before a hidden deadline, %s", (_, hiddenPolicy) => {
  const agent = new LiveAgent({ ...hiddenPolicy, table: [] }, scenario);
  const getLastReply = (offers: number[], opens: boolean, terms: object) => {
    const rounds = offers.length + Number(opens);
    const session = agent.open({ opens, terms: { walkAway: 0.2, rounds, ...terms } });
    for (const slices of offers)
      session.receive(createOffer(slices, session.turns === 0 ? "Propose" : "ModifReq"));
    expect(agent.resume(session.toJSON()).moves).toEqual(session.moves);
    return session.moves.at(-1);
  };

  test.each([false, true])("accepts only an offer with the minimum gain, if opens is %s", (opens) => {
    const conduct = { minGain: [0.15, 0.2] };
    expect(getLastReply([3], opens, {})?.primitive).toBe("Accept");
    expect(getLastReply([1], opens, {})?.primitive).toBe("ModifReq");
    expect(getLastReply([4.5], opens, { conduct })?.primitive).toBe("Accept");
    expect(getLastReply([3], opens, { conduct })?.primitive).toBe("ModifReq");
  });

  test("offers back a retracted offer that the counterpart can still accept", () => {
    expect(getLastReply([4, 1], true, {})).toEqual(createOffer(4));
    expect(getLastReply([5, 4], true, { conduct: true })).toEqual(createOffer(5));
  });
});

test("invalid rules are rejected, and so is a state saved under other rules", () => {
  const agent = new LiveAgent(policy, scenario, { conduct: true });
  expect(() => new LiveAgent(policy, scenario, { conduct: { minGian: 1 } })).toThrow(
    'did you mean "minGain"',
  );
  expect(() => agent.open({ terms: { conduct: { minGain: -1 } } })).toThrow(
    "terms: conduct.minGain: expected a number",
  );
  expect(() => agent.open({ terms: { conduct: { trades: { "sid 0": {} } } } })).toThrow(
    /conduct.trades: .*"sid 0".*"side 0"/,
  );
  expect(() => agent.open({ terms: { conduct: { minGain: 2 } } })).toThrow(
    "conduct.minGain: expected a gain that",
  );
  expect(() => new LiveAgent(policy, scenario).resume(agent.open().toJSON())).toThrow("saved with other");
});

test("payoffs and explanations are in the units of the session's formula", () => {
  const terms = { utility: "1000 * slices + 500", unit: "EUR", walkAway: 2500 };
  const session = new LiveAgent(policy, scenario).open({ opens: true, terms });
  const { move, utility, summary } = session.explain(0);
  const value = 1000 * Number(move.object?.slices) + 500;
  session.receive({ primitive: "Accept" });
  expect([utility, session.payoff, session.noDealPayoff]).toEqual([value, value, 2500]);
  expect(summary).toContain(`The terms are worth ${value.toLocaleString("en")} EUR, and no deal 2,500 EUR.`);
});
