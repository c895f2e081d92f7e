import * as fc from "fast-check";
import { expect, test } from "vitest";
import { OutcomeSpace } from "../../../../src/outcomes/outcome-space.ts";
import { generateScenario } from "../../../../src/scenarios/generate.ts";
import { readScenario } from "../../../../src/scenarios/read.ts";
import type { Scenario } from "../../../../src/scenarios/scenario.ts";
import { writeYamlScenario } from "../../../../src/scenarios/writers/yaml.ts";
import { compileUtility, type UtilityDefinition } from "../../../../src/utilities/utility.ts";
import { listBundledScenarios, loadScenario } from "../../../../training/setup/scenario-loader.ts";
import { computeScenarioDigest } from "../../../../training/support/digest.ts";
import { createSeededParameters, listAllObjects, utilityCases } from "../../arbitraries.ts";

async function writeAndRead(scenario: Scenario) {
  const { files, warnings } = writeYamlScenario(scenario);
  const sources = [...files].map(([name, text]) => ({ name, bytes: new TextEncoder().encode(text) }));
  return { warnings, copy: (await readScenario("other", sources)).scenario };
}

function listUtilities({ attributes, profiles }: Scenario): number[] {
  const space = new OutcomeSpace(attributes);
  const utility = compileUtility(space, profiles[0].utility);
  return listAllObjects(attributes).map((object) => utility.of(space.parseOutcome(object)));
}

function createScenario(attributes: Scenario["attributes"], utility: UtilityDefinition): Scenario {
  return { name: "s", attributes, profiles: [{ name: "a", utility, reservation: 0.25, discount: 0.5 }] };
}

/** Removes negative numbers and nested groups, and scales the best outcome of an additive utility to 1. */
function normalizeUtility(attributes: Scenario["attributes"], utility: UtilityDefinition): UtilityDefinition {
  if (utility.type === "rectangles") {
    const rectangles = utility.root.rectangles.map((item) => ({ ...item, utility: Math.abs(item.utility) }));
    return { ...utility, root: { aggregation: "sum", rectangles } };
  }
  const terms = utility.terms.map((term) => ({
    ...term,
    weight: term.weight + 0.1,
    scores: term.scores.map(([code, score]) => [code, Math.abs(score) + 0.1] as const),
  }));
  const best = Math.max(...listUtilities(createScenario(attributes, { type: "additive", terms })));
  return { type: "additive", terms: terms.map((term) => ({ ...term, weight: term.weight / best })) };
}

test.for(["any", "normalised"])("%s utility function reads back with the same utilities", async (kind) => {
  await fc.assert(
    fc.asyncProperty(utilityCases, async ({ attributes, definition }) => {
      const utility = kind === "any" ? definition : normalizeUtility(attributes, definition);
      const scenario = createScenario(attributes, utility);
      const { copy, warnings } = await writeAndRead(scenario);
      if (kind !== "any") expect(warnings).toEqual([]);
      expect(copy).toMatchObject({ name: "s", profiles: [{ name: "a", reservation: 0.25, discount: 0.5 }] });
      expect(listAllObjects(copy.attributes)).toEqual(listAllObjects(attributes));
      expect(listUtilities(copy)).toEqual(listUtilities(scenario).map((value) => expect.closeTo(value, 12)));
    }),
    createSeededParameters(),
  );
});

test("names that resemble YAML syntax stay text", async () => {
  const nameArbitrary = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.constantFrom("no", "007", "1.10", "1,500", "null", "a\nb", "__proto__", "// x", "é"),
  );
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(nameArbitrary, { minLength: 2, maxLength: 4 }), async (names) => {
      const scores = names.map((_, code) => [code, 1 / (code + 1)] as const);
      const scenario = createScenario([{ name: names[0], type: "choice", choices: names }], {
        type: "additive",
        terms: [{ weight: 1, scores }],
        cap: 1,
      });
      expect(await writeAndRead(scenario)).toEqual({ copy: scenario, warnings: [] });
    }),
    createSeededParameters(),
  );
});

test.for(listBundledScenarios().map(({ name }) => name))("%s keeps its digest", async (name) => {
  const { scenario } = await loadScenario(name);
  const { copy, warnings } = await writeAndRead(scenario);
  expect({ copy, warnings }).toEqual({ copy: scenario, warnings: [] });
  expect(computeScenarioDigest(copy)).toBe(computeScenarioDigest(scenario));
});

test("a utility that the reader would rescale is written as scenario JSON, with the cause", async () => {
  const { attributes, profiles } = generateScenario({ seed: 1, attributes: 1, values: 2 });
  const utility = { type: "additive", terms: [{ weight: 0.5, scores: [[0, 1]] }] } as const;
  const scenario = { name: "s", attributes, profiles: [{ ...profiles[0], utility }] };
  expect(await writeAndRead(scenario)).toEqual({
    copy: scenario,
    warnings: [expect.stringContaining('profile "a": the highest weighted sum is 0.5')],
  });
});
