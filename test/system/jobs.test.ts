import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test } from "vitest";
import { Random } from "../../src/random.ts";
import { QueueExecutor } from "../../training/jobs/executors/queue/queue-executor.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";
import { findFreePort, startNegym, startProcess, waitUntil } from "./processes.ts";

const createDirectory = createTemporaryDirectoryFactory();
const PASSWORD = "opensesame";

/** Reads every file under `directory`, keyed by relative path. */
function readAllFiles(directory: string): Record<string, string> {
  const paths = readdirSync(directory, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(directory, path)).isFile()).sort();
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(directory, path), "utf8")]));
}

/** Reads every file under `directory`, without the CPU times and the event files, which hold times. */
function readResultFiles(directory: string): Record<string, string> {
  const entries = Object.entries(readAllFiles(directory)).filter(([path]) => !path.includes("tfevents"));
  return Object.fromEntries(
    entries.map(([path, text]) => [path, text.replace(/"cpuSeconds":[\d.e-]+/g, "")]),
  );
}

function expectSameResults(cwd: string, expectedDirectory: string, actualDirectory: string): void {
  const [expected, actual] = [expectedDirectory, actualDirectory].map((directory) =>
    readResultFiles(join(cwd, directory)),
  );
  expect(Object.keys(actual)).toEqual(Object.keys(expected));
  expect(Object.keys(expected).filter((path) => actual[path] !== expected[path])).toEqual([]);
}

/** Starts a private Redis server without persistence, so that a restart loses every job. */
async function startQueueServer() {
  const port = await findFreePort();
  const address = `redis://:${PASSWORD}@127.0.0.1:${port}`;
  const start = async () => {
    const flags = ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD];
    const server = startProcess(createDirectory(), "redis-server", flags);
    await waitUntil(() => server.printed.stdout.includes("Ready to accept"));
    return server;
  };
  return { port, address, start, server: await start() };
}

async function startWorker(address: string) {
  // The worker's directory is empty, so each job must contain all of its inputs.
  const worker = startNegym(createDirectory(), `worker --queue ${address} --workers 1`);
  await waitUntil(() => worker.printed.stderr.includes("taking jobs"));
  return worker;
}

const SCENARIO = readFileSync(new URL("../../scenarios/used-car.yaml", import.meta.url), "utf8");
const SWEEP = `scenario: [deal.yaml, generated:3]
episodes: 1000
sessions: 1
seeds: 2
report: false
`;

test("inline, threads and the queue give identical files", async () => {
  const cwd = writeFiles(createDirectory(), {
    "deal.yaml": SCENARIO,
    "train.yaml": `${SWEEP}reward: [utility, "utility - time / 10"]\nsweep:\n  selfPlay: [0, 0.5]\nbestResponses: 2\n`,
    "bench.yaml": `${SWEEP}agents: [sarsa, tuned, random]\nexploit: 500\n`,
  });
  const { address } = await startQueueServer();
  const worker = await startWorker(address);
  for (const command of ["train", "bench"]) {
    const executorFlags = { inline: "--workers 1", threads: "--workers 2", queue: `--queue ${address}` };
    for (const [executor, flags] of Object.entries(executorFlags)) {
      const result = await runNegymJson(
        cwd,
        `${command} ${command}.yaml ${flags} --out ${command}-${executor}`,
      );
      expect(JSON.stringify([result, readAllFiles(join(cwd, result.folder))])).not.toContain(PASSWORD);
      expectSameResults(cwd, `${command}-inline`, `${command}-${executor}`);
    }
  }
  expect(await worker.stop("SIGTERM")).toBe(0);
  expect(worker.printed.stderr).toMatch(/^learn \w+: done.*^tune \w+: done.*^score \w+: done/ms);
  expect(worker.printed.stderr).not.toContain(PASSWORD);
});

test("with a worker killed during a job and the server restarted, every result appears once", async () => {
  const cwd = createDirectory();
  const line = "train --opponents basic --episodes 120000 --seeds 3 --sessions 5 --no-report";
  const inline = runNegymJson(cwd, `${line} --workers 1 --out inline`);
  const { address, server, start } = await startQueueServer();
  const killedWorker = await startWorker(address);
  const run = startNegym(cwd, `${line} --queue ${address} --out queued`);
  await waitUntil(() => killedWorker.printed.stderr.includes("done"));
  await sleep(200);
  await killedWorker.stop("SIGKILL");
  const replacementWorker = await startWorker(address);
  await waitUntil(() => replacementWorker.printed.stderr.includes("done"));
  await server.stop("SIGKILL");
  await waitUntil(() => run.printed.stderr.includes("is not responding"));
  await start();
  expect(await run.exit, run.printed.stderr).toBe(0);
  await inline;
  expectSameResults(cwd, "inline", "queued");
  expect(JSON.stringify([run.printed, replacementWorker.printed])).not.toContain(PASSWORD);

  const redis = new Redis(address);
  onTestFinished(() => redis.disconnect());
  expect((await redis.keys("*")).filter((key) => /:[\da-f]{32}$/.test(key))).toEqual([]);
});

