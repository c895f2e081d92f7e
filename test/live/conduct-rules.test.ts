import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HeuristicAgent } from "../../live/heuristics.ts";
import { type Agent, LiveAgent, type Offer } from "../../live/index.ts";
import { Random } from "../../src/random.ts";
import { loadPolicy, loadScenariosFor } from "../../training/setup/input-resolver.ts";
import { createPieScenario, playableScenarios } from "../envs/fixtures.ts";
import { createBreachFinder, ruleSets } from "../envs/offers/conduct/oracle.ts";
import { createSeededParameters, listAllObjects } from "../src/arbitraries.ts";
import { trainPolicy } from "./fixtures.ts";

const [renewal] = await loadScenariosFor("offers", "bench/renewal.yaml");
const pretrained = await loadPolicy("pretrained");
const openEnded = trainPolicy(
  [createPieScenario(), { ...createPieScenario([0.2, 0.2]), name: "other" }],
  {},
  { hiddenDeadline: true, conduct: true },
);

const createOffer = (price: number): Offer => ({
  price,
  volume: 3000,
  "payment days": 30,
  months: 12,
  support: "basic",
  "free shipping": false,
});

/** Sends `offers` until the session ends. */
function playOffers(agent: Agent, offers: readonly Offer[], options = {}) {
  const session = agent.open(options);
  for (const object of offers)
    if (session.status === "running")
      session.receive({ primitive: session.turns === 0 ? "Propose" : "ModifReq", object });
  return session;
}

test("a live agent breaks no rule in any scenario, and a resumed session continues alike", async () => {
  const agentTypes = fc.constantFrom("open-ended", "pretrained", "conceder");
  const property = fc.property(
    playableScenarios,
    agentTypes,
    ruleSets,
    fc.boolean(),
    fc.nat(),
    (scenario, type, conduct, opens, seed) => {
      const options = { rounds: 10, conduct };
      const agent =
        type === "conceder"
          ? new HeuristicAgent(type, scenario, options)
          : new LiveAgent(type === "pretrained" ? pretrained : openEnded, scenario, options);
      const random = new Random(seed);
      const objects = listAllObjects(scenario.attributes);
      // An omitted attribute would keep its value, so an absent one is sent as null.
      const absent = Object.fromEntries(scenario.attributes.map(({ name }) => [name, null]));
      const offers = Array.from({ length: 10 }, () => ({ ...absent, ...random.pick(objects) }));
      const session = playOffers(agent, offers, { opens, seed });
      expect(createBreachFinder(scenario, 0, conduct)(session.moves, opens)).toEqual([]);
      expect(agent.resume(JSON.parse(JSON.stringify(session))).moves).toEqual(session.moves);
    },
  );
  await fc.assert(property, createSeededParameters(Number(process.env.CONDUCT_RUNS ?? 30)));
});

describe.each([
  ["an open-ended policy", new LiveAgent(openEnded, renewal)],
  ["pretrained with conduct", new LiveAgent(pretrained, renewal, { rounds: 8, conduct: true })],
  ["boulware with conduct", new HeuristicAgent("boulware", renewal, { rounds: 8, conduct: true })],
])("%s", (_, agent) => {
  test("takes or asks for 9500 before a supplier who retracts it gets 11499", () => {
    const { moves } = playOffers(agent, [...Array(7).fill(9500), 11_499].map(createOffer), { seed: 1 });
    const answers = moves.filter((_, turn) => turn % 2 === 1).map(({ object }) => object);
    expect(answers).toContainEqual(createOffer(9500));
    expect(answers).not.toContainEqual(createOffer(11_499));
  });

  test("gives a supplier who stalls at 14000 no deal at 11499", () => {
    const session = playOffers(agent, [...Array(7).fill(14_000), 11_499].map(createOffer), { seed: 1 });
    expect(session.turns).toBe(16);
    expect(session.status).not.toBe("deal");
  });
});

test("under a hidden deadline, 200 rounds of stalling neither end the session nor win a further concession", () => {
  const { status, moves } = playOffers(
    new LiveAgent(openEnded, renewal),
    Array(200).fill(createOffer(14_000)),
  );
  expect(status).toBe("running");
  expect(
    new Set(moves.filter((_, turn) => turn % 2 === 1).map((move) => JSON.stringify(move))).size,
  ).toBeLessThanOrEqual(3);
});

test.each([
  [[9500, 9500, 9500, 9500], "Accept", 9500],
  [[9500, 11_000, 11_000, 11_000], "ModifReq", 9500],
  [Array(20).fill(10_800), "ModifReq", 8000],
])("after the prices %j, even a hardliner sends %s at %d", (prices, primitive, price) => {
  const { moves } = playOffers(
    new HeuristicAgent("hardliner", renewal, { conduct: true }),
    prices.map(createOffer),
  );
  expect(moves).toHaveLength(2 * prices.length);
  expect(moves.at(-1)).toMatchObject({ primitive, object: { price } });
});

describe("with a formula", () => {
  const terms = { utility: "volume * (13000 - price)", walkAway: 1_000_000 };
  // It would accept anything, so only the rules decide.
  const agent = new HeuristicAgent("conceder", renewal, { rounds: 1 });
  const isAccepted = (price: number, conduct: object, seed: number, acceptor: Agent = agent) =>
    playOffers(acceptor, [{ ...createOffer(price), volume: 1000 }], { terms: { ...terms, conduct }, seed })
      .status === "deal";
  const countDeals = (price: number, conduct: object, acceptor?: Agent) =>
    Array.from({ length: 20 }, (_, seed) => isAccepted(price, conduct, seed, acceptor)).filter(Boolean)
      .length;

  test("the minimum gain is in its units, and varies by session from the given gain to 1.5 times that", () => {
    const conduct = { minGain: 1_000_000, targetGain: 0 };
    const [below, between, above] = [11_001, 10_750, 10_500].map((price) => countDeals(price, conduct));
    expect([below, above]).toEqual([0, 20]);
    expect(between).toBeGreaterThan(3);
    expect(between).toBeLessThan(17);
  });

  test("the target gain is in its units", () => {
    const hardliner = new HeuristicAgent("hardliner", renewal);
    const conduct = { minGain: 0, targetGain: 2_000_000 };
    expect([10_001, 10_000].map((price) => isAccepted(price, conduct, 0, hardliner))).toEqual([false, true]);
  });

  test("a minimum gain that no outcome reaches is rejected", () => {
    expect(() => isAccepted(9000, { minGain: 1e9 }, 0)).toThrow(
      'conduct.minGain: expected a gain that "buyer" can reach, got 1000000000',
    );
  });
});

test.each([
  [[11_499], "accept", "minGain"],
  [[8000], "hold", "targetGain"],
  [[9500, 10_000], "accept", "askAgain"],
  [[14_000, 14_000, 14_000, 14_000], "close 10% of the gap", "maxUnansweredConcessions"],
])("after the prices %j, the explanation masks %j by the rule %s", (prices, action, rule) => {
  // An empty table leaves every decision to the fallback.
  const session = playOffers(new LiveAgent({ ...openEnded, table: [] }, renewal), prices.map(createOffer), {
    seed: 1,
  });
  const { masked } = session.explain(session.turns - 1);
  expect(masked).toContainEqual({ action, reason: expect.stringContaining(`conduct rule ${rule}:`) });
});
