import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Seat } from "../../../envs/core/game.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { computeSeatUpperBound } from "../../../envs/offers/upper-bound.ts";
import { compose } from "../../../policies/heuristic/offers/compose.ts";
import { timeDependent } from "../../../policies/heuristic/offers/time-dependent.ts";
import { analyse } from "../../../src/analysis/analysis.ts";
import type { UtilityPair } from "../../../src/analysis/solutions.ts";
import type { OffersFactory } from "../../../src/negotiators/offers-view.ts";
import { canAccept } from "../../../src/negotiators/tactics.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../../src/protocol/alternating-offers.ts";
import { createPointScenario, createTenthsArbitrary } from "../../src/analysis/scenarios.ts";

/** Returns the best payoff over all continuations of `moves`, each played in the real game. */
function searchBestPayoff(
  game: OffersGame,
  seat: Seat,
  factory: OffersFactory,
  moves: OffersMessage[] = [],
): number {
  game.reset({ opener: game.getOpener(seat) });
  const opponent = factory.create(game.view(1 - seat.side));
  const pendingMoves = [...moves];
  while (game.session.ending === undefined) {
    const message = game.session.toMove === seat.side ? pendingMoves.shift() : opponent.respond();
    if (message === undefined) break;
    if (game.step(message) !== undefined) throw new Error("the search played an illegal move");
  }
  if (game.session.ending !== undefined) return game.payoff(seat.side);

  const view = game.view(seat.side);
  const offerCount = view.index.countAtLeast(view.reservation);
  const options = Array.from({ length: offerCount }, (_, rank) => view.offer(view.index.outcomeAt(rank)));
  if (canAccept(view)) options.push(ACCEPT);
  if (view.allows("Reject")) options.push(REJECT);
  return Math.max(...options.map((option) => searchBestPayoff(game, seat, factory, [...moves, option])));
}

function computeUpperBounds(game: OffersGame, opponent: OffersFactory): number[] {
  const analysis = analyse(game.preferences[0], game.preferences[1]);
  return game.seats.map((seat) => computeSeatUpperBound(game, analysis, seat, opponent));
}

const createConcedingOpponent = (exponent: number) =>
  compose("opponent", { offers: timeDependent(exponent) });

/** Offers outcomes in the order of `ranks`, so the opponent's demands can rise as well as fall. */
const createErraticOpponent = (ranks: readonly number[]) =>
  compose("opponent", {
    offers: (view) => ({
      plan: () => view.index.outcomeAt(ranks[view.round % ranks.length] % view.index.size),
    }),
  });

// With negative utilities, discounting rewards delay, so the ability to stall affects the bound.
test.each([
  ["gains", 0, 1],
  ["gains and losses", -1, 1],
  ["losses", -2, -1],
])("the upper bound equals the result of an exhaustive search, with %s", async (_, min, max) => {
  const utility = createTenthsArbitrary(min, max);
  const discount = fc.constantFrom(1, 0.9, 0.3);
  const cases = fc.record({
    points: fc.array(fc.tuple(utility, utility), { minLength: 1, maxLength: 4 }),
    reservations: fc.tuple(createTenthsArbitrary(min - 1, max), createTenthsArbitrary(min - 1, max)),
    discounts: fc.tuple(discount, discount),
    rounds: fc.integer({ min: 1, max: 4 }),
    opponent: fc.oneof(
      fc.constantFrom(0, 0.2, 1, 2, 20).map(createConcedingOpponent),
      fc.array(fc.nat(3), { minLength: 1 }).map(createErraticOpponent),
    ),
  });
  await fc.assert(
    fc.property(cases, ({ points, reservations, discounts, rounds, opponent }) => {
      const isPlayable = (side: number) =>
        points.some((point) => point[side] >= reservations[side]) &&
        points.some((point) => point[side] !== 0);
      fc.pre(isPlayable(0) && isPlayable(1));
      const game = new OffersGame(createPointScenario(points, reservations, discounts), rounds);
      const expected = game.seats.map((seat) => expect.closeTo(searchBestPayoff(game, seat, opponent), 12));
      expect(computeUpperBounds(game, opponent)).toEqual(expected);
    }),
    { numRuns: 500 },
  );
});

const PIE: UtilityPair[] = [0, 1, 2, 3, 4].map((quarters) => [quarters / 4, 1 - quarters / 4]);

test("the upper bound against a linear conceder is the utility of its last offer", () => {
  expect(computeUpperBounds(new OffersGame(createPointScenario(PIE), 3), createConcedingOpponent(1))).toEqual(
    [0.75, 0.75, 0.75, 0.75],
  );
});

test("the upper bound against a hardliner has the opener walk away later than the answerer", () => {
  const game = new OffersGame(createPointScenario(PIE, [0.5, 0.5], [0.5, 1]), 3);
  expect(computeUpperBounds(game, createConcedingOpponent(0))).toEqual([
    0.5 * 0.5 ** (2 / 4),
    0.5 * 0.5 ** (1 / 4),
    0.5,
    0.5,
  ]);
});

test("computeSeatUpperBound throws for an opponent that walks away", () => {
  const quitter: OffersFactory = { name: "quitter", create: () => ({ respond: () => REJECT }) };
  expect(() => computeUpperBounds(new OffersGame(createPointScenario(PIE), 3), quitter)).toThrow(
    'opponent "quitter" walks away',
  );
});
