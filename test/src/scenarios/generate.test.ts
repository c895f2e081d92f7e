import { expect, test } from "vitest";
import { OutcomeBuilder } from "../../../src/outcomes/outcome-builder.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";

const scenarios = Array.from({ length: 200 }, (_, seed) => generateScenario({ seed }));

/** Computes both sides' utilities of the best outcome for `side`. */
function computeBestOutcomeUtilities({ attributes, profiles }: Scenario, side: number): number[] {
  const space = new OutcomeSpace(attributes);
  const { utility } = profiles[side];
  const best = new OutcomeBuilder(space);
  for (const [attribute, { scores }] of (utility.type === "additive" ? utility.terms : []).entries()) {
    best.setLevel(attribute, scores.toSorted((a, b) => b[1] - a[1])[0][0]);
  }
  return profiles.map((profile) => new Preferences(space, profile).utility.of(best));
}

test("generateScenario is deterministic per seed, and differs between seeds", () => {
  expect(generateScenario({ seed: 7 })).toEqual(scenarios[7]);
  expect(new Set(scenarios.map(({ profiles }) => JSON.stringify(profiles))).size).toBe(scenarios.length);
});

test("each side's maximum utility is exactly 1", () => {
  for (const scenario of scenarios)
    expect([
      computeBestOutcomeUtilities(scenario, 0)[0],
      computeBestOutcomeUtilities(scenario, 1)[1],
    ]).toEqual([1, 1]);
});

test("sizes, discounts and reservation values vary", () => {
  const sizes = scenarios.map(({ attributes }) => new OutcomeSpace(attributes).searchSize);
  expect(Math.min(...sizes)).toSatisfy((size: number) => size >= 10 && size < 50);
  expect(Math.max(...sizes)).toSatisfy((size: number) => size > 50_000 && size < 150_000);
  const firstProfiles = scenarios.map(({ profiles }) => profiles[0]);
  expect(firstProfiles.filter(({ discount }) => discount < 1).length / 200).toBeCloseTo(0.5, 0.5);
  expect(firstProfiles.filter(({ reservation }) => reservation > 0).length / 200).toBeCloseTo(0.57, 0.5);
});

test("generateScenario applies each option without changing the other samples", () => {
  expect(new OutcomeSpace(generateScenario({ seed: 1, attributes: 30, values: 10 }).attributes).size).toBe(
    10n ** 30n,
  );
  const profiles = scenarios[1].profiles.map((profile) => ({ ...profile, discount: 0.3, reservation: 0.7 }));
  expect(generateScenario({ seed: 1, discount: 0.3, reservation: 0.7 })).toEqual({
    ...scenarios[1],
    profiles,
  });
});

test("higher opposition lowers the opponent's utility of a side's best outcome", () => {
  const opponentUtilities = [0, 0.5, 1].map(
    (opposition) =>
      computeBestOutcomeUtilities(generateScenario({ seed: 1, attributes: 30, opposition }), 0)[1],
  );
  expect(opponentUtilities[0]).toBe(1);
  expect(opponentUtilities[1]).toBeLessThan(0.8);
  expect(opponentUtilities[2]).toBeLessThan(0.35);
});

test.each([
  { attributes: 0 },
  { values: 1.5 },
  { opposition: 2 },
  { reservation: Number.NaN },
  { discount: 0 },
])("generateScenario rejects %o", (option) => {
  expect(() => generateScenario({ seed: 1, ...option })).toThrow(`${Object.keys(option)[0]} must be`);
});
