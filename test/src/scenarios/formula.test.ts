import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { listAllOutcomes } from "../../../src/offer-search/outcome-listing.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import { formatScenario } from "../../../src/scenarios/scenario-json.ts";
import { writeGeniusScenario } from "../../../src/scenarios/writers/genius.ts";
import { writeYamlScenario } from "../../../src/scenarios/writers/yaml.ts";
import { Formula } from "../../../src/utilities/formula/formula.ts";
import { Units } from "../../../src/utilities/units.ts";
import { readFiles } from "./fixtures.ts";

const ATTRIBUTES = {
  price: { type: "real", min: 8000, max: 14000 },
  "price cap (%)": { min: 0, max: 10 },
  volume: { min: 1000, max: 5000, step: 500 },
  months: [12, 24, 36],
  support: ["basic", "next-day", "premium plus"],
  "free shipping": "boolean",
  rebate: { min: 100, max: 300, step: 100, optional: true },
  "not before": { choices: ["May", "June"], optional: true },
};
const DEAL = {
  price: 10_000,
  "price cap (%)": 4,
  volume: 3000,
  months: 24,
  support: "next-day",
  "free shipping": true,
};

async function loadParty(party: object) {
  const text = stringify({ attributes: ATTRIBUTES, parties: { buyer: party } }, { lineWidth: 0 });
  const { scenario } = await readFiles({ "deal.yaml": text });
  const space = new OutcomeSpace(scenario.attributes);
  const preferences = new Preferences(space, scenario.profiles[0]);
  const computeUtility = (changes: object = {}) =>
    preferences.utility.of(space.parseOutcome({ ...DEAL, ...changes }));
  return { scenario, space, preferences, computeUtility };
}

test.each([
  ["volume * (13000 - price)", 9_000_000],
  ["= volume × (13000 − price) ÷ 2", 4_500_000],
  ["price - volume - 1000 / 2 / 5", 6900],
  ["-price cap (%) ^ 2 + 2 ** 3 ^ 2", 496],
  ['price * 2.5% + "price cap (%)"', 254],
  ["price\n  + 500 * free shipping", 10_500],
  ["price * months", 240_000],
  ["MAX(price, volume, 12000) + min(volume, 1e3) + abs(-1)", 13_001],
  ["floor(price / 3000) + ceil(1.2) + round(2.5) + sqrt(16) + ln(exp(1))", 13],
  ["if(support = next-day, 1, 2) + if(support != 'premium plus', 10, 20)", 11],
  ["100 * (months == 24) + (months > 12 and not free shipping = no)", 101],
  ["if(price < 9000 or volume >= 3000 and free shipping, 5, 7)", 5],
  ["if(present(rebate) and rebate > 100, rebate, 1)", 1],
  ["(not before = May) + 2 * (not before != May) + 4 * (not not before = June)", 6],
  ["if(price cap (%) = 0, 0, volume / price cap (%))", 750],
  ["if(price > 9000, 1000 / max(price - 9000, 1), 0)", 1],
  [`price${"+1".repeat(2400)}`, 12_400],
])("formula %# is evaluated", async (utility, expected) => {
  const { preferences, computeUtility } = await loadParty({ utility });
  expect(preferences.toUnits(computeUtility())).toBeCloseTo(expected, 6);
});

const PRICED_PARTY = {
  utility:
    "volume * (list price - price) + support + rebate + not before + if(free shipping, free shipping, -1)",
  values: {
    "list price": 13_000,
    support: { basic: 0, "next-day": 4800, "premium plus": 8000 },
    "free shipping": { true: 0, false: -500 },
    rebate: { absent: 7 },
    "not before": { May: 20, June: 10 },
  },
  unit: "EUR",
  "walk-away": 4_500_000.5,
};

test("values name constants, and give numbers to choices, booleans and absent attributes", async () => {
  const { preferences, computeUtility } = await loadParty(PRICED_PARTY);
  expect(preferences.formatUtility(computeUtility())).toBe("9,004,807 EUR");
  const changes = { rebate: 200, "not before": "May", "free shipping": false };
  expect(preferences.toUnits(computeUtility(changes))).toBe(9_005_019);
  expect([0, 1, preferences.reservation].map((utility) => preferences.toUnits(utility))).toEqual([
    -4_999_994, 25_008_320, 4_500_000.5,
  ]);
});

