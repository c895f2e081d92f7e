import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ownSide } from "../../../live/scenario-side.ts";
import type { ServiceOptions } from "../../../live/server/index.ts";
import { FittedAgent } from "../../../policies/fitted/fitted-agent.ts";
import { ACCEPT, REJECT } from "../../../src/protocol/alternating-offers.ts";
import { bench } from "../../../training/commands/bench.ts";
import { type FitResult, fit } from "../../../training/commands/fit.ts";
import { loadEnvironment } from "../../../training/setup/loaded-environment.ts";
import { deserializeAgent, serializeAgent } from "../../../training/setup/negotiator-spec.ts";
import { createNegotiator, createPieScenario } from "../../envs/fixtures.ts";
import { createOffer, trainPolicy } from "../../live/fixtures.ts";
import { SCENARIO, startService, useFakeClock } from "../../live/server/fixtures.ts";
import { createTemporaryDirectoryFactory, readDirectoryContents } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK = { workers: 1, report: false, rounds: 12, sessions: 1 };

const LAST_TURN_ACCEPTER = createNegotiator("last-turn", (view) =>
  view.turnsLeft === 1 && view.received.lastUtility >= view.reservation
    ? ACCEPT
    : view.offer(view.index.outcomeAt(0)),
);
const QUITTER = createNegotiator("quitter", (view) =>
  view.turnsLeft === 2 ? REJECT : view.offer(view.index.outcomeAt(0)),
);

async function recordRun(options: object): Promise<string> {
  const out = join(createDirectory(), "run");
  await bench({ ...QUICK, transcripts: true, out, ...options });
  return out;
}

function writeFile(name: string, content: string): string {
  const path = join(createDirectory(), name);
  writeFileSync(path, content);
  return path;
}

