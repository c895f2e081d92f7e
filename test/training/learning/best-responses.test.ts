import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { OFFERS } from "../../../envs/offers/definition.ts";
import { formatPolicy } from "../../../policies/file/serialize.ts";
import { heuristic } from "../../../policies/heuristic/offers/index.ts";
import { runCoroutine } from "../../../src/maybe-promise.ts";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { solveZeroSumGame } from "../../../training/learning/meta-solver.ts";
import { OpponentPool } from "../../../training/learning/opponent-pool.ts";
import { Trainer } from "../../../training/learning/trainer.ts";
import { InputResolver } from "../../../training/setup/input-resolver.ts";
import { Task } from "../../../training/setup/task.ts";

const QUICK = { opponents: "linear", holdOutOpponents: "none", rounds: 6, sessions: 1, save: false };

async function createTrainer(config, snapshot?, scenario = "used-car", opponents = "linear,random") {
  const resolver = await InputResolver.create({});
  const scenarios = await resolver.resolveScenarios(scenario);
  const task = Task.create(resolver.environment, scenarios, await resolver.resolveAgents(opponents), {
    rounds: 6,
  });
  return Trainer.create(task, { reward: "utility", seed: 3, ...config }, snapshot);
}

describe("solveZeroSumGame", () => {
  test("finds a known mixed equilibrium, and drops a dominated row", () => {
    const { rows, columns } = solveZeroSumGame([
      [3, 0],
      [1, 2],
      [0, -1],
    ]);
    expect(rows).toEqual([0.25, 0.75, 0].map((weight) => expect.closeTo(weight, 2)));
    expect(columns).toEqual([0.5, 0.5].map((weight) => expect.closeTo(weight, 2)));
  });

  test("leaves neither player a gain from deviating", async () => {
    const matrices = fc.integer({ min: 1, max: 6 }).chain((length) =>
      fc.array(fc.array(fc.nat(100), { minLength: length, maxLength: length }), {
        minLength: 1,
        maxLength: 6,
      }),
    );
    await fc.assert(
      fc.property(matrices, (payoffs) => {
        const { rows, columns } = solveZeroSumGame(payoffs);
        const rowValues = payoffs.map((row) => row.reduce((sum, payoff, i) => sum + payoff * columns[i], 0));
        const columnValues = columns.map((_, j) =>
          payoffs.reduce((sum, row, i) => sum + row[j] * rows[i], 0),
        );
        expect(Math.max(...rowValues) - Math.min(...columnValues)).toBeLessThan(0.5);
      }),
      { numRuns: 30 },
    );
  });
});

test("a pool leaves the other opponents their relative weights", () => {
  const others = { opponents: [heuristic("linear"), heuristic("random")], opponentWeights: [3, 1] };
  const { opponentWeights } = new OpponentPool(OFFERS, "pool").mixWithOpponents(others, 0.5);
  expect(opponentWeights).toEqual([0.375, 0.125, 0.5]);
});

test("the responses take a quarter of the episodes after the first is added", async () => {
  let episodeCount = 0;
  const linear = heuristic("linear");
  const countingOpponent = {
    name: "counting",
    create(view) {
      const negotiator = linear.create(view);
      return {
        respond: () => negotiator.respond(),
        reset() {
          episodeCount++;
          negotiator.reset();
        },
      };
    },
  };
  const trainer = await createTrainer({ episodes: 2000, bestResponses: 1 }, undefined, "used-car", [
    countingOpponent,
  ]);
  while (trainer.progress < 0.5) runCoroutine(trainer.runIteration());
  // Each iteration starts one extra episode, when it seeds the environment.
  expect(episodeCount).toBe(1050);
  trainer.finish();
  expect((episodeCount - 1050) / 1050).toBeCloseTo(0.75, 1);
});

test("a payoff is the past policy's utility against a response, which exploits it", async () => {
  const trainer = await createTrainer({ episodes: 4000, bestResponses: 2 });
  trainer.finish();
  const { pastPolicies, responses, payoffs } = trainer.createSnapshot().responsePopulation;
  expect(pastPolicies.map(({ training }) => training.episodes)).toEqual([1320, 2640]);
  expect(payoffs.map((row) => row.length)).toEqual([2, 2]);

  const resolver = await InputResolver.create({});
  const [pastAgent, response] = [pastPolicies[0], responses[0]].map((policy, i) =>
    resolver.createPolicyAgent(`policy ${i}`, policy),
  );
  const { agents } = await bench({
    agents: [response, pastAgent, "linear"],
    opponents: pastAgent,
    rounds: 6,
    save: false,
  });
  expect(payoffs[0][0]).toBeCloseTo(agents[0].opponentUtility, 1);
  expect(agents[0].utility).toBeGreaterThan(Math.max(agents[1].utility, agents[2].utility));
});

test.each([
  ["a table", { episodes: 600 }, "used-car"],
  ["self-play on several scenarios", { episodes: 600, selfPlay: 0.5 }, "generated:0-4"],
])("%s resumes to a byte-identical policy between any two responses", async (_, options, scenario) => {
  const config = { ...options, bestResponses: 3 };
  const uninterrupted = await createTrainer(config, undefined, scenario);
  const snapshots = [0.1, 0.25, 0.6].map((progress) => {
    while (uninterrupted.progress < progress) runCoroutine(uninterrupted.runIteration());
    return JSON.parse(JSON.stringify(uninterrupted.createSnapshot()));
  });
  const expected = formatPolicy(uninterrupted.finish().policy);
  for (const snapshot of snapshots)
    expect(formatPolicy((await createTrainer(config, snapshot, scenario)).finish().policy)).toBe(expected);
});

test.each([
  { episodes: 200 },
  { episodes: 2 },
  { episodes: 200, rounds: "4-8", scenario: "generated:1-2" },
  { episodes: 200, selfPlay: 1 },
  { episodes: 100, algorithm: "ppo", hidden: [8], rollout: 64 },
  { episodes: 50, env: "barter", opponents: "prudent" },
])("the policy records its responses with %j", async (options) => {
  const { policies } = await train({ ...QUICK, ...options, bestResponses: 3 });
  expect(policies[0].training).toMatchObject({ bestResponses: 3, episodes: options.episodes });
});

test("bestResponses 0 changes nothing, and any other count needs every seat", async () => {
  const options = { ...QUICK, episodes: 100 };
  expect((await train({ ...options, bestResponses: 0 })).policies).toEqual((await train(options)).policies);
  await expect(train({ ...options, bestResponses: 1, side: 1 })).rejects.toThrow(
    "bestResponses: the option needs an agent in every seat",
  );
});
