import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { ownSide } from "../../live/index.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { Random } from "../../src/random.ts";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { recordTrainingEpisodes, trainPolicy } from "../live/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { startListeningCommand } from "./listening.ts";
import { runNegym, writeFiles } from "./negym.ts";
import {
  countMoves,
  expectAcknowledgedMoves,
  playUntilDisconnected,
  type SessionProgress,
} from "./server-load.ts";

const createDirectory = createTemporaryDirectoryFactory();
const { scenario } = await loadScenario("business-loan");
const policy = trainPolicy(scenario, { episodes: 3000 });
const { episodes } = recordTrainingEpisodes(policy, scenario, 200);
const firstSideEpisodes = episodes.filter(({ side }) => side === 0);
const createWorkingDirectory = () => writeFiles(createDirectory(), { "policy.json": formatPolicy(policy) });
const SERVE = "serve --policy policy.json --data data";

test.each([0, 1])(
  "through HTTP, side %i makes the moves of training from its own profile alone",
  async (side) => {
    const cwd = writeFiles(createWorkingDirectory(), {
      "own.json": JSON.stringify(ownSide(scenario, side + 1)),
    });
    const server = await startListeningCommand(
      cwd,
      `${SERVE} --scenario own.json`,
      "export NEGYM_TOKEN=sesame",
    );
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect((await server.client.sendRequest("/sessions", {})).code).toBe(401);
    const client = server.client.withToken("sesame");
    const sideEpisodes = episodes.filter((episode) => episode.side === side);
    const actual = await Promise.all(sideEpisodes.map((episode) => client.replayEpisode(episode)));
    expect(actual).toMatchObject(sideEpisodes.map(({ moves, status }) => ({ moves, status })));
    expect(await server.stop("SIGTERM")).toBe(0);
    expect(JSON.stringify(server.printed)).not.toContain("sesame");
  },
);

test("a server killed 20 times under load loses no acknowledged move and applies none twice", async () => {
  const cwd = createWorkingDirectory();
  const random = new Random(0);
  const counterparts = Array.from({ length: 30 }, (): SessionProgress[] => []);
  for (let kill = 0; kill < 20; kill++) {
    const { client, stop } = await startListeningCommand(cwd, SERVE);
    const before = countMoves(counterparts);
    const pickEpisode = () => random.pick(firstSideEpisodes);
    const load = Promise.all(
      counterparts.map((sessions) => playUntilDisconnected(client, sessions, pickEpisode)),
    );
    const hasProgress = () => countMoves(counterparts) > before;
    await Promise.race([load, vi.waitUntil(hasProgress, { timeout: 20_000, interval: 5 })]);
    await sleep(random.nextUniform(0, 100));
    await stop("SIGKILL");
    await load;
  }
  const { client } = await startListeningCommand(cwd, SERVE);
  await expectAcknowledgedMoves(client, counterparts.flat());
});

test("without --data, deals survive a restart, and servers can share a working directory", async () => {
  const cwd = createWorkingDirectory();
  const startServer = (flags: string) => startListeningCommand(cwd, `serve --operator-token secret ${flags}`);
  const first = await startServer("--policy policy.json");
  const id = await first.client.openSession(true);
  await first.client.sendMove(id, 1, { primitive: "Accept" });
  const others = await Promise.all(
    [
      "--policy boulware --scenario business-loan",
      "--policy pretrained --scenario business-loan --side 2",
    ].map(startServer),
  );
  await first.stop("SIGKILL");
  const dealCounts = [];
  for (const { client } of others) {
    await client.openSession(true);
    dealCounts.push((await client.withToken("secret").requestJson("/operator/stats")).deals);
  }
  expect(dealCounts).toEqual([1, 0]);
});

test("when the file cannot grow, exactly the acknowledged sessions are kept", async () => {
  const cwd = createWorkingDirectory();
  const limited = await startListeningCommand(cwd, SERVE, "ulimit -f 1000");
  const ids: string[] = [];
  let response = await limited.client.sendRequest("/sessions", {});
  for (
    ;
    response.code === 200 && ids.length < 1000;
    response = await limited.client.sendRequest("/sessions", {})
  )
    ids.push(response.body.id);
  expect(response).toMatchObject({ code: 503, body: { reason: "unavailable" } });
  await expect.poll(() => limited.printed.stderr, { timeout: 20_000 }).toContain('"event":"storage-failed"');
  await limited.stop("SIGKILL");
  const { client, printed } = await startListeningCommand(cwd, SERVE);
  expect(JSON.parse(printed.stdout).resumed).toBe(ids.length);
  expect(await client.readSession(ids[ids.length - 1])).toEqual({ moves: [], status: "running" });
});

test.each(["SIGINT", "SIGTERM"] as const)(
  "on %s the server finishes the in-flight request, and unlocks the data directory",
  async (signal) => {
    const cwd = createWorkingDirectory();
    const { url, client, stop, printed } = await startListeningCommand(cwd, `${SERVE} --log-level warn`);
    const slow = request(`${url}/sessions`, { method: "POST", headers: { expect: "100-continue" } });
    await once(slow, "continue");
    const stopped = stop(signal);
    await vi.waitFor(() => expect(client.sendRequest("/health")).rejects.toThrow(), { timeout: 2_000 });
    const [response] = await once(slow.end("{}"), "response");
    const { id } = JSON.parse(await text(response));
    expect([await stopped, printed.stderr]).toEqual([0, ""]);
    expect(readdirSync(join(cwd, "data"))).toEqual(["sessions.db"]);
    expect((await (await startListeningCommand(cwd, SERVE)).client.readSession(id)).status).toBe("running");
  },
);

test("an oversized body gets its 413 over HTTP, with or without a stated length", async () => {
  const { url, client } = await startListeningCommand(createWorkingDirectory(), SERVE);
  const body = " ".repeat(200_000);
  expect((await client.sendRequest("/sessions", body)).code).toBe(413);
  const chunked = request(`${url}/sessions`, { method: "POST", headers: { "transfer-encoding": "chunked" } });
  const [response] = await once(chunked.end(body), "response");
  expect([response.statusCode, JSON.parse(await text(response)).reason]).toEqual([413, "too-large"]);
});

test("invalid options exit with status 2 and a one-line error", async () => {
  const cwd = createWorkingDirectory();
  const { port } = await startListeningCommand(cwd, SERVE);
  for (const [flags, expectedMessage] of [
    ["--data data --port 0", "data: another server is using this directory"],
    [`--port ${port}`, "the port is in use"],
    ["--port 70000", "port must be a whole number"],
    ["--port 0 --token a --operator-token a", "must differ"],
    ["--port 0 --side bakry", 'did you mean "bakery"'],
    ["--port 0 --scenario used-car", "has another outcome space"],
    ["--port 0 --data policy.json", "sessions cannot be stored there"],
    ["--port 0 --policy boulwar", 'did you mean "boulware"'],
    ["--port 0 --policy boulware", "specify --scenario"],
    ["--port 0 --exploration often", "exploration"],
  ]) {
    const { code, stdout, stderr } = await runNegym(cwd, `serve --policy policy.json ${flags}`);
    expect([code, stdout, stderr]).toEqual([2, "", expect.stringMatching(/^negym: .*\n$/)]);
    expect(stderr).toContain(expectedMessage);
  }
});
