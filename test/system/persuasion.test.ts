import { expect, test } from "vitest";
import { train } from "../../index.ts";
import { listPrimitives } from "../../src/protocol/grammar.ts";
import { Trainer } from "../../training/learning/trainer.ts";
import { loadTask } from "../../training/setup/make-env.ts";

const OPTIONS = { env: "persuasion", sessions: 40, workers: 1, save: false, holdOutOpponents: "none" };

test("every pair of message types that the protocol allows occurs in training", async () => {
  const { task } = await loadTask("persuasion", { scenario: "generated:1-4", rounds: 8 });
  const pairs = new Set<string>();
  for (const game of task.games) {
    const stepGame = game.step.bind(game);
    game.step = (message) => {
      const { log, turns } = game.session;
      if (turns > 0) pairs.add(`${log[turns - 1].primitive} ${message.primitive}`);
      return stepGame(message);
    };
  }
  await (await Trainer.create(task, { reward: "utility", seed: 0, episodes: 30_000 })).finish();
  const { table } = task.games[0].frame;
  const expected = [];
  for (const first of table) {
    for (let transition = first; transition !== undefined; transition = transition.alternative) {
      const { primitive, next, conclusion } = transition;
      if (conclusion === undefined)
        expected.push(...listPrimitives(table[next]).map((reply) => `${primitive} ${reply}`));
    }
  }
  // Propose, ModifReq and six arguments, each followed by ModifReq, an argument, Accept or Reject.
  expect(expected).toHaveLength(8 * 9);
  expect([...pairs].sort()).toEqual(expected.sort());
});

test("a table learns to gain from arguments against rational receivers", async () => {
  const utilities = [];
  for (const list of [undefined, "none"]) {
    const { leaderboards } = await train({
      ...OPTIONS,
      opponents: "rational",
      rounds: 12,
      episodes: 20_000,
      arguments: list,
    });
    utilities.push(leaderboards[0].agents[0].utility);
  }
  expect(utilities[0]).toBeGreaterThan(1.08 * utilities[1]);
});

test.each([
  { selfPlay: 1, episodes: 2000 },
  { algorithm: "ppo", episodes: 200 },
  { algorithm: "compound-q", observation: "paper", episodes: 500 },
  { scenario: "generated:1", parties: 3, selfPlay: 0.5, episodes: 500 },
])("training with %j gives a policy that forfeits no session", async (options) => {
  const { leaderboards } = await train({ ...OPTIONS, rounds: 8, sessions: 2, ...options });
  expect(leaderboards[0].faults).toEqual([]);
  expect(leaderboards[0].agents[0].utility).toBeGreaterThan(0.2);
});
