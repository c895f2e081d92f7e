import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HeuristicAgent } from "../../../live/heuristics.ts";
import { LiveAgent } from "../../../live/index.ts";
import { createTemporaryDirectoryFactory } from "../../training/fixtures.ts";
import { createOffer, trainPolicy } from "../fixtures.ts";
import {
  ACCEPT,
  DISK_FULL,
  OPERATOR_TOKEN,
  PROPOSAL,
  REJECT,
  SCENARIO,
  spyOnCommits,
  startService,
} from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const RANGE_POLICY = { ...trainPolicy(SCENARIO, { episodes: 10 }, { rounds: "3-30" }), table: [] };
const OPEN = "/operator/sessions";

describe("POST /operator/sessions", () => {
  test("opens a session that plays by its own terms, also after a restart", async () => {
    const data = createDirectory();
    const terms = {
      preferences: { slices: { weight: 1, prefer: "lower" } },
      walkAway: { slices: 4 },
      rounds: 3,
    };
    const first = await startService({ policy: RANGE_POLICY, data });
    const opened = await first.operator.requestJson(OPEN, { ...terms, opens: true, reference: "PO-1" });
    const { id, token } = opened;
    expect(opened).toEqual({ id, token, rounds: 3, move: createOffer(0, "Propose") });
    await first.close();

    const { client, operator } = await startService({ data, token: "shared", operatorToken: OPERATOR_TOKEN });
    const session = new LiveAgent(RANGE_POLICY, SCENARIO).open({ opens: true, terms });
    while (session.status === "running") {
      const { body } = await client.withToken(token).sendMove(id, session.turns, createOffer(5));
      expect(body).toEqual({ ...session.receive(createOffer(5)) });
    }
    expect(session.status).not.toBe("deal");
    expect(await operator.requestJson(`${OPEN}/${id}`)).toMatchObject({
      terms,
      reference: "PO-1",
      rounds: 3,
      payoff: expect.closeTo(0.6),
    });
  });

  test.each([undefined, "shared"])(
    "with the shared token %s, a session's token opens only that session",
    async (token) => {
      const { client, operator } = await startService({ token });
      const sharedClient = token === undefined ? client : client.withToken(token);
      const [own, other] = [await operator.requestJson(OPEN, {}), await operator.requestJson(OPEN, {})];
      const sharedId = await sharedClient.openSession();
      const forgeToken = (id: string) => client.withToken(id + other.token.slice(36));
      for (const caller of [
        client,
        sharedClient,
        operator,
        client.withToken(other.token),
        forgeToken(own.id),
      ]) {
        expect((await caller.sendMove(own.id, 0, PROPOSAL)).code).toBe(401);
        expect((await caller.sendRequest(`/sessions/${own.id}`)).code).toBe(401);
      }
      expect((await forgeToken(own.id).sendRequest("/openapi.json")).code).toBe(401);
      expect((await forgeToken(sharedId).sendMove(sharedId, 0, PROPOSAL)).code).toBe(401);
      const counterpart = client.withToken(own.token);
      expect((await counterpart.sendMove(own.id, 0, PROPOSAL)).code).toBe(200);
      expect((await counterpart.sendRequest("/openapi.json")).code).toBe(200);
      expect((await counterpart.sendRequest(`${OPEN}/${own.id}`)).code).toBe(401);
      if (token !== undefined) expect((await counterpart.sendRequest("/sessions", {})).code).toBe(401);
    },
  );

  test("repeats its response for a key, and answers 409 if the request differs", async () => {
    const { client, operator } = await startService({ maxSessions: 1 });
    const request = { idempotencyKey: "order-1", opens: true, walkAway: { slices: 4 }, discount: 0.9 };
    const opened = await operator.requestJson(OPEN, request);
    await client.withToken(opened.token).sendMove(opened.id, 1, createOffer(0));
    const { idempotencyKey, ...terms } = Object.fromEntries(Object.entries(request).reverse());
    const withHeader = client.withHeaders({
      authorization: `Bearer ${OPERATOR_TOKEN}`,
      "idempotency-key": "order-1",
    });
    expect(await withHeader.requestJson(OPEN, terms)).toEqual(opened);
    for (const change of [{ walkAway: { slices: 5 } }, { opens: false }, { reference: "other" }])
      expect(await operator.sendRequest(OPEN, { ...request, ...change })).toMatchObject({
        code: 409,
        body: { reason: "conflict" },
      });
    expect((await withHeader.sendRequest(OPEN, { idempotencyKey: "order-2" })).code).toBe(400);
  });

  test("stores no token, and a session's tokens outlast a change of the operator's token", async () => {
    const data = createDirectory();
    const first = await startService({ data });
    const { id, token } = await first.operator.requestJson(OPEN, { idempotencyKey: "key" });
    await first.close();
    const stored = readdirSync(data)
      .map((name) => readFileSync(join(data, name), "latin1"))
      .join();
    expect([stored.includes(id), stored.includes(token.slice(37)), stored.includes(OPERATOR_TOKEN)]).toEqual([
      true,
      false,
      false,
    ]);
    const { client } = await startService({ data, operatorToken: "rotated" });
    const retried = await client.withToken("rotated").requestJson(OPEN, { idempotencyKey: "key" });
    for (const sessionToken of [token, retried.token])
      expect((await client.withToken(sessionToken).readSession(id)).status).toBe("running");
  });

  test.each([
    [{ walkaway: 1 }, /did you mean "walkAway"/],
    [{ walkAway: { slices: 11 } }, /slices/],
    [{ preferences: { slice: { weight: 1, prefer: "lower" } }, walkAway: 0 }, /did you mean "slices"/],
    [{ rounds: 7 }, /7/],
    [{ reference: "a\0b" }, /reference/],
    [{ idempotencyKey: "k".repeat(201) }, /idempotencyKey/],
  ])("rejects %j, and opens nothing", async (request, expectedMessage) => {
    const { operator } = await startService();
    const { code, body } = await operator.sendRequest(OPEN, request);
    expect([code, body.error]).toEqual([400, expect.stringMatching(expectedMessage)]);
    expect((await operator.requestJson(OPEN)).sessions).toEqual([]);
  });
});

