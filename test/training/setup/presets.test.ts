import { expect, test } from "vitest";
import { heuristic } from "../../../policies/heuristic/offers/index.ts";
import { Random } from "../../../src/random.ts";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { loadScenariosFor } from "../../../training/setup/input-resolver.ts";
import { makeEnv } from "../../../training/setup/make-env.ts";
import { createPieScenario } from "../../envs/fixtures.ts";
import { createBreachFinder } from "../../envs/offers/conduct/oracle.ts";
import { getMoves } from "../../live/fixtures.ts";

const PIE = createPieScenario([0.2, 0.2]);
const QUICK_RUN = { scenario: PIE, preset: "human", sessions: 1, save: false } as const;
const trainPolicy = async (options = {}) =>
  (await train({ ...QUICK_RUN, episodes: 20, holdOutOpponents: "none", ...options })).policies[0];

test("the policy file records the preset, every rule, and each side's trades", async () => {
  const policy = await trainPolicy({ conduct: { maxChangedTerms: 1 } });
  expect(policy).toMatchObject({
    hiddenDeadline: true,
    frame: { rounds: 1000, roundRange: [3, 12] },
    observation: { name: "open-ended" },
    conduct: {
      maxChangedTerms: 1,
      minGain: ["4%", "12%"],
      trades: { "side 0": { slices: 0 }, "side 1": { slices: 10 } },
    },
    training: {
      preset: "human",
      opponents: ["person-fitted", "person-haggler", "person-reciprocal", "person-staller"],
    },
  });
});

test("options override the preset", async () => {
  const policy = await trainPolicy({ conduct: false, hiddenDeadline: false, rounds: 5, opponents: "linear" });
  expect(policy).toMatchObject({ frame: { rounds: 5 }, training: { opponents: ["linear"] } });
  expect([policy.conduct, policy.hiddenDeadline]).toEqual([undefined, undefined]);
});

test("a term on which both sides agree is no trade, and counterpart unknown keeps the profile out of the trades", async () => {
  const aligned = { ...PIE, profiles: [PIE.profiles[0], { ...PIE.profiles[0], name: "side 1" }] };
  expect((await trainPolicy({ scenario: aligned, side: 1 })).conduct.trades).toEqual({ "side 0": {} });
  const policies = await Promise.all(
    [aligned, PIE].map((scenario) => trainPolicy({ scenario, side: 1, counterpart: "unknown" })),
  );
  expect(policies[0].conduct.trades).toEqual(policies[1].conduct.trades);
});

test("a term whose best value is inside its range is traded only toward a known preference", async () => {
  const terms = [
    {
      weight: 1,
      scores: [
        [0, 0],
        [5, 1],
        [10, 0.4],
      ],
    },
  ];
  const scenario = {
    ...PIE,
    profiles: PIE.profiles.with(0, { ...PIE.profiles[0], utility: { type: "additive", terms } }),
  };
  const getTrades = async (options) =>
    (await makeEnv("offers", { scenario, side: 1, preset: "human", ...options })).codec.settings.conduct
      .trades["side 0"];
  expect(await getTrades({})).toEqual({ slices: 0 });
  expect(await getTrades({ counterpart: "unknown" })).toEqual({});
  expect(await getTrades({ scenario: { ...scenario, profiles: scenario.profiles.slice(0, 1) } })).toEqual({});
});

test("a drawn counterpart's walk-away value leaves the agent from 30 to 100% of its largest gain", async () => {
  const counterpart = {
    name: "other",
    terms: [
      {
        scores: [
          [0, [1, 1]],
          [10, [0, 0]],
        ],
      },
    ],
  };
  const scenario = { ...PIE, profiles: createPieScenario().profiles.slice(0, 1), counterpart };
  const env = await makeEnv("offers", { scenario, preset: "human" });
  const maxSlices = Array.from({ length: 60 }, (_, seed) => {
    env.reset({ seed });
    return Math.round(10 * (1 - env.game.preferences[1].reservation));
  });
  expect([Math.min(...maxSlices), Math.max(...maxSlices)]).toEqual([4, 10]);
});

