import { Deadline, type TimeLimit } from "./deadline.ts";
import { ExtensionSearch } from "./extension-search.ts";
import { createSubgraphs, type Framework, findReachable } from "./framework.ts";
import { partitionArguments } from "./reduction.ts";
import { withSolver } from "./sat.ts";
import { parseSemantics, type Semantics } from "./semantics.ts";

/** Argument names, in insertion order. */
export interface Accepted {
  /** In some extension. */
  readonly credulous: string[];
  /** In every extension. Where there is no stable extension, that is every argument. */
  readonly sceptical: string[];
}

/** Finds the accepted arguments without listing extensions. Throws `SearchLimitError` on timeout. */
export async function findAcceptedArguments(
  framework: Framework,
  semantics: Semantics,
  limit: TimeLimit = {},
): Promise<Accepted> {
  return new Acceptance(framework, semantics).update(limit);
}

/** Incrementally computes the accepted arguments of a growing framework. */
export class Acceptance {
  private readonly framework: Framework;
  private readonly semantics: Semantics;
  private readonly credulous: boolean[] = [];
  private readonly sceptical: boolean[] = [];
  /** The number of entries of `framework.changes` that `credulous` and `sceptical` reflect. */
  private processedChangeCount = 0;

  constructor(framework: Framework, semantics: Semantics) {
    this.framework = framework;
    this.semantics = parseSemantics(semantics);
  }

  /**
   * Returns the accepted arguments of the framework at the time of the call. Calls must not overlap.
   * Searches only the arguments reachable from the changes since the last call, and their ancestors.
   */
  async update(limit: TimeLimit = {}): Promise<Accepted> {
    const { framework, semantics, credulous, sceptical } = this;
    const deadline = new Deadline(limit);
    const names = framework.names.slice();
    const changeCount = framework.changes.length;
    // Only under stable semantics can an argument affect arguments that are unreachable from it.
    const changed =
      semantics === "stable" ? names.keys() : framework.changes.slice(this.processedChangeCount);
    const affected = findReachable(changed, (argument) => framework.targets[argument]);
    const { settled, undecided } = partitionArguments(framework, semantics);
    const settledSet = new Set(settled);
    for (const argument of affected) credulous[argument] = sceptical[argument] = settledSet.has(argument);

    const undecidedSet = new Set(undecided);
    const isUndecided = (argument: number): boolean => undecidedSet.has(argument);
    const relevant = findReachable(affected.filter(isUndecided), (argument) =>
      framework.attackers[argument].filter(isUndecided),
    );
    for (const subgraph of createSubgraphs(framework, relevant)) {
      const acceptance = await withSolver(deadline, (solver) =>
        new ExtensionSearch(subgraph, semantics, solver).computeAcceptance(),
      );
      if (acceptance === undefined) return { credulous: [], sceptical: names };
      for (const [localIndex, argument] of subgraph.members.entries()) {
        credulous[argument] = acceptance.credulous[localIndex];
        sceptical[argument] = acceptance.sceptical[localIndex];
      }
    }
    this.processedChangeCount = changeCount;
    return {
      credulous: names.filter((_, argument) => credulous[argument]),
      sceptical: names.filter((_, argument) => sceptical[argument]),
    };
  }
}