test.each([
  [
    { utility: "volume * (13000 - prize)" },
    'utility: character 19: unknown attribute "prize"; did you mean "price"?',
  ],
  [{ utility: "free_shipping" }, 'did you mean "free shipping"?'],
  [
    { utility: "if(support = premum plus, 1, 0)" },
    'unknown choice "premum plus"; did you mean "premium plus"?',
  ],
  [{ utility: "maximum(price, 1)" }, 'unknown function "maximum"'],
  [{ utility: "constructor.constructor('return 1')()" }, 'unknown attribute "constructor"'],
  [{ utility: "price + support" }, '"support" is not a number'],
  [{ utility: "price +" }, 'character 8: expected a number, a name or "(", got the end'],
  [{ utility: "2 price" }, 'expected an operator, got "price"'],
  [{ utility: "(price" }, 'expected an operator or ")", got the end'],
  [{ utility: "if(free shipping, price)" }, "if takes 3 arguments, got 2"],
  [{ utility: "if(price, 1, 2)" }, "expected a comparison or a boolean attribute"],
  [{ utility: "9000 < price < 10000" }, "cannot be chained"],
  [{ utility: "max(13,000 - price, 0)" }, 'the comma in "13,000" is ambiguous'],
  [{ utility: "13.000 - price" }, 'the point in "13.000" is ambiguous'],
  [{ utility: "13 000 - price" }, "without thousands separators"],
  [{ utility: "$13000 - price" }, "without thousands separators or units"],
  [{ utility: "volume / (price - 10000.25)" }, "character 8: division by zero when price is 10000.25"],
  [{ utility: "1 / (price ^ 2 - 2e8 / 1.5)" }, "division by zero when price is 11547.0053838"],
  [
    { utility: "min(5, 1 / (volume - 125 * months))" },
    "division by zero when volume is 1500 and months is 12",
  ],
  [{ utility: "sqrt(price - 9000)" }, '"sqrt" gives no real number when price is 8000'],
  [{ utility: "exp(price)" }, '"exp" gives an infinite value'],
  [{ utility: "1 / (price - price + 1e-9)" }, "cannot prove"],
  [{ utility: "price + rebate" }, '"rebate" has no number when rebate is absent'],
  [{ utility: "5" }, "got 5 for every deal"],
  [{ utility: "price - price" }, "got 0 for every deal"],
  [{ utility: `${"(".repeat(51)}price${")".repeat(51)}` }, "more than 50 levels"],
  [{ utility: `${"-".repeat(51)}price` }, "more than 50 levels"],
  [{ utility: `price${"+1".repeat(2500)}` }, "at most 5000 characters"],
  [{ utility: "price", values: { "list prize": 1 } }, 'does not use the value "list prize"'],
  [{ utility: "support", values: { suport: { basic: 1 } } }, 'did you mean "support"?'],
  [{ utility: "support", values: { support: { basic: 1 } } }, '"next-day" has no number'],
  [{ utility: "-price" }, "the walk-away value is 0, and expected at most -8000"],
  [{ utility: "price", "walk-away": 0.3 }, "an amount in the formula's units"],
  [{ utility: "price", "walk-away": "9.500" }, "ambiguous"],
  [{ utility: "-price", "walk-away": -9000, discount: 0.9 }, "a discount would reward delay"],
  [{ utility: "price", preferences: {} }, 'give "preferences" or "utility", not both'],
  [{ preferences: "price" }, 'a formula goes under "utility"'],
])("party %# is refused", async (party, expectedMessage) => {
  const error = await loadParty(party).catch((error) => error);
  expect(error.message).toMatch(/^deal\.yaml, line \d+: parties\.buyer/);
  expect(error.message).toContain(expectedMessage);
});

