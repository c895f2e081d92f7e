import * as fc from "fast-check";
import { Framework } from "../../../../src/reasoning/argumentation/framework.ts";
import type { Semantics } from "../../../../src/reasoning/argumentation/semantics.ts";

/** Up to eight arguments. Mutual attacks are frequent, because they produce multiple extensions. */
export const frameworks = fc.integer({ min: 1, max: 8 }).chain((size) => {
  const name = fc.nat(size - 1).map((index) => `a${index}`);
  const names = Array.from({ length: size }, (_, index) => `a${index}`);
  return fc.array(fc.tuple(name, name, fc.boolean()), { maxLength: 12 }).map((attacks) => {
    const framework = new Framework(names);
    for (const [attacker, target, mutual] of attacks) {
      framework.addAttack(attacker, target);
      if (mutual) framework.addAttack(target, attacker);
    }
    return framework;
  });
});

/** Applies Dung's definitions to every subset. */
export function computeExtensionsByDefinition(
  { names, attackers }: Framework,
  semantics: Semantics,
): string[][] {
  const allArguments = [...names.keys()];
  const subsets = Array.from({ length: 2 ** allArguments.length }, (_, bits) =>
    allArguments.filter((argument) => (bits >> argument) & 1),
  );
  const isAttackedBy = (set: number[], argument: number) =>
    attackers[argument].some((attacker) => set.includes(attacker));
  const isDefendedBy = (set: number[], argument: number) =>
    attackers[argument].every((attacker) => isAttackedBy(set, attacker));
  const isSubset = (small: number[], large: number[]) => small.every((argument) => large.includes(argument));
  const conflictFree = subsets.filter((set) => !set.some((argument) => isAttackedBy(set, argument)));
  const admissible = conflictFree.filter((set) => set.every((argument) => isDefendedBy(set, argument)));
  const complete = admissible.filter((set) =>
    allArguments.every((argument) => set.includes(argument) || !isDefendedBy(set, argument)),
  );
  return {
    "conflict-free": conflictFree,
    admissible,
    complete,
    grounded: complete.filter((set) => complete.every((other) => isSubset(set, other))),
    stable: conflictFree.filter((set) =>
      allArguments.every((argument) => set.includes(argument) || isAttackedBy(set, argument)),
    ),
    preferred: admissible.filter((set) => !admissible.some((other) => other !== set && isSubset(set, other))),
  }[semantics].map((set) => set.map((argument) => names[argument]));
}
