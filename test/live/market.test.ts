import { expect, test } from "vitest";
import { NEGOTIATOR } from "../../envs/market/model/messages.ts";
import { LiveAgent } from "../../live/index.ts";
import { extractNegotiatorSide, IllegalMove, MarketAgent, type MarketMove } from "../../live/market/index.ts";
import { ARGUMENTS } from "../../src/persuasion/arguments.ts";
import { train } from "../../training/commands/train.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import { trainPolicy } from "./fixtures.ts";
import { loadMarketScenario, simulateRun } from "./market-runs.ts";

const scenario = await loadMarketScenario("flour-mill");
const [policy] = (await train({ env: "market", episodes: 600, sessions: 1, workers: 1, save: false }))
  .policies;
const allowThreats = new MarketAgent(policy, scenario).threats;
const agent = new MarketAgent(policy, JSON.parse(JSON.stringify(extractNegotiatorSide(scenario))), {
  allowThreats,
});

test("MarketAgent makes the moves of training from its own side only, with and without resuming", async () => {
  const sentPrimitives = new Set<string>();
  for (let seed = 0; seed < 12; seed++) {
    const { game, moves, receivedMessages } = await simulateRun(policy, "flour-mill", seed);
    let run = agent.open();
    for (const [i, message] of receivedMessages.entries()) {
      if (i % 25 === seed) run = agent.resume(JSON.parse(JSON.stringify(run)));
      for (const { primitive } of run.receive(message)) sentPrimitives.add(primitive);
    }
    expect(run.moves).toMatchObject(moves);
    expect([run.status, run.payoff]).toEqual(["closed", game.payoff(NEGOTIATOR)]);
    expect(run.ledger.accounts.map(({ partner, own }) => [partner, own.promiseCredibility])).toEqual(
      [...game.marketState.ledger.accounts].map(([name, { reputation: conduct }]) => [
        name,
        conduct[0].promiseCredibility,
      ]),
    );
  }
  expect(ARGUMENTS.filter((kind) => sentPrimitives.has(kind)).length).toBeGreaterThan(2);
});

test("the negotiator's side contains no partner data", () => {
  expect(JSON.stringify(extractNegotiatorSide(scenario))).not.toMatch(/timid|large firm|Porter/);
});

test("each run has its own ledger, which records a partner's promise", () => {
  const [run, other] = [agent.open(), agent.open()];
  const [{ object }] = run.receive({ primitive: "Introduce", agents: ["Newcomer"] });
  const [reply] = run.receive({ primitive: "Promise", object, about: "haulage", due: 2 });
  if (reply.primitive !== "Accept") run.receive({ primitive: "Accept" });
  const debt = { debtor: "Newcomer", creditor: "Mill", about: "haulage", due: 2 };
  expect(other.ledger.debts).not.toContainEqual(debt);
  expect(run.ledger.debts).toContainEqual(debt);
});

test("a run explains each move that was not forced", async () => {
  const run = agent.open();
  const { receivedMessages } = await simulateRun(policy, "flour-mill", 0);
  for (const message of receivedMessages.slice(0, 30)) run.receive(message);
  const before = run.toJSON();
  expect(run.explain(0)).toBeUndefined();
  expect(run.explain(2)?.action).toMatch(/^propose to/);
  const turn = run.moves.findIndex(({ about }, index) => index > 2 && index % 2 === 0 && about !== undefined);
  expect(run.explain(turn)).toMatchObject({ action: run.moves[turn].primitive, held: false });
  expect(run.toJSON()).toEqual(before);
});

test.each([
  null,
  { primitive: "Accept" },
  { primitive: "Introduce" },
  { primitive: "Introduce", agents: ["A", "A"] },
  { primitive: "Introduce", agents: ["A", "B", "C", "D"] },
])("%j is rejected as the first reply, and leaves the run unchanged", (message) => {
  const run = agent.open();
  expect(() => run.receive(message as MarketMove)).toThrow(IllegalMove);
  expect(run.toJSON()).toEqual(agent.open().toJSON());
});

test("an altered state and a policy for another environment are rejected", () => {
  const run = agent.open();
  run.receive({ primitive: "Introduce", agents: ["Carter"] });
  const altered = JSON.parse(JSON.stringify(run).replace("Carter", "Wain"));
  expect(agent.open().toJSON().format).toBe("negotiation-gym/market-session");
  expect(() => agent.resume(altered)).toThrow("data was altered");
  expect(() => new MarketAgent(trainPolicy(createPieScenario(), { episodes: 5 }), scenario)).toThrow(
    'environment is "offers-v1"',
  );
  expect(() => new LiveAgent(policy, createPieScenario())).toThrow("negotiation-gym/live/market");
});
