import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readAuthorityScenario } from "../../../envs/authority/model/read.ts";
import { readBarterScenario } from "../../../envs/barter/model/read.ts";
import { readMarket } from "../../../envs/market/model/read.ts";
import { readMediation } from "../../../envs/mediation/model/read.ts";
import { readSplitScenario } from "../../../envs/split/model/read.ts";
import { readNative } from "../../../src/scenarios/native/read.ts";

const createFile = (text: string) => ({ name: "f.yaml", bytes: new TextEncoder().encode(text) });
const readBundled = (name: string) =>
  readFileSync(new URL(`../../../scenarios/${name}.yaml`, import.meta.url), "utf8");

describe("a native scenario", () => {
  const PREFERENCES = "preferences: { size: { prefer: s } }";
  const readScenario = (price: string, party = PREFERENCES) =>
    readNative(createFile(`attributes:\n  price: ${price}\n  size: [s, m]\nparties:\n  a: { ${party} }`));

  test.each([
    ["[85,500, 92,250]", 'line 2, column 11: the comma in "85,500" is ambiguous'],
    [
      "{ min: 1.000, max: 2.500, step: 100 }",
      'line 2: attributes.price: the step 100 exceeds the range 1 to 2.5; the point in "1.000" is ambiguous: write 1000 or 1',
    ],
    ["{ min: 1, max: 5, step: 10 }", "the step 10 exceeds the range 1 to 5; use a smaller step"],
    ["{ min: 10.000, max: 20.000, step: 1.000 }", "write 10000 or 10"],
    ["{ min: 0, max: 2.500 }", "write 2500 or 2.5"],
    ["{ min: 1.499, max: 2.500 }", "write 1499 or 1.4990"],
    ["{ min: 1.000, max: 2.505 }", "write 1000 or 1"],
    ["{ min: 1.499, max: 2.999 }", "write 1499 or 1.4990"],
    ['{ min: 0, max: "2 500" }', "without thousands separators"],
  ])("the attribute %s is rejected", (price, message) => {
    expect(() => readScenario(price)).toThrow(message);
  });

  test.each([
    ["[1,2,3]", { choices: ["1", "2", "3"] }],
    ["{ type: real, min: 1.000, max: 2.500 }", { min: 1, max: 2.5 }],
    ["{ min: 1.000, max: 2.500, step: 0.125 }", { min: 1, max: 2.5, step: 0.125 }],
    ["{ min: 1.25, max: 1.375 }", { min: 1.25, max: 1.375 }],
    ["{ min: 1.4990, max: 2.999 }", { min: 1.499, max: 2.999 }],
    ["{ type: real, min: 1.499, max: 2.999 }", { min: 1.499, max: 2.999 }],
    ["{ min: 0.1, max: 0.3, step: 0.2 }", { step: 0.2 }],
    ["{ min: 5, max: 5, step: 10 }", { min: 5, max: 5 }],
  ])("the attribute %s loads", (price, expected) => {
    expect(readScenario(price).space.axes[0].attribute).toMatchObject(expected);
  });

  test.each([
    "preferences: { size: { scores: { s: 800, m: 1.500 } } }",
    "preferences: { size: { prefer: s, weight: 800 }, price: { prefer: lower, weight: 1.500 } }",
    "preferences: { price: { scores: { 0: 1, 1.500: 0 } } }",
    `${PREFERENCES}, walk-away: { price: 1.500, size: s }`,
    "rectangles: [{ worth: 1, when: { price: { max: 1.500 } } }]",
    "rectangles: [{ worth: 800, when: { size: s } }, { worth: 1.500, when: { size: m } }]",
  ])("the party %s is rejected", (party) => {
    expect(() => readScenario("{ min: 0, max: 5000 }", party)).toThrow(/line 5: .*write 1500 or 1\.5$/);
  });

  test.each([
    "preferences: { size: { prefer: s, weight: 800 }, price: { prefer: lower, weight: 1.255 } }",
    "preferences: { price: { scores: { 0: 1, 1.255: 0 } } }",
  ])("the party %s is rejected without a trailing zero", (party) => {
    expect(() => readScenario("{ min: 0, max: 5000 }", party)).toThrow("write 1255 or 1.2550");
  });

  test("a value of a real attribute has a decimal point", () => {
    const readWalkAway = (price: string) =>
      readScenario(
        "{ type: real, min: 0, max: 5000 }",
        `preferences: { price: { prefer: lower } }, walk-away: { price: ${price}, size: s }`,
      ).candidates;
    expect(readWalkAway("1.250")).toEqual(readWalkAway("1.25"));
  });

  test.each(["s: 1.000, m: 2.000", "s: 0.500, m: 1.000"])("the scores %s are unambiguous", (scores) => {
    const readScores = (text: string) =>
      readScenario("[1, 2]", `preferences: { size: { scores: { ${text} } } }`).candidates;
    expect(readScores(scores)).toEqual(readScores("s: 1, m: 2"));
  });
});

test.each([
  ["barter/home-improvement", readBarterScenario, "hangMirror: 10", "hangMirror: 1.200", "write 1200 or 1.2"],
  ["market/flour-mill", readMarket, "until: 7", "until: 1.000", "write 1000 or 1"],
  ["market/flour-mill", readMarket, "price: 340", "price: 1,340", '"1,340" is split'],
  ["mediation/salary", readMediation, "[900, 1000, 1200]", "[900, 1,000, 1,200]", '"1,000" is ambiguous'],
  ["mediation/salary", readMediation, "(near, 1000)", "(near, 1,500)", '"1,500" is ambiguous'],
  ["mediation/salary", readMediation, "\nparties:", "\ncosts: { public: 1.200 }\nparties:", "write 1200 or"],
  [
    "authority/quote-vetting",
    readAuthorityScenario,
    "time = 24, before",
    "time = 24,500",
    '"24,500" is ambiguous',
  ],
  [
    "authority/quote-vetting",
    readAuthorityScenario,
    "time = 24, before",
    "time = 24,5",
    '"24,5" is ambiguous',
  ],
])("%s rejects an ambiguous number (%#)", (name, readScenario, original, replacement, message) => {
  expect(() => readScenario(createFile(readBundled(name).replace(original, replacement)))).toThrow(message);
});

test.each([
  ["1.500", "8", "0.1"],
  ["10", "1.500", "0.1"],
  ["10", "8", "1.500"],
])("barter rejects the costs %s and %s with round-cost %s", (goalCost, planCost, roundCost) => {
  const text = `costs: { bread: ${goalCost}, flour: 2 }
plans: { recipe: { needs: [flour], achieves: bread, cost: ${planCost} } }
round-cost: ${roundCost}`;
  expect(() => readBarterScenario(createFile(text))).toThrow("write 1500 or 1.5");
});

test("split reads a triple with any spacing", () => {
  const text = "instances: [{ pool: [1,2, 2], values: [[2,4, 0], [2, 1,3]] }]";
  expect(readSplitScenario(createFile(text)).instances).toEqual([
    {
      pool: [1, 2, 2],
      values: [
        [2, 4, 0],
        [2, 1, 3],
      ],
    },
  ]);
});

test("an authority rule rejects a point that may group the thousands of its issue", () => {
  const text = readBundled("authority/quote-vetting")
    .replace("max: 30,", "max: 3000,")
    .replace("price > 18", "price > 1.800");
  expect(() => readAuthorityScenario(createFile(text))).toThrow("write 1800 or 1.8");
});
