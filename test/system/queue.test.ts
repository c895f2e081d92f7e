import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createServer } from "node:tls";
import { Redis } from "ioredis";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectToQueue, QUEUE_NAME } from "../../training/jobs/executors/queue/connection.ts";
import { QueueExecutor } from "../../training/jobs/executors/queue/queue-executor.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { findFreePort, startNegym, startProcess, waitUntil } from "./processes.ts";

const createDirectory = createTemporaryDirectoryFactory();
const TRAIN = "train --episodes 300 --sessions 1 --no-report";
const KEY_PREFIX = `bull:${QUEUE_NAME}`;

async function startRedis() {
  const port = await findFreePort();
  const flags = ["--port", `${port}`, "--bind", "127.0.0.1", "--save", ""];
  const server = startProcess(createDirectory(), "redis-server", flags);
  await waitUntil(() => server.printed.stdout.includes("Ready to accept"));
  const address = `redis://127.0.0.1:${port}`;
  const admin = new Redis(address).on("error", () => {});
  onTestFinished(() => admin.disconnect());
  return { server, port, address, admin };
}

async function startWorker(address: string) {
  const worker = startNegym(createDirectory(), `worker --queue ${address} --workers 1`);
  await waitUntil(() => worker.printed.stderr.includes("taking jobs"));
  return worker;
}

test.each([
  ["rediss", "localhost", ["localhost"]],
  ["REDISS", "LocalHost", ["localhost"]],
  ["Rediss", "127.0.0.1", []],
])("%s://%s starts a TLS handshake with server names %j", async (scheme, host, expectedNames) => {
  const serverNames: string[] = [];
  const server = createServer({
    SNICallback(name, callback) {
      serverNames.push(name);
      callback(null);
    },
  });
  const handshakeError = once(server, "tlsClientError");
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  await expect(connectToQueue(`${scheme}://:secret@${host}:${port}`)).rejects.toThrow(
    "cannot be reached: ERR_SSL",
  );
  // The server has no certificate, so a TLS client fails at this step. A plain-text client fails earlier.
  expect((await handshakeError)[0].code).toMatch(/NO_SHARED_CIPHER|NO_SUITABLE_SIGNATURE_ALGORITHM/);
  expect(serverNames).toEqual(expectedNames);
});

test("a stopped server fails the job after 60 seconds, and a shorter outage does not", async () => {
  const { server, address } = await startRedis();
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const advanceSeconds = async (seconds: number) => {
    for (let second = 0; second < seconds; second++) {
      vi.advanceTimersByTime(1000);
      await sleep(10);
    }
  };
  const notices: string[] = [];
  const queue = await QueueExecutor.open(address, new AbortController().signal, (notice) =>
    notices.push(notice),
  );
  const onError = vi.fn();
  queue.run({ kind: "score" } as never, undefined, { onProgress() {}, onCheckpoint() {} }).catch(onError);
  for (const signal of ["SIGSTOP", "SIGCONT", "SIGSTOP"] as const) {
    server.child.kill(signal);
    await advanceSeconds(55);
    expect(onError).not.toHaveBeenCalled();
  }
  await advanceSeconds(15);
  expect(onError.mock.calls[0][0].message).toMatch(/has not answered for 60 seconds$/);
  expect(notices.filter((notice) => notice.includes("is not responding")).length).toBeGreaterThanOrEqual(2);
  await queue.close();
});

test("a run and a worker exit on a signal while the server is stopped", async () => {
  const { server, address, admin } = await startRedis();
  const worker = await startWorker(address);
  const run = startNegym(createDirectory(), `train --episodes 5000000 --queue ${address}`);
  await waitUntil(() => admin.llen(`${KEY_PREFIX}:active`));
  server.child.kill("SIGSTOP");
  await waitUntil(() => run.printed.stderr.includes("is not responding") || run.child.exitCode !== null);
  expect(await Promise.all([run.stop("SIGINT"), worker.stop("SIGTERM")])).toEqual([130, 0]);
});

test.each(["-client|list", "-client", "-@dangerous"])(
  "a run finishes under the ACL rule %s",
  async (rule) => {
    const { port, admin } = await startRedis();
    await admin.call("ACL", "SETUSER", "limited", "on", ">secret", "~*", "&*", "+@all", rule);
    const address = `redis://limited:secret@127.0.0.1:${port}`;
    const run = startNegym(createDirectory(), `${TRAIN} --queue ${address}`);
    await waitUntil(
      async () =>
        run.child.exitCode !== null || JSON.stringify(await admin.call("ACL", "LOG")).includes("client|list"),
    );
    await startWorker(address);
    expect(await run.exit, run.printed.stderr).toBe(0);
    expect(run.printed.stderr).not.toContain("no worker");
  },
);

test.each(["waiting job", "completed job", "wait list"])(
  "a run finishes after the eviction of a %s",
  async (target) => {
    const { address, admin } = await startRedis();
    const run = startNegym(createDirectory(), `${TRAIN} --queue ${address}`);
    await waitUntil(() => admin.llen(`${KEY_PREFIX}:wait`));
    const [jobId] = await admin.lrange(`${KEY_PREFIX}:wait`, 0, 0);
    if (target === "completed job") {
      run.child.kill("SIGSTOP");
      await startWorker(address);
      await waitUntil(() => admin.zscore(`${KEY_PREFIX}:completed`, jobId));
    }
    expect(await admin.del(`${KEY_PREFIX}:${target === "wait list" ? "wait" : jobId}`)).toBe(1);
    if (target === "completed job") run.child.kill("SIGCONT");
    else await startWorker(address);
    expect(await run.exit, run.printed.stderr).toBe(0);
    if (target !== "wait list") expect(run.printed.stderr).toContain("noeviction");
  },
);
