import { expect, test } from "vitest";
import { parse } from "yaml";
import { computeUtilities, NEGMAS, readFiles } from "./fixtures.ts";

test("readNegmas matches value functions to issues by index, and adds the bias", async () => {
  const { scenario, notes } = await readFiles(NEGMAS);
  expect(notes).toEqual([]);
  expect(computeUtilities(scenario, { split: "90_10", days: 3 })).toEqual([0.8, -0.2]);
  expect(computeUtilities(scenario, { split: "10_90", days: 1 })).toEqual([0, 0.9]);
  expect(scenario.profiles[0]).toMatchObject({ name: "a.yml", reservation: 0.2, discount: 0.5 });
});

test("a reserved value of minus infinity becomes 0, or the worst deal's utility if that is lower", async () => {
  const { scenario } = await readFiles({ ...NEGMAS, "a.yml": NEGMAS["a.yml"].replace("0.2\n", "-.inf\n") });
  expect(scenario.profiles.map(({ reservation }) => reservation)).toEqual([0, expect.closeTo(-0.4, 12)]);
});

test("an affine utility multiplies the values themselves", async () => {
  const domain = NEGMAS["domain.yml"].replace("['10_90', '90_10']", "[10, 30]");
  const affine = "type: AffineUtilityFunction\nbias: 0.5\nweights: { days: -0.1, split: 0.01 }\n";
  const { scenario } = await readFiles({ "domain.yml": domain, "a.yml": affine });
  expect(computeUtilities(scenario, { split: 30, days: 2 })).toEqual([0.6]);
});

test.each([
  ["AffineFun", "os.system", 'a.yml, line 9: ufun.values[1]: the value function "system" is not supported'],
  ["LinearAdditive", "Mapping", 'the utility type "MappingUtilityFunction" is not supported'],
  ["[0.6, 0.4]", "[1]", "a.yml, line 10: ufun.weights: expected 2 entries, one per issue, got 1"],
  ["'10_90': 0.0, ", "", '"10_90" is missing'],
  ["reservation: true", "reservation: false", "exempt from the discount"],
  ["discount: 0.5", "discount: 2", "discount must be above 0 and at most 1"],
])("readNegmas rejects %j changed to %j", async (original, replacement, message) => {
  await expect(
    readFiles({ ...NEGMAS, "a.yml": NEGMAS["a.yml"].replace(original, replacement) }),
  ).rejects.toThrow(message);
});

test("JSON equals YAML, which is preferred when a directory has both", async () => {
  const json = Object.fromEntries(
    Object.entries(NEGMAS).map(([name, text]) => [
      name.replace(".yml", ".json"),
      JSON.stringify(parse(text), null, 2).replace('"reserved_value": null', '"reserved_value": -Infinity'),
    ]),
  );
  const expected = await readFiles(NEGMAS);
  expect(await readFiles(json)).toEqual(JSON.parse(JSON.stringify(expected).replaceAll(".yml", ".json")));
  expect(await readFiles({ ...json, ...NEGMAS })).toEqual(expected);
});

test.each([
  ["DiscreteOrdinalIssue, values: [1.5, 2.0]", "TableFun, mapping: { 1.5: 0.1, 2: 0.7 }", 2, 0.7],
  ["ContiguousIssue, values: [1, 2]", "TableFun, mapping: { 1.0: 0.1, 2.0: 0.7 }", 2, 0.7],
  ["ContiguousIssue, values: [0, 10, 5]", "TableFun, mapping: { 0: 0, 5: 0.3, 10: 1 }", 5, 0.3],
  ["SingletonIssue, values: [only]", "ConstFun, bias: 0.4", "only", 0.4],
  [
    "ContinuousIssue, values: [0, 4]",
    "TriangularFun, start: 0, middle: 1, end: 3, scale: 0.5, bias: 0.1",
    2,
    0.35,
  ],
  ["ContiguousIssue, values: [0, 4]", "TriangularFun, start: 1, middle: 1, end: 3", 1, 0],
  ["ContiguousIssue, values: [0, 4]", "QuadraticFun, a2: 0.05, a1: 0.01, bias: 0.1", 3, 0.58],
  ["DiscreteCardinalIssue, values: [1, 2]", "PolynomialFun, coefficients: [0.1, 0, 0.05]", 2, 0.6],
])("%s with %s yields the expected utility", async (issue, valueFunction, x, expected) => {
  const { scenario } = await readFiles({
    "domain.yml": `type: CartesianOutcomeSpace\nissues: [{ name: x, type: ${issue} }]`,
    "a.yml": `{ type: LinearAdditiveUtilityFunction, values: [{ type: ${valueFunction} }] }`,
  });
  expect(computeUtilities(scenario, { x })).toEqual([expected]);
});

test("Genius XML from NegMAS loads an integer issue's table, with a warning if rescaled", async () => {
  const createProfile = (items) =>
    `<utility_space><objective index="1" name="any"><issue index="1" etype="discrete" type="discrete" vtype="integer">
    ${items.map(([value, evaluation]) => `<item value="${value}" evaluation="${evaluation}"/>`).join("")}
    </issue><weight index="1" value="1"/></objective></utility_space>`;
  const domain = `<negotiation_template><utility_space>
    <issue index="1" name="days" type="integer" lowerbound="3" upperbound="5"/>
    </utility_space></negotiation_template>`;
  const { scenario, notes } = await readFiles({
    "domain.xml": domain,
    "a.xml": createProfile([
      [3, 1],
      [4, 0.1],
      [5, 0.6],
    ]),
    "b.xml": createProfile([
      [5, 4],
      [4, 2],
      [3, 1],
    ]),
  });
  expect(computeUtilities(scenario, { days: 4 })).toEqual([0.1, 0.5]);
  expect(notes).toEqual([expect.stringMatching(/^b\.xml: scored as in Genius/)]);
  await expect(readFiles({ "domain.xml": domain, "a.xml": createProfile([[3, 1]]) })).rejects.toThrow(
    "no evaluation of 4",
  );
});
