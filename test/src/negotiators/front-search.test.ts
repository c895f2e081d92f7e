import { expect, test } from "vitest";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { heuristic } from "../../../policies/heuristic/offers/index.ts";
import { FrontSearch } from "../../../src/negotiators/front-search.ts";
import { OfferSearch } from "../../../src/negotiators/offer-search.ts";
import { generateScenario, generateVariedScenario } from "../../../src/scenarios/generate.ts";

/** Plays `hardliner` on side 0 against `opponent`, so that side 0 has a history of offers. */
function playAgainstHardliner(scenario, opponent) {
  const game = new OffersGame(scenario, 40);
  new SessionRunner(game).runSession({ side: 0, order: 0 }, heuristic("hardliner"), heuristic(opponent), 1);
  return game;
}

function createSearch(Search, game) {
  const search = new Search(game.view(0));
  search.reset();
  return search;
}

test("an offer meets the target and the reservation value, and a lower target is never worse for the opponent", () => {
  for (let seed = 0; seed < 10; seed++) {
    const game = playAgainstHardliner(generateScenario({ seed, reservation: 0.5 }), "boulware");
    const search = createSearch(FrontSearch, game);
    let previousEstimate = -Infinity;
    for (const target of [1, 0.9, 0.8, 0.6, 0.2]) {
      const offer = search.setTarget(target);
      expect(game.view(0).utility.of(offer)).toBeGreaterThanOrEqual(Math.max(target, 0.5));
      expect(search.model.estimate(offer)).toBeGreaterThanOrEqual(previousEstimate - 1e-6);
      previousEstimate = search.model.estimate(offer);
    }
  }
});

test("untried offers are distinct and meet the target", () => {
  const game = playAgainstHardliner(generateScenario({ seed: 1, attributes: 5, values: 5 }), "hardliner");
  const search = createSearch(FrontSearch, game);
  const preferred = search.setTarget(0.7);
  const offers = Array.from({ length: 10 }, () => search.selectOffer(true));
  expect(offers[0]).toBe(preferred);
  expect(new Set(offers).size).toBe(10);
  expect(Math.min(...offers.map((offer) => game.view(0).utility.of(offer)))).toBeGreaterThanOrEqual(0.7);
  expect(search.selectOffer(false)).toBe(preferred);
});

test("its offers give the opponent more true utility than those of a search near the target", () => {
  let gain = 0;
  for (let seed = 1000; seed < 1020; seed++) {
    const game = playAgainstHardliner(generateVariedScenario(seed), "boulware-geniusweb");
    const [front, near] = [FrontSearch, OfferSearch].map((Search) =>
      game.view(1).utility.of(createSearch(Search, game).setTarget(0.75)),
    );
    gain += (front - near) / 20;
  }
  expect(gain).toBeGreaterThan(0.02);
});
