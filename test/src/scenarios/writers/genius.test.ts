import { globSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../../src/errors.ts";
import type { Attribute } from "../../../../src/outcomes/attribute.ts";
import { OutcomeSpace } from "../../../../src/outcomes/outcome-space.ts";
import { Random } from "../../../../src/random.ts";
import type { Scenario } from "../../../../src/scenarios/scenario.ts";
import { writeGeniusScenario } from "../../../../src/scenarios/writers/genius.ts";
import type { Term } from "../../../../src/utilities/additive.ts";
import { compileUtility, type UtilityDefinition } from "../../../../src/utilities/utility.ts";
import { createSeededParameters, listAllObjects, utilityCases } from "../../arbitraries.ts";
import { computeUtilities, GENIUS, GENIUS_PROFILE, GENIUSWEB, NATIVE, readFiles } from "../fixtures.ts";

const REAL: Attribute = { name: "rate", type: "real", min: 0, max: 10 };
const INTEGER: Attribute = { name: "count", type: "integer", min: 0, max: 10 };
const CHOICE: Attribute = { name: "colour", type: "choice", choices: ["red", "green", "blue"] };

function createScenario(attributes: readonly Attribute[], ...utilities: UtilityDefinition[]): Scenario {
  const profiles = utilities.map((utility) => ({ name: "side", utility, reservation: 0.25, discount: 0.9 }));
  return { name: "sample", attributes, profiles };
}

/** Creates an additive utility from the flattened pairs of code and score of each attribute. */
function createAdditive(...flatScores: number[][]) {
  const terms = flatScores.map(
    (numbers): Term => ({
      weight: 1,
      scores: numbers.flatMap((code, index) => (index % 2 ? [] : [[code, numbers[index + 1]] as const])),
    }),
  );
  return { type: "additive", terms } as const;
}

/** Writes and reads `scenario`, and checks the utilities of sampled outcomes, which correspond level by level. */
async function assertRoundTrip(scenario: Scenario) {
  const written = writeGeniusScenario(scenario);
  const { scenario: copy, notes } = await readFiles(Object.fromEntries(written.files));
  expect(notes).toEqual([]);
  expect(copy.profiles).toMatchObject(
    scenario.profiles.map(({ reservation, discount }, index) => ({
      name: written.profileFiles[index],
      reservation,
      discount,
    })),
  );
  const spaces = [scenario, copy].map(({ attributes }) => new OutcomeSpace(attributes));
  expect(spaces[1].axes.map((axis) => axis.levelCount)).toEqual(
    spaces[0].axes.map((axis) => axis.levelCount),
  );
  const utilities = [scenario, copy].map(({ profiles }, i) =>
    profiles.map(({ utility }) => compileUtility(spaces[i], utility)),
  );
  const random = new Random(1);
  let maxError = 0;
  for (let sample = 0; sample < 300; sample++) {
    const levels = spaces[0].axes.map((axis) => random.nextInt(axis.levelCount));
    const [expected, actual] = spaces.map((space, index) => {
      const outcome = space.encodeValues(space.axes.map((axis, i) => axis.decode(axis.getCode(levels[i]))));
      return utilities[index].map((utility) => utility.of(outcome));
    });
    maxError = Math.max(maxError, ...expected.map((utility, side) => Math.abs(utility - actual[side])));
  }
  expect(maxError).toBeLessThan(1e-9);
  return { ...written, copy };
}

function listEvaluations(scenario: Scenario): number[] {
  const { files, profileFiles } = writeGeniusScenario(scenario);
  return [...(files.get(profileFiles[0]) ?? "").matchAll(/evaluation="(\d+)"/g)].map(([, text]) =>
    Number(text),
  );
}

describe("writeGeniusScenario preserves utilities", () => {
  // Genius has no formulas.
  test.each(globSync("scenarios/*.yaml", { exclude: ["**/supply-contract.yaml"] }))(
    "of %s, with both profiles and with each alone",
    async (path) => {
      const { scenario } = await readFiles({ "scenario.yaml": readFileSync(path) });
      await assertRoundTrip(scenario);
      for (const profile of scenario.profiles) await assertRoundTrip({ ...scenario, profiles: [profile] });
    },
  );

  test.each([
    ["an additive and a non-linear native profile", { "scenario.yaml": NATIVE }],
    ["GeniusWeb profiles", GENIUSWEB],
    ["a Genius non-linear profile with nested groups", GENIUS],
    [
      "clamped Genius evaluators",
      { ...GENIUS, "b.xml": GENIUS_PROFILE.replace('slope="0.1"', 'slope="0.3"') },
    ],
  ])("of %s", async (_, files) => {
    await assertRoundTrip((await readFiles(files)).scenario);
  });

  test("of generated scenarios, unless they are outside Genius's range", async () => {
    const property = fc.asyncProperty(utilityCases, async ({ attributes, definition }) => {
      const scenario = createScenario(attributes, definition);
      const utilities = listAllObjects(attributes).map((object) => computeUtilities(scenario, object)[0]);
      const isAdditive = definition.type === "additive";
      const cap = isAdditive ? definition.cap : undefined;
      // An outcome at the cap does not show whether the cap applied.
      fc.pre(!utilities.includes(cap ?? Number.NaN));
      if (isAdditive && utilities.some((utility) => utility < 0 || utility > 1))
        expect(() => writeGeniusScenario(scenario)).toThrow(InputError);
      else await assertRoundTrip(scenario);
    });
    await fc.assert(property, createSeededParameters(200));
  });

  test("with negative scores whose sum is never negative", async () => {
    await assertRoundTrip(
      createScenario([CHOICE, INTEGER], createAdditive([0, -0.2, 2, 0.3], [0, 0.3, 10, 0.6])),
    );
  });

  test("with weights that exceed the cap of 1", async () => {
    await assertRoundTrip(
      createScenario([CHOICE, REAL], { ...createAdditive([0, 0, 2, 1], [0, 1, 10, 0]), cap: 1 }),
    );
  });
});

describe("writeGeniusScenario", () => {
  test.each([
    ["linear real", REAL, [0, 0.9, 10, 0.1], "real"],
    ["constant real", REAL, [0, 0.5], "real"],
    ["clamped real", REAL, [2, 0, 7, 0.8], "real"],
    ["triangular real", REAL, [0, 0.2, 4, 1, 8, 0], "real"],
    ["concave real", REAL, [0, 0, 5, 0.8, 10, 1], "choice"],
    ["linear integer", INTEGER, [0, 1, 10, 0], "integer"],
    ["integer clamped between values", INTEGER, [1.5, 0, 7.5, 1], "integer"],
    ["triangular integer", INTEGER, [0, 0, 5, 1, 10, 0], "choice"],
    ["stepped integer", { ...INTEGER, step: 2 }, [0, 0, 10, 1], "choice"],
    ["optional integer", { ...INTEGER, optional: true }, [0, 0, 10, 1], "choice"],
  ])("chooses the issue type of a %s attribute", async (_, attribute, scores, expectedType) => {
    const { copy, warnings } = await assertRoundTrip(createScenario([attribute], createAdditive(scores)));
    expect(copy.attributes[0].type).toBe(expectedType);
    const isDiscretized = attribute === REAL && expectedType === "choice";
    expect(warnings).toEqual(
      isDiscretized ? ['attribute "rate": wrote 101 of its values instead of a continuous range'] : [],
    );
  });

  test("writes the smallest exact integer evaluations, or else evaluations that fit in a Java int", () => {
    const listChoiceEvaluations = (first: number, second: number) =>
      listEvaluations(createScenario([CHOICE], createAdditive([0, first, 1, second, 2, 1])));
    expect(listChoiceEvaluations(0.4, 0.85)).toEqual([8, 17, 20]);
    expect(listChoiceEvaluations(1 / 3, 2 / 7)).toEqual([7, 6, 21]);
    expect(listChoiceEvaluations(0.03157, 0)).toEqual([3157, 0, 100_000]);
    expect(listChoiceEvaluations(Math.SQRT1_2, Math.LN2)).toEqual([1_414_213_562, 1_386_294_361, 2e9]);
  });

  test("escapes markup, and keeps absence distinct from every choice", async () => {
    const choices = ['"/><item value="x', "a &amp; b", " é\t\n", "(absent)"];
    const attribute: Attribute = { name: "<name>", type: "choice", choices, optional: true };
    const { copy } = await assertRoundTrip(createScenario([attribute], createAdditive([0, 0, 3, 1])));
    expect(copy.attributes).toEqual([
      { name: "<name>", type: "choice", choices: [...choices, "((absent))"] },
    ]);
  });

  test("creates distinct, portable file names in the profiles' order", () => {
    const { profiles, ...scenario } = createScenario([CHOICE], createAdditive([0, 1]));
    const names = ["../con", "domain.xml", "domain"];
    const written = writeGeniusScenario({
      ...scenario,
      profiles: names.map((name) => ({ ...profiles[0], name })),
    });
    expect([...written.files.keys()]).toEqual(["domain.xml", "1-_con.xml", "2-domain.xml", "3-domain.xml"]);
  });

  test.each([
    [
      CHOICE,
      createAdditive([0, -0.5, 2, 1]),
      'profile "side": Genius requires additive utilities of at least 0, got a minimum of -0.5',
    ],
    [
      CHOICE,
      createAdditive([0, 0, 2, 3]),
      'profile "side": Genius caps utilities at 1, got a maximum of 3 with no cap',
    ],
    [CHOICE, { ...createAdditive([0, 0, 2, 1]), cap: 0.5 }, "got a maximum of 1 with the cap 0.5"],
    [
      { ...INTEGER, max: 1e9, step: 2 },
      createAdditive([0, 1]),
      'attribute "count": expected at most 5000 values',
    ],
    [
      { ...CHOICE, choices: ["\u0001"] },
      createAdditive([0, 1]),
      'attribute "colour": "\\u0001" has a character that XML cannot contain',
    ],
  ])("rejects a scenario that Genius cannot express (%#)", (attribute, utility, message) => {
    const writeScenario = () => writeGeniusScenario(createScenario([attribute], utility));
    expect(writeScenario).toThrow(InputError);
    expect(writeScenario).toThrow(message);
  });
});
