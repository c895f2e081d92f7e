import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { OffersGame } from "../../../envs/offers/game.ts";
import { OfferSearch } from "../../../src/negotiators/offer-search.ts";
import { getMinUtility } from "../../../src/negotiators/tactics.ts";
import { WeightedFrequencyModel } from "../../../src/opponent-models/weighted-frequency-model.ts";
import { playableScenarios } from "../../envs/fixtures.ts";
import { createTableScenario } from "../../policies/heuristic/offers/script.ts";
import { createSeededParameters } from "../arbitraries.ts";

/** `shape` has no utility for the first side, so only the opponent's offers distinguish its values. */
const scenario = createTableScenario({ price: [0, 0.5, 1], shape: [0, 0, 0] });

describe("WeightedFrequencyModel", () => {
  const { utility, index, space } = new OffersGame(scenario, 5).view(0);
  const estimateUtility = (model: WeightedFrequencyModel, price: number, shape: number) =>
    model.estimate(space.parseOutcome({ price, shape }));

  test("assumes opposed preferences before the first offer, and again after a reset", () => {
    const model = new WeightedFrequencyModel(utility, index);
    const priorEstimates = [0, 1, 2].map((price) => estimateUtility(model, price, 0));
    expect(priorEstimates[0]).toBeGreaterThan(priorEstimates[1]);
    expect(priorEstimates[1]).toBeGreaterThan(priorEstimates[2]);
    model.observe(space.parseOutcome({ price: 2, shape: 0 }));
    expect(estimateUtility(model, 2, 0)).toBeGreaterThan(priorEstimates[2]);
    model.reset();
    expect([0, 1, 2].map((price) => estimateUtility(model, price, 0))).toEqual(priorEstimates);
  });

  test("rates offered values higher, earlier offers most, within [0, 1]", () => {
    const model = new WeightedFrequencyModel(utility, index);
    for (const shape of [2, 0]) model.observe(space.parseOutcome({ price: 0, shape }));
    const estimates = [2, 0, 1].map((shape) => estimateUtility(model, 0, shape));
    const bounded = [1 + 1e-9, ...estimates, 0];
    expect(bounded.filter((value, i) => value >= bounded[i - 1])).toEqual([]);
  });
});

describe("the offer search", () => {
  test.each([0, 1, 2])("offers the opponent's requested shape %d, which costs no utility", (shape) => {
    const game = new OffersGame(scenario, 5);
    const search = new OfferSearch(game.view(0));
    game.reset({ opener: 1 });
    search.reset();
    game.step({ primitive: "Propose", object: { price: 0, shape } });
    search.setTarget(1);
    expect(search.selectOffer(false).toJSON()).toEqual({ price: 2, shape });
  });

  test("never offers less than its target or its reservation value", async () => {
    const fraction = fc.oneof(fc.constantFrom(0, 1), fc.double({ min: 0, max: 1, noNaN: true }));
    const turns = fc.array(fc.tuple(fraction, fc.nat(), fc.boolean()), { minLength: 5, maxLength: 20 });
    const property = fc.property(playableScenarios, turns, (testScenario, script) => {
      const game = new OffersGame(testScenario, 40);
      const view = game.view(0);
      const { index, utility, reservation } = view;
      const search = new OfferSearch(view);
      game.reset({ opener: 1 });
      search.reset();
      for (const [conceded, rank, preferUntried] of script) {
        const target = index.best - conceded * (index.best - getMinUtility(view));
        game.step(game.view(1).offer(index.outcomeAt(rank % index.size)));
        search.setTarget(target);
        const offer = search.selectOffer(preferUntried);
        expect(utility.of(offer)).toBeGreaterThanOrEqual(Math.max(reservation, target - 1e-9));
        expect(game.step(view.offer(offer))).toBeUndefined();
      }
    });
    await fc.assert(property, createSeededParameters());
  });
});

test("a view's histories hold the last, the best and the distinct offers of this session alone", () => {
  const game = new OffersGame(scenario, 5);
  const { received } = game.view(1);
  game.reset();
  for (const [price, shape] of [
    [1, 0],
    [2, 1],
    [2, 2],
    [1, 0],
  ]) {
    game.step(game.view(0).offer({ price, shape }));
    game.step(game.view(1).offer({ price: 0, shape: 0 }));
  }
  expect([received.count, received.distinct, received.lastUtility, received.bestUtility]).toEqual([
    4, 3, 0.5, 1,
  ]);
  expect(received.best?.toJSON()).toEqual({ price: 2, shape: 1 });
  game.reset();
  expect([received.count, received.distinct, received.last, received.best]).toEqual([
    0,
    0,
    undefined,
    undefined,
  ]);
});
