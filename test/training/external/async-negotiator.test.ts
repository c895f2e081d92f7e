import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listEnvironments } from "../../../envs/registry.ts";
import { bench, heuristic, loadRecord, makeTurnEnv, train } from "../../../index.ts";
import { Interrupted } from "../../../training/jobs/executors/executor.ts";
import { InputResolver } from "../../../training/setup/input-resolver.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const OPTIONS = { rounds: 4, sessions: 1, save: false };

/** Returns a factory that plays as `factory` does, but responds with promises. */
function createAsyncCopy(factory) {
  return {
    name: factory.name,
    create(view) {
      const negotiator = factory.create(view);
      return { reset: negotiator.reset?.bind(negotiator), respond: async () => negotiator.respond() };
    },
  };
}

test.each(listEnvironments().map(({ name }) => name))(
  "in %s, an async opponent gives the policy and scores of its synchronous original",
  async (env) => {
    const [original] = await (await InputResolver.create({ env })).resolveAgents();
    const options = { ...OPTIONS, env, episodes: 10, scenario: env === "barter" ? "generated:1" : undefined };
    const expected = await train({ ...options, opponents: original });
    const actual = await train({ ...options, opponents: createAsyncCopy(original) });
    expect(actual.policies).toEqual(expected.policies);
    expect(actual.leaderboards[0].agents[0].utility).toBe(expected.leaderboards[0].agents[0].utility);
  },
);

test("a report replays async agents, and tuned plays against one", async () => {
  const linear = heuristic("linear");
  const [expected, actual] = await Promise.all(
    [linear, createAsyncCopy(linear)].map(async (opponents) => {
      const out = createDirectory();
      await bench({
        ...OPTIONS,
        save: true,
        report: false,
        out,
        agents: "tuned",
        episodes: 1,
        seeds: 1,
        opponents,
      });
      return (await loadRecord(out)).exhibits;
    }),
  );
  expect(actual).toEqual(expected);
});

test("a negotiator gets each ending, its opponent's name and a storage directory, and is closed after the run", async () => {
  const events: unknown[] = [];
  let storagePath = "";
  const agents = {
    name: "listener",
    create: (_, { storageDirectory }) => ({
      reset(opponentName) {
        storagePath = join(storageDirectory, "notes");
        events.push([opponentName, existsSync(storagePath)]);
        writeFileSync(storagePath, "");
      },
      respond: async () => ({ primitive: "Reject" }),
      onSessionEnd: async (end) => void events.push(end),
    }),
    close: () => void events.push("closed"),
  };
  await bench({ ...OPTIONS, agents, opponents: "hardliner", side: 1 });
  expect(events).toEqual([
    ["hardliner", false],
    // An opener cannot walk away.
    { ending: "forfeit", payoff: expect.any(Number) },
    ["hardliner", true],
    { ending: "walkaway", payoff: expect.any(Number) },
    "closed",
  ]);
  expect(existsSync(storagePath)).toBe(false);
});

test("a promise that never settles forfeits after agentTimeout", async () => {
  const agents = { name: "silent", create: () => ({ respond: () => new Promise(() => {}) }) };
  const { faults } = await bench({ ...OPTIONS, agents, opponents: "linear", agentTimeout: 0.01 });
  expect(faults).toEqual([{ agent: "silent", cause: "no response within 0.01 s" }]);
});

test("the multi-agent environment awaits an async opponent", async () => {
  const [original] = await (await InputResolver.create({ env: "market" })).resolveAgents();
  const [expected, actual] = await Promise.all(
    [original, createAsyncCopy(original)].map(async (opponents) => {
      const env = await makeTurnEnv("market", { opponents });
      for (let turn = await env.reset({ seed: 1 }); turn;) turn = await env.step(env.legalActions()[0]);
      return env.ending(0);
    }),
  );
  expect(actual).toEqual(expected);
});

test.for([bench, train])(
  "an interruption of command %# does not wait for a pending response",
  async (runCommand) => {
    const controller = new AbortController();
    const respond = () => {
      controller.abort();
      return new Promise(() => {});
    };
    const opponents = { name: "unresponsive", create: () => ({ respond }) };
    await expect(
      runCommand({ ...OPTIONS, opponents, agentTimeout: 3600, workers: 1 }, { signal: controller.signal }),
    ).rejects.toThrow(Interrupted);
  },
);

test("an async opponent that forfeits during the tuning of tuned does not stop the benchmark", async () => {
  const opponents = {
    name: "unreliable",
    create: (view) => ({
      async respond() {
        if (view.opens) throw new Error("service unavailable");
        return { primitive: "Accept" };
      },
    }),
  };
  const { agents } = await bench({ ...OPTIONS, agents: "tuned", episodes: 1, seeds: 1, opponents });
  expect(agents[0]).toMatchObject({ sessions: 4, opponentForfeits: 2 });
});
