import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bench, makeEnv, train } from "../../../index.ts";
import { createPieScenario, createScriptedNegotiator } from "../../envs/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";
import { createAgentName, listRunningPids, readLog } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const scenario = createPieScenario([0.2, 0.1]);
const OPTIONS = { scenario, rounds: 3, sessions: 1, save: false };

test("an agent receives only its own side, each message once and the ending, and its process ends with the run", async () => {
  const logPath = join(createDirectory(), "log");
  const opponents = createScriptedNegotiator(0, 5);
  const { agents } = await bench({
    ...OPTIONS,
    agents: createAgentName("fair", logPath),
    opponents,
    side: 1,
    order: "answering",
  });
  expect(agents[0]).toMatchObject({ utility: 0.5, forfeits: 0 });
  const [hello, , start, ...rest] = readLog(logPath);
  expect(start).toMatchObject({ type: "start", party: 0, opener: 1, rounds: 3, opponent: opponents.name });
  expect(start.scenario).toEqual({ ...scenario, profiles: [scenario.profiles[0]] });
  expect(rest).toEqual([
    {
      type: "turn",
      round: 1,
      time: 0.25,
      messages: [{ party: 1, primitive: "Propose", object: { slices: 0 } }],
    },
    {
      type: "turn",
      round: 2,
      time: 0.5,
      messages: [{ party: 1, primitive: "ModifReq", object: { slices: 5 } }],
    },
    { type: "end", ending: "deal", payoff: 0.5, deal: { slices: 5 }, messages: [] },
  ]);
  expect(listRunningPids(logPath)).toEqual([]);
  expect(existsSync(hello.storage)).toBe(false);
});

test("an agent that plays itself has a process for each party", async () => {
  const logPath = join(createDirectory(), "log");
  const name = createAgentName("fair", logPath);
  const { agents } = await bench({ ...OPTIONS, agents: name, opponents: name, sessions: 3 });
  expect(agents[0]).toMatchObject({ utility: 0.5, agreementRate: 1, sessions: 12 });
  expect(readLog(logPath).filter(({ type }) => type === "hello")).toHaveLength(2);
});

test.each([
  ["crash", "the process exited with code 1: Error: out of ideas"],
  ["hang", "no response within 2 s"],
  ["flood", "exceeds the limit of 1,000,000 characters"],
  ["chatter", "expected one line of output for each request"],
  ["nonsense", 'expected a line of JSON, got "hello there"'],
  ["wrong-type", 'expected a response of type "move", got "ready"'],
  ["unknown-primitive", "primitive"],
  ["bad-offer", "99"],
  ["wrong-utility", "at 0.4; expected 0.5"],
  ["error", "no bid found"],
])("%s forfeits one session with the cause, and the tournament continues", async (behaviour, cause) => {
  const name = createAgentName(behaviour);
  const agentTimeout = behaviour === "hang" ? 2 : undefined;
  const { agents, faults } = await bench({
    ...OPTIONS,
    agents: name,
    opponents: createScriptedNegotiator(5),
    agentTimeout,
  });
  expect(agents[0]).toMatchObject({ sessions: 4, forfeits: 1, agreementRate: 0.75 });
  expect(faults).toEqual([{ agent: name, cause: expect.stringContaining(cause) }]);
});

test.each([
  [createAgentName("missing"), "set FRAMEWORK_PATH"],
  ["process:no-such-program", 'cannot run "no-such-program" (ENOENT)'],
  ["process: ", "expected a command"],
])("%s is rejected before any session", async (opponents, cause) => {
  await expect(bench({ ...OPTIONS, opponents })).rejects.toThrow(cause);
});

test("an external agent is rejected outside offers", async () => {
  await expect(
    bench({ env: "split", agents: createAgentName("fair"), sessions: 1, save: false }),
  ).rejects.toThrow("only the offers environment");
});

test("training reports an opponent's forfeit and continues", async () => {
  const opponents = createAgentName("crash");
  const { runs, notes } = await train({ ...OPTIONS, opponents, order: "opening", episodes: 100 });
  expect(runs[0].episodes).toBe(100);
  expect(notes).toContain(
    `${opponents} forfeited 1 training episodes; first cause: the process exited with code 1: Error: out of ideas`,
  );
});

test.each(["opening", "answering"])(
  "training stops if the opponent always fails, with the learner %s",
  async (order) => {
    await expect(
      train({ ...OPTIONS, opponents: createAgentName("always-crash"), order, episodes: 100 }),
    ).rejects.toThrow(/forfeited.*out of ideas/);
  },
);

test("makeEnv plays an external opponent when awaited, ends an abandoned session, and stops the process on close", async () => {
  const logPath = join(createDirectory(), "log");
  const env = await makeEnv("offers", {
    scenario,
    rounds: 3,
    opponents: createAgentName("fair", logPath),
    order: "answering",
  });
  const pending = env.reset({ seed: 1 });
  expect(() => pending.observation).toThrow("await the result");
  expect(() => env.step(0)).toThrow("await the previous");
  await pending;
  await env.reset();
  const { reward, terminated } = await env.step(env.actionSpace.labels.indexOf("accept"));
  expect([reward, terminated]).toEqual([0.5, true]);
  expect(readLog(logPath).flatMap(({ ending }) => ending ?? [])).toEqual(["forfeit", "deal"]);
  await env.close();
  expect(listRunningPids(logPath)).toEqual([]);
});

test("a file's process: agent runs only if the caller names it too", async () => {
  const out = createDirectory();
  const logPath = join(createDirectory(), "log");
  const opponents = createAgentName("fair", logPath);
  await bench({
    scenario: "generated:1",
    rounds: 2,
    sessions: 1,
    agents: opponents,
    opponents: "linear",
    out,
    report: false,
  });
  const settingsPath = join(out, "run-settings.json");
  writeFileSync(
    settingsPath,
    JSON.stringify({ ...JSON.parse(readFileSync(settingsPath, "utf8")), allowAgents: [opponents] }),
  );
  const requestCount = readLog(logPath).length;
  await expect(bench({ resume: out })).rejects.toThrow("pass that name to --allow-agent");
  expect(readLog(logPath)).toHaveLength(requestCount);
  expect((await bench({ resume: out, allowAgents: [opponents] })).agents).toHaveLength(1);
});
