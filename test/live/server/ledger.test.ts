import { expect, test } from "vitest";
import { MarketAgent } from "../../../live/market/index.ts";
import { readFixture } from "../../compatibility/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../../training/fixtures.ts";
import { startService, useFakeClock } from "./fixtures.ts";
import { defineLedgerTests } from "./ledger.ts";

defineLedgerTests(createTemporaryDirectoryFactory());

test("a market run makes the moves of a MarketAgent, and is kept as a deal when it expires after one", async () => {
  const clock = useFakeClock();
  const [policy, scenario] = [readFixture("policies/market.json"), readFixture("market-side.json")];
  const { client, operator } = await startService({ policy, scenario, idle: 60 });
  const { id, token, move } = await operator.requestJson("/operator/sessions", {
    opens: true,
    counterpart: ["Carter"],
  });
  const counterpart = client.withToken(token);
  const run = new MarketAgent(policy, scenario).open();
  expect(move).toEqual(run.opening);
  for (const [index, message] of [
    { primitive: "Introduce", agents: ["Carter"] },
    { primitive: "Accept" },
  ].entries()) {
    const response = await counterpart.sendMove(id, 2 * index + 1, message);
    expect(response.body).toEqual({ move: run.receive(message)[0], status: "running" });
    expect(await counterpart.sendMove(id, 2 * index + 1, message)).toEqual(response);
  }
  expect((await counterpart.sendRequest("/openapi.json")).code).toBe(200);
  clock.setSystemTime(Date.now() + 61_000);
  expect((await operator.requestJson(`/operator/sessions/${id}`)).status).toBe("expired");
  expect((await operator.requestJson("/operator/sessions?status=deal")).sessions).toMatchObject([{ id }]);
  expect(await operator.requestJson("/operator/counterparts/Carter")).toEqual(run.accounts.Carter);
  expect(await operator.requestJson("/operator/transcripts")).toContain('"sessions":0');
});

test("a market scenario's debt is listed once, and only for a named counterpart", async () => {
  const [policy, scenario] = [readFixture("policies/market.json"), readFixture("market-side.json")];
  const [{ debtor, service }] = scenario.debts;
  const { client, operator } = await startService({ policy, scenario });
  for (const counterpart of [undefined, undefined, [debtor], [debtor]]) {
    const { id, token } = await operator.requestJson("/operator/sessions", { opens: true, counterpart });
    await client.withToken(token).sendMove(id, 1, { primitive: "Close" });
  }
  expect((await operator.requestJson("/operator/obligations")).obligations).toMatchObject([
    { counterpart: debtor, about: service },
  ]);
});

test("an agent of plain offers refuses a counterpart id and an argument's keys", async () => {
  const { client, operator } = await startService();
  expect((await operator.sendRequest("/operator/sessions", { counterpart: "ann" })).body.error).toContain(
    "persuasion",
  );
  const { body } = await client.sendMove(await client.openSession(true), 1, {
    primitive: "Accept",
    about: "x",
  });
  expect(body.error).toContain('unknown key "about"');
});
