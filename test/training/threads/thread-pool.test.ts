import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { InputError } from "../../../src/errors.ts";
import { runCoroutine } from "../../../src/maybe-promise.ts";
import { ThreadPool } from "../../../training/threads/thread-pool.ts";
import { createFixtureRunner } from "./fixture-runner.ts";

const FIXTURE_URL = new URL("fixture-runner.ts", import.meta.url).href;
const FACTOR = 10;

function createGroup(pool: ThreadPool, exportName = "createFixtureRunner") {
  return pool.createGroup(createFixtureRunner(FACTOR), () => ({
    moduleUrl: FIXTURE_URL,
    exportName,
    setup: FACTOR,
  }));
}

async function waitUntilStarted(pool: ThreadPool, group) {
  while ((await runCoroutine(group.runTeam("identify"))).length < pool.threadCount) await sleep(10);
}

test("a pool of one thread runs synchronously", () => {
  const group = createGroup(new ThreadPool());
  group.broadcast(1);
  expect(runCoroutine(group.runLanes(4, "square"))).toEqual([1, 2, 5, 10]);
});

describe("a pool of three threads", () => {
  const pool = new ThreadPool(3);
  const group = createGroup(pool);
  const runTeam = async (request: string) => runCoroutine(group.runTeam(request));
  afterAll(() => pool.close());

  test("returns each lane's result in order, before and after its workers have started", async () => {
    for (const offset of [1, 2, 3]) {
      group.broadcast(offset);
      for (const laneCount of [40, 1, 2, 7]) {
        const expected = Array.from({ length: laneCount }, (_, index) => index * index + offset);
        expect(await runCoroutine(group.runLanes(laneCount, "square"))).toEqual(expected);
      }
      await waitUntilStarted(pool, group);
    }
    expect(new Set(await runTeam("identify")).size).toBe(3);
    expect(pool.workerCpuSeconds).toBeGreaterThan(0);
  });

  test("throws the error of the lowest failed lane", async () => {
    await expect(async () => runCoroutine(group.runLanes(30, "fail-lanes"))).rejects.toStrictEqual(
      new InputError("lane 5 failed"),
    );
  });

  test("throws a worker's error, and then runs the next request on every thread", async () => {
    await waitUntilStarted(pool, group);
    await expect(runTeam("fail-worker")).rejects.toStrictEqual(new InputError("thread 1 failed"));
    expect(await runTeam("multiply")).toEqual([0, 10, 20]);
  });

  test("throws when a worker exits while the others wait", async () => {
    await waitUntilStarted(pool, group);
    await expect(runTeam("exit-worker")).rejects.toThrow("a worker thread exited with code 7");
    await expect(runTeam("identify")).rejects.toThrow("a worker thread exited with code 7");
  });
});

test("a worker that cannot create its runner fails the pool", async () => {
  const pool = new ThreadPool(2);
  await expect(waitUntilStarted(pool, createGroup(pool, "missingExport"))).rejects.toThrow(
    "a worker thread failed",
  );
  await pool.close();
});
