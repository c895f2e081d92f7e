import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { LiveAgent } from "../../../live/agent.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { bench } from "../../../training/commands/bench.ts";
import { explainPolicy } from "../../../training/commands/deploy/explain.ts";
import { exportPolicy } from "../../../training/commands/deploy/export.ts";
import { serveFiles } from "../../../training/commands/deploy/serve.ts";
import { list } from "../../../training/commands/list.ts";
import { setUpPlay } from "../../../training/commands/play/setup.ts";
import { train } from "../../../training/commands/train.ts";
import { readExperiment } from "../../../training/setup/experiment-file.ts";
import { loadPolicy } from "../../../training/setup/input-resolver.ts";
import { makeEnv } from "../../../training/setup/make-env.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK = { opponents: "linear", sessions: 1, report: false };

function enterNewDirectory() {
  const previousDirectory = process.cwd();
  onTestFinished(() => process.chdir(previousDirectory));
  process.chdir(createDirectory());
}

describe.for([
  ["pretrained", "network"],
  ["pretrained-table", "table"],
])("%s", ([name, kind]) => {
  test("is the file that the package exports, which a LiveAgent runs", async () => {
    const path = createRequire(import.meta.url).resolve(`negotiation-gym/pretrained/${kind}.json`);
    const data = JSON.parse(readFileSync(path, "utf8"));
    expect(await loadPolicy(name)).toHaveProperty(kind);
    expect((await loadPolicy(name)).training).toEqual(data.training);
    const session = new LiveAgent(data, generateScenario(1)).open({ opens: true });
    expect(session.moves).toHaveLength(1);
  });

  test("is scored without a warning on another scenario with a training scenario's name", async () => {
    const scenario = { ...generateScenario(123_456), name: (await loadPolicy(name)).training.scenarios[0] };
    const result = await bench({ ...QUICK, scenario, agents: name, opponents: name, save: false });
    expect(result).toMatchObject({ agents: [{ name, forfeits: 0 }], opponents: [name], notes: [] });
  });

  test("is accepted by makeEnv, play, export, explain and serve, and is listed", async () => {
    expect((await makeEnv("offers", { opponents: name })).reset().info.pairing.opponent).toBe(name);
    expect(await setUpPlay({ agent: name })).toMatchObject({ agent: { name }, notes: [] });
    expect(JSON.parse((await exportPolicy(name)).text)).toHaveProperty(kind);
    expect((await explainPolicy(name)).states.length).toBeGreaterThan(0);
    const server = await serveFiles({ policy: name, scenario: "used-car", port: 0 });
    await server.close();
    expect(server.notes).toEqual([]);
    expect((await list()).agents.map((agent) => agent.name)).toContain(name);
  });
});

test("a saved run stores the name, and resumes with it", async () => {
  const out = createDirectory();
  const { leaderboards } = await train({ ...QUICK, opponents: "pretrained-table", episodes: 50, out });
  expect(await readExperiment(join(out, "run-settings.json"), "train")).toMatchObject({
    opponents: ["pretrained-table"],
  });
  expect((await train({ resume: out })).leaderboards).toEqual(leaderboards);
});

test("a user's file or run of the same name needs ./", async () => {
  enterNewDirectory();
  await train({ ...QUICK, episodes: 50, out: "pretrained" });
  copyFileSync("pretrained/policy.json", "pretrained-table");
  expect((await loadPolicy("./pretrained-table")).training.episodes).toBe(50);
  expect((await loadPolicy("pretrained-table")).training.episodes).not.toBe(50);

  writeFileSync("bench.yaml", "agents: [pretrained, ./pretrained]");
  const options = await readExperiment("bench.yaml", "bench");
  const { agents } = await bench({ ...QUICK, ...options, save: false });
  expect(agents.map(({ name }) => name)).toEqual(["pretrained", "./pretrained"]);
  expect(agents[0].utility).not.toBe(agents[1].utility);
});

test("a misspelt name is suggested, and another environment is rejected", async () => {
  await expect(bench({ agents: "pretraned", save: false })).rejects.toThrow('did you mean "pretrained"');
  await expect(bench({ env: "barter", agents: "pretrained", save: false })).rejects.toThrow(
    'pretrained: the policy was trained in "offers-v1", expected "barter-v1"',
  );
  expect((await list({ env: "barter" })).agents.map(({ name }) => name)).not.toContain("pretrained");
});

test("both bundled policies lead cuhk against the population on new scenarios, and fit in 1 MB", async () => {
  const { agents } = await bench({
    agents: "pretrained,pretrained-table,cuhk",
    opponents: "population",
    scenario: "varied:5000-5019",
    sessions: 2,
    save: false,
  });
  const [network, table, cuhk] = agents.map(({ utility }) => utility);
  expect(Math.min(network, table)).toBeGreaterThan(cuhk);
  const resolvePath = createRequire(import.meta.url).resolve;
  const sizes = ["network", "table"].map(
    (name) => readFileSync(resolvePath(`negotiation-gym/pretrained/${name}.json`)).length,
  );
  expect(sizes[0] + sizes[1]).toBeLessThan(1_000_000);
});
