import { expect, test } from "vitest";
import { LiveAgent } from "../../../live/index.ts";
import { checkCredentials } from "../../../live/server/auth.ts";
import { createTemporaryDirectoryFactory, readDirectoryContents } from "../../training/fixtures.ts";
import { createOffer } from "../fixtures.ts";
import { ACCEPT, EMPTY_POLICY, OPERATOR_TOKEN, PROPOSAL, SCENARIO, startService } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const TOKEN = "counterpart-secret";

test("every route except /health requires its own token, and rejects the other token", async () => {
  const { app, client, operator } = await startService({ token: TOKEN });
  const counterpart = client.withToken(TOKEN);
  const id = await counterpart.openSession();
  const unauthorizedClients = [
    client,
    client.withToken(`${TOKEN}x`),
    client.withToken(TOKEN.slice(1)),
    client.withHeaders({ authorization: TOKEN }),
  ];
  for (const { method, path } of app.routes.filter(
    ({ method, path }) => method !== "ALL" && path !== "/health",
  )) {
    const [authorizedClient, otherRoleClient] = /^\/(operator|metrics)/.test(path)
      ? [operator, counterpart]
      : [counterpart, operator];
    const request = [path.replace(":id", id), method === "POST" ? {} : undefined, method] as const;
    for (const caller of [...unauthorizedClients, otherRoleClient])
      expect((await caller.sendRequest(...request)).code, path).toBe(401);
    expect((await authorizedClient.sendRequest(...request)).code, path).not.toBe(401);
  }
  expect(await client.requestJson("/health")).toEqual({ status: "ok" });
});

test("the operator's routes need their token on loopback too, and do not exist without one", async () => {
  expect((await (await startService()).client.sendRequest("/operator/stats")).code).toBe(401);
  const { client, operator } = await startService({ operatorToken: undefined });
  expect((await operator.sendRequest("/operator/policy")).code).toBe(404);
  expect(Object.keys((await client.requestJson("/openapi.json")).paths).join()).not.toContain("operator");
});

test.each([
  [{ host: "localhost:8080" }, 200],
  [{ host: "[::1]:8080" }, 200],
  [{ host: "127.0.0.1:8080", origin: "http://127.0.0.1:8080" }, 200],
  [{ host: "shop.example:8080" }, 403],
  [{ host: "127.0.0.1.shop.example" }, 403],
  [{ host: "localhost:8080", origin: "https://shop.example" }, 403],
  [{ host: "localhost:8080", origin: "http://localhost:3000" }, 403],
  [{ host: "localhost:8080", origin: "null" }, 403],
])("without a token, the headers %o get a %i", async (headers, code) => {
  const { client } = await startService();
  expect((await client.withHeaders(headers).sendRequest("/sessions", {})).code).toBe(code);
});

test("insecure credentials are rejected, and the error omits the token", () => {
  for (const host of ["0.0.0.0", "::", "", "127.shop.example"])
    expect(() => checkCredentials({ operatorToken: OPERATOR_TOKEN }, host)).toThrow(/needs a token/);
  expect(() => checkCredentials({ token: TOKEN }, "0.0.0.0")).not.toThrow();
  expect(() => checkCredentials({ token: TOKEN, operatorToken: TOKEN })).toThrow(
    /^the operator token must differ[a-z ]+$/,
  );
  for (const token of ["", "two words"])
    expect(() => checkCredentials({ token })).toThrow(
      /^the token must be printable ASCII without spaces, and not empty$/,
    );
});

test("only the operator sees limits and reasons, and no token is stored or logged", async () => {
  const data = createDirectory();
  const { client: anonymousClient, operator, logLines, close } = await startService({ token: TOKEN, data });
  const client = anonymousClient.withToken(TOKEN);
  const id = await client.openSession();
  const responses = [
    await client.sendMove(id, 0, PROPOSAL),
    await client.sendMove(id, 2, createOffer("many")),
    await client.sendMove(id, 2, ACCEPT),
    await client.readSession(id),
    await client.requestJson("/health"),
    (await client.requestJson("/openapi.json")).components,
  ];
  expect(JSON.stringify(responses)).not.toMatch(/0\.35|utility|reservation|explanation|payoff|fallback/);

  const session = new LiveAgent(EMPTY_POLICY, SCENARIO).open();
  const { explanation } = session.receive(PROPOSAL);
  expect(await operator.requestJson(`/operator/sessions/${id}`)).toMatchObject({
    payoff: 1,
    explanations: [explanation],
  });
  await close();
  expect(JSON.stringify([readDirectoryContents(data), logLines])).not.toMatch(/secret/);
});
