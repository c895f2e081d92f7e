import { cpSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, test, vi } from "vitest";
import { LiveAgent } from "../../../live/index.ts";
import { SqliteDatabase } from "../../../live/server/storage/sqlite-database.ts";
import { loadPolicy } from "../../../training/setup/input-resolver.ts";
import { createPieScenario } from "../../envs/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../../training/fixtures.ts";
import { createOffer, trainPolicy } from "../fixtures.ts";
import type { Client } from "./client.ts";
import {
  ACCEPT,
  DISK_FULL,
  EMPTY_POLICY,
  POLICY,
  PROPOSAL,
  SCENARIO,
  spyOnCommits,
  startService,
  useFakeClock,
} from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();

/** Copies the database to a new directory, as a crash at this moment would leave it. */
function copyDatabase(data: string): string {
  const copy = createDirectory();
  for (const name of readdirSync(data).filter((file) => /^sessions\.db(-wal)?$/.test(file)))
    cpSync(join(data, name), join(copy, name));
  return copy;
}

test("an acknowledged move and its reply survive a crash", async () => {
  const data = createDirectory();
  const { client } = await startService({ data });
  const id = await client.openSession();
  const first = await client.sendMove(id, 0, PROPOSAL);
  const restarted = await startService({ data: copyDatabase(data), policy: POLICY });
  expect(restarted.resumed).toBe(1);
  expect(await restarted.client.sendMove(id, 0, PROPOSAL)).toEqual(first);
  expect(await restarted.client.readSession(id)).toEqual(await client.readSession(id));
  expect((await restarted.client.sendMove(id, 2, ACCEPT)).body).toEqual({ status: "deal" });
});

test("concurrent requests share one transaction, and cannot exceed maxSessions", async () => {
  const { client } = await startService({ maxSessions: 3 });
  const commits = spyOnCommits();
  const opened = await Promise.all([1, 2, 3, 4].map(() => client.sendRequest("/sessions", {})));
  expect(opened.map(({ code }) => code)).toEqual([200, 200, 200, 429]);
  expect(commits).toHaveBeenCalledOnce();
});

test("a move is neither answered nor shown before it is committed", async () => {
  const { client } = await startService();
  const id = await client.openSession();
  const { commitWrites } = SqliteDatabase.prototype;
  const { promise: commitPermission, resolve: permitCommit } = Promise.withResolvers<void>();
  const commits = spyOnCommits().mockImplementationOnce(async function (writes) {
    await commitPermission;
    return commitWrites.call(this, writes);
  });
  const onResponse = vi.fn();
  const pendingMove = client.sendMove(id, 0, PROPOSAL).then(onResponse);
  await vi.waitFor(() => expect(commits).toHaveBeenCalled(), { interval: 1 });
  expect((await client.readSession(id)).moves).toEqual([]);
  expect(onResponse).not.toHaveBeenCalled();
  permitCommit();
  await pendingMove;
  expect((await client.readSession(id)).moves).toHaveLength(2);
});

test("a move whose commit succeeds without a confirmation is applied once when it is retried", async () => {
  const { client, operator } = await startService({ learn: true });
  const id = await client.openSession(true);
  const { commitWrites } = SqliteDatabase.prototype;
  spyOnCommits().mockImplementationOnce(async function (writes) {
    await commitWrites.call(this, writes);
    throw new Error("Connection terminated unexpectedly");
  });
  expect((await client.sendMove(id, 1, ACCEPT)).code).toBe(503);
  expect((await client.sendMove(id, 1, ACCEPT)).body).toEqual({ status: "deal" });
  expect(await operator.requestJson("/operator/stats")).toMatchObject({ running: 0, deals: 1, learned: 1 });
});

test("a failed write has no effect, hides its cause from the counterpart, and can be retried", async () => {
  const data = createDirectory();
  const { client, operator, logLines } = await startService({ data, learn: true });
  const id = await client.openSession(true);
  const commits = spyOnCommits().mockRejectedValue(DISK_FULL);
  const response = await client.sendMove(id, 1, ACCEPT);
  expect(response).toMatchObject({ code: 503, body: { reason: "unavailable" } });
  expect(JSON.stringify(response)).not.toMatch(/ENOSPC|path/);
  expect(logLines).toEqual([expect.stringContaining("ENOSPC")]);
  expect((await client.sendRequest("/health")).code).toBe(503);
  commits.mockRestore();
  for (const reader of [client, (await startService({ data: copyDatabase(data) })).client])
    expect(await reader.readSession(id)).toEqual({ moves: [createOffer(10, "Propose")], status: "running" });
  expect((await operator.requestJson("/operator/policy")).table).toEqual([]);

  expect((await client.sendMove(id, 1, ACCEPT)).body).toEqual({ status: "deal" });
  expect(await operator.requestJson("/operator/stats")).toMatchObject({ moves: 1, learned: 1 });
  expect((await client.sendRequest("/health")).code).toBe(200);
  expect(logLines.map((line) => JSON.parse(line).event)).toEqual(["storage-failed", "storage-recovered"]);
});

test("by default a session survives a long weekend, and one that has expired stays expired", async () => {
  useFakeClock();
  const data = createDirectory();
  const { client, close } = await startService({ data });
  const id = await client.openSession();
  await close();
  vi.advanceTimersByTime(5 * 86_400_000);
  expect((await startService({ data: copyDatabase(data) })).resumed).toBe(1);
  await (await startService({ data, idle: 60 })).close();
  expect((await (await startService({ data })).client.readSession(id)).status).toBe("expired");
});

