import * as fc from "fast-check";
import { expect, test } from "vitest";
import { analyseParties } from "../../../src/analysis/analysis.ts";
import { PointSet } from "../../../src/analysis/point-set.ts";
import { listAllOutcomes } from "../../../src/offer-search/outcome-listing.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { addGeneratedParties, generateScenario } from "../../../src/scenarios/generate.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";

function compileSides({ attributes, profiles }, isAdditive = true) {
  const space = new OutcomeSpace(attributes);
  const sides = profiles.map((profile) => new Preferences(space, profile));
  // A plain function is not recognised as additive, so it is enumerated or searched.
  const hideStructure = ({ utility, reservation }) => ({
    reservation,
    utility: { space, of: (outcome) => utility.of(outcome) },
  });
  return isAdditive ? sides : sides.map(hideStructure);
}

const computeProduct = (values) => values.reduce((product, value) => product * value);
const computeSum = (values) => values.reduce((sum, value) => sum + value);
const formatPoint = (point) => point.map((utility) => utility.toFixed(8)).join();
const isDominating = (a, b) => a.every((x, i) => x >= b[i] - 1e-9) && a.some((x, i) => x > b[i] + 1e-9);

test("the front and the solution points of 3 to 5 parties equal those of brute force", async () => {
  const scenarios = fc.record({
    seed: fc.nat(),
    attributes: fc.integer({ min: 1, max: 3 }),
    values: fc.integer({ min: 2, max: 4 }),
    reservation: fc.constantFrom(0, 0.4, 0.8),
  });
  await fc.assert(
    fc.property(
      scenarios,
      fc.integer({ min: 3, max: 5 }),
      fc.boolean(),
      (options, partyCount, isAdditive) => {
        const { reservation } = options;
        const sides = compileSides(addGeneratedParties(generateScenario(options), partyCount), isAdditive);
        const columns = sides.map(({ utility }) => listAllOutcomes(utility).utilities);
        const points = Array.from(columns[0], (_, index) => columns.map((column) => column[index]));
        const front = points.filter((point) => !points.some((other) => isDominating(other, point)));
        const analysis = analyseParties(sides);
        expect(analysis.exact).toBe(true);
        expect(analysis.front.map(({ utilities }) => formatPoint(utilities)).sort()).toEqual(
          [...new Set(front.map(formatPoint))].sort(),
        );
        for (const { utilities, outcome } of analysis.front)
          expect(sides.map(({ utility }) => utility.of(outcome))).toEqual(utilities);

        const probe = points[0].map((utility) => utility / 2);
        const distances = front.map((point) => Math.hypot(...point.map((utility, i) => utility - probe[i])));
        expect(analysis.distanceToFront(...probe)).toBeCloseTo(Math.min(...distances), 8);
        expect(computeSum(analysis.welfare.utilities)).toBeCloseTo(Math.max(...points.map(computeSum)), 8);

        const isRational = (point) => Math.min(...point) >= reservation - 1e-9;
        if (!points.some(isRational)) {
          expect([analysis.nash, analysis.kalaiSmorodinsky]).toEqual([null, null]);
          return;
        }
        const getGains = (point) => point.map((utility) => utility - reservation);
        // Every side's best utility is 1, so the gains have one scale.
        const computeGap = (point) => Math.max(...point) - Math.min(...point);
        expect(computeProduct(getGains(analysis.nash.utilities))).toBeCloseTo(
          Math.max(...points.filter(isRational).map(getGains).map(computeProduct)),
          8,
        );
        expect(computeGap(analysis.kalaiSmorodinsky.utilities)).toBeCloseTo(
          Math.min(...front.filter(isRational).map(computeGap)),
          8,
        );
      },
    ),
    { numRuns: 60 },
  );
});

test("a front above maxSize is thinned to an inexact one that stays close to every point", () => {
  const angles = Float64Array.from({ length: 500 }, (_, index) => (index / 499) * (Math.PI / 2));
  const points = new PointSet(
    [angles.map(Math.sin), angles.map(Math.cos), angles.map(() => 1)],
    () => {},
    true,
  );
  expect(points.computeFront(500, 0)).toMatchObject({ size: 500, exact: true });
  const thinned = points.computeFront(50, 0);
  expect(thinned.exact).toBe(false);
  expect(thinned.size).toBeLessThanOrEqual(50);
  for (const index of angles.keys())
    expect(thinned.computeDistance(points.getUtilities(index))).toBeLessThan(0.25);
});
