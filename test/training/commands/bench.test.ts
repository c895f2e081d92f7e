import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatLeaderboardLines } from "../../../cli/leaderboard.ts";
import { ACCEPT, REJECT } from "../../../src/protocol/alternating-offers.ts";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import type { BenchOptions } from "../../../training/setup/options.ts";
import {
  createNegotiator,
  createPieScenario,
  createScriptedNegotiator,
  ERRATIC,
} from "../../envs/fixtures.ts";
import {
  createTemporaryDirectoryFactory,
  LEARNER,
  parseCsvRows,
  readDirectoryContents,
} from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const scenario = createPieScenario([0.2, 0.1]);
const QUICK = { ...LEARNER, scenario, opponents: "linear,random", rounds: 10, episodes: 300, sessions: 3 };
const runBench = (options: BenchOptions) => bench({ ...QUICK, save: false, ...options });
const renameFactory = (name: string, factory = ERRATIC) => ({ ...factory, name });

test("bench metrics equal analytically computed values", async () => {
  // Answering, the agent accepts 3 slices in turn 2. Opening, its offer is rejected in turn 2.
  const agent = createNegotiator("taker", (view) =>
    view.allows("Accept") ? ACCEPT : view.offer({ slices: 9 }),
  );
  const { agents, turns } = await runBench({
    agents: agent,
    opponents: createNegotiator("curt", (view) => (view.opens ? view.offer({ slices: 3 }) : REJECT)),
    side: 1,
  });
  expect(turns).toBe(2 * 3 * 2);
  expect(agents).toMatchObject([
    {
      sessions: 6,
      utility: expect.closeTo((0.3 + 0.2) / 2, 12),
      opponentUtility: expect.closeTo((0.7 + 0.1) / 2, 12),
      welfare: expect.closeTo((1 + 0.3) / 2, 12),
      agreementRate: 0.5,
      length: 2,
    },
  ]);
});

test("every entrant has one leaderboard row, and every session is in one pairings.csv row", async () => {
  const out = createDirectory();
  let sessionCount = 0;
  const countingFactory = {
    name: "counting",
    create: (view: never) => ({ ...ERRATIC.create(view), reset: () => void sessionCount++ }),
  };
  const options = { scenario: [scenario, scenario], agents: ["micro", "basic", countingFactory], seeds: 2 };
  await runBench(options);
  expect(sessionCount).toBe(2 * 2 * 2 * 4 * 3);

  const { agents, scenarios, turns } = await runBench({ ...options, out, save: true });
  const names = ["micro", "boulware", "linear", "conceder", "hardliner", "tit-for-tat", "counting"];
  expect(scenarios).toEqual(["test", "test (2)"]);
  expect(agents.map(({ name, sessions }) => [name, sessions])).toEqual(names.map((name) => [name, 96]));
  expect(turns).toBeCloseTo(agents.reduce((sum, { length }) => sum + 96 * length, 0));
  const rows = parseCsvRows(readDirectoryContents(out)["pairings.csv"]);
  const pairingKeys = rows.map((row) =>
    [row.agent, row.seed, row.scenario, row.opponent, row.side, row.order].join(),
  );
  expect([rows.length, new Set(pairingKeys).size]).toEqual([7 * 32, 7 * 32]);
  for (const { name, utility } of agents) {
    const agentRows = rows.filter(({ agent }) => agent === name);
    expect(agentRows.reduce((sum, row) => sum + Number(row.utility), 0) / 32).toBeCloseTo(utility, 12);
  }
});

test("a pairings.csv of several chunks has one header and every row", async () => {
  const out = createDirectory();
  await runBench({ agents: "basic", seeds: 25, sessions: 1, out, save: true, report: false });
  const rows = parseCsvRows(readDirectoryContents(out)["pairings.csv"]);
  expect(rows.map(({ sessions }) => sessions)).toEqual(new Array(6 * 25 * 2 * 4).fill("1"));
});

test("per-seed scores and differences match the mean utility when scenarios differ in seat count", async () => {
  const { agents, comparisons } = await bench({
    ...{ env: "authority", scenario: "generated:7-8", agents: "obedient,random" },
    ...{ seeds: 3, sessions: 2, save: false },
  });
  for (const { utility, bySeed, byScenario } of agents) {
    expect((bySeed[0] + bySeed[1] + bySeed[2]) / 3).toBeCloseTo(utility, 12);
    expect((byScenario[0] + byScenario[1]) / 2).not.toBeCloseTo(utility, 4);
  }
  expect(comparisons[0].difference.value).toBeCloseTo(Math.abs(agents[0].utility - agents[1].utility), 12);
});

