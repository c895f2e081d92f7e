/** Distinct small non-negative integers, in ascending order. */
export type SortedSet = readonly number[];

/** Sorts `members` and removes duplicates. */
export function createSortedSet(members: Iterable<number>): SortedSet {
  return [...new Set(members)].sort((a, b) => a - b);
}

/** Returns whether `superset` contains every member of `subset`. */
export function isSubset(subset: SortedSet, superset: SortedSet): boolean {
  if (subset.length > superset.length) return false;
  let matchCount = 0;
  for (let index = 0; index < superset.length && matchCount < subset.length; index++) {
    if (superset[index] === subset[matchCount]) matchCount++;
    else if (superset[index] > subset[matchCount]) return false;
  }
  return matchCount === subset.length;
}

/** Merges two sets. May return one of the inputs without copying. */
export function computeUnion(first: SortedSet, second: SortedSet): SortedSet {
  if (first.length === 0) return second;
  if (second.length === 0) return first;
  const merged: number[] = [];
  let index = 0;
  for (const member of first) {
    while (index < second.length && second[index] < member) merged.push(second[index++]);
    if (index < second.length && second[index] === member) index++;
    merged.push(member);
  }
  while (index < second.length) merged.push(second[index++]);
  return merged;
}

/** Compares sets by size, then lexicographically. */
export function compareSets(first: SortedSet, second: SortedSet): number {
  if (first.length !== second.length) return first.length - second.length;
  const index = first.findIndex((member, memberIndex) => member !== second[memberIndex]);
  return index < 0 ? 0 : first[index] - second[index];
}
