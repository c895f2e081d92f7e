import { expect, test } from "vitest";
import { OffersGame } from "../../envs/offers/game.ts";
import { HeuristicAgent } from "../../live/heuristics.ts";
import { heuristic, LEAGUE } from "../../policies/heuristic/offers/index.ts";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { getMoves } from "./fixtures.ts";

const { scenario } = await loadScenario("used-car");
const NAMES = LEAGUE.entries.map(({ factory }) => factory.name);
const ROUNDS = 6;
const game = new OffersGame(scenario, ROUNDS);

/** Plays `name` as the dealer against `random` in the training game. */
function playTrainingSession(name: string, opens: boolean, seed: number) {
  game.reset({ seed, opener: Number(opens) });
  const negotiators = ["random", name].map((agentName, side) => heuristic(agentName).create(game.view(side)));
  for (const negotiator of negotiators) negotiator.reset?.();
  while (game.session.ending === undefined) game.step(negotiators[game.session.toMove].respond());
  return getMoves(game.session);
}

test.each(NAMES)("%s makes its training moves live, resumed at every move", (name) => {
  const agent = new HeuristicAgent(name, scenario, { side: "dealer", rounds: ROUNDS });
  for (const [seed, opens] of [true, false].entries()) {
    const moves = playTrainingSession(name, opens, seed);
    let session = agent.open({ opens, seed });
    while (session.status === "running") {
      const state = JSON.stringify(session);
      agent.open({ opens: true });
      session = agent.resume(JSON.parse(state));
      session.receive(moves[session.turns]);
    }
    expect(session.moves).toEqual(moves);
  }
});

test.each(NAMES)("%s answers offers off the grid with legal counter-offers", (name) => {
  const agent = new HeuristicAgent(name, scenario, { side: 2, rounds: ROUNDS });
  const session = agent.open({ opens: true, terms: { walkAway: 0 }, seed: 1 });
  while (session.status === "running") session.receive({ primitive: "ModifReq", object: { price: 12_001 } });
  expect(session.status).toBe("deadline");
  expect(
    session.moves
      .filter((_, turn) => turn % 2 === 0)
      .every(({ object }) => Number(object?.price) % 250 === 0),
  ).toBe(true);
});

test("a heuristic keeps to the terms of each session, and explains its moves", () => {
  const agent = new HeuristicAgent("conceder", scenario, { side: "dealer" });
  const session = agent.open({ opens: true, terms: { utility: "price - 8000", walkAway: 3000, rounds: 5 } });
  while (session.status === "running") session.receive({ primitive: "ModifReq", object: { price: 10_750 } });
  expect([session.status, session.turns, session.payoff]).toEqual(["deadline", 10, 3000]);
  expect(session.explain(8)).toMatchObject({ chosenBy: "heuristic", action: "conceder", utility: 3000 });
});

test("a heuristic rejects an unknown name, learning, and another heuristic's state", () => {
  const agent = new HeuristicAgent("linear", scenario);
  expect(() => new HeuristicAgent("bulware", scenario)).toThrow('did you mean "boulware"');
  expect(() => new HeuristicAgent("linear", scenario, { learn: true })).toThrow('"linear" is a heuristic');
  expect(() => agent.toPolicy()).toThrow('"linear" is a heuristic');
  expect(() => new HeuristicAgent("boulware", scenario).resume(agent.open().toJSON())).toThrow(
    "saved with other",
  );
});
