import { expect, test } from "vitest";
import { PersuasionAgent } from "../../../live/persuasion/index.ts";
import { train } from "../../../training/commands/train.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";
import { preferAction } from "../prefer-action.ts";
import type { Client } from "./client.ts";
import { ACCEPT, REJECT, startService } from "./fixtures.ts";

const { scenario } = await loadScenario("used-car");
const options = {
  env: "persuasion",
  rounds: 8,
  episodes: 600,
  sessions: 1,
  save: false,
  opponents: "boulware",
};
const [policy] = (await train(options)).policies;
const { opening } = new PersuasionAgent(policy, scenario, { side: "buyer" }).open({ opens: true });
const LOW_OFFER = { primitive: "ModifReq", object: opening?.object };

/** Answers with a low offer until the agent sends an argument. Returns a function that then ends the session. */
async function playUntilArgument(client: Client, operator: Client, counterpart?: string) {
  let { id, token, move } = await operator.requestJson("/operator/sessions", { opens: true, counterpart });
  let turn = 1;
  for (; move?.object !== undefined && move.about === undefined; turn += 2)
    ({ move } = (await client.withToken(token).sendMove(id, turn, LOW_OFFER)).body);
  const sendLastMove = (sender: Client, lastMove: object) =>
    sender.withToken(token).sendMove(id, turn, lastMove);
  return { id, argument: move, sendLastMove };
}

/** Defines the tests of the ledger. @param createData Returns an empty database's location. */
export function defineLedgerTests(createData: () => string | Promise<string>): void {
  const startInstance = (data: string, labels: string[], allowThreats?: string[]) =>
    startService({
      policy: preferAction(policy, ...labels, "hold"),
      scenario,
      side: "dealer",
      data,
      sharedData: true,
      allowThreats,
    });

  test("a promise becomes one obligation, which the next session knows and the operator settles once", async () => {
    const data = await createData();
    const [first, second] = [await startInstance(data, ["Promise"]), await startInstance(data, ["Promise"])];
    const { id, argument, sendLastMove } = await playUntilArgument(first.client, first.operator, "Ann & Co");
    const lastMove = { ...ACCEPT, reaction: "persuaded" };
    for (const { body } of await Promise.all(
      [first, second].map(({ client }) => sendLastMove(client, lastMove)),
    ))
      expect(body).toEqual({ status: "deal" });
    const { operator } = second;
    const { obligations } = await operator.requestJson("/operator/obligations?counterpart=Ann%20%26%20Co");
    const obligation = { debtor: "own", kind: "promise", about: argument.about };
    expect(obligations).toMatchObject([{ ...obligation, session: id, counterpart: "Ann & Co" }]);
    const next = await operator.requestJson("/operator/sessions", { counterpart: "Ann & Co" });
    expect((await operator.requestJson(`/operator/sessions/${next.id}`)).terms.accounts).toMatchObject({
      "Ann & Co": { obligations: [obligation], own: { argumentCount: 1 } },
    });

    const path = `/operator/obligations/${obligations[0].id}/settlement`;
    await Promise.all([first, second].map((instance) => instance.operator.requestJson(path, { kept: true })));
    expect((await operator.sendRequest(path, { kept: false })).code).toBe(409);
    expect((await operator.sendRequest("/operator/obligations/none/settlement", { kept: true })).code).toBe(
      404,
    );
    expect(await operator.requestJson("/operator/counterparts/Ann%20%26%20Co")).toMatchObject({
      own: { promisesKept: 1, promisesBroken: 0 },
      obligations: [],
    });
  });

  test("concurrent sessions with one counterpart all count, also after the record is compacted", async () => {
    const { client, operator } = await startInstance(await createData(), ["Promise"]);
    const sessions = await Promise.all(
      Array.from({ length: 22 }, () => playUntilArgument(client, operator, "ann")),
    );
    await Promise.all(sessions.map(({ sendLastMove }) => sendLastMove(client, REJECT)));
    for (let readCount = 0; readCount < 2; readCount++)
      expect((await operator.requestJson("/operator/counterparts/ann")).own.argumentCount).toBe(22);
  });

  test("only an allowed threat is made, and a defied one is listed even without a counterpart id", async () => {
    const labels = ["ThreatDo", "ThreatForbid"];
    const data = await createData();
    const { threats } = new PersuasionAgent(policy, scenario, { side: "dealer" });
    const silent = await startInstance(data, labels);
    expect((await playUntilArgument(silent.client, silent.operator)).argument?.about).toBeUndefined();
    const { client, operator } = await startInstance(data, labels, [...threats]);
    const { argument, sendLastMove } = await playUntilArgument(client, operator);
    await sendLastMove(client, REJECT);
    expect((await operator.requestJson("/operator/obligations")).obligations).toMatchObject([
      { kind: "threat", about: argument.about, counterpart: null },
    ]);
  });
}