describe("the walk-away value", () => {
  test.each([[4_500_000], [{ ...DEAL, price: 11_500 }]])("%j is exact in the user's units", async (limit) => {
    const { preferences, computeUtility } = await loadParty({
      utility: "volume * (13000 - price)",
      "walk-away": limit,
    });
    expect(computeUtility({ price: 11_500 })).toBe(preferences.reservation);
    expect(computeUtility({ price: 11_500.000000000002 })).toBeLessThan(preferences.reservation);
  });

  test("is reached by no smaller value", async () => {
    const amount = fc.double({ min: -1e9, max: 1e9, noNaN: true });
    await fc.assert(
      fc.property(amount, amount, amount, fc.integer({ min: 1, max: 1000 }), (zero, one, limit, ulps) => {
        const units = new Units([zero, one]);
        const value = limit - Math.abs(limit) * Number.EPSILON * ulps;
        fc.pre(units.isValid && value < limit && Math.abs(limit) <= 10 * Math.max(-zero, one));
        expect(units.normaliseValue(value)).toBeLessThan(units.normaliseThreshold(limit));
      }),
    );
  });

  test("and a deal are discounted in the user's units", async () => {
    const { preferences, space } = await loadParty({
      utility: "volume * (13000 - price)",
      "walk-away": 1000,
      discount: 0.5,
    });
    expect(preferences.toUnits(preferences.payoff(space.parseOutcome(DEAL), 1))).toBe(4_500_000);
    expect(preferences.toUnits(preferences.payoff(undefined, 1))).toBe(500);
  });
});

test("a formula is refused exactly if some outcome is not finite, and its range is that of its outcomes", async () => {
  const space = new OutcomeSpace(
    ["a", "b"].map((name) => ({ name, type: "integer", min: -3, max: 4 }) as const),
  );
  const { term } = fc.letrec<{ term: string }>((tie) => ({
    term: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", "2", "0.5"),
      fc.tuple(tie("term"), fc.constantFrom(..."+-*<="), tie("term")).map((parts) => `(${parts.join(" ")})`),
      tie("term").map((operand) => `abs(${operand})`),
    ),
  }));
  const listValues = (formula: string) => {
    const { evaluate } = new Formula(space, { formula });
    return listAllOutcomes({ space, of: ({ codes }) => evaluate(codes) }).utilities;
  };
  await fc.assert(
    fc.property(term, (formula) => {
      const values = listValues(formula);
      const createReciprocal = () => new Formula(space, { formula: `1 / ${formula}` });
      if (values.some((value) => value === 0)) expect(createReciprocal).toThrow("division by zero");
      else expect(createReciprocal).not.toThrow();
      const range = [Math.min(...values) + 0, Math.max(...values) + 0];
      if (range[0] < range[1]) expect(new Formula(space, { formula }).findRange()).toEqual(range);
    }),
    { numRuns: 300 },
  );
});

test("the best value is found where it needs several terms at once in a large space", () => {
  const names = Array.from({ length: 30 }, (_, index) => `x${index}`);
  const space = new OutcomeSpace(names.map((name) => ({ name, type: "integer", min: 0, max: 999 })));
  const formula = `if(${names.map((name, index) => `${name} = ${index * 7}`).join(" and ")}, 5000, 0) - x0`;
  expect(new Formula(space, { formula }).findRange()).toEqual([-999, 5000]);
});

test("the order of values does not change the profile", async () => {
  const values = Object.fromEntries(Object.entries(PRICED_PARTY.values).reverse());
  expect((await loadParty({ ...PRICED_PARTY, values })).scenario).toEqual(
    (await loadParty(PRICED_PARTY)).scenario,
  );
});

test("a formula survives YAML and scenario JSON, and Genius refuses it", async () => {
  const { scenario } = await loadParty(PRICED_PARTY);
  const { files, warnings } = writeYamlScenario(scenario);
  expect(warnings).toEqual([]);
  expect((await readFiles(Object.fromEntries(files))).scenario).toEqual(scenario);
  expect((await readFiles({ "deal.json": formatScenario(scenario) })).scenario).toEqual(scenario);
  expect(() => writeGeniusScenario(scenario)).toThrow("for Genius, got a formula");
});