test("a volume that gains at one price and loses at another is not traded with an unknown counterpart", async () => {
  const scenario = {
    name: "supply",
    attributes: [
      { name: "price", type: "integer", min: 8, max: 14 },
      { name: "volume", type: "integer", min: 1, max: 5 },
      { name: "days", type: "integer", min: 0, max: 3 },
    ],
    profiles: [
      {
        name: "seller",
        reservation: 0.5,
        discount: 1,
        utility: { type: "formula", formula: "volume * (price - 10) - days", range: [-13, 20] },
      },
    ],
  };
  const { codec } = await makeEnv("offers", { scenario, preset: "human" });
  expect(codec.settings.conduct.trades).toEqual({ seller: { price: 8, days: 3 } });
});

test("random play against people breaks no rule, and meets silence and claims of a final offer", async () => {
  const [scenario] = await loadScenariosFor("offers", "used-car");
  const env = await makeEnv("offers", { scenario, side: 1, preset: "human" });
  const findBreaches = createBreachFinder(scenario, 0, env.codec.settings.conduct);
  const random = new Random(0);
  const counterpartMoves = Array.from({ length: 150 }, (_, seed) => {
    let { observation, info } = env.reset({ seed });
    while (info.result === undefined)
      ({ observation, info } = env.step(env.actionSpace.sample(random, observation.mask)));
    const moves = getMoves(env.game.session);
    const { order } = info.pairing.seat;
    expect(findBreaches(moves, order === 0)).toEqual([]);
    return moves.filter((_, turn) => turn % 2 !== order);
  });
  expect(counterpartMoves.flat()).toContainEqual({ primitive: "Reject" });
  expect(counterpartMoves.some((moves) => moves.slice(0, -2).some(({ final }) => final))).toBe(true);
});

test("a scored agent reads the same clock under every hidden deadline, and an opponent reads the true one", async () => {
  const createClockReader = (name: string, readings: Set<string>) => ({
    name,
    create: (view) => ({
      respond() {
        if (view.round === 2) readings.add(`${view.rounds} ${view.turnsLeft} ${view.time}`);
        return view.offer(view.index.outcomeAt(0));
      },
    }),
  });
  const [agentReadings, opponentReadings] = [new Set<string>(), new Set<string>()];
  await bench({
    ...QUICK_RUN,
    agents: createClockReader("agent", agentReadings),
    opponents: createClockReader("opponent", opponentReadings),
  });
  expect([...agentReadings]).toEqual([`40 39 ${2 / 41}`]);
  expect(opponentReadings.size).toBeGreaterThan(1);
});

test("bench applies conduct to heuristics, asynchronous agents and policies", async () => {
  const asynchronous = {
    name: "async",
    create(view) {
      const negotiator = heuristic("conceder").create(view);
      return { respond: async () => negotiator.respond() };
    },
  };
  const getDealRates = async (conduct) => {
    const agents = ["conceder", asynchronous, "pretrained-table"];
    const result = await bench({
      scenario: createPieScenario(),
      agents,
      opponents: "boulware",
      sessions: 1,
      save: false,
      conduct,
    });
    return result.agents.map(({ agreementRate }) => agreementRate);
  };
  expect(await getDealRates(false)).not.toContain(0);
  expect(await getDealRates({ minGain: "100%" })).toEqual([0, 0, 0]);
});

test.each([
  [{ preset: "people" }, /preset.*human/],
  [{ conduct: { mingain: 1 } }, /mingain.*minGain/],
  [{ conduct: { minGain: "5" } }, /conduct\.minGain: expected a number of at least 0, or a percentage/],
  [{ conduct: { minGain: [0.3, 0.1] } }, /conduct\.minGain: expected an ascending range, got \[0.3,0.1\]/],
  [{ conduct: { maxChangedTerms: 0 } }, /conduct\.maxChangedTerms: expected an integer of at least 1/],
  [{ conduct: { trades: { buyer: {} } } }, /conduct\.trades.*"buyer"/],
  [{ conduct: { trades: { "side 0": { slices: 11 } } } }, /conduct\.trades.*"slices".*got 11/],
  [{ exploit: true }, /exploit cannot be combined/],
  [{ env: "split", scenario: undefined }, /preset applies only to the environment offers, got split/],
])("train rejects %j", async (options, message) => {
  await expect(trainPolicy(options)).rejects.toThrow(message);
});
