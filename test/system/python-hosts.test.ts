import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { GENIUSWEB_ADAPTER } from "../../training/external/geniusweb.ts";
import { NEGMAS_ADAPTER } from "../../training/external/negmas.ts";
import { PACKAGE_ROOT } from "../../training/support/package.ts";

const STAND_INS = join(PACKAGE_ROOT, "python", "tests", "stand_ins");
const ADAPTERS = { geniusweb: GENIUSWEB_ADAPTER, negmas: NEGMAS_ADAPTER };
type Framework = keyof typeof ADAPTERS;

const createTerm = (weight: number, first: number, last: number) => ({
  weight,
  scores: [[first, 0] as const, [last, 1] as const],
});
const SCENARIO: Scenario = {
  name: "sale",
  attributes: [
    { name: "price", type: "integer", min: 10, max: 20 },
    { name: "colour", type: "choice", choices: ["red", "écru"] },
    { name: "insured", type: "boolean" },
    { name: "grade", type: "real", min: 0, max: 3, modifiable: false, value: 1.5 },
    { name: "bonus", type: "real", min: 0, max: 1, optional: true },
  ],
  profiles: [
    {
      name: "seller",
      utility: {
        type: "additive",
        terms: [
          createTerm(0.5, 10, 20),
          createTerm(0.2, 0, 1),
          createTerm(0.1, 0, 1),
          createTerm(0, 0, 3),
          createTerm(0.2, 0, 1),
        ],
      },
      reservation: 0.3333,
      discount: 1,
    },
  ],
};
const AGENT_OFFER = { price: 20, colour: "écru", insured: true, grade: 1.5 };
const WORST_OFFER = { price: 10, colour: "red", insured: false, grade: 1.5 };
const POOR_OFFER = { ...WORST_OFFER, price: 12, bonus: 0.25 };
const BEST_OFFER = { ...AGENT_OFFER, bonus: 1 };