test("queue errors exit 2 with one line that omits the password", async () => {
  const cwd = writeFiles(createDirectory(), {
    "own.js": "export default { name: 'own', create: () => ({ respond: () => ({ primitive: 'Reject' }) }) };",
  });
  const { address, port } = await startQueueServer();
  await startWorker(address);
  const cases = {
    [`train --queue redis://:${PASSWORD}@127.0.0.1:${await findFreePort()}`]:
      "cannot be reached: ECONNREFUSED",
    [`worker --queue redis://:not-${PASSWORD}@127.0.0.1:${port}`]: "cannot be reached: WRONGPASS",
    [`train --queue redis://:${PASSWORD}#1@127.0.0.1:${port}`]: "percent-encoded",
    [`train --queu=${address}`]: "unknown option",
    [`bench --agents ./own.js --queue ${address}`]: "workers take only data",
    [`train --reward utility,utility/0*0 --episodes 50 --queue ${address} --out partly`]: "gave NaN",
  };
  for (const [line, expectedError] of Object.entries(cases)) {
    const { code, stderr } = await runNegym(cwd, line);
    expect({ code, stderr }).toEqual({
      code: 2,
      stderr: expect.stringMatching(`^negym: .*${expectedError}.*\n$`),
    });
    expect(stderr).not.toContain(PASSWORD);
  }
  expect(existsSync(join(cwd, "partly/run-checkpoints/policy-utility.json"))).toBe(true);
});

test("a job that always crashes fails after three attempts, and a path in a job is never loaded", async () => {
  const { address } = await startQueueServer();
  await startWorker(address);
  const queue = await QueueExecutor.open(address, new AbortController().signal, () => {});
  onTestFinished(() => queue.close());
  const run = (arena: object) =>
    queue.run(
      { kind: "score", agents: [], arena: { environment: "offers-v1", rounds: 5, ...arena } } as never,
      undefined,
      {
        onProgress() {},
        onCheckpoint() {},
      },
    );
  await expect(run({})).rejects.toThrow(/^a job failed on all 3 attempts: \w/);
  await expect(run({ scenarios: [], opponents: [{ kind: "heuristic", name: "./own.js" }] })).rejects.toThrow(
    'unknown agent "./own.js"',
  );
});

describe("a resumed run writes byte-identical files", () => {
  const LINE = "train --opponents basic --episodes 150000 --seeds 2 --sessions 5 --no-report";

  test("after SIGINT, which prints the resume command, and SIGKILL at random times", async () => {
    const cwd = createDirectory();
    const uninterruptedRun = runNegymJson(cwd, `${LINE} --out whole`);
    const first = startNegym(cwd, `${LINE} --workers 2 --out cut`);
    await waitUntil(() => existsSync(join(cwd, "cut", "run-unfinished.json")));
    await sleep(1000);
    expect(await first.stop("SIGINT")).toBe(130);
    expect(first.printed.stderr).toBe("negym: interrupted. To resume: negym train --resume cut\n");
    const random = new Random(0);
    for (let killCount = 0; killCount < 3; killCount++) {
      const resumedRun = startNegym(cwd, "train --resume cut");
      await sleep(random.nextUniform(300, 2000));
      await resumedRun.stop("SIGKILL");
    }
    await runNegymJson(cwd, "train --resume cut");
    await uninterruptedRun;
    expectSameResults(cwd, "whole", "cut");
  });

  test("after a write exceeds the file size limit", async () => {
    const cwd = createDirectory();
    const line = "train --episodes 3000 --sessions 5";
    // The policy fits in this many blocks, and the report does not.
    const limited = startNegym(cwd, `${line} --out cut`, "ulimit -f 2000");
    expect(await limited.exit).toBe(2);
    expect(limited.printed.stderr).toMatch(
      /^negym: cut.run-checkpoints.report\.html: cannot write to this path \(EFBIG\).*--resume.*\n$/,
    );
    const policy = readFileSync(join(cwd, "cut/run-checkpoints/policy.json"), "utf8");
    const { report } = await runNegymJson(cwd, "train --resume cut");
    expect(existsSync(join(cwd, report))).toBe(true);
    expect(readFileSync(join(cwd, "cut", "policy.json"), "utf8")).toBe(policy);
  });
});
