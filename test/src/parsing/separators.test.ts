import { Command } from "commander";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { addRunFlags } from "../../../cli/run-flags.ts";
import { createFormulaScheme } from "../../../envs/rewards/formula.ts";
import { applyTypedChanges } from "../../../live/play/typed-offer.ts";
import { parseSchedule } from "../../../policies/schedule.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { parseDocument } from "../../../src/parsing/document.ts";
import { createSweepSchema } from "../../../training/setup/option-schemas.ts";

const parseYaml = (text: string, schema: z.ZodType = z.unknown()) =>
  parseDocument({ name: "f.yaml", bytes: new TextEncoder().encode(text) }, schema);

describe("a flow collection", () => {
  test.each([
    ["[85,500, 92,250, 110,750]", "85,500"],
    ["[$1,500, $2,750]", "$1,500"],
    ["[$1,500,$2,750]", "$1,500"],
    ["[1,5, 2,25]", "1,5"],
    ["[1,5 kg,2,5 kg]", "1,5 kg"],
    ["[900, 1,200.50 EUR]", "1,200.50 EUR"],
    ["[1.200,50, 900]", "1.200,50"],
    ["[1,25,000, 2,50,000]", "1,25,000"],
    ["[1,250,000,\n  2,500,000]", "1,250,000"],
    ["[50,000]", "50,000"],
    ["[750,1,250]", "750,1,250"],
    ["[85,500,92,250]", "85,500,92,250"],
    ["[85,500,92,255]", "85,500,92,255"],
    ["[95,500,110,750]", "95,500,110,750"],
    ["[110,500,120,755]", "110,500,120,755"],
    ["[955,1,205,1,505]", "955,1,205,1,505"],
    ["[0,0001, 0,0005]", "0,0001"],
    ["[3,1415, 2,7182]", "3,1415"],
  ])("%j is ambiguous", (list, value) => {
    expect(() => parseYaml(`a: 1\nb: ${list}`)).toThrow(/^f\.yaml, line 2, .*without commas/);
    expect(() => parseYaml(list)).toThrow(`the comma in "${value}" is ambiguous`);
  });

  test.each([
    ["[1,2,3]", [1, 2, 3]],
    ["[100,200,300]", [100, 200, 300]],
    ["[128,256,512]", [128, 256, 512]],
    ["[50,100,150,200]", [50, 100, 150, 200]],
    ["[400,300,200,100]", [400, 300, 200, 100]],
    ["[128,256,256,128]", [128, 256, 256, 128]],
    ["[2024,2025, 2026]", [2024, 2025, 2026]],
    ["[720,1080, 2160]", [720, 1080, 2160]],
    ["[64,128]", [64, 128]],
    ["[128,64,128]", [128, 64, 128]],
    ["[1,2,3,\n 4,5,6]", [1, 2, 3, 4, 5, 6]],
    ["[0.5,1.5, 2.5]", [0.5, 1.5, 2.5]],
    ["[none,3,6]", ["none", 3, 6]],
    ['["1,500", "2,750"]', ["1,500", "2,750"]],
    ["[[1,2], [3,4]]", JSON.parse("[[1,2],[3,4]]")],
    ["{24: 5,48: 0}", { 24: 5, 48: 0 }],
  ])("%j loads", (text, expected) => {
    expect(parseYaml(text)).toEqual(expected);
  });

  test.each([
    ["{price: 1,500}", "1,500"],
    ["{price: $1,500 net, a: 1}", "$1,500 net"],
    ["{weight: 0,5, a: 1}", "0,5"],
    ["{1,500: 3, 2,000: 5}", "1,500"],
  ])("%j names the split number", (text, value) => {
    expect(() => parseYaml(text)).toThrow(`"${value}" is split at its comma`);
  });

  test.each([
    ['// exported\n{\n"a": 1\n}', 'line 1: YAML and JSON have no "//"'],
    ['["a",\n // the best\n "b"]', 'line 2: YAML and JSON have no "//"'],
    ["```yaml\na: 1\n```", "line 1: remove the Markdown code fence"],
  ])("%j names the foreign syntax", (text, message) => {
    expect(() => parseYaml(text)).toThrow(message);
  });
});

