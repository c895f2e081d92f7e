import { expect, test } from "vitest";
import { z } from "zod";
import { parseDocument } from "../../../src/parsing/document.ts";
import { parseWithSchema } from "../../../src/parsing/schema-issue.ts";

const schema = z.strictObject({
  rounds: z.int().min(1),
  mode: z.enum(["fast", "thorough"]).default("fast"),
  agents: z.union([z.string(), z.array(z.strictObject({ name: z.string() }))]).optional(),
});

const parseYaml = (text: string, documentSchema: z.ZodType = schema) =>
  parseDocument({ name: "f.yaml", bytes: new TextEncoder().encode(text) }, documentSchema);

test("parseDocument reads YAML and JSON, and applies the schema's defaults", () => {
  expect(parseYaml("---\nrounds: 3\n---\n")).toEqual({ rounds: 3, mode: "fast" });
  expect(parseYaml('{"rounds":3,"agents":"no"}')).toEqual({ rounds: 3, mode: "fast", agents: "no" });
});

test("an alias resolves to the latest preceding anchor", () => {
  expect(parseYaml("[&a 1, &b [*a], &a 2, *b, *a]", z.unknown())).toEqual([1, [1], 2, [1], 2]);
});

test("__proto__ is parsed as an own property", () => {
  expect(Object.entries(parseYaml("__proto__: { a: 1 }", z.unknown()) as object)).toEqual([
    ["__proto__", { a: 1 }],
  ]);
});

test.each([
  ["mode: fast\nronds: 3", 'line 2: unknown key "ronds"; did you mean "rounds"?'],
  [
    "rounds: 3\nagents:\n  - name: a\n  - nme: b",
    'line 4: agents[1]: unknown key "nme"; did you mean "name"?',
  ],
  ["mode: fast", "line 1: rounds: required value is missing"],
  ["\nrounds: many", 'line 2: rounds: expected number, got "many"'],
  ["rounds: 0", "line 1: rounds: expected number to be >=1, got 0"],
  ["rounds: 1\nmode: fsat", 'line 2: mode: unknown value "fsat"; did you mean "fast"?'],
  ["rounds: 1\nagents: 4", "line 2: agents: expected string or array, got 4"],
  ["rounds: 1\nrounds: 2", 'line 2: duplicate key "rounds"'],
  ["rounds: 1\n---\nrounds: 2", "line 3, column 1: expected one document per file, got a second document"],
  ["rounds:1\nmode: fast", 'line 1, column 1: expected "key: value", with an ordinary space after the colon'],
  ["# nothing", "line 1, column 1: the file is empty"],
  ["rounds: *n", 'line 1: undefined anchor "n"'],
  ["rounds: !js 1", 'line 1: unsupported tag "!js"; put text in quotes'],
  ["a:\n\tb: 1", "line 2, column 1: Tabs are not allowed as indentation"],
])("parseDocument rejects %j", (text, message) => {
  expect(() => parseYaml(text)).toThrow(
    expect.objectContaining({ name: "InputError", message: `f.yaml, ${message}` }),
  );
});

test("parseDocument rejects deep nesting, circular aliases, alias bombs and too many tokens", () => {
  const nestedAliases = Array.from(
    { length: 12 },
    (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`).join(", ")}]`,
  );
  expect(() => parseYaml("[".repeat(1_000_000))).toThrow("nested more than 50 levels");
  expect(() => parseYaml("&a [*a]")).toThrow("nested more than 50 levels");
  expect(() => parseYaml(`a0: &a0 x\n${nestedAliases.join("\n")}`)).toThrow("alias expansion exceeds");
  expect(() => parseYaml(`[&a ${"x".repeat(100_000)}, *a, *a, *a, *a, *a, *a]`)).toThrow(
    "alias expansion exceeds",
  );
  expect(() => parseYaml(`[${"1,".repeat(200_000)}]`)).toThrow("more than 500,000 tokens");
});

test("parseWithSchema validates in-memory data, and names the invalid path", () => {
  expect(parseWithSchema(schema, { rounds: 2 })).toEqual({ rounds: 2, mode: "fast" });
  expect(() => parseWithSchema(schema, { rounds: 2, agents: [{ name: 1 }] })).toThrow(
    "agents[0].name: expected string, got 1",
  );
});
