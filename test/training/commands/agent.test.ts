import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { LEAGUE } from "../../../policies/heuristic/offers/index.ts";
import type { OffersFactory } from "../../../src/negotiators/offers-view.ts";
import { RoundClock } from "../../../training/commands/agent/round-clock.ts";
import { ProtocolAgent } from "../../../training/commands/agent.ts";
import { convert } from "../../../training/commands/convert.ts";
import { train } from "../../../training/commands/train.ts";
import { InputResolver } from "../../../training/setup/input-resolver.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";
import { createTemporaryDirectoryFactory, LEARNER } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const { scenario } = await loadScenario("used-car");
const getOwnSide = (party: number) => ({ ...scenario, profiles: [scenario.profiles[party]] });
const TABLE = {
  attributes: [
    { name: "x", type: "choice", choices: ["a", "b"] },
    { name: "y", type: "integer", min: 0, max: 2 },
  ],
  utilities: [0.1, null, 0.3, 0.4, 1, 0.6],
  reservation: 0.2,
  discount: 1,
};

async function loadAgent(name: string) {
  const warnings: string[] = [];
  const agent = await ProtocolAgent.load(name, (warning) => warnings.push(warning));
  const sendRequest = async (request: object) =>
    JSON.parse(JSON.stringify(await agent.handleLine(JSON.stringify(request))));
  return {
    agent,
    warnings,
    sendRequest,
    startSession: (fields: object) => sendRequest({ type: "start", party: 0, rounds: 10, ...fields }),
    takeTurn: (round: number, object?: object, time = 0) =>
      sendRequest({
        type: "turn",
        round,
        time,
        messages: object ? [{ party: 1, primitive: "ModifReq", object }] : [],
      }),
  };
}

/** Plays `name` in process against `boulware` in all seats, and expects the same moves over the protocol. */
async function expectSameMoves(name: string): Promise<void> {
  const resolver = await InputResolver.create({});
  const [factory, opponent] = (await resolver.resolveAgents([
    name,
    "hardheaded",
    "linear",
  ])) as OffersFactory[];
  const { startSession, takeTurn } = await loadAgent(name);
  const game = new OffersGame(scenario, 10);
  for (const seat of game.seats) {
    expect(new SessionRunner(game).runSession(seat, factory, opponent, 7)).toBeUndefined();
    const log = JSON.parse(JSON.stringify(game.session.log.slice(0, game.session.turns)));
    await startSession({
      scenario: getOwnSide(seat.side),
      party: seat.side,
      opener: game.session.opener,
      seed: 7,
    });
    for (let turn = seat.order, round = 1; turn < log.length; turn += 2, round++) {
      const { primitive, object } = await takeTurn(round, log[turn - 1]?.object, round / 11);
      expect({ primitive, object }).toEqual(log[turn]);
    }
  }
}

test.for(LEAGUE.groups.league)("%s moves as it does in process", (name) => expectSameMoves(name));

test("a table gives the utilities, and minus infinity is never accepted", async () => {
  const { startSession, takeTurn } = await loadAgent("conceder");
  await startSession({ table: TABLE, rounds: 2 });
  expect(await takeTurn(1, { x: "a", y: 0 })).toMatchObject({ utilities: { received: 0.1 } });
  expect(await takeTurn(2, { x: "a", y: 1 })).toMatchObject({ primitive: "ModifReq" });
});

test("an invalid offer is declined with a warning, and the session goes on", async () => {
  const { startSession, takeTurn, warnings } = await loadAgent("hardliner");
  await startSession({ table: TABLE });
  await takeTurn(1);
  expect(await takeTurn(2, { x: "b" })).toMatchObject({ primitive: "ModifReq", object: { x: "b", y: 1 } });
  expect(await takeTurn(3, { x: "b", y: 1 })).toMatchObject({ primitive: "Accept" });
  expect(warnings).toEqual(['declined an invalid offer: attribute "y": required value is missing']);
});

test("the agent walks away if no outcome reaches its reservation value", async () => {
  const { startSession, takeTurn } = await loadAgent("conceder");
  await startSession({ table: { ...TABLE, reservation: 2 } });
  expect(await takeTurn(1)).toMatchObject({ primitive: "Reject" });
});

test.for([
  [{ type: "hello", version: 2 }, "protocol version must be 1, got 2"],
  [{ type: "turn", round: 1, time: 0, messages: [] }, "no session running"],
  [{ type: "start" }, "invalid request: "],
  [{ type: "start", party: 0 }, 'expected one of the keys "scenario"'],
  [{ type: "start", party: 0, scenario }, "got 2 profiles"],
  [{ type: "start", party: 0, table: TABLE, parties: ["a", "b", "c"] }, "2 parties, got 3"],
  [{ type: "start", party: 0, table: { ...TABLE, utilities: [1] } }, "1 entries for 6 outcomes"],
  [{ type: "start", party: 0, texts: { profile: "{" } }, "cannot load the profile: profile, line 1"],
] as const)("bad request %# gets an error response", async ([request, message]) => {
  const { sendRequest } = await loadAgent("boulware");
  expect(await sendRequest(request)).toEqual({ type: "error", message: expect.stringContaining(message) });
});

