import { onTestFinished, vi } from "vitest";
import { openService, type ServiceOptions } from "../../../live/server/index.ts";
import { SqliteDatabase } from "../../../live/server/storage/sqlite-database.ts";
import { createPieScenario } from "../../envs/fixtures.ts";
import { createOffer, trainPolicy } from "../fixtures.ts";
import { Client } from "./client.ts";

export const SCENARIO = createPieScenario([0.35, 0.1]);
export const POLICY = trainPolicy(SCENARIO);
/** A policy with an empty table, so the fallback decides: it rejects low offers until the last rounds. */
export const EMPTY_POLICY = { ...POLICY, table: [] };
export const OPERATOR_TOKEN = "operator-secret";

export const PROPOSAL = createOffer(0, "Propose");
export const ACCEPT = { primitive: "Accept" };
export const REJECT = { primitive: "Reject" };

/** Opens a service that is closed when the test ends. */
export async function startService(options: Partial<ServiceOptions> = {}) {
  const logLines: string[] = [];
  const appendLogLine = (line: string) => logLines.push(line);
  const service = await openService({
    policy: EMPTY_POLICY,
    scenario: SCENARIO,
    operatorToken: OPERATOR_TOKEN,
    log: appendLogLine,
    ...options,
  });
  onTestFinished(service.close);
  const client = new Client(service.app.request);
  return { ...service, logLines, client, operator: client.withToken(OPERATOR_TOKEN) };
}

/** Spies on every SQLite transaction. */
export function spyOnCommits() {
  const spy = vi.spyOn(SqliteDatabase.prototype, "commitWrites");
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** Fakes the date and the server's maintenance timer until the test ends. */
export function useFakeClock() {
  onTestFinished(() => void vi.useRealTimers());
  return vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
}

export const DISK_FULL = Object.assign(new Error("ENOSPC: no space left on device, '/secret/path'"), {
  code: "ENOSPC",
});
