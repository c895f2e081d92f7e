import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { NATIVE } from "../src/scenarios/fixtures.ts";
import {
  createTemporaryDirectoryFactory,
  parseCsvRows,
  readDirectoryContents,
} from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK_FLAGS = "--episodes 300 --sessions 2";
const BASIC_AGENTS = ["boulware", "linear", "conceder", "hardliner", "tit-for-tat", "micro"];
const anyNumber = expect.any(Number);
const anyPair = [anyNumber, anyNumber];

test("--help names the commands, and --version the package's version", async () => {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  const help = await runNegym(createDirectory(), "--help");
  expect(help).toMatchObject({ code: 0, stderr: "" });
  for (const command of ["train", "bench", "inspect", "list"])
    expect(help.stdout).toContain(`\n  ${command} `);
  expect(await runNegym(createDirectory(), "--version")).toEqual({
    code: 0,
    stdout: `${version}\n`,
    stderr: "",
  });
});

describe("train", () => {
  test("prints the learned policy and the heuristics, and creates a new directory per run", async () => {
    const cwd = createDirectory();
    const { code, stdout, stderr } = await runNegym(cwd, `train ${QUICK_FLAGS}`);
    expect([code, stderr]).toEqual([0, ""]);
    for (const name of ["learned \\(utility\\)", ...BASIC_AGENTS])
      expect(stdout).toMatch(new RegExp(`^${name} +0\\.\\d{3} `, "m"));
    expect(stdout).toMatch(/^On held-out opponents\n.*^cuhk .*^On training\n/ms);
    expect(stdout).toContain(join("runs", "used-car-1", "policy.json"));

    await runNegymJson(cwd, `train ${QUICK_FLAGS} --workers 2`);
    const [first, second] = ["used-car-1", "used-car-2"].map((run) =>
      readDirectoryContents(join(cwd, "runs", run)),
    );
    expect(second["policy.json"]).toBe(first["policy.json"]);
  });

  test("accepts every documented flag, and saves a policy that bench scores the same", async () => {
    const cwd = createDirectory();
    const sharedFlags =
      "--env offers --scenario used-car job-offer --opponents linear,random --rounds 12 --seed 5 --workers 1";
    const { runs } = await runNegymJson(
      cwd,
      `train ${sharedFlags} --algorithm sarsa --reward advantage ${QUICK_FLAGS} --out mine`,
    );
    const policy = join("mine", "policy.json");
    expect(runs).toMatchObject([
      {
        reward: "advantage",
        policy,
        steps: anyNumber,
        turns: anyNumber,
        cpuSeconds: anyNumber,
        utility: anyNumber,
      },
    ]);
    expect(JSON.parse(readFileSync(join(cwd, policy), "utf8"))).toMatchObject({
      frame: { rounds: 12 },
      training: {
        scenarios: ["used-car", "job-offer"],
        opponents: ["linear", "random"],
        algorithm: "sarsa",
        episodes: 300,
        seed: 5,
      },
    });
    const { agents } = await runNegymJson(cwd, `bench ${sharedFlags} --agents ${policy} --sessions 2`);
    expect(agents).toMatchObject([{ name: policy, utility: expect.closeTo(runs[0].utility, 12) }]);
  });

  test("--reward a,b,c trains, logs and prints one policy each", async () => {
    const cwd = createDirectory();
    const { code, stdout } = await runNegym(
      cwd,
      `train ${QUICK_FLAGS} --reward paper,utility,max(2*utility,0) --out mine`,
    );
    expect(code).toBe(0);
    const files = readDirectoryContents(join(cwd, "mine"));
    const rewards = { paper: "paper", utility: "utility", formula3: "max(2*utility,0)" };
    for (const [label, reward] of Object.entries(rewards)) {
      expect(stdout).toContain(`learned (${reward})`);
      expect(JSON.parse(files[`policy-${label}.json`]).training.reward).toBe(reward);
    }

    const log = parseCsvRows(files["training.csv"].replaceAll(",0)", ")").replaceAll('"', ""));
    const [paper, utility, doubled] = ["paper", "utility", "max(2*utility)"].map((name) =>
      log.filter(({ reward }) => reward === name),
    );
    expect([paper, utility, doubled].map((rows) => rows.at(-1)?.episode)).toEqual(["300", "300", "300"]);
    for (const row of utility) expect(row.return).toBe(row.utility);
    for (const row of doubled) expect(Number(row.return)).toBeCloseTo(2 * Number(row.utility), 5);
    for (const row of paper) {
      expect(Number(row.return)).toBeLessThanOrEqual(2 * Number(row.agreement_rate) - 1 + 1e-5);
      expect(Number(row.utility) + Number(row.opponent_utility)).toBeGreaterThan(0);
      expect(Number(row.length)).toBeGreaterThanOrEqual(2);
    }
  });

  test("reads an experiment file, resolves paths relative to the file, and lets flags override", async () => {
    const cwd = createDirectory();
    mkdirSync(join(cwd, "study"));
    writeFiles(join(cwd, "study"), {
      "deal.yaml": NATIVE,
      "plan.yaml":
        "scenario: deal.yaml\nopponents: [linear, micro]\nreward: paper\nepisodes: 100\nsessions: 1\nseed: 3\nsave: false\n",
    });
    const { runs, leaderboards } = await runNegymJson(cwd, "train study/plan.yaml --seed 0 --reward nash");
    expect(runs).toMatchObject([{ reward: "nash", seed: 0, episodes: 100, policy: null }]);
    expect(leaderboards[0]).toMatchObject({ scenarios: ["café"], opponents: ["linear", "micro"] });
    expect(readdirSync(cwd)).toEqual(["study"]);
  });
});

