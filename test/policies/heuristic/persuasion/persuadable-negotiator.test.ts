import { expect, test } from "vitest";
import { SessionRunner } from "../../../../envs/core/session-runner.ts";
import { PersuasionGame } from "../../../../envs/persuasion/game.ts";
import { heuristic } from "../../../../policies/heuristic/offers/index.ts";
import { createPersuadableFactory } from "../../../../policies/heuristic/persuasion/persuadable-negotiator.ts";
import { createOffer, createScenario, sendMessages } from "../../../envs/persuasion/fixtures.ts";

const createStranger = (strategy, options) =>
  createPersuadableFactory("stranger", {
    strategies: [heuristic(strategy)],
    argumentProbability: 0,
    historyProbability: 0,
    ...options,
  });

test.each(["linear", "micro", "tit-for-tat"])("a deaf, silent opponent makes the moves of %s", (strategy) => {
  const [expected, actual] = [heuristic(strategy), createStranger(strategy, { type: "deaf" })].map(
    (opponent) => {
      const game = new PersuasionGame(createScenario(), 10);
      return game.seats.map((seat) => {
        new SessionRunner(game).runSession(seat, heuristic("conceder"), opponent, 0);
        return game.dialogue();
      });
    },
  );
  expect(actual).toEqual(expected);
});

// The seller's plan is 100. A stranger's credibility is 0.5, and a first-round threat has the weight 1.
test.each([
  ["deaf", "Promise", "refer", "unmoved", 100],
  ["rational", "Promise", "refer", "persuaded", 100 - 30 * 0.5],
  ["reciprocal", "Promise", "refer", "persuaded", Math.ceil(100 - 30 * 1.5 * 0.5)],
  ["timid", "ThreatDo", "complain", "persuaded", Math.ceil(100 - 40 * 2 * 0.5 + 8 * 0.1)],
  ["spiteful", "ThreatDo", "complain", "offended", 100],
])("a %s seller answers a %s (%s) as %s, with the price %d", (type, primitive, about, reaction, price) => {
  const game = new PersuasionGame(createScenario(), 20);
  const runner = new SessionRunner(game);
  runner.startSession(1, 0);
  runner.assignNegotiator(1, createStranger("hardliner", { type }));
  runner.takeTurn();
  sendMessages(game, createOffer(20, { primitive, about }));
  runner.takeTurn();
  expect(JSON.parse(JSON.stringify(game.session.log[2]))).toEqual(createOffer(price, { reaction }));
});

test.each([
  [1, "walkaway"],
  [0, "deadline"],
])("an opponent with the reliability %d that threatens early ends in a %s", (reliability, ending) => {
  const game = new PersuasionGame(createScenario(), 30);
  const opponent = createStranger("hardliner", { reliability, argumentProbability: 1 });
  const endings = new Set();
  for (let seed = 0; seed < 10; seed++) {
    new SessionRunner(game).runSession({ side: 0, order: 0 }, heuristic("hardliner"), opponent, seed);
    if (game.dialogue().some(({ primitive, round }) => primitive === "ThreatDo" && round < 25))
      endings.add(game.session.ending);
  }
  expect([...endings]).toEqual([ending]);
});