test("nothing that a counterpart can read depends on the limit or on a hidden deadline", async () => {
  const readEverything = async (walkAway: number, rounds: number) => {
    const profiles = SCENARIO.profiles.map((profile) => ({ ...profile, reservation: walkAway }));
    const options = {
      policy: RANGE_POLICY,
      scenario: { ...SCENARIO, profiles },
      rounds,
      hiddenDeadline: true,
    };
    const { client, operator } = await startService(options);
    const texts = [];
    for (const { id, token, ...opened } of [
      await client.requestJson("/sessions", {}),
      await operator.requestJson(OPEN, { walkAway: walkAway / 2, rounds: rounds + 1 }),
    ]) {
      const counterpart = token ? client.withToken(token) : client;
      texts.push(
        opened,
        await counterpart.sendRequest("/openapi.json"),
        await counterpart.sendRequest("/health"),
      );
      for (const [turn, move] of [
        [0, PROPOSAL],
        [0, createOffer(1, "Propose")],
        [2, createOffer("many")],
        [2, createOffer(3, "Accept")],
        [2, PROPOSAL],
        [999, createOffer(1)],
        [2, createOffer(11)],
        [4, REJECT],
        [5, ACCEPT],
      ] as const)
        texts.push(await counterpart.sendMove(id, turn, move));
      texts.push(await counterpart.readSession(id));
    }
    return texts;
  };
  expect(await readEverything(0.3, 19)).toEqual(await readEverything(0.6, 27));
});

test("GET /metrics reports deals, value, fallbacks and latency, also while the storage fails", async () => {
  const { app, client } = await startService();
  const readMetrics = async () =>
    (await app.request("/metrics", { headers: { authorization: `Bearer ${OPERATOR_TOKEN}` } })).text();
  for (const lastMove of [ACCEPT, ACCEPT, REJECT])
    await client.sendMove(await client.openSession(true), 1, lastMove);
  await client.sendMove("unknown", 0, PROPOSAL);
  expect((await readMetrics()).split("\n")).toEqual(
    expect.arrayContaining([
      "negym_sessions_opened_total 3",
      'negym_sessions_ended_total{status="walkaway"} 1',
      'negym_sessions{status="deal"} 2',
      "negym_deals_total 2",
      "negym_deal_value_sum 2",
      "negym_deal_gain_sum 1.3",
      "negym_fallbacks_total 3",
      'negym_request_duration_seconds_count{operation="move",code="200"} 3',
      'negym_request_duration_seconds_count{operation="move",code="404"} 1',
      "negym_storage_up 1",
    ]),
  );
  spyOnCommits().mockRejectedValue(DISK_FULL);
  await client.sendRequest("/sessions", {});
  expect(await readMetrics()).toMatch(/^negym_deals_total 2$.*^negym_storage_up 0$/ms);
});

test("log records are JSON, without terms, offers, tokens or complete session ids", async () => {
  const { client, operator, logLines } = await startService({ logLevel: "debug" });
  const { id, token } = await operator.requestJson(OPEN, {
    walkAway: 0.4321,
    opens: true,
    reference: 'PO "1"',
  });
  await client.withToken(token).sendMove(id, 1, ACCEPT);
  await operator.sendRequest(OPEN, { walkAway: { slices: 4321 } });
  const session = { time: expect.any(String), session: id.slice(0, 8), reference: 'PO "1"' };
  expect(logLines.map((line) => JSON.parse(line))).toMatchObject([
    { level: "info", event: "session-opened", ...session },
    { level: "debug", event: "request", operation: "createSession", code: 200 },
    { level: "info", event: "session-ended", status: "deal", moves: 2, ...session },
    { event: "request", operation: "move", code: 200 },
    { event: "request", operation: "createSession", code: 400 },
  ]);
  for (const secret of ["0.4321", "slices", "payoff", id, token.slice(37), OPERATOR_TOKEN])
    expect(logLines.join()).not.toContain(secret);
});

test("a heuristic is served with its conduct rules, and its session outlasts its replacement by a policy", async () => {
  const options = { rounds: 6, conduct: { minGain: [0.2, 0.2] } };
  const data = createDirectory();
  const first = await startService({ policy: "conceder", data, ...options });
  const id = await first.client.openSession();
  expect((await first.operator.sendRequest("/operator/policy")).code).toBe(404);
  await first.close();
  const { client } = await startService({ data });
  const session = new HeuristicAgent("conceder", SCENARIO, options).open();
  for (let message = PROPOSAL; session.status === "running"; message = createOffer(4))
    expect((await client.sendMove(id, session.turns, message)).body).toEqual({ ...session.receive(message) });
  expect(session.status).not.toBe("deal");
  await expect(startService({ policy: "conceder", learn: true })).rejects.toThrow("is a heuristic");
});
