import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { LiveAgent } from "../../../live/index.ts";
import { MAX_BODY_BYTES } from "../../../live/server/defaults.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";
import { createOffer, recordTrainingEpisodes, trainPolicy } from "../fixtures.ts";
import { ACCEPT, PROPOSAL, REJECT, SCENARIO, startService, useFakeClock } from "./fixtures.ts";

const { scenario: job } = await loadScenario("job-offer");
const jobPolicy = trainPolicy(job);

test.each([0, 1])("side %i makes the moves of training, in interleaved sessions", async (side) => {
  const episodes = recordTrainingEpisodes(jobPolicy, job, 40).episodes.filter(
    (episode) => episode.side === side,
  );
  const { client } = await startService({ policy: jobPolicy, scenario: job, side: side + 1 });
  expect(episodes.length).toBeGreaterThan(10);
  await Promise.all(
    episodes.map(async (episode) => {
      const { id, ...actual } = await client.replayEpisode(episode);
      expect(actual).toEqual({ moves: episode.moves, status: episode.status });
      expect(await client.readSession(id)).toEqual(actual);
    }),
  );
});

test("responses contain only the documented keys", async () => {
  const { client } = await startService();
  const createBestOffer = (primitive: string) => createOffer(10, primitive);
  const id = expect.stringMatching(/^[0-9a-f-]{36}$/);
  expect(await client.requestJson("/sessions", { opens: true })).toEqual({
    id,
    rounds: 20,
    move: createBestOffer("Propose"),
  });
  expect(await client.requestJson("/sessions", "")).toEqual({ id, rounds: 20 });
  const session = await client.openSession();
  expect((await client.sendMove(session, 0, PROPOSAL)).body).toEqual({
    move: createBestOffer("ModifReq"),
    status: "running",
  });
  expect((await client.sendMove(session, 2, { ...ACCEPT, object: null })).body).toEqual({ status: "deal" });
  expect(await client.readSession(session)).toEqual({
    moves: [PROPOSAL, createBestOffer("ModifReq"), createBestOffer("Accept")],
    status: "deal",
  });
});

test("a note, a final offer and a value out of range reach the session, and a retry repeats the warnings", async () => {
  const { client } = await startService();
  const id = await client.openSession();
  const message = { ...createOffer(11, "Propose"), note: "<b>ours</b>\0", final: true };
  const response = await client.sendMove(id, 0, message);
  expect(response.body).toEqual({
    move: createOffer(10),
    status: "running",
    warnings: [expect.stringContaining("slices")],
  });
  expect(await client.sendMove(id, 0, message)).toEqual(response);
  expect((await client.sendMove(id, 0, { ...message, note: "other" })).code).toBe(409);
  expect((await client.readSession(id)).moves[0]).toMatchObject(message);
});

