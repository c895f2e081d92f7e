import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../../src/errors.ts";
import { Random } from "../../../../src/random.ts";
import { CRITERIA } from "../../../../src/reasoning/delp/criteria.ts";
import { readProgram } from "../../../../src/reasoning/delp/program.ts";
import { answerQuery } from "../../../../src/reasoning/delp/query.ts";
import { MAX_REPORTED_ARGUMENTS } from "../../../../src/reasoning/delp/tree.ts";
import { parseLiteral } from "../../../../src/reasoning/logic/syntax.ts";
import { createMutatedTextArbitrary } from "../../mutated-text.ts";
import { computeClosure, isConsistent } from "../logic/brute-force.ts";
import { createReferenceSolver, formatLiteral, formatProgram } from "./reference-implementation.ts";

const parseProgram = (text: string) => readProgram({ name: "p.delp", bytes: new TextEncoder().encode(text) });
const runQuery = (text: string, query: string, options = {}) =>
  answerQuery(parseProgram(text), parseLiteral(query), options);
const formatTree = ({ conclusion, mark, defeaters }) =>
  `${conclusion}:${mark}(${defeaters.map(formatTree).sort()})`;
const formatQueryTrees = (text: string, query: string) =>
  runQuery(text, query).instances[0].trees.map(formatTree);
const generateLines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

const SHIPPING = `
  goods(X) <- fragile(X).  ~by_air(X) <- explosive(X).
  by_air(X) -< goods(X).  ~by_air(X) -< fragile(X).  by_air(X) -< fragile(X), padded(X).
  fragile(vase). fragile(lamp). padded(lamp). goods(flare). explosive(flare). crate(box).`;

test.each([
  ["by_air(lamp)", "YES"],
  ["by_air(vase)", "NO"],
  ["by_air(flare)", "NO"],
  ["by_air(box)", "UNDECIDED"],
  ["by_air(piano)", "UNKNOWN"],
  ["by_sea(vase)", "UNKNOWN"],
  ["by_air", "UNKNOWN"],
  ["~goods(X)", "NO"],
])("answers %s with %s", (query, answer) => {
  expect(runQuery(SHIPPING, query).answer).toBe(answer);
});

test("a query with variables answers for each instance that has an argument either way", () => {
  const { answer, instances } = runQuery(SHIPPING, "by_air(X)");
  expect(answer).toBe("YES");
  expect(Object.fromEntries(instances.map((instance) => [instance.literal, instance.answer]))).toEqual({
    "by_air(vase)": "NO",
    "by_air(lamp)": "YES",
    "by_air(flare)": "NO",
  });
});

test("answerQuery applies a built-in or custom criterion", () => {
  const text = "a. b -< a. go -< a, b. ~go -< a.";
  const preferLongest = () => (first, second) => first.rules.length > second.rules.length;
  const answers = [CRITERIA.brevity, CRITERIA.none, preferLongest].map(
    (criterion) => runQuery(text, "go", { criterion }).answer,
  );
  expect(answers).toEqual(["NO", "UNDECIDED", "YES"]);
});

test("marked trees match the reference implementation", () => {
  const random = new Random(1);
  let deepTreeCount = 0;
  for (let trial = 0; trial < 60; trial++) {
    const samplePremise = () => random.pick([0, 0, 2, 2, 4, 5, 6]);
    const sampledRules = Array.from({ length: 6 }, () => ({
      head: 4 + random.nextInt(4),
      body: [...new Set([samplePremise(), samplePremise()].slice(random.nextInt(2)))],
      defeasible: random.next() < 0.85,
    }));
    const rules = [0, 2].map((head) => ({ head, body: [], defeasible: false })).concat(sampledRules);
    if (!isConsistent(computeClosure(rules.filter(({ defeasible }) => !defeasible)))) {
      expect(() => parseProgram(formatProgram(rules))).toThrow("and its negation");
      continue;
    }
    const expected = createReferenceSolver(rules);
    for (const literal of [4, 5, 6, 7]) {
      const actual = runQuery(formatProgram(rules), formatLiteral(literal)).instances[0]?.trees ?? [];
      const trees = actual.filter(({ conclusion }) => conclusion === formatLiteral(literal)).map(formatTree);
      expect(trees.sort(), formatProgram(rules)).toEqual(expected(literal).sort());
      deepTreeCount += Number(trees.some((tree) => tree.includes("()))")));
    }
  }
  expect(deepTreeCount).toBeGreaterThan(5);
});

