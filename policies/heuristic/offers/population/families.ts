// The randomised opponents of `population`. A family fixes how the target falls; all share the other parts.
import type { OffersView } from "../../../../src/negotiators/offers-view.ts";
import type { OffersMessage } from "../../../../src/protocol/alternating-offers.ts";
import type { Random } from "../../../../src/random.ts";
import type { HeuristicEntry } from "../../heuristic-set.ts";
import { type ConcessionParameters, ParametricNegotiator, type StrategyParameters } from "./strategy.ts";

function drawLogUniform(random: Random, min: number, max: number): number {
  return min * (max / min) ** random.next();
}

/** Draws uniformly from [min, max) with `probability`, and otherwise returns `otherwise`. */
function drawOptional(random: Random, probability: number, min: number, max: number, otherwise = 0): number {
  return random.next() < probability ? random.nextUniform(min, max) : otherwise;
}

/** Draws the parts that are independent of the concession: offer selection, acceptance, endgame and walking away. */
function drawParameters(random: Random, concession: Partial<ConcessionParameters>): StrategyParameters {
  const hasEndgame = random.next() < 0.65;
  return {
    start: concession.start ?? drawOptional(random, 0.4, 0.85, 1, 1),
    end: concession.end ?? 0,
    exponent: concession.exponent ?? 1,
    adaptation: concession.adaptation ?? 0,
    reciprocity: concession.reciprocity ?? 0,
    ranksPerOffer: concession.ranksPerOffer ?? 0,
    discountSensitivity: drawOptional(random, 0.6, 0.3, 1.2),
    bandWidth: random.pick([0, 0.05, 0.1, 1, 1]),
    sampleCount: random.pick([1, 1, 3, 6, 12]),
    noise: drawOptional(random, 0.25, 0, 0.08),
    returnsGoodOffers: random.next() < 0.4,
    returnTurnCount: random.next() < 0.3 ? random.pick([1, 1, 1, 2, 3, 4]) : 0,
    acceptanceMargin: drawOptional(random, 0.35, -0.08, 0.12),
    acceptanceLevel: drawOptional(random, 0.3, 0.75, 0.95, Infinity),
    endgameTime: hasEndgame ? random.pick([1, 1, 1, 0.99, 0.98, 0.97, 0.95, 0.9]) : Infinity,
    endgameThreshold: drawOptional(random, 0.5, 0.2, 0.75, -Infinity),
    endgameBestFraction: drawOptional(random, 0.2, 0.7, 1),
    walkAwayTime: drawOptional(random, 0.3, 0.05, 0.6, Infinity),
  };
}

function createFamily(
  name: string,
  weight: number,
  summary: string,
  drawConcession: (random: Random) => Partial<ConcessionParameters>,
): HeuristicEntry<OffersView, OffersMessage> {
  const drawAll = (random: Random): StrategyParameters => drawParameters(random, drawConcession(random));
  return {
    summary,
    isRandomised: true,
    factory: { name, weight, create: (view) => new ParametricNegotiator(view, drawAll) },
  };
}

/** The families. A league agent in `population` has weight 1. */
export const FAMILY_ENTRIES = [
  createFamily("random-late", 8, "a random curve that concedes late", (random) => ({
    exponent: drawLogUniform(random, 0.01, 0.4),
    end: drawOptional(random, 0.7, 0.2, 0.8),
  })),
  createFamily("random-steady", 5, "a random curve that concedes throughout", (random) => ({
    exponent: drawLogUniform(random, 0.3, 3),
    end: drawOptional(random, 0.85, 0.3, 0.8),
  })),
  createFamily("random-firm", 5, "stays above a random high level until its endgame", (random) => ({
    exponent: drawLogUniform(random, 0.05, 10),
    end: random.nextUniform(0.7, 1),
  })),
  createFamily("random-adaptive", 4, "concedes toward the best offer received", (random) => ({
    exponent: drawLogUniform(random, 0.03, 1),
    end: random.nextUniform(0.6, 1),
    adaptation: random.nextUniform(0.3, 1),
  })),
  createFamily("random-reciprocal", 3, "matches a random share of the other side's concession", (random) => ({
    exponent: drawLogUniform(random, 0.02, 0.5),
    end: random.nextUniform(0.5, 1),
    reciprocity: random.nextUniform(0.2, 1.2),
  })),
  createFamily("random-rank", 2, "concedes a random number of ranks for each new offer", (random) => ({
    start: 1,
    end: 1,
    ranksPerOffer: drawLogUniform(random, 0.7, 4),
  })),
];