describe("fit on a tournament's transcripts", () => {
  let run: string;
  let out: string;
  let result: FitResult;
  const getAgent = (name: string) => result.agents.filter((agent) => agent.name === name)[0];

  beforeAll(async () => {
    run = await recordRun({
      scenario: "generated:1-8",
      agents: ["linear", "micro", LAST_TURN_ACCEPTER, QUITTER],
      opponents: "hardliner,boulware,random",
    });
    out = join(createDirectory(), "fitted");
    result = await fit(run, { out, agents: "linear,micro,last-turn,quitter" });
  }, 60_000);

  test("writes one small file for each agent, and holds out a quarter of its sessions", () => {
    expect(readdirSync(out)).toEqual(
      ["last-turn", "linear", "micro", "quitter"].map((name) => `${name}.fitted.json`),
    );
    for (const content of Object.values(readDirectoryContents(out)))
      expect(content.length).toBeLessThan(5000);
    expect(result.agents.map(({ model, heldOut }) => [model.sessions, heldOut?.sessions])).toEqual(
      Array(4).fill([96, 24]),
    );
  });

  test("predicts an agent that reacts to the other side better than a time curve does", () => {
    const { offerError } = getAgent("micro").heldOut ?? {};
    expect(offerError?.fitted).toBeLessThan(0.75 * (offerError?.timeCurve ?? 0));
  });

  test("predicts acceptance in the last turn better than a time curve does", () => {
    const { acceptanceLogLoss } = getAgent("last-turn").heldOut ?? {};
    expect(acceptanceLogLoss?.fitted).toBeLessThan((acceptanceLogLoss?.timeCurve ?? 0) / 4);
  });

  test("only an agent that walked away gets a model for it", () => {
    expect(result.agents.filter(({ model }) => model.walkAway !== null).map(({ name }) => name)).toEqual([
      "quitter",
    ]);
  });

  test.each([
    ["linear", "linear", 12],
    ["linear", "linear", 60],
    ["last-turn", LAST_TURN_ACCEPTER, 30],
    ["quitter", QUITTER, 12],
  ])(
    "an opponent scores the same against %s and its copy on new scenarios (%#)",
    async (name, original, rounds) => {
      const options = { ...QUICK, scenario: "generated:101-112", agents: "boulware", rounds, save: false };
      const [expected, actual] = await Promise.all(
        [original, join(out, `${name}.fitted.json`)].map(
          async (opponents) => (await bench({ ...options, opponents })).agents[0],
        ),
      );
      expect(Math.abs(actual.utility - expected.utility)).toBeLessThan(0.04);
      expect(Math.abs(actual.agreementRate - expected.agreementRate)).toBeLessThan(0.15);
    },
  );

  test("a directory names all of its agents, as opponents and as scored agents", async () => {
    const { agents, opponents } = await bench({ ...QUICK, agents: out, opponents: out, save: false });
    const paths = readdirSync(out).map((name) => join(out, name));
    expect(agents.map(({ name }) => name).sort()).toEqual(paths);
    expect(opponents).toEqual(paths);
  });

  test("a fitted agent goes to a worker as data", async () => {
    const environment = await loadEnvironment("offers");
    const agent = new FittedAgent("copy", getAgent("linear").model);
    const spec = JSON.parse(JSON.stringify(serializeAgent(agent, environment)));
    expect(await deserializeAgent(spec, environment, {})).toStrictEqual(agent);
  });

  test("a fitted agent is rejected in another environment", async () => {
    await expect(bench({ env: "split", opponents: out, save: false })).rejects.toThrow(
      "a fitted agent plays the environment offers, got split",
    );
  });

  test("replaces a file only with force, and reads a log that is named twice once", async () => {
    const files = readDirectoryContents(out);
    await expect(fit(run, { out })).rejects.toThrow("the file exists");
    await fit([run, join(run, "transcripts.jsonl")], { out, agents: "linear", force: true });
    expect(readDirectoryContents(out)).toEqual(files);
  });

  test.each([
    [{ agents: "linaer" }, /unknown agent "linaer".*linear/],
    [{ holdOut: 1 }, /holdOut/],
    [{ policy: "policy.json" }, /policy applies only to a server's data directory/],
  ])("rejects the options %o", async (options, message) => {
    await expect(fit(run, options)).rejects.toThrow(message);
  });
});

describe("fit on a small transcripts file", () => {
  const SESSION = {
    type: "session",
    scenario: createPieScenario().name,
    agents: ["a/same.js", "b/Same.js"],
    rounds: 2,
    opener: 0,
    ending: "deal",
    offers: [[9], [2], [7]],
  };
  const formatLog = (session = {}, header = {}, scenario = createPieScenario()) =>
    [
      { format: "negotiation-gym/transcripts", version: 1, sessions: 1, ...header },
      { type: "scenario", scenario },
      { ...SESSION, ...session },
    ]
      .map((record) => `${JSON.stringify(record)}\n`)
      .join("");

  test("one session gives distinct files, a warning and no held-out figures", async () => {
    const out = createDirectory();
    const { agents, notes } = await fit(writeFile("log.jsonl", formatLog()), { out });
    expect(agents.map(({ path, heldOut }) => [path, heldOut])).toEqual([
      [join(out, "same.fitted.json"), null],
      [join(out, "Same-2.fitted.json"), null],
    ]);
    expect(notes[0]).toContain("a/same.js is in only 1 of the 30");
  });

  test("a byte-order mark, CRLF and blank lines change nothing", async () => {
    const edited = `\uFEFF${formatLog().replaceAll("\n", "\r\n\r\n")}`;
    expect(await fit(writeFile("log.jsonl", edited))).toEqual(await fit(writeFile("log.jsonl", formatLog())));
  });

  test.each([
    ["", "log.jsonl: the file is empty"],
    [formatLog().slice(0, -20), "log.jsonl:3: the line is cut off or is not JSON"],
    [formatLog({}, { sessions: 2 }), "it has 1 sessions, expected the header's 2"],
    [formatLog({}, { version: 2 }), "log.jsonl:1: newer transcripts file (version 2)"],
    ["{}", "log.jsonl:1: not a transcripts file"],
    [formatLog({ scenario: "other" }), 'log.jsonl:3: scenario "other" is not defined'],
    [formatLog({ offers: [[9], [11]] }), "log.jsonl:3: offers[1]: "],
    [formatLog({ offers: [[9, 1]] }), "offers[0]: expected 1 values"],
    [formatLog({ offers: [[9], [11]] }, {}, ownSide(createPieScenario())), "log.jsonl:3: "],
    [formatLog({ offers: [] }), "log.jsonl:3: Accept in turn 1 is illegal"],
    [formatLog({ rounds: 1 }), "ModifReq in turn 3 is illegal"],
    [formatLog({ ending: "deadline" }), "offers has 3 entries, expected 4"],
    [formatLog({ discounts: [0, 1] }), "discount must be above 0"],
    [formatLog({ ending: "forfeit", offers: [] }), "no session has a move to fit to"],
  ])("invalid log %# is rejected, and nothing is written", async (content, message) => {
    const out = join(createDirectory(), "fitted");
    await expect(fit(writeFile("log.jsonl", content), { out })).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  });

  test("a directory without a log is rejected", async () => {
    await expect(fit(createDirectory())).rejects.toThrow("has no transcripts.jsonl and no sessions.db");
  });
});

describe("fit on a server's sessions", () => {
  /** The counterpart asks for all ten slices, and concedes one slice in each turn. */
  async function recordSessions(options: Partial<ServiceOptions> = {}) {
    const data = createDirectory();
    const { client, operator } = await startService({ data, ...options });
    let id = "";
    for (let i = 0; i < 8; i++) {
      id = await client.openSession();
      for (let slices = 0, status = "running"; status === "running"; slices++) {
        const offer = createOffer(slices, slices === 0 ? "Propose" : "ModifReq");
        ({ status } = (await client.sendMove(id, 2 * slices, offer)).body);
      }
    }
    const { payoff } = await operator.requestJson(`/operator/sessions/${id}`);
    return { data, payoff, client, operator };
  }

  test("fits the counterpart from the data directory while the server runs, and equally from the export", async () => {
    const { data, payoff, operator } = await recordSessions();
    const result = await fit(data, { agents: "counterpart" });
    const [{ model, heldOut }] = result.agents;
    expect(model.sessions).toBe(8);
    expect(heldOut?.offerError?.fitted).toBeLessThan(0.01);
    expect(heldOut?.closedLoop?.logged).toMatchObject({ agreementRate: 1, opponentUtility: payoff });
    expect(result.notes.join()).not.toContain("estimated");
    const transcripts: string = await operator.requestJson("/operator/transcripts");
    expect(await fit(writeFile("export.jsonl", transcripts), { agents: "counterpart" })).toEqual(result);
    const cutOff = writeFile("cut.jsonl", transcripts.slice(0, transcripts.lastIndexOf("{")));
    await expect(fit(cutOff)).rejects.toThrow("the file is cut off");
  });

  test("estimates an unknown utility, under which the counterpart concedes, and says so", async () => {
    const { data } = await recordSessions({ scenario: ownSide(SCENARIO) });
    const { agents, notes } = await fit(data, { agents: "counterpart" });
    expect(notes.join()).toContain("its utility is estimated from its offers");
    expect(agents[0].heldOut?.closedLoop?.logged.utility).toBeLessThan(0.5);
  });

  test("exports a session's own terms, an expiry, and the nearest legal value of an offer", async () => {
    const clock = useFakeClock();
    const policy = { ...trainPolicy(SCENARIO, { episodes: 10 }, { rounds: "10-30" }), table: [] };
    const { client, operator } = await startService({ policy, side: 2, idle: 60 });
    const { id, token } = await operator.requestJson("/operator/sessions", { walkAway: 0.7, rounds: 11 });
    await client.withToken(token).sendMove(id, 0, createOffer(12, "Propose"));
    clock.setSystemTime(Date.now() + 61_000);
    await client.withToken(token).readSession(id);
    await client.openSession();
    const transcripts: string = await operator.requestJson("/operator/transcripts");
    expect(
      transcripts
        .trimEnd()
        .split("\n")
        .slice(2)
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      {
        agents: ["counterpart", "served-policy"],
        rounds: 11,
        opener: 0,
        reservationValues: [0.35, 0.7],
        ending: "expired",
        offers: [[10], [0]],
      },
      { type: "end", sessions: 1 },
    ]);
    expect((await fit(writeFile("export.jsonl", transcripts))).agents).toHaveLength(2);
  });
});
