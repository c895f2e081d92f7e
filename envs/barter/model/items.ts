import type { SortedSet } from "../../../src/reasoning/logic/sets.ts";

/** Objects, goals and plans, as ascending indices into a `Language`. */
export type Items = SortedSet;

export const NO_ITEMS: Items = [];

/** A mutable set of items with O(1) lookup: 1 at the index of each member. */
export type BeliefBase = Uint8Array;

/** Creates a base of length `size` that contains `items`. */
export function createBase(items: Items, size: number): BeliefBase {
  const base = new Uint8Array(size);
  for (const item of items) base[item] = 1;
  return base;
}

/** Lists the members of `base` in ascending order. */
export function listItems(base: BeliefBase): number[] {
  return [...base.keys()].filter((item) => base[item] === 1);
}

/** Tests whether `base` contains all `items`. */
export function areAllInBase(items: Items, base: BeliefBase): boolean {
  for (let i = 0; i < items.length; i++) if (base[items[i]] === 0) return false;
  return true;
}

/** Tests whether two sets have no item in common. */
export function areDisjoint(left: Items, right: Items): boolean {
  for (let i = 0; i < left.length; i++) if (right.includes(left[i])) return false;
  return true;
}
