import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LiveAgent } from "../../live/agent.ts";
import { openService } from "../../live/server/index.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { REJECT } from "../../src/protocol/alternating-offers.ts";
import { formatScenario } from "../../src/scenarios/scenario-json.ts";
import { bench } from "../../training/commands/bench.ts";
import { explainTranscript } from "../../training/commands/deploy/explain.ts";
import { exportPolicy } from "../../training/commands/deploy/export.ts";
import { setUpPlay } from "../../training/commands/play/setup.ts";
import { train } from "../../training/commands/train.ts";
import { makeEnv, makeTurnEnv } from "../../training/setup/make-env.ts";
import { createNegotiator, createPieScenario } from "../envs/fixtures.ts";
import { createTemporaryDirectoryFactory } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const scenario = createPieScenario([0.2, 0.1]);
const QUICK = { scenario, opponents: "linear", episodes: 100, sessions: 2, save: false, workers: 1 };

async function trainPolicyFile(rounds) {
  const { policies } = await train({ ...QUICK, rounds });
  const file = join(createDirectory(), "policy.json");
  writeFileSync(file, formatPolicy(policies[0]));
  return { file, policy: policies[0] };
}

function writeScenarioFile() {
  const file = join(createDirectory(), "scenario.json");
  writeFileSync(file, formatScenario(scenario));
  return file;
}

function sampleDeadlines(env, count) {
  return Array.from({ length: count }, (_, episode) => {
    env.reset(episode === 0 ? { seed: 1 } : {});
    return env.game.frame.rounds;
  });
}

test("episodes draw their deadline log-uniformly, both ends included, and a seed repeats the draws", async () => {
  const env = await makeEnv("offers", { scenario, rounds: "10-1000" });
  const deadlines = sampleDeadlines(env, 2000);
  expect([Math.min(...deadlines), Math.max(...deadlines)]).toEqual([10, 1000]);
  expect(deadlines.filter((rounds) => rounds < 100).length / 2000).toBeCloseTo(0.5, 1);
  expect(sampleDeadlines(env, 50)).toEqual(deadlines.slice(0, 50));
});

test.each(["offers", "authority", "barter", "debate", "mediation", "market"])(
  "%s draws deadlines from a range",
  async (name) => {
    for (const createEnv of [makeEnv, makeTurnEnv]) {
      const env = await createEnv(name, { rounds: "5-6" });
      expect(new Set(sampleDeadlines(env, 30))).toEqual(new Set([5, 6]));
    }
  },
);

test("all scored agents get the same deadlines, which cover the range", async () => {
  const deadlines = [[], []];
  const agents = deadlines.map((log, index) =>
    createNegotiator(`agent${index}`, (view) => {
      log.push(view.rounds);
      return REJECT;
    }),
  );
  const options = { ...QUICK, agents, rounds: "10-200", side: 1, order: "answering", sessions: 64 };
  await bench(options);
  expect(deadlines[0]).toEqual(deadlines[1]);
  expect([Math.min(...deadlines[0]), Math.max(...deadlines[0])]).toEqual([10, 200]);
});

test("a range policy plays any deadline, with a warning outside its range", async () => {
  const { file, policy } = await trainPolicyFile("5-20");
  expect(policy.frame).toEqual({ name: "alternating-offers", rounds: 20, roundRange: [5, 20] });
  expect((await bench({ ...QUICK, agents: file, rounds: 7 })).notes).toEqual([]);
  for (const roles of [{ agents: file }, { agents: "linear", opponents: file }])
    expect((await bench({ ...QUICK, ...roles, rounds: 2 })).notes).toEqual([
      expect.stringContaining("was trained for 5 to 20 rounds, and may play worse at 2 rounds"),
    ]);
});

test("a range policy is deployed at a chosen deadline", async () => {
  const { file, policy } = await trainPolicyFile("12-50");
  expect(new LiveAgent(policy, scenario)).toMatchObject({ rounds: 40, notes: [] });
  const agent = new LiveAgent(policy, scenario, { rounds: 3 });
  expect(agent.notes).toEqual(["the policy was trained for 12 to 50 rounds, and may play worse at 3 rounds"]);
  const state = JSON.parse(JSON.stringify(agent.open({ opens: true })));
  expect((await explainTranscript(file, state, { scenario })).notes).toEqual(agent.notes);
  const exported = JSON.parse((await exportPolicy(file, { rounds: 20 })).text);
  expect(new LiveAgent(exported, scenario).rounds).toBe(20);
  expect((await setUpPlay({ agent: file, scenario: writeScenarioFile() })).game.frame.rounds).toBe(12);
});

test("a server that learns keeps the chosen deadline, also after a restart", async () => {
  const { policy } = await trainPolicyFile("12-50");
  const options = { policy, scenario, rounds: 15, learn: true, data: createDirectory() };
  for (const expectedResumedCount of [0, 1]) {
    const service = await openService(options);
    await service.app.request("/sessions", { method: "POST", body: '{"opens":true}' });
    await service.close();
    expect(service).toMatchObject({ rounds: 15, resumed: expectedResumedCount });
  }
});

test("a policy for one deadline records no range, and is refused for a range that contains it", async () => {
  const { file, policy } = await trainPolicyFile("40-40");
  expect(policy.frame).toStrictEqual({ name: "alternating-offers", rounds: 40 });
  await expect(exportPolicy(file, { rounds: 20 })).rejects.toThrow("trained for 40 rounds, not 20");
  for (const roles of [{ agents: file }, { opponents: file }])
    await expect(bench({ ...QUICK, ...roles, rounds: "10-200" })).rejects.toThrow(
      "trained for 40 rounds, not 10-200",
    );
});

test.each(["200-10", "0-5", "10-100001", "10-", "1.5-3"])("the range %s is refused", async (rounds) => {
  await expect(train({ ...QUICK, rounds })).rejects.toThrow(
    `rounds: expected an ascending range within 1-100000, such as 10-200, got "${rounds}"`,
  );
});