describe("bench", () => {
  test("prints a row for each member of a group, and plays every session", async () => {
    const result = await runNegymJson(
      createDirectory(),
      "bench --agents basic --opponents hardliner,random --rounds 5 --sessions 3",
    );
    expect(result).toMatchObject({ turns: anyNumber, cpuSeconds: anyNumber });
    expect(result.agents).toMatchObject(
      BASIC_AGENTS.map((name) => ({
        name,
        utility: anyNumber,
        interval: anyPair,
        agreementRate: anyNumber,
        sessions: 2 * 4 * 3,
      })),
    );
  });

  test("reads an experiment file, and trains the listed agents", async () => {
    const cwd = writeFiles(createDirectory(), {
      "plan.yaml": "agents: q-learning, tuned\nopponents: linear\nseeds: 5\n",
    });
    const { agents, seeds } = await runNegymJson(cwd, `bench plan.yaml ${QUICK_FLAGS} --seeds 2`);
    expect([seeds, agents]).toMatchObject([
      [0, 1],
      [{ name: "q-learning" }, { name: "tuned" }],
    ]);
  });

  test("accepts a user's module as an agent and as an opponent, and reports a forfeit", async () => {
    const cwd = writeFiles(createDirectory(), {
      "soft.mjs": `export default { create: (view) => ({
        respond: () => (view.allows("Accept") ? { primitive: "Accept" } : view.offer(view.index.outcomeAt(0))),
      }) };`,
      "rude.mjs": 'export default { create: () => ({ respond: () => ({ primitive: "Shout" }) }) };',
    });
    const { agents } = await runNegymJson(
      cwd,
      "bench --agents ./soft.mjs --opponents hardliner --order answering --sessions 1",
    );
    expect(agents).toMatchObject([
      { name: "./soft.mjs", agreementRate: 1, opponentUtility: expect.closeTo(1, 9) },
    ]);
    const { runs } = await runNegymJson(
      cwd,
      "train --opponents soft.mjs --order opening --episodes 2000 --sessions 1",
    );
    expect(runs[0].utility).toBeCloseTo(1, 9);
    const { code, stdout } = await runNegym(cwd, "bench --agents rude.mjs,linear --sessions 1");
    expect(code).toBe(0);
    expect(stdout).toMatch(/^FORFEIT: rude\.mjs, in 24 sessions: .*unknown primitive "Shout"/m);
  });
});

describe("inspect", () => {
  const outcome = '{"price":150,"delivery":"express","insured":true}';

  test("prints the documented keys, with undiscounted utilities", async () => {
    const cwd = writeFiles(createDirectory(), { "deal.yaml": NATIVE });
    expect(
      await runNegymJson(cwd, `inspect deal.yaml --profiles buyer,seller --outcome ${outcome}`),
    ).toMatchObject({
      outcomes: 5 * 3 * 2 * 3,
      profiles: [
        { name: "buyer", reservation: 0.1, discount: 1, utility: 1 },
        { name: "seller", reservation: 0.4375, discount: 0.9, utility: 0.625 },
      ],
      pareto: expect.arrayContaining([[1, 0.625]]),
      nash: anyPair,
      kalaiSmorodinsky: anyPair,
    });
  });

  test("reads a file with a byte-order mark, CRLF and blank lines as it does a clean one", async () => {
    const texts = [NATIVE, `\uFEFF\n${NATIVE.replaceAll("\n", "\r\n\r\n")}`];
    const [clean, unnormalized] = await Promise.all(
      texts.map((text) =>
        runNegym(writeFiles(createDirectory(), { "deal.yaml": text }), "inspect deal.yaml"),
      ),
    );
    expect(clean.stdout).toContain("café: 90 outcomes");
    expect(unnormalized).toEqual(clean);
  });
});

test("list prints names that the other commands accept", async () => {
  const cwd = createDirectory();
  const listing = await runNegymJson(cwd, "list");
  const getNames = (kind: string): string[] => listing[kind].map(({ name }: { name: string }) => name);
  const { agents, scenarios } = await runNegymJson(
    cwd,
    `bench --env ${getNames("environments")[0]} --scenario ${getNames("scenarios").join(" ")} --agents ${[...getNames("agents"), ...getNames("algorithms")]} --opponents linear --episodes 20 --seeds 1 --sessions 1 --no-save`,
  );
  expect(agents).toHaveLength(getNames("agents").length + getNames("algorithms").length);
  expect(scenarios).toEqual(getNames("scenarios"));
  expect((await runNegym(cwd, "list rewards")).stdout).toMatch(/^rewards\n {2}utility /);
});
