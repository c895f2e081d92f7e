import * as fc from "fast-check";
import { type Analysis, analyse } from "../../../src/analysis/analysis.ts";
import type { UtilityPair } from "../../../src/analysis/solutions.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";
import type { UtilityDefinition } from "../../../src/utilities/utility.ts";

/** Tenths, which tie often and do not add up exactly in binary. */
export const createTenthsArbitrary = (min: number, max: number) =>
  fc.integer({ min: 10 * min, max: 10 * max }).map((count) => count / 10);

export function createScenario(
  attributes: Scenario["attributes"],
  utilities: readonly UtilityDefinition[],
  reservations: UtilityPair = [0, 0],
  discounts: UtilityPair = [1, 1],
): Scenario {
  const profiles = utilities.map((utility, side) => ({
    name: `side ${side}`,
    utility,
    reservation: reservations[side],
    discount: discounts[side],
  }));
  return { name: "test", attributes, profiles };
}

/** One attribute, whose choices have these utilities. */
export function createPointScenario(
  points: readonly UtilityPair[],
  reservations?: UtilityPair,
  discounts?: UtilityPair,
): Scenario {
  const utilities = [0, 1].map(
    (side): UtilityDefinition => ({
      type: "additive",
      terms: [{ weight: 1, scores: points.map((point, code) => [code, point[side]]) }],
    }),
  );
  const choices = points.map((_, code) => `deal ${code}`);
  return createScenario([{ name: "deal", type: "choice", choices }], utilities, reservations, discounts);
}

export function analyseScenario({ attributes, profiles }: Scenario): {
  sides: Preferences[];
  analysis: Analysis;
} {
  const space = new OutcomeSpace(attributes);
  const sides = profiles.map((profile) => new Preferences(space, profile));
  return { sides, analysis: analyse(sides[0], sides[1]) };
}
