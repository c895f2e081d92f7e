import { expect, test } from "vitest";
import { SCHEMES } from "../../../envs/core/reward-schemes.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { bench } from "../../../training/commands/bench.ts";
import { InputResolver } from "../../../training/setup/input-resolver.ts";
import { resolveScenarioStreak } from "../../../training/setup/scenario-streaks.ts";
import { Task } from "../../../training/setup/task.ts";
import { createTemporaryDirectoryFactory, parseCsvRows, readDirectoryContents } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const createScenarios = (length) =>
  Array.from({ length }, (_, seed) => generateScenario({ seed, attributes: 2, values: 3 }));

async function createTask(scenarioCount, options = {}) {
  const resolver = await InputResolver.create({});
  const opponents = await resolver.resolveAgents("linear");
  return Task.create(resolver.environment, createScenarios(scenarioCount), opponents, options);
}

test("a large task's copies give the rows of its games, in the order of scenario, seed and agent", async () => {
  const readRows = async (scenario) => {
    const out = createDirectory();
    const options = {
      agents: "boulware,q-learning",
      opponents: "random",
      side: "1",
      order: "opening",
    } as const;
    await bench({ ...options, scenario, out, seeds: 2, sessions: 2, episodes: 5, workers: 1, report: false });
    return parseCsvRows(readDirectoryContents(out)["pairings.csv"]);
  };
  const scenarios = createScenarios(9);
  const rows = await readRows(scenarios);
  expect(rows.map(({ scenario, seed, agent }) => [scenario, seed, agent])).toEqual(
    scenarios.flatMap(({ name }) =>
      ["0", "1"].flatMap((seed) => ["boulware", "q-learning"].map((agent) => [name, seed, agent])),
    ),
  );
  expect(rows.slice(-8)).toEqual(await readRows(scenarios.slice(-2)));
});

test("only training on more than 500 scenarios has streaks, which are shorter in a short run", async () => {
  const task = await createTask(501);
  expect(resolveScenarioStreak(task.with({ games: task.games.slice(1) }), 3_000_000)).toBeUndefined();
  expect([100, 20_000, 3_000_000].map((count) => resolveScenarioStreak(task, count))).toEqual([1, 10, 100]);
});

test.each([undefined, "5-50"])("a streak plays a copy of one game, with rounds %s", async (rounds) => {
  const task = await createTask(20, { rounds });
  const env = task.createEnv(task.createCodec({}), SCHEMES[0], { scenarioStreak: 4 });
  const listGames = () =>
    Array.from({ length: 40 }, (_, episode) => {
      env.reset(episode === 0 ? { seed: 1 } : {});
      expect(task.games).not.toContain(env.game);
      return `${env.game.name}/${env.game.frame.rounds}`;
    });
  const games = listGames();
  expect(games).toEqual(games.map((_, episode) => games[episode - (episode % 4)]));
  expect(new Set(games).size).toBeGreaterThan(5);
  expect(listGames()).toEqual(games);
});
