import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bench } from "../../../training/commands/bench.ts";
import { serveFiles } from "../../../training/commands/deploy/serve.ts";
import { setUpPlay } from "../../../training/commands/play/setup.ts";
import { report } from "../../../training/commands/report.ts";
import { sweep } from "../../../training/commands/sweep.ts";
import { train } from "../../../training/commands/train.ts";
import { Interrupted } from "../../../training/jobs/executors/executor.ts";
import { getBundledPaths } from "../../../training/setup/bundled-scenarios.ts";
import { readExperiment } from "../../../training/setup/experiment-file.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK = {
  opponents: "linear",
  holdOutOpponents: "none",
  rounds: 5,
  episodes: 200,
  sessions: 1,
  report: false,
  workers: 1,
};
const USED_CAR = readFileSync(getBundledPaths().get("used-car"), "utf8");

function writeUsedCar(walkAway: number, path = join(createDirectory(), "car.yaml")) {
  writeFileSync(path, USED_CAR.replaceAll(/walk-away:.*/g, `walk-away: ${walkAway}`));
  return path;
}

function createAbortingCallbacks() {
  const controller = new AbortController();
  return { progress: (_, fraction) => fraction > 0.6 && controller.abort(), signal: controller.signal };
}

function readAllFiles(directory: string) {
  const names = readdirSync(directory, { recursive: true }).filter((name) =>
    statSync(join(directory, name)).isFile(),
  );
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(directory, name), "utf8")]));
}

describe("an edited copy of a bundled scenario that keeps its name", () => {
  test("is not swapped for the bundled one, whose walk-away value is lower", async () => {
    const scenario = writeUsedCar(0.8);
    const [{ policy }] = (await train({ ...QUICK, scenario, out: createDirectory() })).runs;
    const expectedError = 'the training scenario "used-car" is not the bundled one; specify --scenario';
    await expect(serveFiles({ policy, port: 0 })).rejects.toThrow(expectedError);
    await expect(setUpPlay({ agent: policy })).rejects.toThrow(expectedError);
    const scored = { agents: policy, rounds: 5, sessions: 1, save: false };
    expect((await bench(scored)).notes).toEqual([`${policy} was trained on another version of "used-car"`]);
    expect((await bench({ ...scored, scenario })).notes).toEqual([]);
  });

  test("is distinguished from an unedited bundled scenario that is passed as an object", async () => {
    const { scenario } = await loadScenario("job-offer");
    const [{ policy }] = (await train({ ...QUICK, scenario, out: createDirectory() })).runs;
    expect((await setUpPlay({ agent: policy })).scenario).toEqual(scenario);
  });
});

describe("once a scenario or an agent has changed", () => {
  const CHANGED = "a scenario or an agent has changed";

  test("resuming a finished run throws, and repeating it warns", async () => {
    const [scenario, out] = [writeUsedCar(0.3), createDirectory()];
    await train({ ...QUICK, scenario, out });
    const settings = { ...(await readExperiment(join(out, "run-settings.json"), "train")), save: false };
    expect((await train(settings)).notes).toEqual([]);
    writeUsedCar(0.9, scenario);
    await expect(train({ resume: out })).rejects.toThrow(CHANGED);
    expect((await train(settings)).notes).toEqual([expect.stringContaining("are not those of the run")]);
  });

  test("an interrupted sweep resumes only after the change is reverted", async () => {
    const [scenario, out] = [writeUsedCar(0.3), createDirectory()];
    const options = { ...QUICK, scenario, out, resume: true, sweep: { lambda: [0, 0.5, 1] } };
    await expect(sweep("train", options, createAbortingCallbacks())).rejects.toThrow(Interrupted);
    await expect(report(out)).rejects.toThrow("the run is unfinished; continue with --resume");
    writeUsedCar(0.9, scenario);
    await expect(sweep("train", options)).rejects.toThrow(CHANGED);
    writeUsedCar(0.3, scenario);
    expect((await sweep("train", options)).rows).toHaveLength(3);
    await expect(bench({ agents: out, save: false })).rejects.toThrow(
      "expected a run, got a sweep; its runs are in",
    );
  });

  test("a running sweep throws", async () => {
    const scenario = writeUsedCar(0.3);
    const options = { ...QUICK, scenario, save: false, sweep: { lambda: [0, 0.5, 1] } };
    await expect(sweep("train", options, { progress: () => writeUsedCar(0.9, scenario) })).rejects.toThrow(
      CHANGED,
    );
  });

  test("a benchmark of a policy or a module is not resumed", async () => {
    const [trained, module] = [createDirectory(), join(createDirectory(), "quitter.mjs")];
    const moduleSource = 'export default { create: () => ({ respond: () => ({ primitive: "Reject" }) }) };';
    writeFileSync(module, moduleSource);
    await train({ ...QUICK, out: trained });
    for (const [agents, change] of [
      [trained, () => train({ ...QUICK, seed: 1, out: trained, force: true })],
      [module, () => writeFileSync(module, moduleSource.replace("Reject", "Accept"))],
    ]) {
      const options = { agents, rounds: 5, sessions: 1, report: false, out: createDirectory(), resume: true };
      expect(await bench(options)).toEqual(await bench(options));
      await change();
      await expect(bench(options)).rejects.toThrow(CHANGED);
    }
  });
});

describe("a run that is replaced", () => {
  const trainSeeds = (out, callbacks, overrides = {}) =>
    train({ ...QUICK, seeds: 3, out, force: true, ...overrides }, callbacks);
  const sweepPoints = (out, callbacks, overrides = {}) =>
    sweep("train", { ...QUICK, sweep: { lambda: [0, 0.5, 1] }, out, force: true, ...overrides }, callbacks);

  test.each([
    ["a run by a run", trainSeeds, trainSeeds],
    ["a run by a sweep", trainSeeds, sweepPoints],
    ["a sweep by a run", sweepPoints, trainSeeds],
    ["a sweep by a sweep", sweepPoints, sweepPoints],
  ])("is intact until the new run finishes, and is then fully removed: %s", async (_, first, second) => {
    const [out, freshDirectory] = [createDirectory(), createDirectory()];
    await first(out, {});
    const expectedFiles = readAllFiles(out);
    await expect(second(out, {}, { reward: "log(agreed - 1)" })).rejects.toThrow("reward");
    expect(readAllFiles(out)).toEqual(expectedFiles);
    await expect(second(out, createAbortingCallbacks(), { seed: 7, reward: "paper,nash" })).rejects.toThrow(
      Interrupted,
    );
    expect(readAllFiles(out)).toMatchObject(expectedFiles);

    const { runs } = await second(out, {}, { seed: 9 });
    await second(freshDirectory, {}, { seed: 9 });
    // The name of an event file holds its time.
    const listFiles = (directory) =>
      readdirSync(directory, { recursive: true })
        .map((name) => name.replace(/tfevents.*/, ""))
        .sort();
    expect(listFiles(out)).toEqual(listFiles(freshDirectory));
    expect(runs.map(({ policy }) => existsSync(policy))).toEqual([true, true, true]);
  });
});

test("readExperiment suggests --scenario for a scenario file", async () => {
  await expect(readExperiment(writeUsedCar(0.3), "train")).rejects.toThrow("write --scenario before it");
});

test("loadScenario names thousands separators as the cause of an error", async () => {
  const path = join(createDirectory(), "car.yaml");
  writeFileSync(path, USED_CAR.replace("max: 12000", "max: 12,000"));
  await expect(loadScenario(path)).rejects.toThrow(
    'the key "000" has no value; write numbers without commas',
  );
});
