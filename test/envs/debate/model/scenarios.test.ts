import { expect, test } from "vitest";
import { generateDebate } from "../../../../envs/debate/model/generate.ts";
import { readDebateScenario } from "../../../../envs/debate/model/read.ts";

const TEXT = `claim: go(x)
protocol: { trust: Judge }
shared:
  - a(x)
proponent:
  rules:
    - go(X)-<a(X).
opponent:
  name: bob
  criteria: [brevity, specificity]
`;
const parseScenario = (text: string) =>
  readDebateScenario({ name: "deals/case.yaml", bytes: new TextEncoder().encode(text) });

test("the scenario reader fills in the defaults", () => {
  expect(parseScenario(TEXT)).toEqual({
    name: "case",
    claim: "go(x)",
    protocol: { criteria: "common", knowledge: "shared", trust: "judge" },
    judge: "specificity",
    cost: 0.05,
    shared: ["a(x)"],
    debaters: [
      { name: "proponent", criteria: ["specificity"], rules: ["go(X) -< a(X)"] },
      { name: "bob", criteria: ["brevity", "specificity"], rules: [] },
    ],
  });
});

test.each([
  ["-<a(X)", "-<a(X", /case.yaml, line 7: .*column 11 of "go\(X\)-<a\(X\.": expected "," or "\)"/],
  ["Judge", "jugde", /line 2: .*did you mean "judge"/],
  ["go(x)", "go(X)", /must not contain a variable/],
  ["go(x)", "go(y)", /no rules derive the claim "go\(y\)"/],
  ["- a(x)", "- a(x)\n  - ~a(x)", /case.yaml: "~a\(x\)": .* derive both/],
  ["name: bob", "name: proponent", /the same name/],
])("the scenario reader rejects %s changed to %j", (original, replacement, expectedMessage) => {
  expect(() => parseScenario(TEXT.replace(original, replacement))).toThrow(expectedMessage);
});

test.each([1, 10])(
  "generateDebate gives each side half of the rules at scale %d, and is deterministic per seed",
  (scale) => {
    for (let seed = 0; seed < 10; seed++) {
      expect(generateDebate(seed, scale).debaters.map(({ rules }) => rules.length)).toEqual([
        15 * scale,
        15 * scale,
      ]);
    }
    expect(generateDebate(3, scale)).toEqual(generateDebate(3, scale));
  },
);
