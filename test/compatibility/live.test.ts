import { expect, onTestFinished, test, vi } from "vitest";
import { exportPolicy, loadScenario } from "../../index.ts";
import { LiveAgent } from "../../live/index.ts";
import { MarketAgent } from "../../live/market/index.ts";
import { openService } from "../../live/server/index.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { copyFixture, getFixturePath, readFixture } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const policy = readFixture("policies/offers.json");
const scenario = readFixture("dealer.json");

test("an exported scenario loads from its file unchanged", async () => {
  const { format, version, ...expected } = scenario;
  expect((await loadScenario(getFixturePath("dealer.json"))).scenario).toEqual(expected);
});

test("an exported market side is exported again unchanged", async () => {
  const { text } = await exportPolicy(getFixturePath("policies/market.json"), {
    format: "scenario",
    scenario: getFixturePath("market-side.json"),
  });
  expect(JSON.parse(text)).toEqual(readFixture("market-side.json"));
});

test("LiveAgent replays stored sessions, saves them unchanged and continues the running ones", () => {
  const agent = new LiveAgent(policy, scenario);
  for (const { state, status, moves } of readFixture("offers-sessions.json")) {
    const session = agent.resume(state);
    expect({ status: session.status, moves: session.moves }).toEqual({ status, moves });
    expect(session.toJSON()).toEqual(state);
    if (status === "running") expect(session.receive({ primitive: "Accept" }).status).toBe("deal");
  }
});

test("MarketAgent replays a stored session with its ledger", () => {
  const { state, ...expected } = readFixture("market-session.json");
  const agent = new MarketAgent(readFixture("policies/market.json"), readFixture("market-side.json"));
  const { status, moves, ledger } = agent.resume(state);
  expect({ status, moves, ledger }).toEqual(expected);
});

test("the server restores its sessions and on-line learning, and continues a running session", async () => {
  const { savedAt, learned, sessions } = readFixture("server-sessions.json");
  vi.useFakeTimers({ now: savedAt, toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const data = copyFixture("server-data", createDirectory());
  const service = await openService({ policy, scenario, data, learn: true, operatorToken: "operator" });
  onTestFinished(service.close);
  const requestJson = async (path: string, body?: object) => {
    const init = { method: body ? "POST" : "GET", headers: { authorization: "Bearer operator" } };
    return (await service.app.request(path, { ...init, body: JSON.stringify(body) })).json();
  };

  for (const [id, expected] of Object.entries(sessions))
    expect(await requestJson(`/sessions/${id}`)).toEqual(expected);
  expect((await requestJson("/operator/policy")).training.online).toEqual(learned);
  const running = Object.keys(sessions).find((id) => sessions[id].status === "running");
  expect(await requestJson(`/sessions/${running}/moves`, { primitive: "Accept", turn: 1 })).toEqual({
    status: "deal",
  });
});
