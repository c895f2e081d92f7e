import { describe, expect, test } from "vitest";
import { OffersGame } from "../../../../envs/offers/game.ts";
import {
  floorToCachedRank,
  OutcomeSampleCache,
} from "../../../../policies/heuristic/offers/search/outcome-sample-cache.ts";
import { Shortlist } from "../../../../policies/heuristic/offers/search/shortlist.ts";
import type { OpponentModel } from "../../../../src/opponent-models/frequency-model.ts";
import { createLinearScenario } from "./script.ts";

// Rank n is x = 1 - n / 100,000.
const view = new OffersGame(createLinearScenario(100_000), 1).view(0);
const createPeakedModel = (rank: number): OpponentModel => ({
  reset() {},
  observe() {},
  estimate: ({ codes }) => 1 - Math.abs(Math.round((1 - codes[0]) * 100_000) - rank) / 100_000,
});

describe("a shortlist", () => {
  test("holds the best of a narrow band, with ties to the better rank", () => {
    const shortlist = new Shortlist(view, createPeakedModel(5003), 4);
    shortlist.search(5000, 5020, 20);
    expect([...shortlist.ranks]).toEqual([5003, 5002, 5004, 5001]);
  });

  test("converges to the best ranks of a wide band, without duplicates, and drops ranks outside the band", () => {
    const shortlist = new Shortlist(view, createPeakedModel(100), 3);
    for (let search = 0; search < 100; search++) shortlist.search(10, 200, 20);
    expect([...shortlist.ranks]).toEqual([100, 99, 101]);
    expect(shortlist.isWithinRange(100, 200)).toBe(false);
    shortlist.search(50_001, 60_000, 20);
    expect(shortlist.isWithinRange(50_001, 60_000)).toBe(true);
  });
});

test("OutcomeSampleCache has a cached rank within 1% of every rank, and returns that rank's outcome", () => {
  const sampleCache = OutcomeSampleCache.getShared(view.index);
  for (let rank = 0; rank < view.index.size; rank += 1 + (rank >> 9)) {
    const cachedRank = floorToCachedRank(rank);
    expect(rank - cachedRank).toBeLessThanOrEqual(rank / 100);
    expect(sampleCache.getOutcome(cachedRank).codes).toEqual(view.index.outcomeAt(cachedRank).codes);
  }
});