describe("common random numbers", () => {
  test("a score does not depend on the other entrants or on the agent's name", async () => {
    const [soloRow] = (await runBench({ agents: ERRATIC })).agents;
    const { agents } = await runBench({ agents: ["random", renameFactory("twin"), "micro", ERRATIC] });
    expect(agents[3]).toEqual(soloRow);
    expect(agents[1]).toEqual({ ...soloRow, name: "twin" });
    expect((await runBench({ agents: ERRATIC, seed: 1 })).agents[0].utility).not.toBe(soloRow.utility);
  });

  test("a score does not depend on the other opponents and scenarios", async () => {
    const [soloRow] = (await runBench({ agents: ERRATIC, opponents: "random" })).agents;
    expect((await runBench({ agents: ERRATIC })).agents[0].byOpponent[1]).toBe(soloRow.utility);
    const twoScenarioResult = await runBench({
      agents: ERRATIC,
      opponents: "random",
      scenario: ["used-car", scenario],
    });
    expect(twoScenarioResult.agents[0].byScenario[1]).toBe(soloRow.utility);
  });

  test("an opponent's random numbers are independent of the agent's, and differ between sessions", async () => {
    const draws: number[] = [];
    const opponents = createNegotiator("drawing", (view) => {
      draws.push(view.random.next());
      return REJECT;
    });
    await runBench({ agents: [createScriptedNegotiator(5), ERRATIC], opponents, order: "opening" });
    expect(draws.slice(6)).toEqual(draws.slice(0, 6));
    expect(new Set(draws).size).toBe(6);
  });
});

describe.each([
  [
    "throws",
    "boom",
    createNegotiator("bad", () => {
      throw new Error("boom\nand more");
    }),
  ],
  [
    "fails to start",
    "no start",
    {
      name: "bad",
      create: () => {
        throw new Error("no start");
      },
    },
  ],
  ["offers an invalid outcome", "from 0 to 10, got 11", renameFactory("bad", createScriptedNegotiator(11))],
  ["returns undefined", "needs a primitive", createNegotiator("bad", () => undefined as never)],
])("a negotiator that %s", (_, cause, faultyFactory) => {
  const faults = [{ agent: "bad", cause: expect.stringMatching(`${cause}$`) }];

  test("forfeits as an agent with utility 0, and affects no other score", async () => {
    const result = await runBench({ agents: [faultyFactory, "micro"] });
    expect(result.faults).toEqual(faults);
    expect(result.agents[0]).toMatchObject({
      sessions: 24,
      forfeits: 24,
      opponentForfeits: 0,
      utility: 0,
      agreementRate: 0,
    });
    expect(result.agents[1]).toEqual((await runBench({ agents: "micro" })).agents[0]);
  });

  test("causes an InputError as an opponent, with its name and the cause", async () => {
    for (const agents of ["micro", ["micro", faultyFactory]]) {
      await expect(runBench({ agents, opponents: ["linear", faultyFactory] })).rejects.toMatchObject({
        name: "InputError",
        message: expect.stringMatching(`^opponent "bad" forfeited every session.*${cause}$`),
      });
    }
  });
});

test("an opponent's partial forfeits count as no deal, and the utility without them is reported", async () => {
  const opponents = createNegotiator("cannot open", () => ACCEPT);
  const result = await runBench({ agents: createScriptedNegotiator(8), opponents, side: 1 });
  expect(result.agents).toMatchObject([
    {
      sessions: 6,
      opponentForfeits: 3,
      utility: expect.closeTo((0.8 + 0.2) / 2, 12),
      utilityWithoutOpponentForfeits: expect.closeTo(0.8, 12),
    },
  ]);
  expect(formatLeaderboardLines(result)).toContain(
    "Opponents forfeited 3 of 6 sessions against script, which count as no deal; in the others it gets 0.800.",
  );
});

