import { SearchLimitError } from "../../errors.ts";
import { Deadline, type TimeLimit } from "./deadline.ts";
import { ExtensionSearch } from "./extension-search.ts";
import { createSubgraphs, type Framework } from "./framework.ts";
import { partitionArguments } from "./reduction.ts";
import { withSolver } from "./sat.ts";
import { parseSemantics, type Semantics } from "./semantics.ts";

/** Limit on the extensions in one result. */
const MAX_EXTENSION_COUNT = 20_000;
/** Limit on the names in one result, summed over its extensions. */
const MAX_NAME_COUNT = 5_000_000;

/**
 * Lists every extension, as names in insertion order. The order of the list does not depend on the solver.
 * @throws SearchLimitError On timeout, or if the list would exceed `MAX_EXTENSION_COUNT` or `MAX_NAME_COUNT`.
 */
export async function extensions(
  framework: Framework,
  semantics: Semantics,
  limit: TimeLimit = {},
): Promise<string[][]> {
  const parsedSemantics = parseSemantics(semantics);
  const deadline = new Deadline(limit);
  const { settled, undecided } = partitionArguments(framework, parsedSemantics);
  const alternatives: number[][][] = [];
  let count = 1;
  let nameCount = settled.length;
  let isWithinLimits = true;
  for (const subgraph of createSubgraphs(framework, undecided)) {
    const subgraphExtensions: number[][] = [];
    let nextNameCount = 0;
    await withSolver(deadline, (solver) => {
      for (const extension of new ExtensionSearch(subgraph, parsedSemantics, solver).listExtensions()) {
        subgraphExtensions.push(extension.map((argument) => subgraph.members[argument]));
        nextNameCount += nameCount + count * extension.length;
        isWithinLimits &&=
          count * subgraphExtensions.length <= MAX_EXTENSION_COUNT && nextNameCount <= MAX_NAME_COUNT;
        if (!isWithinLimits) break;
      }
    });
    if (subgraphExtensions.length === 0) return [];
    // Only under stable semantics can a later subgraph have no extension, which makes the result empty.
    if (!isWithinLimits && parsedSemantics !== "stable") break;
    count *= subgraphExtensions.length;
    nameCount = nextNameCount;
    if (subgraphExtensions.length > 1) alternatives.push(subgraphExtensions);
    else for (const argument of subgraphExtensions[0]) settled.push(argument);
  }
  if (!isWithinLimits) {
    const limits = `${MAX_EXTENSION_COUNT.toLocaleString("en")} extensions or ${MAX_NAME_COUNT.toLocaleString("en")} names`;
    throw new SearchLimitError(
      `the ${parsedSemantics} list has over ${limits}; ask which arguments are accepted instead`,
    );
  }
  return alternatives
    .reduce(
      (sets, subgraphExtensions) =>
        sets.flatMap((set) => subgraphExtensions.map((addition) => set.concat(addition))),
      [settled],
    )
    .map((set) => set.sort((a, b) => a - b))
    .sort(compareLexicographically)
    .map((set) => set.map((argument) => framework.names[argument]));
}

/** Counts the extensions, as the product of the counts of the connected components. */
export async function countExtensions(
  framework: Framework,
  semantics: Semantics,
  limit: TimeLimit = {},
): Promise<bigint> {
  const parsedSemantics = parseSemantics(semantics);
  const deadline = new Deadline(limit);
  let count = 1n;
  for (const subgraph of createSubgraphs(
    framework,
    partitionArguments(framework, parsedSemantics).undecided,
  )) {
    count *= await withSolver(deadline, (solver) => {
      let subgraphCount = 0n;
      for (const _ of new ExtensionSearch(subgraph, parsedSemantics, solver).listExtensions())
        subgraphCount++;
      return subgraphCount;
    });
    if (count === 0n) break;
  }
  return count;
}

function compareLexicographically(left: readonly number[], right: readonly number[]): number {
  const mismatchIndex = left.findIndex((argument, index) => argument !== right[index]);
  return mismatchIndex < 0 || mismatchIndex === right.length
    ? left.length - right.length
    : left[mismatchIndex] - right[mismatchIndex];
}
