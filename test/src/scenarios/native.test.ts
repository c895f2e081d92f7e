import { expect, test } from "vitest";
import { parse } from "yaml";
import { computeUtilities, NATIVE, readFiles } from "./fixtures.ts";

const loadYaml = async (text: string) => (await readFiles({ "deal.yaml": text })).scenario;
const loadSingleAttribute = (attribute: string, preference: string, name = "x") =>
  loadYaml(
    `attributes:\n  ${name}: ${attribute}\nparties:\n  me:\n    preferences:\n      ${name}: ${preference}\n`,
  );

test("readNative reads every attribute type, and the parties in file order", async () => {
  const scenario = await loadYaml(NATIVE);
  expect(scenario.name).toBe("café");
  expect(scenario.attributes).toEqual([
    { name: "price", type: "integer", min: 100, max: 200, step: 25 },
    { name: "delivery", type: "choice", choices: ["collected", "à domicile", "express"] },
    { name: "insured", type: "boolean" },
    { name: "grade", type: "choice", choices: ["A"], modifiable: false, value: "A" },
    { name: "gift", type: "choice", choices: ["mug", "beans"], optional: true },
  ]);
  expect(scenario.profiles).toMatchObject([
    { name: "seller", reservation: 0.75 * 0.25 + 0.25, discount: 0.9 },
    { name: "buyer", reservation: 0.1, discount: 1 },
  ]);
});

test.each([
  [{ price: 200, delivery: "express", insured: false }, [1, 0]],
  [{ price: 150, delivery: "express", insured: false, gift: "mug" }, [0.5, 0.75]],
  [{ price: 100, delivery: "collected", insured: true, gift: "beans" }, [0, 0.25]],
])("both parties' utilities of %o match the expected values", async (deal, expected) => {
  expect(computeUtilities(await loadYaml(NATIVE), deal)).toEqual(expected);
});

test("JSON and upper-case keys yield the same scenario as YAML", async () => {
  const expected = await loadYaml(NATIVE);
  expect(await loadYaml(JSON.stringify(parse(NATIVE)))).toEqual(expected);
  expect(await loadYaml(JSON.stringify(parse(NATIVE), null, "\t"))).toEqual(expected);
  const upperCased = NATIVE.replace(/\b(version|parties|weight|min|higher|boolean|true|when)\b/g, (word) =>
    word.toUpperCase(),
  );
  expect(await loadYaml(upperCased.replaceAll("walk-away", "walkAway"))).toEqual(expected);
});

test("choices keep their source text", async () => {
  const choices = ["no", "30", "1.10", "1.1", "007", "1e3", "null", "true", "__proto__"];
  const scores = choices.map((choice, index) => `${choice}: ${index}`);
  const scenario = await loadSingleAttribute(
    `[${choices.join(", ")}]`,
    `{ scores: { ${scores.join(", ")} } }`,
  );
  expect(choices.map((x) => computeUtilities(scenario, { x })[0])).toEqual(
    choices.map((_, index) => index / 8),
  );
});

test.each(["__proto__", "constructor", "2024"])("an attribute may be called %s", async (name) => {
  expect(
    computeUtilities(await loadSingleAttribute("[a, b]", "{ prefer: b }", name), { [name]: "b" }),
  ).toEqual([1]);
});

test.each([
  ["{ min: 0, max: 10 }", "{ scores: { 10: 0, 2: 8, 0: 4 } }", 6, 0.5],
  ["{ min: 0, max: 10 }", "{ scores: { 2: 1, 4: 2 } }", 9, 1],
  ["{ min: 0, max: 10, step: 4 }", "{ prefer: higher }", 8, 1],
  ["{ min: 0.5, max: 2.5 }", "{ prefer: lower }", 1.234, 0.633],
  ["{ type: real, min: 0, max: 1, optional: true }", "{ prefer: higher, absent: 0.3 }", undefined, 0.3],
  ["boolean", "{ scores: { yes: 1, no: 4 } }", true, 0.25],
])("%s with %s scores %s as %d", async (attribute, preference, x, utility) => {
  expect(computeUtilities(await loadSingleAttribute(attribute, preference), { x })).toEqual([utility]);
});

test.each([
  ["12", 12],
  ["2.5", 2.5],
  ["true", true],
  ["007", "007"],
  ['"12"', "12"],
])("the fixed value %s has the inferred type", async (literal, value) => {
  expect((await loadYaml(NATIVE.replace("fixed: A", `fixed: ${literal}`))).attributes[3].value).toBe(value);
});

test.each([
  [
    "version: 1",
    "version: 2\nnovelty: 1",
    "line 1: version: the file is in format 2, and this release reads 1",
  ],
  ["attributes:", "atributes:", 'line 3: unknown key "atributes"; did you mean "attributes"?'],
  [
    "min: 100",
    "min: 300",
    "line 4: attributes.price: expected a finite range with min <= max, got 300 to 200",
  ],
  ["min: 100", "min: $100", 'line 4: attributes.price.min: expected a number, got "$100"'],
  ["min: 100", "min: 100, Min: 1", 'line 4: attributes.price: duplicate key "min"'],
  [
    "200, step: 25",
    "200.0",
    "line 4: attributes.price: the bounds 100 and 200 are integers written with a decimal point",
  ],
  ["express]", "collected]", 'line 5: attributes.delivery: the choice "collected" is listed twice'],
  ["insured: boolean", "insured:", "line 6: attributes.insured: expected text, got nothing"],
  [
    "price: { weight",
    "prize: { weight",
    'line 12: parties.seller.preferences: unknown attribute "prize"; did you mean "price"?',
  ],
  ["price: { weight", "grade: { weight", "line 12: parties.seller.preferences.grade: the attribute is fixed"],
  [
    "weight: 3",
    "weight: -3",
    'line 12: parties.seller.preferences.price.weight: expected a number of at least 0, got "-3"',
  ],
  ["higher", "higher, absent: 1", "only an optional attribute can be absent"],
  ["prefer: higher", "scores: { 100: 0, 2000: 1 }", 'expected a number from 100 to 200, got "2000"'],
  ["mug: 2, ", "", 'line 13: parties.seller.preferences.gift.scores: "mug" has no score'],
  ["mug: 2", "mugs: 2", 'unknown value "mugs"; did you mean "mug"?'],
  [", insured: no", "", 'line 14: parties.seller.walk-away: attribute "insured": required value is missing'],
  ["discount: 0.9", "discount: 90%", 'line 15: parties.seller.discount: expected a number, got "90%"'],
  ["discount: 0.9", "discount: 0", "expected a number above 0 and at most 1"],
  [
    "{ max: 150 }",
    "{ min: 175, max: 150 }",
    'line 18: parties.buyer.rectangles[0].when.price: expected min <= max, got "175" and "150"',
  ],
  [
    "walk-away: 0.1",
    "walk-away: 150",
    "line 20: parties.buyer.walk-away: expected a utility from 0 to 1, or a deal",
  ],
])("readNative rejects %j changed to %j", async (original, replacement, message) => {
  await expect(loadYaml(NATIVE.replace(original, replacement))).rejects.toThrow(message);
});