/** Starts a host with the stand-ins on its path. The process is killed when the test ends. */
function startHost(framework: Framework, { target = `${framework}_agent:Agent`, env = {} } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "negym host "));
  const [program, ...args] = ADAPTERS[framework].getCommand(target);
  // -S hides the real frameworks, if they are installed.
  const child = spawn(program, ["-S", "-B", ...args], {
    env: { ...process.env, PYTHONPATH: STAND_INS, PYTHONHASHSEED: undefined, ...env },
  });
  const exit = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exit;
    rmSync(directory, { recursive: true });
  });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const sendRequest = async (request: object) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await lines.next()).value ?? "null");
  };
  const written = ADAPTERS[framework].writeScenario(SCENARIO);
  // The stand-ins read only JSON.
  for (const [name, text] of written.files) writeFileSync(join(directory, name), JSON.stringify(parse(text)));
  const files = {
    domain: join(directory, written.domainFile),
    profile: join(directory, written.profileFiles[0]),
  };
  const start = { scenario: SCENARIO, key: "k", files, party: 0, parties: ["a", "b"], opponent: "our:rival" };
  const createMessages = (object?: object) => (object ? [{ party: 1, primitive: "ModifReq", object }] : []);
  return {
    child,
    exit,
    files,
    getStderr: () => stderr,
    sendHello: (version = 1) => sendRequest({ type: "hello", version, storage: directory }),
    sendStart: (overrides = {}) =>
      sendRequest({ type: "start", ...start, opener: 0, rounds: 3, seed: 7, ...overrides }),
    sendTurn: (round: number, offer?: object) =>
      sendRequest({ type: "turn", round, time: round / 4, messages: createMessages(offer) }),
    sendEnd: (ending: string, deal: object | null = null, messages: object[] = []) =>
      sendRequest({ type: "end", ending, deal, payoff: 0, messages }),
    readRecords: () =>
      readFileSync(join(directory, "sessions.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}

async function startSession(framework: Framework, overrides = {}, env = {}) {
  const host = startHost(framework, { env });
  expect(await host.sendHello()).toEqual({ type: "hello", version: 1 });
  expect(await host.sendStart(overrides)).toEqual({ type: "ready" });
  return host;
}

describe.each(["geniusweb", "negmas"] as const)("the %s host", (framework) => {
  it("translates offers, reports utilities and delivers the deal", async () => {
    const host = await startSession(framework);
    const offered = expect.closeTo(0.8, 10);
    const move = { type: "move", primitive: "Propose", object: AGENT_OFFER };
    expect(await host.sendTurn(1)).toEqual({ ...move, utilities: { offered } });
    expect(await host.sendTurn(2, POOR_OFFER)).toEqual({
      ...move,
      utilities: { received: expect.closeTo(0.15, 10), offered },
    });
    expect(await host.sendTurn(3, BEST_OFFER)).toMatchObject({ primitive: "Accept" });
    expect(await host.sendEnd("deal", BEST_OFFER)).toEqual({ type: "ready" });
    expect(host.readRecords()).toMatchObject([{ isDeal: true }]);
    await vi.waitFor(() => expect(host.getStderr()).toMatch(/printed by the agent\nwritten by the agent/));
  });

  it("reports no utility for a received offer that it rounds", async () => {
    const host = await startSession(framework, { opener: 1 });
    const { utilities } = await host.sendTurn(1, { ...POOR_OFFER, bonus: 0.2512 });
    expect(Object.keys(utilities)).toEqual(["offered"]);
  });

  it("reports no utility above the cap, which the files omit", async () => {
    const [profile] = SCENARIO.profiles;
    const profiles = [{ ...profile, utility: { ...profile.utility, cap: 0.9995 } }];
    const host = await startSession(framework, { opener: 1, scenario: { ...SCENARIO, profiles } });
    expect((await host.sendTurn(1, BEST_OFFER)).utilities).toEqual({});
  });

  it("plays sessions with every ending in a row, and parses the profile once", async () => {
    const host = await startSession(framework);
    rmSync(host.files.profile);
    await host.sendTurn(1);
    const responses = [await host.sendEnd("deal", AGENT_OFFER, [{ party: 1, primitive: "Accept" }])];
    await host.sendStart({ opener: 1 });
    expect(await host.sendTurn(1, WORST_OFFER)).toMatchObject({ primitive: "Reject" });
    responses.push(await host.sendEnd("walkaway"));
    await host.sendStart({ opener: 1 });
    responses.push(await host.sendEnd("walkaway", null, [{ party: 1, primitive: "Reject" }]));
    await host.sendStart();
    await host.sendTurn(1);
    responses.push(await host.sendEnd("forfeit"));
    expect(responses).toEqual(Array(4).fill({ type: "ready" }));
    expect(host.readRecords().map(({ isDeal }) => isDeal)).toEqual([true, false, false, false]);
  });

  it("runs both clocks from 0 in the first round to 0.999 of 60 seconds in the last", async () => {
    const host = await startSession(framework, { opener: 1 });
    for (const round of [1, 2, 3])
      expect(await host.sendTurn(round, POOR_OFFER)).toMatchObject({ primitive: "Propose" });
    expect(await host.sendEnd("deadline")).toEqual({ type: "ready" });
    const [{ turns }] = host.readRecords();
    for (const clock of ["time", "now"]) {
      expect(turns.map((turn: Record<string, number>) => turn[clock] - turns[0].time)).toEqual(
        [0, 29.97, 59.94].map((seconds) => expect.closeTo(seconds, 3)),
      );
    }
  });

  it("gives the agent the same clock, random numbers and hashes for the same seed", async () => {
    const observations = [];
    for (const seed of [7, 7, 8]) {
      const host = await startSession(framework, { seed });
      await host.sendTurn(1);
      await host.sendEnd("forfeit");
      observations.push(host.readRecords()[0].turns[0]);
    }
    expect(observations[1]).toEqual(observations[0]);
    expect(observations[2].random).not.toBe(observations[0].random);
  });

  it.each([
    ["raise", "ValueError: first line second line"],
    ["exit", "SystemExit: 3"],
  ])("answers the agent's fault %s with a one-line error", async (fault, message) => {
    const host = await startSession(framework, {}, { STAND_IN_FAULT: fault });
    expect(await host.sendTurn(1)).toEqual({ type: "error", message });
  });

  it("exits when stdin closes in mid-turn", async () => {
    const host = await startSession(framework, {}, { STAND_IN_FAULT: "hang" });
    const response = host.sendTurn(1);
    await vi.waitUntil(() => host.getStderr().includes("written by the agent"), { timeout: 100_000 });
    host.child.stdin.end();
    expect(await host.exit).toEqual([0, null]);
    expect(await response).toBeNull();
  });

  it.each([
    ["framework", { env: { PYTHONPATH: "" } }, /cannot import (GeniusWeb|NegMAS) .*NEGYM_PYTHON.*PYTHONPATH/],
    ["module", { target: "no_module:Agent" }, /module 'no_module'.*NEGYM_PYTHON.*PYTHONPATH/],
    ["class", { target: "json:JSONDecoder" }, /no subclass of \w+ named 'JSONDecoder'.*MODULE:CLASS/],
  ])("says what to set when the %s is missing", async (_, options, pattern) => {
    const response = await startHost(framework, options).sendHello();
    expect(response).toEqual({ type: "error", message: expect.stringMatching(pattern) });
  });

  it("rejects another protocol version, and more than two parties", async () => {
    const host = startHost(framework);
    expect(await host.sendHello(2)).toEqual({ type: "error", message: "version must be 1, got 2" });
    await host.sendHello();
    expect((await host.sendStart({ parties: ["a", "b", "c"] })).message).toBe("expected 2 parties, got 3");
  });
});

it("the geniusweb host supplies the progress, the exact reservation value and every action", async () => {
  const host = await startSession("geniusweb", { opener: 1, rounds: 2 });
  for (const round of [1, 2]) await host.sendTurn(round, POOR_OFFER);
  await host.sendEnd("deadline");
  expect(host.readRecords()).toMatchObject([
    {
      turns: [{ progress: expect.closeTo(0, 5) }, { progress: expect.closeTo(0.999, 5) }],
      reservation: 0.3333,
      actors: ["our_rival_2", "Agent_1", "our_rival_2", "Agent_1"],
    },
  ]);
});
