import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatScenario } from "../../src/scenarios/scenario-json.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import { createAgentName, listRunningPids, readLog } from "../training/external/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { MAIN, runNegymJson, writeFiles } from "./negym.ts";
import { findFreePort, startProcess, waitUntil } from "./processes.ts";

const createDirectory = createTemporaryDirectoryFactory();

function createProject(behaviour: string) {
  const directory = writeFiles(createDirectory(), { "pie.json": formatScenario(createPieScenario()) });
  const logPath = join(directory, "log");
  writeFileSync(logPath, "{}\n");
  const name = createAgentName(behaviour, logPath);
  const startCommand = (...words: string[]) => startProcess(directory, process.execPath, [MAIN, ...words]);
  const startBench = (flags: string) =>
    startCommand(
      "bench",
      "--opponents",
      name,
      ...`--scenario pie.json --rounds 3 --agents linear,conceder --sessions 13 ${flags}`.split(" "),
    );
  return { logPath, name, startCommand, startBench };
}

test("external agents play on worker threads, and leave no process or directory", async () => {
  const { logPath, startBench } = createProject("fair");
  const run = startBench("--workers 2 --out run --json");
  expect(await run.exit, run.printed.stderr).toBe(0);
  expect(JSON.parse(run.printed.stdout).agents).toMatchObject([
    { opponentForfeits: 0, sessions: 52 },
    { opponentForfeits: 0 },
  ]);
  const storagePaths = readLog(logPath).flatMap(({ storage }) => storage ?? []);
  expect(storagePaths.length).toBeGreaterThan(1);
  await waitUntil(() => listRunningPids(logPath).length === 0 && !storagePaths.some(existsSync));
});

test.each([
  ["SIGKILL", 1],
  ["SIGKILL", 2],
  ["SIGINT", 2],
])("after %s with %d workers, neither a stuck agent nor its child is left", async (signal, workerCount) => {
  const { logPath, startBench } = createProject("stubborn");
  const run = startBench(`--workers ${workerCount} --no-save --agent-timeout 5`);
  await waitUntil(() => readLog(logPath).some(({ type }) => type === "turn"));
  expect(listRunningPids(logPath).length).toBeGreaterThanOrEqual(2);
  await run.stop(signal);
  await waitUntil(() => listRunningPids(logPath).length === 0);
});

test("play negotiates with an external agent in the terminal", async () => {
  const { name, startCommand } = createProject("fair");
  const run = startCommand("play", "--scenario", "pie.json", "--agent", name, "--json");
  run.child.stdin.end("slices=10\naccept\n");
  expect(await run.exit, run.printed.stderr).toBe(0);
  expect(JSON.parse(run.printed.stdout)).toMatchObject({ ending: "deal", deal: { slices: 5 } });
  expect(run.printed.stderr.match(/slices\W+5/g)?.length).toBeGreaterThanOrEqual(2);
});

test("an async module with `threads` runs on worker threads, with the results of one thread", async () => {
  const directory = writeFiles(createDirectory(), {
    "slow.mjs": `import { appendFileSync } from "node:fs";
      import { threadId } from "node:worker_threads";
      export default { threads: true, create: (view) => ({
        onSessionEnd: () => appendFileSync("threads", threadId + "\\n"),
        respond: async () => (view.allows("Accept") ? { primitive: "Accept" } : view.offer(view.index.outcomeAt(0))),
      }) };`,
  });
  const command = "bench --agents ./slow.mjs --opponents linear --sessions 2 --seeds 4 --no-save --workers";
  const expected = await runNegymJson(directory, `${command} 1`);
  expect((await runNegymJson(directory, `${command} 2`)).agents).toEqual(expected.agents);
  expect(new Set(readLog(join(directory, "threads"))).size).toBeGreaterThan(1);
});

test("a queue worker starts an external agent only if its command line names it", async () => {
  const { logPath, name, startCommand, startBench } = createProject("fair");
  const port = await findFreePort();
  const redis = startProcess(createDirectory(), "redis-server", [
    "--port",
    `${port}`,
    "--bind",
    "127.0.0.1",
    "--save",
    "",
  ]);
  await waitUntil(() => redis.printed.stdout.includes("Ready to accept"));
  const queueFlags = ["--queue", `redis://127.0.0.1:${port}`];

  const strictWorker = startCommand("worker", ...queueFlags, "--allow-agent", "process:other");
  const rejected = startBench(`--no-save ${queueFlags.join(" ")}`);
  expect(await rejected.exit).toBe(2);
  expect(rejected.printed.stderr).toContain("--allow-agent");
  expect(readLog(logPath).filter(({ type }) => type === "start")).toEqual([]);
  await strictWorker.stop("SIGTERM");

  startCommand("worker", ...queueFlags, "--allow-agent", name);
  const accepted = startBench(`--no-save ${queueFlags.join(" ")}`);
  expect(await accepted.exit, accepted.printed.stderr).toBe(0);
  await waitUntil(() => listRunningPids(logPath).length === 0);
});
