import type { GroundRule } from "../../../../src/reasoning/logic/vocabulary.ts";

export function enumerateSubsets<Item>(items: readonly Item[]): Item[][] {
  return Array.from({ length: 2 ** items.length }, (_, bits) =>
    items.filter((_, index) => (bits >> index) & 1),
  );
}

export function computeClosure(rules: readonly GroundRule[], assumed: readonly number[] = []): Set<number> {
  const derived = new Set(assumed);
  for (const _ of rules) {
    for (const { head, body } of rules) if (body.every((literal) => derived.has(literal))) derived.add(head);
  }
  return derived;
}

export function isConsistent(derived: Set<number>): boolean {
  return [...derived].every((literal) => !derived.has(literal ^ 1));
}

export function filterMinimalSets(sets: number[][]): number[][] {
  return sets.filter(
    (set) => !sets.some((subset) => subset.length < set.length && subset.every((item) => set.includes(item))),
  );
}
