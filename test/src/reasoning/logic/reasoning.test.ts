import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../../../src/reasoning/logic/budget.ts";
import { Derivation } from "../../../../src/reasoning/logic/derivation.ts";
import { groundRules } from "../../../../src/reasoning/logic/grounding.ts";
import { compareSets, createSortedSet } from "../../../../src/reasoning/logic/sets.ts";
import { SupportFinder } from "../../../../src/reasoning/logic/support-finder.ts";
import { parseClauses, parseLiteral } from "../../../../src/reasoning/logic/syntax.ts";
import { Theory } from "../../../../src/reasoning/logic/theory.ts";
import { negateLiteralId, Vocabulary } from "../../../../src/reasoning/logic/vocabulary.ts";
import { computeClosure, enumerateSubsets, filterMinimalSets, isConsistent } from "./brute-force.ts";

const literal = fc.constantFrom(0, 1, 2, 3, 4);
const rule = fc.record({
  head: literal,
  body: fc.array(literal, { maxLength: 2 }),
  role: fc.constantFrom("item", "item", "item", "background", "absent"),
});
const theories = fc.array(rule, { minLength: 4, maxLength: 9 });
const findRulesByRole = (rules, role) => [...rules.keys()].filter((index) => rules[index].role === role);

test("Derivation matches brute force before and after undo", async () => {
  const property = fc.property(theories, literal, (rules, assumedLiteral) => {
    const derivation = new Derivation(new Theory(rules, 6));
    const expectClosure = (chosen, assumed) => {
      const derived = computeClosure(chosen, assumed);
      expect(createSortedSet(derivation.getLiterals())).toEqual(createSortedSet(derived));
      expect(derivation.consistent).toBe(isConsistent(derived));
      expect(derivation.findConflict() === undefined).toBe(isConsistent(derived));
    };
    const checkpoint = derivation.addRules(findRulesByRole(rules, "background")).getCheckpoint();
    derivation.assumeLiteral(assumedLiteral).addRules(findRulesByRole(rules, "item"));
    expectClosure(
      rules.filter(({ role }) => role !== "absent"),
      [assumedLiteral],
    );
    derivation.undo(checkpoint).addRules(findRulesByRole(rules, "absent"));
    expectClosure(
      rules.filter(({ role }) => role !== "item"),
      [],
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("Derivation does not visit every rule that shares an assumed premise", () => {
  const rules = Array.from({ length: 100 }, (_, index) => ({
    head: 4 * index + 4,
    body: [0, 4 * index + 2],
  }));
  const accessedKeys = new Set<string | symbol>();
  const proxiedRules = new Proxy(rules, {
    get: (all, key) => accessedKeys.add(key) && Reflect.get(all, key),
  });
  const derivation = new Derivation(new Theory(proxiedRules, 402)).addRules([...rules.keys()]);
  accessedKeys.clear();
  expect(derivation.assumeLiteral(0).assumeLiteral(30).getLiterals()).toEqual([0, 30, 32]);
  expect([...accessedKeys]).toEqual(["7"]);
});

test("SupportFinder matches brute force, with and without a consistency filter", async () => {
  const goalLists = fc.array(fc.array(literal, { maxLength: 2 }), { minLength: 3, maxLength: 3 });
  const property = fc.property(theories, goalLists, fc.boolean(), (rules, lists, requiresConsistency) => {
    const [items, background] = [findRulesByRole(rules, "item"), findRulesByRole(rules, "background")];
    const computeSetClosure = (set) => computeClosure([...background, ...set].map((index) => rules[index]));
    const isAdmissible = (set) =>
      !requiresConsistency || set.length === 0 || isConsistent(computeSetClosure(set));
    const supports = new SupportFinder(new Theory(rules, 6), { items, background, isAdmissible });
    for (const goals of lists) {
      const sufficientSets = enumerateSubsets(items).filter((set) =>
        goals.every((goal) => computeSetClosure(set).has(goal)),
      );
      expect(supports.findJointSupports(goals)).toEqual(
        filterMinimalSets(sufficientSets).filter(isAdmissible).sort(compareSets),
      );
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 200 });
});

test("SupportFinder throws when the budget is exceeded, and caches no partial result", () => {
  const goals = Array.from({ length: 12 }, (_, index) => 2 * index + 2);
  const facts = [...goals, ...goals].map((head) => ({ head, body: [] }));
  const rules = [...facts, { head: 0, body: goals }];
  const budget = new Budget("finding kernels", 10_000);
  const supports = new SupportFinder(new Theory(rules, 26), { items: rules.keys(), budget });
  expect(() => supports.findSupports(0)).toThrow(
    "finding kernels exceeded the search budget of 10,000 steps",
  );
  budget.reset();
  expect(supports.findSupports(2)).toEqual([[0], [12]]);
  expect(() => supports.findSupports(0)).toThrow("budget");
});

function formatGroundInstances(text, budget?) {
  const vocabulary = new Vocabulary();
  return groundRules(parseClauses("rules", text), vocabulary, budget).map(({ head, body }) =>
    [head, ...body].map((part) => vocabulary.formatLiteral(part)).join(" "),
  );
}

test("groundRules returns each instance with a derivable body exactly once", async () => {
  const createAtomArbitrary = (...terms) => {
    const term = fc.constantFrom(...terms);
    return fc.tuple(fc.constantFrom("p", "~p"), term, term).map(([name, x, y]) => `${name}(${x}, ${y})`);
  };
  const schema = fc.array(createAtomArbitrary("X", "Y", "a", "b"), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.array(schema, { maxLength: 4 }), (generated) => {
    const schemas = [["p(a, b)"], ...generated];
    const all = schemas.flatMap((parts) => {
      const texts = ["aa", "ab", "ba", "bb"].map(([x, y]) =>
        parts.join("|").replaceAll("X", x).replaceAll("Y", y),
      );
      return [...new Set(texts)].map((text) => text.split("|")).map(([head, ...body]) => ({ head, body }));
    });
    const derived = computeClosure(all);
    const firing = all.filter(({ body }) => body.every((part) => derived.has(part)));
    const text = schemas.map(([head, ...body]) => `${head} -< ${body.join(", ")}.`).join("\n");
    expect(formatGroundInstances(text).sort()).toEqual(
      firing.map(({ head, body }) => [head, ...body].join(" ")).sort(),
    );
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
});

test("groundRules matches nested terms, and rejects unbounded nesting", () => {
  expect(formatGroundInstances("has(pay(10)). rich(X) <- has(pay(X)).")).toContain("rich(10) has(pay(10))");
  expect(() => formatGroundInstances("n(0). n(s(X)) <- n(X).")).toThrow(
    '"n(s(X)) <- n(X)" derives literals that nest',
  );
  expect(() =>
    formatGroundInstances("p(a, b, c, d). q(A, B, C, D, E, F, G).", new Budget("grounding", 9_000)),
  ).toThrow("budget");
});

test("Vocabulary assigns adjacent ids to a literal and its complement", () => {
  const vocabulary = new Vocabulary();
  const number = vocabulary.intern(parseLiteral("~flies(tina)"));
  expect(vocabulary.findId(parseLiteral('flies( "tina" )'))).toBe(negateLiteralId(number));
  expect(vocabulary.formatLiteral(number)).toBe("~flies(tina)");
  expect(vocabulary.findId(parseLiteral("flies(tweety)"))).toBeUndefined();
});