test.each([
  { policy: POLICY },
  { side: 2 },
  { scenario: { ...SCENARIO, name: "cake" } },
  { scenario: createPieScenario([0.9, 0.1]) },
  { policy: trainPolicy(SCENARIO, { episodes: 5 }, { rounds: 9 }) },
  { policy: trainPolicy(SCENARIO, { episodes: 5 }, { order: "opening" }) },
])("an open session continues with its own agent after a rollout: case %#", async (options) => {
  const data = createDirectory();
  const first = await startService({ data });
  const id = await first.client.openSession();
  await first.close();
  const { client } = await startService({ data, ...options });
  const session = new LiveAgent(EMPTY_POLICY, SCENARIO).open();
  for (let message = PROPOSAL; session.status === "running"; message = createOffer(4))
    expect((await client.sendMove(id, session.turns, message)).body).toEqual({ ...session.receive(message) });
  expect(session.status).toBe("deal");
});

test("the database is private, and a newer or corrupt one is refused", async () => {
  const data = createDirectory();
  await (await startService({ data })).close();
  const path = join(data, "sessions.db");
  if (process.platform !== "win32") expect(statSync(path).mode & 0o777).toBe(0o600);
  const database = new DatabaseSync(path);
  database.exec("INSERT INTO negym_schema (version) VALUES (99)");
  database.close();
  await expect(startService({ data })).rejects.toThrow("schema version 99");
  writeFileSync(path, "dear diary");
  await expect(startService({ data })).rejects.toThrow(
    "sessions cannot be stored there (file is not a database)",
  );
  expect(readdirSync(data)).toEqual(["sessions.db"]);
});

test.each([
  "postgres://user:12/sesame@127.0.0.1/db",
  "postgres://user:12#sesame@127.0.0.1/db",
  "postgres://user:sesame/db",
  "postgress://user:sesame@127.0.0.1/db",
  "postgres:/user:sesame@127.0.0.1/db",
  "user:sesame@127.0.0.1/db",
  "host=127.0.0.1 password=sesame",
])("the address %s is refused without its password", async (data) => {
  const error = await startService({ data }).catch((cause) => cause);
  expect(error).toMatchObject({
    name: "InputError",
    message: expect.stringMatching(/^data .*postgres:\/\//),
  });
  expect(JSON.stringify([error.message, error.stack, error.cause])).not.toContain("sesame");
});

describe("on-line learning", () => {
  /** Plays a session that ends in a deal, on the server and on an agent in this process. */
  async function playBoth(client: Client, agent: LiveAgent, slices: number): Promise<string> {
    const id = await client.openSession();
    const session = agent.open();
    for (const message of [createOffer(slices, "Propose"), createOffer(slices + 1), ACCEPT]) {
      if (session.status !== "running") break;
      const { body } = await client.sendMove(id, session.turns, message);
      expect(body).toEqual({ ...session.receive(message) });
    }
    return id;
  }

  test("matches an in-process agent and learns once per session, across crashes and starts without learn", async () => {
    const agent = new LiveAgent(POLICY, SCENARIO, { learn: true });
    let data = createDirectory();
    for (let slices = 0; slices < 4; slices++) {
      const { client, operator } = await startService({ data, policy: POLICY, learn: true });
      const id = await playBoth(client, agent, slices);
      const { moves } = await client.readSession(id);
      const last = (moves.length - 1) & ~1;
      expect((await client.sendMove(id, last, moves[last])).code).toBe(200);
      expect((await operator.requestJson("/operator/stats")).learned).toBe(slices + 1);
      data = copyDatabase(data);
      if (slices % 2 === 1) {
        const plain = await startService({ data, policy: POLICY });
        expect((await plain.operator.requestJson("/operator/stats")).learned).toBe(0);
        await plain.close();
      }
    }
    const { operator } = await startService({ data, policy: POLICY, learn: true });
    expect(new LiveAgent(await operator.requestJson("/operator/policy"), SCENARIO).toPolicy().table).toEqual(
      agent.toPolicy().table,
    );
    expect(agent.toPolicy().table).not.toEqual(POLICY.table);
  });

  test("restarts from a new policy, and saves the previously learned policy to a file", async () => {
    const agent = new LiveAgent(EMPTY_POLICY, SCENARIO, { learn: true });
    const first = createDirectory();
    await playBoth((await startService({ data: first, learn: true })).client, agent, 1);
    const data = copyDatabase(first);
    const { operator, logLines } = await startService({ data, policy: POLICY, learn: true });
    const savedPolicyPath = join(data, `${readdirSync(data).find((name) => name.startsWith("learned-"))}`);
    expect((await loadPolicy(savedPolicyPath)).table).toEqual(agent.toPolicy().table);
    expect(logLines).toEqual([expect.stringContaining(savedPolicyPath)]);
    expect((await operator.requestJson("/operator/stats")).learned).toBe(0);
  });

  test("learnFromSession requires the option learn and an ended session", () => {
    const agent = new LiveAgent(EMPTY_POLICY, SCENARIO, { learn: { automatic: false } });
    const session = agent.open({ opens: true });
    expect(() => agent.learnFromSession(session.toJSON())).toThrow("expected an ended session");
    session.receive(ACCEPT);
    expect(agent.learned).toBe(0);
    expect(() => new LiveAgent(EMPTY_POLICY, SCENARIO).learnFromSession(session.toJSON())).toThrow(
      "without the option learn",
    );
  });
});
