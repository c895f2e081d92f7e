import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { listEnvironments } from "../../../envs/registry.ts";
import {
  DebateGame,
  exportPolicy,
  inspect,
  learnTogether,
  loadScenariosFor,
  makeTurnEnv,
  Random,
  reason,
  TabularLearner,
  train,
} from "../../../index.ts";
import { getBundledPaths } from "../../../training/setup/bundled-scenarios.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK_OPTIONS = { episodes: 20, sessions: 1, save: false };
const SYMMETRIC_ENVIRONMENTS = listEnvironments()
  .map(({ name }) => name)
  .filter((name) => name !== "market");

test.each(SYMMETRIC_ENVIRONMENTS)("independent learners all train in %s", async (name) => {
  const env = await makeTurnEnv(name);
  const learners = Array.from({ length: env.partyCount }, (_, seed) => new TabularLearner(env, { seed }));
  learnTogether(env, learners, { episodes: 30 });
  expect(learners.map(({ table }) => table.size > 0)).not.toContain(false);
});

test("makeTurnEnv lets opponents play the partners of market, which have no seat", async () => {
  const env = await makeTurnEnv("market", { opponents: "deaf" });
  const parties = new Set();
  for (let turn = env.reset(); turn; turn = env.step(env.legalActions()[0])) parties.add(turn.party);
  expect([...parties]).toEqual([0]);
});

test.each([
  ["barter", "Propose"],
  ["split", "Offer"],
])("in %s the paper's reward charges 1/k for each %s after the opening", async (name, primitive) => {
  const env = await makeTurnEnv(name, { reward: "paper" });
  const random = new Random(1);
  let totalPenaltyCount = 0;
  for (let seed = 0; seed < 30; seed++) {
    let episodeReturn = 0;
    for (let turn = env.reset({ seed }); turn !== undefined; turn = env.step(random.pick(env.legalActions())))
      if (turn.party === 0) episodeReturn += turn.reward;
    const { session, frame } = env.game;
    const penaltyCount = session.log
      .slice(1, session.turns)
      .filter((message) => message.primitive === primitive).length;
    const terminalReward = session.ending === "deal" ? 1 : -1;
    expect(episodeReturn + env.ending(0).reward).toBeCloseTo(terminalReward - penaltyCount / frame.rounds);
    totalPenaltyCount += penaltyCount;
  }
  expect(totalPenaltyCount).toBeGreaterThan(0);
});

test("a held-out scenario with more parties is rejected before training", async () => {
  const out = join(createDirectory(), "run");
  const options = { env: "mediation", scenario: "salary", holdOutScenarios: "reservoir", out };
  await expect(train(options)).rejects.toThrow('the policy could not be scored on "reservoir"');
  expect(existsSync(out)).toBe(false);
});

test("the error for a side and order that match no seat lists the seats", async () => {
  await expect(train({ ...QUICK_OPTIONS, env: "debate", side: 1, order: "answering" })).rejects.toThrow(
    /leave no seat in "credit-line", which has ".+" opening and ".+" answering/,
  );
});

describe("a scenario of another environment", () => {
  test.each(["home-improvement", getBundledPaths("barter").get("hidden-plans")])(
    "is recognised: %s",
    async (scenario) => {
      await expect(train({ ...QUICK_OPTIONS, scenario })).rejects.toThrow(
        "environment barter; choose that with --env",
      );
      await expect(inspect(scenario)).rejects.toThrow(
        "environment barter; inspect describes those of offers",
      );
    },
  );

  test("is loaded by loadScenariosFor", async () => {
    const [scenario] = await loadScenariosFor("debate", "lease-deposit");
    expect(new DebateGame(scenario, 10).name).toBe("lease-deposit");
  });
});

test("an exported market side can be exported again", async () => {
  const [policy] = (await train({ ...QUICK_OPTIONS, env: "market" })).policies;
  const out = join(createDirectory(), "side.json");
  const { text } = await exportPolicy(policy, { scenario: "flour-mill", format: "scenario", out });
  expect((await exportPolicy(policy, { scenario: out, format: "scenario" })).text).toBe(text);
});

test("reason rejects TGF arguments that share their first word", async () => {
  const path = join(createDirectory(), "claims.tgf");
  writeFileSync(path, "claim one\nclaim two\n#\n");
  await expect(reason(path)).rejects.toThrow('line 2, column 1: "claim" is given twice');
});
