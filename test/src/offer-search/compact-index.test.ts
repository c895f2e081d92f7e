import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createCompactIndexFactory } from "../../../src/offer-search/compact-index.ts";
import { OfferIndex } from "../../../src/offer-search/offer-index.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { compileUtility } from "../../../src/utilities/utility.ts";
import { playableScenarios } from "../../envs/fixtures.ts";

const listOutcomes = (index: OfferIndex) =>
  Array.from({ length: index.size }, (_, rank) => index.outcomeAt(rank));

test("a compact index is sorted from its best to its worst, and is the full index if it is exact", async () => {
  await fc.assert(
    fc.property(playableScenarios, ({ attributes, profiles }) => {
      const utility = compileUtility(new OutcomeSpace(attributes), profiles[0].utility);
      const index = createCompactIndexFactory(utility)();
      const outcomes = listOutcomes(index);
      const utilities = outcomes.map((outcome) => utility.of(outcome));
      expect(outcomes.map((_, rank) => index.utilityAt(rank))).toEqual(utilities.toSorted((a, b) => b - a));
      expect([index.best, index.worst]).toEqual([utilities[0], utilities.at(-1)]);
      if (index.exact)
        expect(outcomes.map(({ hash }) => hash)).toEqual(
          listOutcomes(new OfferIndex(utility)).map(({ hash }) => hash),
        );
    }),
    { numRuns: 25 },
  );
});

test("a compact index of a large space finds an interior optimum, and has distinct outcomes at every utility", () => {
  const names = ["a", "b", "c", "d"];
  const space = new OutcomeSpace(names.map((name) => ({ name, type: "integer", min: 0, max: 6000 })));
  const scores = [
    [0, 0],
    [1237, 1],
    [6000, 0.5],
  ] as const;
  const utility = compileUtility(space, {
    type: "additive",
    terms: names.map(() => ({ weight: 0.25, scores })),
  });
  const index = createCompactIndexFactory(utility)();
  expect([index.exact, index.best, index.worst]).toEqual([false, 1, 0]);
  expect(new Set(listOutcomes(index).map(({ codes }) => codes.join())).size).toBe(index.size);
  // Stored live sessions replay their offers from this sample, so it must not change.
  expect([index.size, index.outcomeAt(100).codes.join()]).toMatchInlineSnapshot(`
    [
      766,
      "2812,1794,1237,1237",
    ]
  `);
  for (let tenth = 0; tenth < 10; tenth++)
    expect(index.countAtLeast(tenth / 10)).toBeGreaterThan(index.countAtLeast((tenth + 1) / 10));
});
