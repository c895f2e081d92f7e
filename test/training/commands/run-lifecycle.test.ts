import fs, {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { Server } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { writeFileAtomic } from "../../../live/server/storage/write-file-atomic.ts";
import { bench } from "../../../training/commands/bench.ts";
import { exportPolicy } from "../../../training/commands/deploy/export.ts";
import { writePage } from "../../../training/commands/play/page.ts";
import { setUpPlay } from "../../../training/commands/play/setup.ts";
import { report } from "../../../training/commands/report.ts";
import { sweep } from "../../../training/commands/sweep.ts";
import { train } from "../../../training/commands/train.ts";
import { Interrupted } from "../../../training/jobs/executors/executor.ts";
import { lockOutputDirectory } from "../../../training/records/directory-lock.ts";
import { loadRecord } from "../../../training/records/record.ts";
import { loadSweep } from "../../../training/records/sweep-record.ts";
import { getBundledPaths } from "../../../training/setup/bundled-scenarios.ts";
import { createTemporaryDirectoryFactory, readDirectoryContents } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK = {
  opponents: "linear",
  rounds: 5,
  episodes: 100,
  sessions: 1,
  report: false,
};
const GRID = { sweep: { lambda: [0, 0.5] } };
const IN_USE = `the directory is in use by process ${process.pid}`;

async function createRun(options = {}) {
  const out = createDirectory();
  await train({ ...QUICK, ...options, out });
  return out;
}

async function createSweep() {
  const out = createDirectory();
  await sweep("train", { ...QUICK, ...GRID, out });
  return out;
}

async function createInterruptedRun(options = {}) {
  const out = createDirectory();
  const controller = new AbortController();
  const callbacks = { progress: () => controller.abort(), signal: controller.signal };
  await expect(train({ ...QUICK, seeds: 2, ...options, out }, callbacks)).rejects.toThrow(Interrupted);
  return out;
}

describe("the output directory's lock", () => {
  test.each([{}, { force: true }, { resume: true }])("rejects a second run with %o", async (options) => {
    const out = await createInterruptedRun();
    const release = await lockOutputDirectory(out);
    await expect(train({ ...QUICK, seeds: 2, out, ...options })).rejects.toThrow(IN_USE);
    await expect(sweep("train", { ...QUICK, ...GRID, out, ...options })).rejects.toThrow(IN_USE);
    await release();
    expect((await train({ resume: out })).runs).toHaveLength(2);
  });

  test("works on a file system without sockets", async () => {
    const { listen } = Server.prototype;
    const directory = createDirectory();
    const spy = vi.spyOn(Server.prototype, "listen").mockImplementation(function (path) {
      if (path.startsWith(fs.realpathSync(directory))) throw Object.assign(new Error(), { code: "EPERM" });
      return listen.call(this, path);
    });
    const originalDirectory = process.env.TMPDIR;
    vi.stubEnv("TMPDIR", createDirectory());
    onTestFinished(() => {
      spy.mockRestore();
      vi.stubEnv("TMPDIR", originalDirectory);
    });
    const release = await lockOutputDirectory(directory);
    await expect(lockOutputDirectory(directory)).rejects.toThrow("is in use by");
    await release();
  });
});

describe("a forced run", () => {
  test.each([
    ["a sweep's", createSweep],
    ["an unfinished run's", createInterruptedRun],
  ])("of bench does not delete %s policies", async (_, create) => {
    const out = await create();
    const entries = readdirSync(out, { recursive: true });
    const options = { rounds: 5, sessions: 1, out, force: true };
    await expect(bench(options)).rejects.toThrow("the directory holds trained policies");
    await expect(sweep("bench", { ...options, sweep: { seed: [1, 2] } })).rejects.toThrow("trained policies");
    expect(readdirSync(out, { recursive: true })).toEqual(entries);
  });

  test("does not replace a policy that it reads, also through a symbolic link", async () => {
    const out = await createRun();
    const expected = readDirectoryContents(out);
    const link = join(createDirectory(), "link");
    symlinkSync(out, link, "junction");
    for (const directory of [out, link]) {
      const opponents = join(directory, "policy.json");
      await expect(train({ ...QUICK, opponents, out, force: true })).rejects.toThrow(
        "would replace this input",
      );
      await expect(
        sweep("train", { ...QUICK, sweep: { opponents: ["linear", opponents] }, out, force: true }),
      ).rejects.toThrow("would replace this input");
    }
    expect(readDirectoryContents(out)).toEqual(expected);
  });

  test("does not delete a sweep point that it reads, or write among the points", async () => {
    const out = await createSweep();
    const point = join(out, "sweep-points", "1-0");
    const opponents = join(point, "policy.json");
    await expect(train({ ...QUICK, opponents, out, force: true })).rejects.toThrow(
      "would replace this input",
    );
    for (const nested of [point, join(out, "sweep-points", "mine"), join(out, "run-checkpoints", "mine")])
      await expect(train({ ...QUICK, out: nested, force: true })).rejects.toThrow("belongs to the run in");
    expect((await train({ resume: point })).runs).toHaveLength(1);
  });

  test("does not delete a separate run among a sweep's points", async () => {
    const out = await createSweep();
    fs.renameSync(await createRun(), join(out, "sweep-points", "mine"));
    await expect(train({ ...QUICK, out, force: true })).rejects.toThrow("would delete the separate run");
  });

  test("keeps a scenario and another run that are in its directory", async () => {
    const out = await createRun();
    const scenario = join(out, "car.yaml");
    copyFileSync(getBundledPaths().get("used-car"), scenario);
    await train({ ...QUICK, out: join(out, "inner") });
    const opponents = join(out, "inner", "policy.json");
    await train({ ...QUICK, scenario, opponents, out, force: true });
    expect([existsSync(scenario), existsSync(opponents)]).toEqual([true, true]);
  });
});

describe("export, report and play with force", () => {
  test.each(["policy.json", "run.json", "run-settings.json", "sweep.json"])(
    "do not overwrite a run's %s",
    async (name) => {
      const [source, target] = [await createRun(), await createRun()];
      const expected = readDirectoryContents(target);
      const options = { out: join(target, name), force: true };
      const message = "would overwrite a file of a saved run";
      await expect(exportPolicy(join(source, "policy.json"), options)).rejects.toThrow(message);
      await expect(report(source, options)).rejects.toThrow(message);
      await expect(writePage(await setUpPlay({}), options.out, true)).rejects.toThrow(message);
      expect(readDirectoryContents(target)).toEqual(expected);
    },
  );

  test("do not overwrite their inputs", async () => {
    const directory = createDirectory();
    const [policy, scenario] = [join(directory, "mine.json"), join(directory, "car.yaml")];
    copyFileSync(join(await createRun(), "policy.json"), policy);
    copyFileSync(getBundledPaths().get("used-car"), scenario);
    const expected = readDirectoryContents(directory);
    const message = "would overwrite the input";
    const setup = await setUpPlay({ agent: policy, scenario });
    for (const out of [policy, scenario]) {
      for (const source of [scenario, directory])
        await expect(
          exportPolicy(policy, { format: "scenario", scenario: source, out, force: true }),
        ).rejects.toThrow(message);
      await expect(writePage(setup, out, true, scenario)).rejects.toThrow(message);
    }
    expect(readDirectoryContents(directory)).toEqual(expected);
  });
});

test("a resumed run accepts options that do not affect results", async () => {
  const out = await createInterruptedRun({ report: undefined });
  expect(await train({ resume: out, report: false, workers: 1 })).toMatchObject({
    folder: out,
    report: null,
  });
});

describe("notes", () => {
  const expected = [expect.stringContaining("are not those of the run")];

  test.each([
    ["train", train, loadRecord],
    ["bench", bench, loadRecord],
    ["sweep", (options) => sweep("train", { ...options, ...GRID }), loadSweep],
  ])("of %s are stored, and returned again on resume", async (_, run, load) => {
    const out = createDirectory();
    const { episodes, ...options } = QUICK;
    const episodeOptions = run === bench ? {} : { episodes };
    expect((await run({ ...options, ...episodeOptions, out, inputs: "other" })).notes).toEqual(expected);
    expect((await load(out)).notes).toEqual(expected);
    expect((await run({ resume: out })).notes).toEqual(expected);
  });

  test("are empty for a record without the key", async () => {
    const out = await createRun();
    const { notes, ...record } = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
    writeFileSync(join(out, "run.json"), JSON.stringify(record));
    expect((await train({ resume: out })).notes).toEqual([]);
  });
});

test.skipIf(process.platform === "win32")("writeWhole syncs the directory after the rename", () => {
  const directory = join(createDirectory(), "target");
  mkdirSync(directory);
  const path = join(directory, "file");
  const calls = [];
  const spy = vi.spyOn(fs, "fsyncSync").mockImplementation((descriptor) => {
    calls.push({ isDirectory: fs.fstatSync(descriptor).isDirectory(), isRenamed: existsSync(path) });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  writeFileAtomic(path, "text");
  expect(calls).toEqual([
    { isDirectory: false, isRenamed: false },
    { isDirectory: true, isRenamed: true },
  ]);
});