describe("trained agents", async () => {
  const out = createDirectory();
  const trained = await train({ ...QUICK, reward: "utility,paper", seeds: 2, out });
  const file = String(trained.runs[0].policy);

  test("a run directory and its policy files reproduce the scores from training", async () => {
    const { agents, seeds } = await runBench({ agents: out });
    expect(seeds).toEqual([0, 1]);
    expect(agents.map(({ name }) => name)).toEqual([`${out} (utility)`, `${out} (paper)`]);
    expect(agents.flatMap(({ bySeed }) => bySeed)).toEqual(trained.runs.map(({ utility }) => utility));
    expect((await runBench({ agents: file })).agents[0].utility).toBe(trained.runs[0].utility);
    await expect(runBench({ agents: out, seeds: 3 })).rejects.toThrow(
      "seeds must be at most the run's 2 training seeds, got 3",
    );
  });

  test("an agent trained by bench matches the policy from train, separately per scenario", async () => {
    const { agents, runs } = await runBench({
      agents: "q-learning",
      seeds: 2,
      scenario: ["used-car", scenario],
    });
    expect(agents[0].byScenario[1]).toBeCloseTo(trained.leaderboards[0].agents[0].utility, 12);
    expect(runs.map(({ seed, episodes }) => [seed, episodes])).toEqual([
      [0, 600],
      [1, 600],
    ]);
  });

  test("the tuned rule scores at least as much as every basic heuristic against a conceder", async () => {
    const { agents } = await runBench({
      agents: "tuned,basic",
      opponents: "conceder",
      seeds: 1,
      episodes: 3200,
    });
    const [tuned, ...basic] = agents.map(({ utility }) => utility);
    expect(tuned).toBeGreaterThanOrEqual(Math.max(...basic));
  });

  test("a policy is rejected for an untrained seat or deadline, as agent and as opponent", async () => {
    const oneSidePolicy = String((await train({ ...QUICK, side: 1, out: createDirectory() })).runs[0].policy);
    await expect(runBench({ agents: oneSidePolicy })).rejects.toThrow('has not learned to play "side 1"');
    await expect(runBench({ opponents: oneSidePolicy, agents: "micro", side: 1 })).rejects.toThrow(
      'has not learned to play "side 1"',
    );
    expect((await runBench({ opponents: oneSidePolicy, agents: "micro", side: 2 })).faults).toEqual([]);
    await expect(runBench({ agents: file, rounds: 11 })).rejects.toThrow("trained for 10 rounds, not 11");
  });

  test("a policy is rejected on another scenario, and gets warnings on a changed profile", async () => {
    const [first, second] = scenario.profiles;
    const renamedScenario = { ...scenario, profiles: [{ ...first, name: "stranger" }, second] };
    expect((await runBench({ agents: file })).notes).toEqual([]);
    await expect(runBench({ agents: file, scenario: "used-car" })).rejects.toThrow('trained on "test" alone');
    expect((await runBench({ agents: file, scenario: renamedScenario })).notes).toEqual([
      expect.stringContaining('another version of "test"'),
      expect.stringContaining('not as "stranger"'),
    ]);
  });

  test("a duplicate file is entered once, and two agents with the same name are rejected", async () => {
    expect((await runBench({ opponents: [file, file] })).opponents).toEqual([file]);
    await expect(runBench({ agents: ["micro", renameFactory("micro")] })).rejects.toThrow(
      'two agents are called "micro"',
    );
  });
});

describe("a negotiator's module", () => {
  const writeModule = (source: string) => {
    const path = join(createDirectory(), "mine.mjs");
    writeFileSync(path, source);
    return path;
  };

  test("keeps its own state, and is reset before each session", async () => {
    const agents = writeModule(`export default { create: (view) => ({
      turns: 9,
      reset() { this.turns = 0; },
      respond() { return ++this.turns < 3 ? view.offer({ slices: 10 }) : { primitive: "Reject" }; },
    }) };`);
    const result = await runBench({ agents, opponents: createScriptedNegotiator(0), order: "opening" });
    expect(result.agents).toMatchObject([{ name: agents, length: 5, forfeits: 0 }]);
  });

  test.each([
    ["create() {}", "create(view) must return an object with respond()"],
    ['create: () => ({ respond() { throw new Error("boom"); } })', "the module threw: boom"],
    ['create: () => ({ async respond() { throw new Error("late"); } })', "the module threw: late"],
  ])("with %s forfeits a benchmark, and stops training with an input error", async (members, cause) => {
    const path = writeModule(`export default { ${members} };`);
    expect((await runBench({ agents: path })).faults).toEqual([
      { agent: path, cause: expect.stringContaining(cause) },
    ]);
    await expect(train({ ...QUICK, opponents: path, save: false })).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(`${path}: ${cause}`),
    });
  });
});

test.each(["agents", "opponents", "scenario"])("bench rejects an empty list of %s", async (option) => {
  await expect(runBench({ [option]: " , " })).rejects.toThrow(/^unknown \w+ ""/);
});

test("bench rejects an agent path whose parent is a file", async () => {
  const file = join(createDirectory(), "policy.json");
  writeFileSync(file, "{}");
  await expect(runBench({ agents: join(file, "more") })).rejects.toThrow("no such file or directory");
});
