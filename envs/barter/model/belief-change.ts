// Kernel contraction and revision of a belief base (Pilotti et al., Definitions 9 to 12).
import { areAllInBase, type BeliefBase, type Items } from "./items.ts";
import type { Language } from "./language.ts";

/** Selects the items to remove: at least one of every non-empty kernel, and none outside the kernels. */
export type Incision = (kernels: readonly Items[]) => readonly number[];

/** Returns the choice kernel set: every minimal subset of `base` that entails all `goals`. */
export function computeKernelSet(language: Language, base: BeliefBase, goals: Items): Items[] {
  return language.getKernels(goals).filter((kernel) => areAllInBase(kernel, base));
}

/** Creates an incision that removes one item of each intact kernel, preferring an item not in `entrenched`. */
export function createEntrenchmentIncision(entrenched: BeliefBase): Incision {
  return (kernels) => {
    const removedItems: number[] = [];
    for (const kernel of kernels) {
      if (kernel.length > 0 && !kernel.some((item) => removedItems.includes(item)))
        removedItems.push(kernel.find((item) => entrenched[item] === 0) ?? kernel[0]);
    }
    return removedItems;
  };
}

/** Contracts `base` in place, so that it no longer entails the conjunction of `goals`. */
export function contractBase(language: Language, base: BeliefBase, goals: Items, incision: Incision): void {
  for (const item of incision(computeKernelSet(language, base, goals))) base[item] = 0;
}

/**
 * Contracts `base` by each of `contradictedItems`, and then adds `newItems`.
 * The language has no negation, so the caller lists the items that `newItems` contradicts.
 */
export function reviseBase(
  language: Language,
  base: BeliefBase,
  newItems: Items,
  contradictedItems: Items,
  incision: Incision,
): void {
  for (const item of contradictedItems) contractBase(language, base, [item], incision);
  for (const item of newItems) base[item] = 1;
}
