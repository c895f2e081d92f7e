import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { SearchLimitError } from "../../../../src/errors.ts";
import { Random } from "../../../../src/random.ts";
import { Acceptance, findAcceptedArguments } from "../../../../src/reasoning/argumentation/acceptance.ts";
import { countExtensions, extensions } from "../../../../src/reasoning/argumentation/extensions.ts";
import { Framework } from "../../../../src/reasoning/argumentation/framework.ts";
import { withSolver } from "../../../../src/reasoning/argumentation/sat.ts";
import { SEMANTICS, type Semantics } from "../../../../src/reasoning/argumentation/semantics.ts";
import { computeExtensionsByDefinition, frameworks } from "./brute-force.ts";

vi.mock("../../../../src/reasoning/argumentation/sat.ts", { spy: true });

function computeAcceptanceByDefinition(framework: Framework, semantics: Semantics) {
  const sets = computeExtensionsByDefinition(framework, semantics);
  return {
    credulous: framework.names.filter((name) => sets.some((set) => set.includes(name))),
    sceptical: framework.names.filter((name) => sets.every((set) => set.includes(name))),
  };
}

/** Parses space-separated attacks such as "a>b". */
function parseFramework(attacks: string): Framework {
  const pairs = attacks.split(" ").map((attack) => attack.split(">") as [string, string]);
  return new Framework(pairs.flat(), pairs);
}

const repeatAttacks = (count: number, attacks: string) =>
  Array.from({ length: count }, (_, copy) => attacks.replaceAll("#", `${copy}`)).join(" ");

describe.each(SEMANTICS)("%s semantics", (semantics) => {
  test("gives the extensions and accepted arguments of its definition", async () => {
    const expectMatchesDefinition = async (framework: Framework) => {
      const expected = computeExtensionsByDefinition(framework, semantics);
      expect((await extensions(framework, semantics)).toSorted()).toEqual(expected.toSorted());
      expect(await countExtensions(framework, semantics)).toBe(BigInt(expected.length));
      expect(await findAcceptedArguments(framework, semantics)).toEqual(
        computeAcceptanceByDefinition(framework, semantics),
      );
    };
    await fc.assert(fc.asyncProperty(frameworks, expectMatchesDefinition), {
      seed: 1,
      numRuns: 25,
    });
  });

  test("Acceptance.update matches the definition as arguments are added", async () => {
    const expectMatchesDefinition = async ({ names, attackers, targets }: Framework) => {
      const growing = new Framework();
      const acceptance = new Acceptance(growing, semantics);
      for (const [latest, name] of names.entries()) {
        growing.addArgument(name);
        for (const other of attackers[latest]) if (other <= latest) growing.addAttack(names[other], name);
        for (const other of targets[latest]) if (other <= latest) growing.addAttack(name, names[other]);
        expect(await acceptance.update()).toEqual(computeAcceptanceByDefinition(growing, semantics));
      }
    };
    await fc.assert(fc.asyncProperty(frameworks, expectMatchesDefinition), {
      seed: 2,
      numRuns: 10,
    });
  });
});

test("acceptance is decided among 2^40 preferred extensions", async () => {
  const { credulous, sceptical } = await findAcceptedArguments(
    parseFramework(repeatAttacks(40, "x#>y# y#>x# x#>z# y#>z# z#>claim")),
    "preferred",
  );
  expect(sceptical).toEqual(["claim"]);
  expect(credulous).toHaveLength(81);
});

test("the solver is not called for arguments that are grounded or unreachable from a change", async () => {
  const framework = parseFramework("a>b b>a b>c");
  const acceptance = new Acceptance(framework, "preferred");
  await acceptance.update();
  vi.mocked(withSolver).mockClear();
  framework.addArgument("d");
  framework.addAttack("d", "c");
  expect(await acceptance.update()).toEqual({ credulous: ["a", "b", "d"], sceptical: ["d"] });
  expect(await extensions(parseFramework("a>b b>c"), "preferred")).toEqual([["a", "c"]]);
  expect(withSolver).not.toHaveBeenCalled();
});

test("extensions rejects a list over the limit, which countExtensions still counts", async () => {
  const pairs = repeatAttacks(60, "x#>y# y#>x#");
  await expect(extensions(parseFramework(pairs), "stable")).rejects.toThrow(/over 20,000 extensions/);
  expect(await countExtensions(parseFramework(pairs), "preferred")).toBe(2n ** 60n);
  expect(await extensions(parseFramework(`${pairs} odd>odd`), "stable")).toEqual([]);
});

test("a search throws SearchLimitError on timeout", async () => {
  const random = new Random(1);
  const names = Array.from({ length: 600 }, (_, index) => `a${index}`);
  const denseFramework = new Framework(
    names,
    Array.from({ length: 9000 }, () => [random.pick(names), random.pick(names)] as const),
  );
  const timedOutQuery = findAcceptedArguments(denseFramework, "preferred", { seconds: 0.1 });
  await expect(timedOutQuery).rejects.toThrow(SearchLimitError);
  await expect(timedOutQuery).rejects.toThrow(
    "the search stopped at its budget of 0.1 seconds, with no answer",
  );
  await expect(findAcceptedArguments(denseFramework, "preferred", { seconds: 0 })).rejects.toThrow(
    /must be above 0/,
  );
  await expect(extensions(denseFramework, "prefered" as Semantics)).rejects.toThrow(
    /did you mean "preferred"/,
  );
});
