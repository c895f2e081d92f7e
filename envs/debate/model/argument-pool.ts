import type { Defeat } from "../../../src/reasoning/delp/dialectic.ts";
import type { ArgumentationLine } from "../../../src/reasoning/delp/lines.ts";
import type { Argument } from "../../../src/reasoning/delp/strict-knowledge.ts";

/** An argument in the pool, and the argumentation line that ends with the argument. */
export interface PoolEntry extends ArgumentationLine {
  /** Counted from 0, in the order of the moves. */
  readonly index: number;
  readonly party: number;
  readonly previous?: PoolEntry;
  readonly defeaters: PoolEntry[];
  undefeated: boolean;
}

/** The argumentation lines explored so far, stored as marked dialectical trees. */
export class ArgumentPool {
  readonly entries: PoolEntry[] = [];
  /** The arguments for the claim. */
  readonly roots: PoolEntry[] = [];

  /** Whether the claim has an undefeated argument. A line of odd length is not sufficient. */
  get isClaimUndefeated(): boolean {
    return this.roots.some(({ undefeated }) => undefeated);
  }

  clear(): void {
    this.entries.length = 0;
    this.roots.length = 0;
  }

  /** Adds an argument for the claim or, with `previous`, a defeater of that entry. */
  addArgument(party: number, argument: Argument, previous?: PoolEntry, defeat?: Defeat): void {
    const entry: PoolEntry = {
      index: this.entries.length,
      party,
      argument,
      defeat,
      previous,
      defeaters: [],
      undefeated: true,
    };
    this.entries.push(entry);
    (previous?.defeaters ?? this.roots).push(entry);
    for (let ancestor = previous; ancestor; ancestor = ancestor.previous) {
      ancestor.undefeated = !ancestor.defeaters.some(({ undefeated }) => undefeated);
    }
  }

  /** Returns whether `argument` was already used against `target` or, without `target`, for the claim. */
  hasArgument(argument: Argument, target?: PoolEntry): boolean {
    return (target?.defeaters ?? this.roots).some((entry) => entry.argument === argument);
  }

  /** Returns whether defeating `entry` would change the claim's status, given that every move so far did. */
  isRelevantTarget(entry: PoolEntry): boolean {
    for (
      let sameSideEntry: PoolEntry | undefined = entry;
      sameSideEntry;
      sameSideEntry = sameSideEntry.previous?.previous
    ) {
      if (!sameSideEntry.undefeated) return false;
    }
    return true;
  }
}