test("a group is not an agent", async () => {
  await expect(loadAgent("basic")).rejects.toThrow('"basic" is a group of 6 agents');
});

test("an external agent is rejected", async () => {
  await expect(loadAgent("process:node agent.js")).rejects.toThrow("is an external agent; expected a");
});

test("an async module's response is awaited, and its rejection is an error response", async () => {
  const path = join(createDirectory(), "remote.mjs");
  writeFileSync(
    path,
    `export default {
      name: "remote",
      create: (view) => ({
        async respond() {
          if (view.round === 2) throw new Error("service unavailable");
          return view.offer(view.index.outcomeAt(0));
        },
      }),
    };`,
  );
  const { startSession, takeTurn } = await loadAgent(path);
  await startSession({ table: TABLE });
  expect(await takeTurn(1)).toMatchObject({ primitive: "Propose", object: { x: "b", y: 1 } });
  expect((await takeTurn(2, { x: "a", y: 0 })).message).toContain("service unavailable");
});

describe("a specialist policy", () => {
  let policyPath: string;
  beforeAll(async () => {
    const out = createDirectory();
    await train({
      ...LEARNER,
      scenario: "used-car",
      rounds: 10,
      episodes: 2000,
      sessions: 1,
      report: false,
      out,
    });
    policyPath = join(out, "policy.json");
  });

  test("moves as it does in process", () => expectSameMoves(policyPath));

  test.for(["genius", "geniusweb", "negmas", "yaml"] as const)(
    "plays its scenario's %s files",
    async (format) => {
      const profiles = [scenario.profiles[1].name];
      const [{ domainFile, profileFiles }] = (
        await convert("used-car", { format, profiles, out: createDirectory() })
      ).scenarios;
      const { startSession, takeTurn } = await loadAgent(policyPath);
      await startSession({ scenario: getOwnSide(1) });
      const expected = (await takeTurn(1)).utilities.offered;
      const files = { domain: domainFile, profile: profileFiles[0] };
      expect(await startSession({ files, name: "used-car-1" })).toEqual({ type: "ready" });
      expect((await takeTurn(1)).utilities.offered).toBeCloseTo(expected, 9);
    },
  );

  test("refuses another scenario or an unknown side at the start", async () => {
    const { startSession } = await loadAgent(policyPath);
    expect((await startSession({ table: TABLE })).message).toContain('was trained on "used-car" alone');
    const profiles = [{ ...scenario.profiles[0], name: "broker" }];
    expect((await startSession({ scenario: { ...scenario, profiles } })).message).toContain(
      'a profile named "broker"',
    );
  });

  test.for([3, 100])("accepts in the last of %d rounds, and warns of the scaling", async (rounds) => {
    const { startSession, takeTurn, warnings } = await loadAgent(policyPath);
    const { preferences } = new OffersGame(scenario, 10);
    const { index, reservation } = preferences[0];
    await startSession({ scenario: getOwnSide(0), rounds });
    for (let round = 1; round < rounds; round++)
      expect((await takeTurn(round, index.outcomeAt(index.size - 1).toJSON())).primitive).toBe("ModifReq");
    const lowestAcceptable = index.outcomeAt(index.countAtLeast(reservation) - 1).toJSON();
    expect((await takeTurn(rounds, lowestAcceptable)).primitive).toBe("Accept");
    expect(warnings).toEqual([expect.stringContaining("was trained for 10 rounds")]);
  });
});

describe("a policy for a range of deadlines", () => {
  let policyPath: string;
  beforeAll(async () => {
    const out = createDirectory();
    const options = { scenario: "used-car", rounds: "5-50", episodes: 2000, sessions: 1, report: false };
    await train({ ...LEARNER, ...options, out });
    policyPath = join(out, "policy.json");
  });

  test("moves as it does in process, at a deadline other than its default", () =>
    expectSameMoves(policyPath));

  test("warns only of a deadline outside its range", async () => {
    const { startSession, warnings } = await loadAgent(policyPath);
    for (const rounds of [5, 50, undefined, 51]) await startSession({ scenario: getOwnSide(0), rounds });
    expect(warnings).toEqual([
      `${policyPath} was trained for 5 to 50 rounds, and may play worse at 51 rounds`,
    ]);
  });
});

test("the clock reaches the agent's last round only at the session's last turn", () => {
  const advanceClock = (rounds: number | undefined, turns: number[][]) => {
    const clock = new RoundClock(40, rounds);
    return turns.map(([round, time]) => clock.advance({ round, time }));
  };
  expect(
    advanceClock(
      100,
      [1, 50, 99, 100].map((round) => [round, round / 101]),
    ),
  ).toEqual([1, 20, 39, 40]);
  expect(
    advanceClock(undefined, [
      [1, 0.98],
      [2, 0.981],
      [3, 0.996],
    ]),
  ).toEqual([39, 39, 40]);
  expect(
    advanceClock(10_000, [
      [1, 0.3],
      [2, 0.5],
      [3, 0.7],
    ]),
  ).toEqual([12, 20, 40]);
});
