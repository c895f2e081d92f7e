import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { Client as PostgresClient } from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { PostgresServer } from "../../bench/postgres-server.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { Random } from "../../src/random.ts";
import { fit } from "../../training/commands/fit.ts";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { recordTrainingEpisodes, trainPolicy } from "../live/fixtures.ts";
import { Client } from "../live/server/client.ts";
import { ACCEPT, PROPOSAL, startService } from "../live/server/fixtures.ts";
import { defineInstanceTests } from "../live/server/instances.ts";
import { defineLedgerTests } from "../live/server/ledger.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { startListeningCommand } from "./listening.ts";
import { runNegym, writeFiles } from "./negym.ts";
import { waitUntil } from "./processes.ts";
import {
  countMoves,
  expectAcknowledgedMoves,
  playUntilDisconnected,
  type SessionProgress,
} from "./server-load.ts";

const createDirectory = createTemporaryDirectoryFactory();
const { scenario } = await loadScenario("business-loan");
const policy = trainPolicy(scenario, { episodes: 3000 });
const episodes = recordTrainingEpisodes(policy, scenario, 200).episodes.filter(({ side }) => side === 0);
const cwd = writeFiles(createDirectory(), { "policy.json": formatPolicy(policy) });

let postgres: PostgresServer;
beforeAll(async () => {
  postgres = await PostgresServer.createCluster();
});
afterAll(() => postgres?.deleteCluster());

/** Creates an empty database, and returns its URL. */
async function createDatabase(): Promise<string> {
  const name = `test_${randomUUID().slice(0, 8)}`;
  const client = new PostgresClient(postgres.getUrl());
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  return postgres.getUrl(name);
}

function startInstance(url: string, logLevel = "info") {
  return startListeningCommand(
    cwd,
    `serve --policy policy.json --operator-token secret --log-level ${logLevel} --data ${url}`,
  );
}

describe("two instances in one process", () => defineInstanceTests(createDatabase));
describe("the ledger", () => defineLedgerTests(createDatabase));

test("fit reads the database", async () => {
  const data = await createDatabase();
  const { client } = await startService({ data });
  await client.sendMove(await client.openSession(), 0, PROPOSAL);
  expect((await fit(data, { agents: "counterpart" })).agents[0].model.sessions).toBe(1);
});

test("while the database is down, requests get 503; then the server recovers, and it never prints the password", async () => {
  const { client, printed, stop } = await startInstance(await createDatabase(), "debug");
  const operator = client.withToken("secret");
  const id = await client.openSession(true);
  await postgres.crashServer();
  const responses = [
    await client.sendMove(id, 1, ACCEPT),
    await client.sendRequest(`/sessions/${id}`),
    await client.sendRequest("/sessions", {}),
    await client.sendRequest("/health"),
    await operator.sendRequest("/operator/sessions"),
    await operator.sendRequest("/operator/transcripts"),
  ];
  const metrics = await operator.requestJson("/metrics");
  await postgres.startServer();
  expect(responses).toMatchObject(responses.map(() => ({ code: 503, body: { reason: "unavailable" } })));
  expect(metrics).toContain("negym_storage_up 0");
  expect(await client.sendMove(id, 1, ACCEPT)).toEqual({ code: 200, body: { status: "deal" } });
  expect((await client.sendRequest("/health")).code).toBe(200);
  expect(await stop("SIGTERM")).toBe(0);
  const events = printed.stderr
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).event);
  expect(events.filter((event) => event.startsWith("storage"))).toEqual([
    "storage-failed",
    "storage-recovered",
  ]);
  expect(JSON.stringify([printed, responses, metrics])).not.toContain(postgres.password);
});

test("a database that stops answering gives 503 after a timeout, and the retry is applied once", async () => {
  const sockets: Socket[] = [];
  const proxy = createServer((socket) => {
    const upstream = connect(postgres.port, "127.0.0.1");
    sockets.push(socket, upstream);
    socket.on("error", () => {}).on("close", () => upstream.destroy());
    socket.pipe(upstream.on("error", () => {})).pipe(socket);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());
  const data = (await createDatabase()).replace(
    `:${postgres.port}/`,
    `:${(proxy.address() as AddressInfo).port}/`,
  );
  const { client } = await startService({ data });
  const id = await client.openSession();
  for (const socket of sockets) socket.unpipe();
  expect((await client.sendMove(id, 0, PROPOSAL)).code).toBe(503);
  for (const socket of sockets) socket.destroy();
  await expect.poll(async () => (await client.sendMove(id, 0, PROPOSAL)).code).toBe(200);
  expect((await client.readSession(id)).moves).toHaveLength(2);
});

test("a failure to connect at startup exits with status 2, without the password", async () => {
  const { password, port } = postgres;
  for (const [url, expectedMessage] of [
    [postgres.getUrl().replace(password, `${password}x`), "password authentication failed"],
    [postgres.getUrl("missing"), 'database "missing" does not exist'],
    [`POSTGRESQL://negym@127.0.0.1:${port}/missing?password=${password}`, "does not exist"],
  ]) {
    const { code, stdout, stderr } = await runNegym(cwd, `serve --policy policy.json --port 0 --data ${url}`);
    expect([code, stdout, stderr]).toEqual([
      2,
      "",
      expect.stringMatching(/^negym: postgres:\/\/127.0.0.1:.*\n$/),
    ]);
    expect(stderr).toContain(expectedMessage);
    expect(stderr).not.toContain(password);
  }
});

test("two instances, killed at random 20 times under load, lose no acknowledged move and apply none twice", async () => {
  const url = await createDatabase();
  const random = new Random(0);
  const instances = await Promise.all([startInstance(url), startInstance(url)]);
  const counterparts = Array.from({ length: 20 }, (): SessionProgress[] => []);
  let moveLimit = 0;
  // Each request goes to a random instance, so a retry after a kill usually reaches the other one.
  const client = new Client((path, init) =>
    countMoves(counterparts) < moveLimit
      ? fetch(random.pick(instances).url + path, init)
      : Promise.reject(new TypeError("the load has stopped")),
  );
  for (let killCount = 0; killCount < 20; killCount++) {
    const killThreshold = countMoves(counterparts) + 20 + random.nextInt(60);
    moveLimit = Infinity;
    const load = Promise.all(
      counterparts.map(async (sessions) => {
        while (countMoves(counterparts) < moveLimit)
          await playUntilDisconnected(client, sessions, () => random.pick(episodes));
      }),
    );
    await Promise.race([load, waitUntil(() => countMoves(counterparts) > killThreshold)]);
    const index = random.nextInt(2);
    await instances[index].stop("SIGKILL");
    moveLimit = countMoves(counterparts) + 50;
    [instances[index]] = await Promise.all([startInstance(url), load]);
  }
  await expectAcknowledgedMoves(instances[0].client, counterparts.flat());
  const operator = instances[1].client.withToken("secret");
  const { sessions } = await operator.requestJson("/operator/sessions?status=deal&limit=1000");
  expect((await operator.requestJson("/operator/stats")).deals).toBe(sessions.length);
  expect(sessions.length).toBeGreaterThan(0);
});
