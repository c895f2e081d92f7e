import * as fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../../src/errors.ts";
import { parseClauses, parseLiteral, parseRule } from "../../../../src/reasoning/logic/syntax.ts";
import { formatRule } from "../../../../src/reasoning/logic/terms.ts";

test("parseClauses parses facts, rules, presumptions and comments, with their locations", () => {
  const text =
    '% birds\nBird(X)<-hen(X). hen("Tina \\"T\\"").\n\n  ~well-fed-<pay(eur(-1.5)),né. % why\nfair -< .';
  expect(parseClauses("f", text).map((clause) => [formatRule(clause), clause.line, clause.column])).toEqual([
    ["Bird(X) <- hen(X)", 2, 1],
    ['hen("Tina \\"T\\"")', 2, 18],
    ["~well-fed -< pay(eur(-1.5)), né", 4, 3],
    ["fair -<", 5, 1],
  ]);
});

test.each([
  ["a.\nb -< a\nc.", 'line 3, column 1: expected "," or ".", got "c"'],
  ["a :- b.", 'line 1, column 3: expected "<-", "-<" or ".", got ":-"'],
  ["a <- .", 'line 1, column 6: expected a predicate, got "."'],
  ["p(a", 'line 1, column 4: expected "," or ")", got the end'],
  ['p("a).', "line 1, column 3: unterminated string: expected a closing quotation mark"],
  ["p(".repeat(9_000), "line 1, column 23: term depth must be at most 10, got 11"],
  [`a <- ${"b,".repeat(300)}`, "line 1, column 406: the list exceeds the limit of 200 items"],
])("parseClauses reports the line and column of syntax error %#", (text, message) => {
  expect(() => parseClauses("f.delp", text)).toThrow(`f.delp, ${message}`);
});

test("parseRule and parseLiteral accept an optional full stop, and reject trailing input", () => {
  expect(parseRule("a -< b.")).toEqual(parseRule("a -< b"));
  expect(() => parseLiteral("a <- b")).toThrow(
    'column 3 of "a <- b": expected the end of the input, got "<-"',
  );
});

test("parseRule throws a one-line error or round-trips through formatRule", async () => {
  const piece = fc.constantFrom(...'a a a X ~ ( ( ) ) , . -< <- " \\ % 1 - é'.split(" "), " ", "\n", "p(a)");
  const property = fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
    let rule: ReturnType<typeof parseRule>;
    try {
      rule = parseRule(`p${pieces.join("")}`);
    } catch (error) {
      return error instanceof InputError && /^[^\n]*column \d+[^\n]*$/.test(error.message);
    }
    return JSON.stringify(parseRule(formatRule(rule))) === JSON.stringify(rule);
  });
  await fc.assert(property, { seed: 4, numRuns: 1_500 });
});
