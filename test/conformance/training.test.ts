import { expect, test } from "vitest";
import { bench } from "../../training/commands/bench.ts";
import { inspect } from "../../training/commands/inspect.ts";
import { train } from "../../training/commands/train.ts";
import type { TrainOptions } from "../../training/setup/options.ts";
import { createTemporaryDirectoryFactory, LEARNER } from "../training/fixtures.ts";
import { getDataPath } from "./data.ts";

const createDirectory = createTemporaryDirectoryFactory();

/** Trains against `basic`, then evaluates the saved policy and the `basic` agents. */
async function trainAndEvaluate(name: string, options: TrainOptions = {}) {
  const sharedOptions = { scenario: getDataPath("genius", name), sessions: 10, ...options };
  const { runs } = await train({
    ...LEARNER,
    opponents: "basic",
    holdOutOpponents: "none",
    episodes: 40_000,
    out: createDirectory(),
    ...sharedOptions,
  });
  const leaderboard = await bench({
    ...sharedOptions,
    agents: [String(runs[0].policy), "basic"],
    save: false,
  });
  const [learned, ...baselines] = leaderboard.agents;
  expect(leaderboard.faults).toEqual([]);
  expect(learned.utility).toBe(runs[0].utility);
  expect(learned.utility).toBeGreaterThanOrEqual(Math.max(...baselines.map(({ utility }) => utility)) - 1e-9);
  return { learned, baselines, leaderboard, ...(await inspect(sharedOptions.scenario)) };
}

test("no agent makes a deal if no outcome meets both reservation values", async () => {
  const { learned, baselines, nash } = await trainAndEvaluate("2012/NiceOrDie-C");
  expect(nash).toBeNull();
  for (const agent of [learned, ...baselines])
    expect(agent).toMatchObject({ agreementRate: 0, distanceToNash: null });
});

test("the policy beats the baselines on a scenario with three outcomes", async () => {
  const { learned, baselines, outcomes } = await trainAndEvaluate("2011/NiceOrDie");
  expect(outcomes).toBe(3);
  expect(learned.utility).toBeGreaterThan(Math.max(...baselines.map(({ utility }) => utility)));
});

test("each side's payoff uses its own discount", async () => {
  const scenario = getDataPath("genius", "2012", "FlightBooking-B");
  const { profiles } = await inspect(scenario);
  const [expectedUtility, expectedOpponentUtility] = profiles.map(
    ({ reservation, discount }) => reservation * discount,
  );
  expect(profiles[0].discount).not.toBe(profiles[1].discount);
  expect(expectedUtility).toBeGreaterThan(0);
  const { agents } = await bench({
    scenario,
    agents: "hardliner",
    opponents: "hardliner",
    side: 1,
    save: false,
  });
  expect([agents[0].utility, agents[0].opponentUtility]).toEqual([
    expect.closeTo(expectedUtility, 12),
    expect.closeTo(expectedOpponentUtility, 12),
  ]);
  await trainAndEvaluate("2012/FlightBooking-B");
});

test("with a best utility below 1, the policy still makes deals", async () => {
  const { learned, pareto } = await trainAndEvaluate("2012/Phone-A");
  expect(
    Math.min(...[0, 1].map((side) => Math.max(...(pareto ?? []).map((point) => point[side])))),
  ).toBeLessThan(1);
  expect(learned.agreementRate).toBeGreaterThan(0.5);
});

test("the policy learns to walk away immediately where that is optimal", async () => {
  const { learned, profiles } = await trainAndEvaluate("2014/10issuesDiscountedwithRV", {
    order: "answering",
  });
  const firstRoundPayoffs = profiles.map(({ reservation, discount }) => reservation * discount ** (1 / 41));
  expect(learned.length).toBeLessThan(3);
  expect(learned.utility).toBeGreaterThan((firstRoundPayoffs[0] + firstRoundPayoffs[1]) / 2 - 0.005);
});

test("train supports 10^30 outcomes, and reports the front as approximate", async () => {
  const { learned, leaderboard, outcomes } = await trainAndEvaluate("2014/30issues");
  expect(outcomes).toBe(String(10n ** 30n));
  expect(leaderboard.approximate).toEqual(leaderboard.scenarios);
  expect(learned.agreementRate).toBeGreaterThan(0.5);
});
