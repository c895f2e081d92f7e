import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { computeScenarioDigest, hashContent } from "../../training/support/digest.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";
import { startNegym, waitUntil } from "./processes.ts";

const createDirectory = createTemporaryDirectoryFactory();
const BENCH = "bench --opponents linear --rounds 5 --sessions 1 --no-report";
const OFFER = "return view.offer(view.index.outcomeAt(0));";

function formatModule(body: string, header = "") {
  return `${header}\nexport default { create: (view) => ({ respond() { ${body} } }) };`;
}

async function startLoop(cwd: string) {
  writeFiles(cwd, { "loop.mjs": formatModule('console.error("looping"); for (;;);') });
  const command = startNegym(cwd, `${BENCH} --agents ./loop.mjs --out r`);
  await waitUntil(() => command.printed.stderr.includes("looping"));
  return command;
}

test.each([
  ["SIGINT", "SIGTERM"],
  ["SIGTERM", "SIGINT"],
])("%s and then %s end a command that is in an infinite loop", async (first, second) => {
  const command = await startLoop(createDirectory());
  command.child.kill(first);
  expect(["SIGINT", "SIGTERM"]).toContain(await command.stop(second));
});

test("a second run is rejected with the first one's PID, until that is killed", async () => {
  const cwd = createDirectory();
  const first = await startLoop(cwd);
  for (const line of [`${BENCH} --out r --force`, "bench --resume --out r"])
    expect(await runNegym(cwd, line)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`r: the directory is in use by process ${first.child.pid};`),
    });
  await first.stop("SIGKILL");
  await runNegymJson(cwd, `${BENCH} --out r --force`);
  expect(readdirSync(join(cwd, "r")).filter((name) => name.startsWith("lock"))).toEqual([]);
});

test("a module's timer and logging affect neither the exit nor the JSON", async () => {
  const body = `setInterval(() => {}, 1000); console.log("x".repeat(100_000)); process.stdout.write("written"); ${OFFER}`;
  const cwd = writeFiles(createDirectory(), { "noisy.mjs": formatModule(body, 'console.log("loaded");') });
  for (const line of [`${BENCH} --no-save --agents ./noisy.mjs`, "play --agent ./noisy.mjs"]) {
    const command = startNegym(cwd, `${line} --json`);
    command.child.stdin.end();
    expect(await command.exit).toBe(0);
    expect(JSON.parse(command.printed.stdout)).toBeTypeOf("object");
    expect(command.printed.stderr).toContain("loaded\n");
    expect(command.printed.stderr).toContain(`${"x".repeat(100_000)}\nwritten`);
  }
});

describe("a module's imported files", () => {
  const FILES = {
    "mine.mjs": formatModule(OFFER, 'import "./settings.mjs";'),
    "settings.mjs": 'import "./common.cjs";',
    "common.cjs": 'require("./floor.json");',
    "floor.json": "0.9",
  };

  test("must be unchanged on resume", async () => {
    const cwd = writeFiles(createDirectory(), FILES);
    await runNegymJson(cwd, `${BENCH} --agents mine.mjs --out r`);
    for (const name of ["settings.mjs", "floor.json"]) {
      writeFiles(cwd, { ...FILES, [name]: `${FILES[name]}\n` });
      expect(await runNegym(cwd, "bench --resume r")).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("a scenario or an agent has changed"),
      });
    }
    writeFiles(cwd, FILES);
    expect((await runNegymJson(cwd, "bench --resume r")).notes).toEqual([]);
  });

  test("do not block the resume of a run whose digest omits them, as in 0.1.0", async () => {
    const cwd = writeFiles(createDirectory(), FILES);
    await runNegymJson(cwd, `${BENCH} --agents mine.mjs --out r`);
    const path = join(cwd, "r", "run-settings.json");
    const { scenario } = await loadScenario("used-car");
    const inputs = hashContent([computeScenarioDigest(scenario), hashContent(FILES["mine.mjs"])].join());
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), inputs }));
    expect((await runNegymJson(cwd, "bench --resume r")).notes).toEqual([]);
  });
});

test.each([
  [".", "r"],
  ["elsewhere", "../r"],
])("a run against ./o/policy.json that is resumed in %s reuses its checkpoints", async (directory, out) => {
  const cwd = createDirectory();
  mkdirSync(join(cwd, "elsewhere"));
  await runNegymJson(cwd, "train --episodes 100 --sessions 1 --no-report --out o");
  const line = "train --opponents ./o/policy.json --seeds 2 --episodes 30000 --sessions 1 --no-report";
  const first = startNegym(cwd, `${line} --out r`);
  const checkpoints = join(cwd, "r", "run-checkpoints");
  await waitUntil(() => existsSync(join(checkpoints, "policy-seed0.json")));
  expect(await first.stop("SIGINT")).toBe(130);
  // Only a run that reads the checkpoints notices that they are corrupt.
  const originals = Object.fromEntries(
    readdirSync(checkpoints).map((name) => [name, readFileSync(join(checkpoints, name), "utf8")]),
  );
  for (const name of Object.keys(originals)) writeFileSync(join(checkpoints, name), "{}");
  const resume = `train --resume ${out}`;
  expect((await runNegym(join(cwd, directory), resume)).stderr).toContain("delete the file to rerun its job");
  writeFiles(checkpoints, originals);
  expect((await runNegymJson(join(cwd, directory), resume)).leaderboards[0].opponents).toEqual([
    "./o/policy.json",
  ]);
});

test("an experiment file is not overwritten by its own run", async () => {
  const cwd = writeFiles(createDirectory(), { "sweep.json": '{ "episodes": 10 }' });
  expect(await runNegym(cwd, "train sweep.json --out . --force")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("sweep.json: a run in . would replace this input"),
  });
});
