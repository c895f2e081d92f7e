import { describe, expect, test, vi } from "vitest";
import { createTemporaryDirectoryFactory } from "../../training/fixtures.ts";
import type { Client } from "./client.ts";
import { ACCEPT, DISK_FULL, REJECT, spyOnCommits, startService, useFakeClock } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();

async function playSession(client: Client, lastMove: object): Promise<string> {
  const id = await client.openSession(true);
  await client.requestJson(`/sessions/${id}/moves`, { ...lastMove, turn: 1 });
  return id;
}

async function listIds(operator: Client, query = ""): Promise<string[]> {
  const { sessions } = await operator.requestJson(`/operator/sessions?${query}`);
  return sessions.map(({ id }: { id: string }) => id).sort();
}

function deleteSession(operator: Client, id: string) {
  return operator.sendRequest(`/operator/sessions/${id}`, undefined, "DELETE");
}

describe.each(["in memory", "with a data directory"])("%s", (storage) => {
  const getOptions = () => ({ data: storage === "in memory" ? undefined : createDirectory() });

  test("deals outlive idle and maxSessions, and only the latest other sessions are kept", async () => {
    useFakeClock();
    const { client, operator } = await startService({ ...getOptions(), idle: 2, maxSessions: 2 });
    const dealIds = [];
    for (let index = 0; index < 6; index++) {
      dealIds.push(await playSession(client, ACCEPT));
      await playSession(client, REJECT);
    }
    const idleId = await client.openSession();
    await vi.advanceTimersByTimeAsync(60_000);
    await expect
      .poll(() => operator.requestJson("/operator/stats"), { interval: 5 })
      .toMatchObject({ running: 0, ended: 8 });
    for (const id of dealIds) expect((await client.readSession(id)).status).toBe("deal");
    expect(await listIds(operator, "status=deal")).toEqual(dealIds.sort());
    expect(await listIds(operator, "status=expired")).toEqual([idleId]);
  });

  test("maxDeals refuses new sessions until the operator deletes a deal", async () => {
    const { client, operator, logLines } = await startService({ ...getOptions(), maxDeals: 2 });
    const runningId = await client.openSession(true);
    const dealIds = [await playSession(client, ACCEPT), await playSession(client, ACCEPT)];
    for (let attempt = 0; attempt < 2; attempt++)
      expect(await client.sendRequest("/sessions", {})).toMatchObject({
        code: 429,
        body: { reason: "full" },
      });
    expect(logLines).toEqual([expect.stringMatching(/2 deals are stored, and maxDeals is 2.*DELETE/)]);
    expect((await deleteSession(operator, runningId)).code).toBe(409);
    expect((await client.sendMove(runningId, 1, ACCEPT)).body).toEqual({ status: "deal" });
    for (const id of dealIds) expect(await deleteSession(operator, id)).toEqual({ code: 200, body: { id } });
    expect((await deleteSession(operator, dealIds[0])).code).toBe(404);
    expect(await operator.requestJson("/operator/stats")).toMatchObject({ ended: 1, deals: 1 });
    expect((await client.sendRequest("/sessions", {})).code).toBe(200);
  });
});

test("deals and deletions survive restarts, under lower limits too", async () => {
  useFakeClock();
  const data = createDirectory();
  const { client, operator, close } = await startService({ data });
  const dealIds = [];
  for (let index = 0; index < 4; index++) dealIds.push(await playSession(client, ACCEPT));
  await deleteSession(operator, dealIds[0]);
  spyOnCommits().mockRejectedValueOnce(DISK_FULL);
  expect((await deleteSession(operator, dealIds[1])).code).toBe(503);
  await close();
  for (let restart = 0; restart < 2; restart++) {
    vi.advanceTimersByTime(10 * 86_400_000);
    const restarted = await startService({ data, idle: 1, maxSessions: 1, maxDeals: 1 });
    expect(await listIds(restarted.operator, "status=deal")).toEqual(dealIds.slice(1).sort());
    await restarted.close();
  }
});

describe("GET /operator/sessions", () => {
  test("filters by status", async () => {
    useFakeClock();
    const { client, operator } = await startService();
    const ids = {
      running: await client.openSession(),
      deal: await playSession(client, ACCEPT),
      walkaway: await playSession(client, REJECT),
    };
    const results = {
      deal: { payoff: 1, noDealPayoff: 0.35, deal: { slices: 10 } },
      walkaway: { payoff: 0.35, noDealPayoff: 0.35 },
    };
    for (const [status, id] of Object.entries(ids)) {
      const sessions = [{ id, status, updatedAt: new Date().toISOString(), ...results[status] }];
      expect(await operator.requestJson(`/operator/sessions?status=${status}`)).toEqual({
        sessions,
        next: null,
      });
    }
    expect(await listIds(operator, "status=deadline")).toEqual([]);
  });

  test("returns each deal once, oldest first, while earlier pages are deleted", async () => {
    useFakeClock();
    const { client, operator } = await startService();
    const expectedIds = [];
    for (let group = 0; group < 3; group++) {
      vi.advanceTimersByTime(1);
      expectedIds.push(...(await Promise.all([1, 2, 3, 4].map(() => playSession(client, ACCEPT)))).sort());
    }
    const pages: string[][] = [];
    for (let cursor: string | null = ""; cursor !== null;) {
      const { sessions, next } = await operator.requestJson(
        `/operator/sessions?status=deal&limit=3${cursor}`,
      );
      pages.push(sessions.map(({ id }: { id: string }) => id));
      for (const { id } of sessions) await deleteSession(operator, id);
      cursor = next && `&cursor=${next}`;
    }
    expect(pages.flat()).toEqual(expectedIds);
    expect(pages).toHaveLength(4);
  });

  test.each(["status=closed", "limit=0", "limit=1001", "limit=x", "cursor=x", "state=deal"])(
    "rejects %s and names the parameter",
    async (query) => {
      const { code, body } = await (await startService()).operator.sendRequest(`/operator/sessions?${query}`);
      expect([code, body.error]).toEqual([400, expect.stringContaining(query.split("=")[0])]);
    },
  );
});