describe("an acceptable line", () => {
  test("excludes a cycle of two arguments that defeat each other", () => {
    const text = "a. c. b -< a. d -< c. ~d -< b, c. ~b -< d, a.";
    expect(formatQueryTrees(text, "~d")[0]).toBe("~d:defeated(~b:undefeated())");
  });

  test("excludes contradictory arguments on one side", () => {
    const createProgramText = (premise) =>
      `f. g. go -< p. p -< f, g. ~go -< q. q -< g. ~q -< g, ${premise}. ${premise} -< f.`;
    expect(formatQueryTrees(createProgramText("r"), "go")[0]).toBe(
      "go:undefeated(~go:defeated(~q:undefeated()))",
    );
    expect(formatQueryTrees(createProgramText("~p"), "go")[0]).toBe("go:defeated(~go:undefeated())");
  });

  test("does not answer a blocking defeater with a blocking one", () => {
    expect(formatQueryTrees("a. b. c. go -< a. go -< b. ~go -< c.", "go").slice(0, 2)).toEqual(
      Array(2).fill("go:defeated(~go:undefeated())"),
    );
  });
});

describe("edge cases", () => {
  test("cyclic rules terminate, and support nothing by themselves", () => {
    const text = "a -< b. b -< a. c <- d. d <- c. e. c -< e.";
    expect(["a", "d"].map((query) => runQuery(text, query).answer)).toEqual(["UNDECIDED", "YES"]);
  });

  test.each([
    [
      "a.\nb <- a.\n  ~b.",
      'line 3, column 3: with this clause, the facts and strict rules derive both "b" and its negation',
    ],
    ["p(a).\nq -< p.", 'line 2, column 1: "p" has arity 0, expected 1 as in its first use'],
    ["% nothing", "expected at least one fact or rule, got none"],
  ])("readProgram rejects %j", (text, message) => {
    expect(() => parseProgram(text)).toThrow(message);
  });

  test("answerQuery throws when the budget is exceeded", () => {
    const text = `a. b. p0. ${generateLines(30, (index) => `p${index + 1} -< p${index}, a. p${index + 1} -< p${index}, b.`)}`;
    expect(runQuery(text, "p3", { steps: 100_000 }).answer).toBe("YES");
    expect(() => runQuery(text, "p30", { steps: 100_000 })).toThrow(
      "exceeded the search budget of 100,000 steps",
    );
  });

  test("an oversized tree is truncated, and its mark accounts for the omitted defeaters", () => {
    const attacks = generateLines(
      300,
      (index) => `f${index}. ~go -< p${index}. p${index} -< f${index}. ~p${index} -< f${index}, a.`,
    );
    const { answer, instances } = runQuery(`a. go -< a. ${attacks}`, "go");
    expect([answer, instances[0].trees[0].omitted]).toEqual(["YES", 300 - MAX_REPORTED_ARGUMENTS / 2]);
    expect(runQuery(`a. go -< a. ${attacks} z. y -< z. x -< y. ~go -< x.`, "go").answer).toBe("UNDECIDED");
  });
});

test("a randomly mutated program is answered, or rejected with a line and column", async () => {
  const property = fc.property(
    createMutatedTextArbitrary(`${SHIPPING} % more\n label(tag("a b", 1), X) -< crate(X).`),
    (text) => {
      try {
        expect(runQuery(text, "by_air(X)").answer).toMatch(/^(YES|NO|UNDECIDED|UNKNOWN)$/);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        expect(error.message).toMatch(/^p\.delp, line \d+, column \d+: .+$/);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
});
