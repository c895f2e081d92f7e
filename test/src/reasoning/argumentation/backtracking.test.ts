import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findExtensionsByBacktracking } from "../../../../src/reasoning/argumentation/backtracking.ts";
import { Framework } from "../../../../src/reasoning/argumentation/framework.ts";
import { Budget } from "../../../../src/reasoning/logic/budget.ts";
import { computeExtensionsByDefinition, frameworks } from "./brute-force.ts";

test.each(["grounded", "preferred", "stable"] as const)(
  "backtracking finds the %s extensions of a subgraph",
  async (semantics) => {
    const property = fc.property(frameworks, fc.nat(9), (framework, absent) => {
      const { names, targets } = framework;
      const subset = [...names.keys()].filter((index) => index !== absent);
      const subgraph = new Framework(
        subset.map((index) => names[index]),
        subset.flatMap((from) =>
          targets[from].filter((to) => to !== absent).map((to) => [names[from], names[to]] as const),
        ),
      );
      const actual = findExtensionsByBacktracking(framework, subset, semantics, new Budget("the search"));
      const sets = actual.map((set) => set.map((index) => names[index]));
      expect(computeExtensionsByDefinition(subgraph, "complete")).toEqual(expect.arrayContaining(sets));
      const maximal = sets.filter(
        (set) => !sets.some((other) => other !== set && set.every((index) => other.includes(index))),
      );
      expect((semantics === "preferred" ? maximal : sets).sort()).toEqual(
        computeExtensionsByDefinition(subgraph, semantics).sort(),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 80 });
  },
);

test("backtracking throws at its step limit", () => {
  const mutualAttackers = Array.from({ length: 60 }, (_, index) => [index ^ 1]);
  const runSearch = () =>
    findExtensionsByBacktracking(
      { attackers: mutualAttackers, targets: mutualAttackers },
      [...mutualAttackers.keys()],
      "preferred",
      new Budget("the search", 1e5),
    );
  expect(runSearch).toThrow("the search exceeded the search budget of 100,000 steps");
});
