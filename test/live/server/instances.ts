import { expect, test } from "vitest";
import { LiveAgent } from "../../../live/index.ts";
import type { ServiceOptions } from "../../../live/server/index.ts";
import { createOffer } from "../fixtures.ts";
import { ACCEPT, POLICY, PROPOSAL, REJECT, SCENARIO, startService, useFakeClock } from "./fixtures.ts";

/** Defines the tests of two instances on one database. @param createData Returns an empty database's location. */
export function defineInstanceTests(createData: () => string | Promise<string>): void {
  async function startInstances(options: Partial<ServiceOptions> = {}) {
    const sharedOptions = { data: await createData(), sharedData: true, ...options };
    const [first, second] = await Promise.all([startService(sharedOptions), startService(sharedOptions)]);
    return { first, second, restart: () => startService(sharedOptions) };
  }

  test("a session continues on either instance, whose cached copy may be stale", async () => {
    const { first, second } = await startInstances();
    const id = await first.client.openSession();
    const reply = await second.client.sendMove(id, 0, PROPOSAL);
    expect(await first.client.sendMove(id, 0, PROPOSAL)).toEqual(reply);
    expect((await first.client.sendMove(id, 2, createOffer(1))).code).toBe(200);
    expect((await second.client.sendMove(id, 2, ACCEPT)).body.reason).toBe("turn-taken");
    expect((await second.client.sendMove(id, 4, ACCEPT)).body).toEqual({ status: "deal" });
    expect((await first.client.sendMove(id, 4, REJECT)).body.reason).toBe("turn-taken");
    expect((await first.client.readSession(id)).moves).toHaveLength(5);
    expect((await first.client.sendRequest("/sessions/%00")).code).toBe(404);
  });

  test("of concurrent moves for a turn, one is applied; its duplicates get its reply, and the others get 409", async () => {
    const { first, second } = await startInstances();
    const id = await first.client.openSession();
    const proposals = [0, 1, 1, 0, 2, 2].map((slices) => createOffer(slices, "Propose"));
    const responses = await Promise.all(
      proposals.map((move, i) => [first, second][i % 2].client.sendMove(id, 0, move)),
    );
    const { moves } = await first.client.readSession(id);
    expect(moves).toHaveLength(2);
    for (const [i, { code, body }] of responses.entries()) {
      const isStored = proposals[i].object?.slices === moves[0].object?.slices;
      expect([code, body.move]).toEqual(isStored ? [200, moves[1]] : [409, undefined]);
    }
    const stats = await Promise.all(
      [first, second].map(({ operator }) => operator.requestJson("/operator/stats")),
    );
    expect([stats[0].moves + stats[1].moves, stats[0].decisions + stats[1].decisions]).toEqual([1, 1]);
  });

  test("concurrent requests with one idempotency key open one session, which is listed by its reference", async () => {
    const { first, second } = await startInstances();
    const request = { walkAway: 0.5, reference: "PO 7'; --", idempotencyKey: "key", opens: true };
    const responses = await Promise.all(
      [first, second, first, second].map(({ operator }) =>
        operator.requestJson("/operator/sessions", request),
      ),
    );
    expect(responses).toEqual(Array(4).fill(responses[0]));
    await first.client.openSession();
    expect(await second.operator.requestJson("/operator/stats")).toMatchObject({ running: 2 });
    const { sessions } = await second.operator.requestJson(
      `/operator/sessions?reference=${encodeURIComponent(request.reference)}`,
    );
    expect(sessions).toMatchObject([{ id: responses[0].id, reference: request.reference }]);
  });

  test("both instances learn from each session once, whether it ends by a retried move or expires", async () => {
    const clock = useFakeClock();
    const { first, second, restart } = await startInstances({ policy: POLICY, learn: true, idle: 60 });
    const agent = new LiveAgent(POLICY, SCENARIO, { learn: true });
    for (let slices = 0; slices < 4; slices++) {
      const id = await first.client.openSession();
      const session = agent.open();
      const proposal = createOffer(slices, "Propose");
      expect((await second.client.sendMove(id, 0, proposal)).body).toEqual({ ...session.receive(proposal) });
      if (slices % 2 === 0) {
        session.receive(ACCEPT);
        await Promise.all([first, second].map(({ client }) => client.sendMove(id, 2, ACCEPT)));
      } else {
        session.expire();
        clock.setSystemTime(Date.now() + 61_000);
        await Promise.all([first, second].map(({ client }) => client.readSession(id)));
      }
      for (const { operator } of [first, second])
        expect((await operator.requestJson("/operator/stats")).learned).toBe(slices + 1);
    }
    expect(agent.toPolicy().table).not.toEqual(POLICY.table);
    for (const { operator } of [first, second, await restart()]) {
      const policy = await operator.requestJson("/operator/policy");
      expect(new LiveAgent(policy, SCENARIO).toPolicy().table).toEqual(agent.toPolicy().table);
      expect(await operator.requestJson("/operator/stats")).toMatchObject({ running: 0, ended: 4, deals: 2 });
    }
  });
}
