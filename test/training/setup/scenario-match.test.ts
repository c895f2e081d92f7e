import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatPolicy } from "../../../policies/file/serialize.ts";
import { bench } from "../../../training/commands/bench.ts";
import { explainTranscript } from "../../../training/commands/deploy/explain.ts";
import { exportPolicy } from "../../../training/commands/deploy/export.ts";
import { serveFiles } from "../../../training/commands/deploy/serve.ts";
import { setUpPlay } from "../../../training/commands/play/setup.ts";
import { train } from "../../../training/commands/train.ts";
import { getBundledPaths } from "../../../training/setup/bundled-scenarios.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK_OPTIONS = { rounds: 5, sessions: 1, save: false, workers: 1 };
const USED_CAR = readFileSync(getBundledPaths().get("used-car"), "utf8");

function writeFile(name, text) {
  const path = join(createDirectory(), name);
  writeFileSync(path, text);
  return path;
}

/** @param hasSpaceDigest False gives a file as release 0.1.0 wrote it. */
async function trainPolicy(options, hasSpaceDigest = true) {
  const [policy] = (await train({ ...QUICK_OPTIONS, episodes: 100, opponents: "linear", ...options }))
    .policies;
  const { spaceDigest, profileDigests, ...training } = policy.training;
  return writeFile("policy.json", formatPolicy(hasSpaceDigest ? policy : { ...policy, training }));
}

async function serveOnce(options) {
  const server = await serveFiles({ port: 0, ...options });
  await server.close();
  return server;
}

async function exportSide(policy, scenario, side?) {
  return writeFile("side.json", (await exportPolicy(policy, { scenario, side, format: "scenario" })).text);
}

const COMMANDS = {
  serve: (policy, scenario) => serveOnce({ policy, scenario }),
  export: (policy, scenario) => exportPolicy(policy, { scenario, format: "scenario" }),
  explain: (policy, scenario) => explainTranscript(policy, { moves: [] }, { scenario }),
  play: (agent, scenario) => setUpPlay({ agent, scenario }),
  bench: (agents, scenario) => bench({ ...QUICK_OPTIONS, agents, scenario, opponents: "linear" }),
  "bench --opponents": (opponents, scenario) =>
    bench({ ...QUICK_OPTIONS, agents: "linear", scenario, opponents }),
  "train --opponents": (opponents, scenario) =>
    train({ ...QUICK_OPTIONS, episodes: 10, scenario, opponents }),
};

const editedPreferences = writeFile("car.yaml", USED_CAR.replace("prefer: lower", "prefer: higher"));
const editedSpaceText = USED_CAR.replace("max: 12000", "max: 15000");
const editedSpace = writeFile("car.yaml", editedSpaceText);
const otherScenario = writeFile("van.yaml", editedSpaceText.replace("name: used-car", "name: van"));
const renamedScenario = writeFile("van.yaml", USED_CAR.replace("name: used-car", "name: van"));

describe.each([true, false])("a specialist (with spaceDigest: %s)", async (hasSpaceDigest) => {
  const policy = await trainPolicy({}, hasSpaceDigest);
  const warning = `${policy} was trained on another version of "used-car"`;

  test.each(Object.keys(COMMANDS))("%s reports an edit, and rejects another outcome space", async (name) => {
    const runCommand = COMMANDS[name];
    expect((await runCommand(policy, "used-car")).notes).toEqual([]);
    expect((await runCommand(policy, renamedScenario)).notes).toEqual([]);
    expect((await runCommand(policy, editedPreferences)).notes).toEqual([warning]);
    await expect(runCommand(policy, otherScenario)).rejects.toThrow('trained on "used-car" alone');
    if (hasSpaceDigest || name !== "train --opponents")
      await expect(runCommand(policy, editedSpace)).rejects.toThrow("another outcome space");
  });

  test("accepts its exported side without a warning, and reports an edited one", async () => {
    for (const side of ["buyer", "dealer"])
      expect(
        (await serveOnce({ policy, scenario: await exportSide(policy, "used-car", side) })).notes,
      ).toEqual([]);
    const scenario = await exportSide(policy, editedPreferences);
    expect((await serveOnce({ policy, scenario })).notes).toEqual([warning]);
  });

  test("of a scenario that is not bundled accepts its exported side, and rejects another scenario", async () => {
    const policy = await trainPolicy({ scenario: otherScenario }, hasSpaceDigest);
    expect((await serveOnce({ policy, scenario: await exportSide(policy, otherScenario) })).notes).toEqual(
      [],
    );
    await expect(serveOnce({ policy, scenario: "used-car" })).rejects.toThrow('trained on "van" alone');
  });

  test("trained with its profiles reversed is served on the bundled scenario", async () => {
    const policy = await trainPolicy({ profiles: "dealer,buyer" }, hasSpaceDigest);
    expect(await serveOnce({ policy, profiles: "dealer,buyer" })).toMatchObject({
      side: "dealer",
      notes: [],
    });
    expect(await serveOnce({ policy })).toMatchObject({ side: "dealer", notes: [] });
    expect(await serveOnce({ policy, profiles: "buyer,dealer" })).toMatchObject({ side: "buyer", notes: [] });
    expect((await setUpPlay({ agent: policy, profiles: "dealer,buyer" })).notes).toEqual([]);
  });
});

test("a generalist plays any outcome space, and reports an edit of a training scenario", async () => {
  const policy = await trainPolicy({ scenario: ["used-car", "job-offer"] });
  expect((await COMMANDS.serve(policy, otherScenario)).notes).toEqual([]);
  expect((await COMMANDS.serve(policy, "job-offer")).notes).toEqual([]);
  expect((await COMMANDS.serve(policy, editedPreferences)).notes).toHaveLength(1);
});

test("a specialist is still scored on held-out scenarios, and against best responses there", async () => {
  const options = {
    ...QUICK_OPTIONS,
    episodes: 50,
    opponents: "linear",
    holdOutScenarios: otherScenario,
    holdOutOpponents: "none",
    exploit: 10,
  };
  expect((await train(options)).leaderboards.map(({ scenarios }) => scenarios)).toEqual([
    ["used-car"],
    ["van"],
  ]);
});

test("a market policy reports an edited scenario, and not its exported side", async () => {
  const policy = await trainPolicy({
    env: "market",
    opponents: undefined,
    episodes: 2,
    scenario: "flour-mill",
  });
  const text = readFileSync(getBundledPaths("market").get("flour-mill"), "utf8");
  const edited = writeFile("flour-mill.yaml", text.replace(/turnover: [\d.]+/, "turnover: 0.011"));
  expect((await COMMANDS.export(policy, "flour-mill")).notes).toEqual([]);
  expect((await COMMANDS.export(policy, await exportSide(policy, "flour-mill"))).notes).toEqual([]);
  expect((await COMMANDS.export(policy, edited)).notes).toEqual([expect.stringContaining("another version")]);
});