describe("an experiment file", () => {
  const schema = createSweepSchema("train").partial();

  test.each([
    ["episodes: 100.000", 'line 1: episodes: the point in "100.000" is ambiguous: write 100000 or 100'],
    ["sweep:\n  rounds: [500, 1.000]", 'line 2: sweep.rounds[1]: the point in "1.000" is ambiguous'],
    ["sweep:\n  episodes: [10,500, 20,500]", 'the comma in "10,500" is ambiguous'],
    ["episodes: 100,000", 'got "100,000"; write a number without thousands separators'],
    ["lambda: 0,5", "with a decimal point"],
    ['episodes: "500"', "remove the quotes"],
  ])("%j is rejected", (text, message) => {
    expect(() => parseYaml(text, schema)).toThrow(message);
  });

  test("a rate may have three decimals", () => {
    expect(parseYaml("lambda: 1.000\nstepSize: 0.250", schema)).toEqual({ lambda: 1, stepSize: 0.25 });
  });
});

describe("command-line flags", () => {
  const parseFlags = (line: string) =>
    addRunFlags(new Command().exitOverride().configureOutput({ writeErr: () => {} }))
      .parse(line.split(" "), { from: "user" })
      .opts();

  test.each([
    ["--episodes 100.000", "write 100000 or 100"],
    ["--episodes 100,000", "without thousands separators"],
    ["--lambda 0,5", "with a decimal point"],
    ["--hidden 1,024,512", '"1,024,512" is ambiguous'],
  ])("%s is rejected", (line, message) => {
    expect(() => parseFlags(line)).toThrow(message);
  });

  test("unambiguous numbers are parsed", () => {
    expect(parseFlags("--episodes 100_000 --lambda 1.000 --hidden 64,128")).toMatchObject({
      episodes: 100_000,
      lambda: 1,
      hidden: [64, 128],
    });
  });

  test("a schedule with a decimal comma names the fix", () => {
    expect(() => parseSchedule("exploration", "linear:0,5:0,1")).toThrow(/got "0,5".*decimal point/);
  });
});

describe("a reward formula", () => {
  test.each([
    ["max(utility, 0,5)", "0,5"],
    ["max(utility,0,5)", "0,5"],
    ["min(0,5 * abs(utility), 1)", "0,5"],
    ["max(0, min(utility, 1,000))", "1,000"],
    ["log(utility + 1,5)", "1,5"],
  ])("%s is rejected", (formula, splitNumber) => {
    expect(() => createFormulaScheme(formula)).toThrow(`the comma in "${splitNumber}" is ambiguous`);
  });

  test.each([
    "max(utility, 0, 5)",
    "min(1,2*max(utility, 0))",
    "pow(utility+1,2)",
    "max(utility,0.5,1)",
    "utility # 0,5)",
  ])("%s compiles", (formula) => {
    expect(createFormulaScheme(formula).name).toBe(formula);
  });
});

describe("a typed offer", () => {
  const offer = new OutcomeSpace([
    { name: "price", type: "real", min: 0, max: 5000 },
    { name: "rate", type: "real", min: 0, max: 9 },
  ]).parseOutcome({ price: 1, rate: 1 });

  test.each([
    ["price=1.500", "write 1500 or 1.5"],
    ["price=0,500", 'got "0,500"; write a number without'],
    ["rate 2,5", 'got "2,5"; write a number without'],
    ["price=$900", "or units"],
  ])("%j is rejected", (text, message) => {
    expect(() => applyTypedChanges(offer, text)).toThrow(message);
  });

  test("a point is a decimal point where the thousands are out of range", () => {
    expect(applyTypedChanges(offer, "price 1500, rate 2.500").toJSON()).toEqual({ price: 1500, rate: 2.5 });
  });

  test("a comma is ambiguous where both readings are in range", () => {
    expect(() => applyTypedChanges(offer, "price 1,500")).toThrow("write 1500 or 1.5");
  });
});