describe("an error response names its cause and leaves the session unchanged", () => {
  const withNextTurn = (move: object) => ({ ...move, turn: 2 });
  test.each([
    ['{"primitive":', 400, "malformed", /not valid JSON/],
    ["[]", 400, "malformed", /expected object/],
    [`${"[".repeat(30_000)}${"]".repeat(30_000)}`, 400, "malformed", /expected object/],
    [createOffer(1), 400, "malformed", /turn: required value is missing/],
    [{ ...createOffer(1), turn: 1.5 }, 400, "malformed", /turn/],
    [withNextTurn({ primitive: "ModifReq", objet: {} }), 400, "malformed", /did you mean "object"/],
    [withNextTurn({ primitive: "Acept" }), 400, "unknown-primitive", /did you mean "Accept"/],
    [withNextTurn({ primitive: "ModifReq" }), 400, "content", /expected an object/],
    [
      withNextTurn({ primitive: "ModifReq", object: { slices: 1, cream: 1 } }),
      400,
      "content",
      /attribute "cream"/,
    ],
    ['{"primitive":"ModifReq","object":{"__proto__":1},"turn":2}', 400, "content", /__proto__/],
    [withNextTurn(createOffer("many")), 400, "content", /"slices".*0 to 10/],
    [withNextTurn(createOffer(1, "Accept")), 400, "content", /not the offer on the table/],
    [withNextTurn(PROPOSAL), 409, "not-now", /Propose is not legal now/],
    [{ ...createOffer(1), turn: 4 }, 409, "out-of-turn", /turn must be 2/],
    [{ ...createOffer(10), turn: 1 }, 409, "turn-taken", /was the agent's/],
    [{ ...createOffer(1, "Propose"), turn: 0 }, 409, "turn-taken", /different move/],
    [{ ...createOffer(99, "Propose"), turn: 0 }, 409, "turn-taken", /different move/],
    [{ primitive: "Propose", turn: 0 }, 409, "turn-taken", /different move/],
    [" ".repeat(MAX_BODY_BYTES + 1), 413, "too-large", /65536 bytes/],
  ])("case %#", async (body, code, reason, expectedMessage) => {
    const { client } = await startService();
    const id = await client.openSession();
    await client.sendMove(id, 0, PROPOSAL);
    const before = await client.readSession(id);
    expect(await client.sendRequest(`/sessions/${id}/moves`, body)).toEqual({
      code,
      body: { error: expect.stringMatching(expectedMessage), reason },
    });
    expect(await client.readSession(id)).toEqual(before);
    expect((await client.sendMove(id, 2, ACCEPT)).body).toEqual({ status: "deal" });
  });

  test("for an ended session, an unknown session or route, and a malformed request", async () => {
    const { client } = await startService();
    const id = await client.openSession(true);
    await client.sendMove(id, 1, REJECT);
    for (const turn of [2, 3])
      expect(await client.sendMove(id, turn, createOffer(1))).toMatchObject({
        code: 409,
        body: { reason: "ended" },
      });
    expect((await client.sendMove("nobody", 0, PROPOSAL)).code).toBe(404);
    expect((await client.sendRequest("/nowhere")).body.reason).toBe("not-found");
    expect(await client.sendRequest("/sessions")).toMatchObject({
      code: 405,
      body: { error: "this route takes POST" },
    });
    expect((await client.sendRequest("/sessions", { opens: "yes" })).code).toBe(400);
    expect((await client.withHeaders({ "content-length": "65537" }).sendRequest("/sessions", {})).code).toBe(
      413,
    );
  });

  test("an order that the policy has not learned", async () => {
    const { client } = await startService({
      policy: trainPolicy(SCENARIO, { episodes: 10 }, { order: "opening" }),
    });
    expect((await client.sendRequest("/sessions", {})).body.error).toBe(
      'this agent only opens; send "opens": true',
    );
  });
});

describe("a retry", () => {
  test("gets the original reply, after later moves and in an equivalent form", async () => {
    const { client, operator } = await startService({ policy: { ...jobPolicy, table: [] }, scenario: job });
    const worst = new LiveAgent({ ...jobPolicy, table: [] }, job, { side: 2 }).open({ opens: true }).opening;
    const { role, ...rest } = worst?.object ?? {};
    const id = await client.openSession();
    const first = await client.sendMove(id, 0, { ...worst });
    await client.sendMove(id, 2, ACCEPT);
    const equivalentMove = {
      primitive: "Propose",
      object: Object.fromEntries(Object.entries(rest).reverse()),
    };
    expect(role).toBeDefined();
    expect(first.body.status).toBe("running");
    expect(await client.sendMove(id, 0, equivalentMove)).toEqual(first);
    expect((await client.sendMove(id, 2, { ...ACCEPT, object: first.body.move.object })).body).toEqual({
      status: "deal",
    });
    expect((await client.sendMove(id, 2, REJECT)).code).toBe(409);
    expect(await operator.requestJson("/operator/stats")).toMatchObject({
      moves: 2,
      decisions: 1,
      fallbacks: 1,
      ended: 1,
    });
  });

  test("of a move whose reply ended the session gets that reply", async () => {
    const { client } = await startService();
    const id = await client.openSession();
    const first = await client.sendMove(id, 0, createOffer(10, "Propose"));
    expect(first.body.status).toBe("deal");
    expect(await client.sendMove(id, 0, createOffer(10, "Propose"))).toEqual(first);
  });
});

describe("limits", () => {
  test("only running sessions count toward maxSessions", async () => {
    const { client } = await startService({ maxSessions: 2 });
    const [id] = [await client.openSession(true), await client.openSession(true)];
    expect(await client.sendRequest("/sessions", {})).toMatchObject({ code: 429, body: { reason: "full" } });
    await client.sendMove(id, 1, REJECT);
    expect((await client.sendRequest("/sessions", {})).code).toBe(200);
  });

  test("a session expires after the idle timeout, and then only answers retries", async () => {
    useFakeClock();
    const { client } = await startService({ idle: 60, maxSessions: 2 });
    const [idle, busy] = [await client.openSession(), await client.openSession()];
    const reply = await client.sendMove(idle, 0, PROPOSAL);
    vi.setSystemTime(Date.now() + 59_000);
    await client.readSession(idle);
    await client.sendMove(busy, 0, PROPOSAL);
    vi.setSystemTime(Date.now() + 2_000);
    expect(await client.sendMove(idle, 2, ACCEPT)).toMatchObject({ code: 409, body: { reason: "ended" } });
    expect(await client.sendMove(idle, 0, PROPOSAL)).toEqual(reply);
    expect((await client.readSession(idle)).status).toBe("expired");
    expect((await client.readSession(busy)).status).toBe("running");
    expect((await client.sendRequest("/sessions", {})).code).toBe(200);
  });

  test.each([{ idle: 0 }, { maxSessions: 0.5 }, { data: "" }, { rounds: 7 }])(
    "%o is refused",
    async (options) => {
      await expect(startService(options)).rejects.toMatchObject({ name: "InputError" });
    },
  );
});

test("the OpenAPI description matches the routes, their answers and the attributes", async () => {
  const { app, client, operator } = await startService({
    policy: { ...jobPolicy, table: [] },
    scenario: job,
  });
  const { paths, components } = await client.requestJson("/openapi.json");
  const described = Object.entries(paths).flatMap(([path, item]) =>
    Object.keys(Object(item)).map((method) => `${method.toUpperCase()} ${path.replace("{id}", ":id")}`),
  );
  const routes = app.routes
    .filter(({ method }) => method !== "ALL")
    .map(({ method, path }) => `${method} ${path}`);
  expect(new Set(described)).toEqual(new Set(routes));

  const matchesSchema = (bodyDefinition: { content: Record<string, { schema: object }> }, body: unknown) => {
    const text = JSON.stringify({
      ...bodyDefinition.content["application/json"].schema,
      $defs: components.schemas,
    });
    return z.fromJSONSchema(JSON.parse(text.replaceAll("#/components/schemas/", "#/$defs/"))).safeParse(body)
      .success;
  };
  const opened = await client.sendRequest("/sessions", { opens: true });
  const { id, move } = opened.body;
  const createCounterOffer = (changes: object) => ({
    primitive: "ModifReq",
    object: { ...move.object, ...changes },
    turn: 1,
  });
  const moves = paths["/sessions/{id}/moves"].post;
  for (const changes of [{ role: "chef" }, { training: "none" }, { extra: 1 }, { "signing bonus": 3000 }]) {
    const { code, body } = await client.sendRequest(`/sessions/${id}/moves`, createCounterOffer(changes));
    expect(matchesSchema(moves.requestBody, createCounterOffer(changes))).toBe(code === 200);
    expect(matchesSchema(moves.responses[code], body)).toBe(true);
  }
  expect(matchesSchema(paths["/sessions"].post.responses[200], opened.body)).toBe(true);
  for (const path of Object.keys(paths)
    .filter((path) => !path.includes("counterparts"))
    .filter((path) => paths[path].get?.responses[200].content["application/json"]?.schema))
    expect(
      matchesSchema(paths[path].get.responses[200], await operator.requestJson(path.replace("{id}", id))),
      path,
    ).toBe(true);
});
