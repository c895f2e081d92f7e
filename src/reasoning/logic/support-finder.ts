import { Budget } from "./budget.ts";
import { compareSets, computeUnion, isSubset, type SortedSet } from "./sets.ts";
import type { Theory } from "./theory.ts";

export interface SupportOptions {
  /** Theory indices of the rules and facts that a support may contain. */
  readonly items: Iterable<number>;
  /** Theory indices of the rules and facts that are always available. Takes precedence over `items`. */
  readonly background?: Iterable<number>;
  /** Filters supports, such as by consistency. Must reject every superset of a rejected set. */
  readonly isAdmissible?: (support: SortedSet) => boolean;
  readonly budget?: Budget;
}

const ITEM = 1;
const BACKGROUND = 2;
const EMPTY_SUPPORTS: readonly SortedSet[] = [[]];
/** Budget steps to create a set, in addition to its size. */
const SET_STEPS = 10;

/**
 * Finds minimal supports: the subset-minimal sets of items that derive a goal together with the background.
 * Visits only the rules relevant to the goal, and caches the results for later goals.
 * A goal that the background derives has one support, the empty set. A goal that cannot be derived has none.
 */
export class SupportFinder {
  private readonly theory: Theory;
  private readonly roles: Uint8Array;
  private readonly isAdmissible: SupportOptions["isAdmissible"];
  private readonly budget: Budget;
  /** Contains complete results only, so that exceeding the budget leaves the cache valid. */
  private readonly supportsByGoal = new Map<number, readonly SortedSet[]>();

  constructor(theory: Theory, { items, background = [], isAdmissible, budget }: SupportOptions) {
    this.theory = theory;
    this.roles = new Uint8Array(theory.rules.length);
    for (const rule of items) this.roles[rule] = ITEM;
    for (const rule of background) this.roles[rule] = BACKGROUND;
    this.isAdmissible = isAdmissible;
    this.budget = budget ?? new Budget("finding minimal supports");
  }

  /** Returns the minimal supports of `goal`, smallest first. */
  findSupports(goal: number): readonly SortedSet[] {
    return this.supportsByGoal.get(goal) ?? this.computeSupports(goal);
  }

  /** Returns the minimal supports of the conjunction of `goals`, smallest first. */
  findJointSupports(goals: readonly number[]): readonly SortedSet[] {
    const product = goals.reduce(
      (sets, goal) => this.computeProduct(sets, this.findSupports(goal)),
      EMPTY_SUPPORTS,
    );
    return product.toSorted(compareSets);
  }

  private computeSupports(goal: number): readonly SortedSet[] {
    const { rules, rulesByHead: concluding, rulesByPremise: needing } = this.theory;
    const unsolved = this.collectUnsolvedLiterals(goal);
    const worklist: [literal: number, support: SortedSet][] = [];
    /** Combines the supports of the body of `rule`, using only `support` for the literal `changed`. */
    const applyRule = (rule: number, changed: number, support: SortedSet): void => {
      const { head, body } = rules[rule];
      const headSupports = unsolved.get(head);
      if (headSupports === undefined || this.roles[rule] === 0) return;
      this.budget.consumeSteps(SET_STEPS + support.length + body.length);
      let sets = [this.roles[rule] === ITEM ? computeUnion(support, [rule]) : support];
      for (const literal of body) {
        if (literal !== changed)
          sets = this.computeProduct(sets, unsolved.get(literal) ?? this.findSupports(literal));
      }
      for (const set of sets) if (this.insertIfMinimal(headSupports, set)) worklist.push([head, set]);
    };

    for (const literal of unsolved.keys()) {
      for (const rule of concluding[literal]) {
        if (!rules[rule].body.some((premise) => unsolved.has(premise))) applyRule(rule, -1, []);
      }
    }
    for (const [literal, support] of worklist) {
      if (!unsolved.get(literal)?.includes(support)) continue;
      this.budget.consumeSteps(needing[literal].length);
      for (const rule of needing[literal]) applyRule(rule, literal, support);
    }
    for (const [literal, headSupports] of unsolved)
      this.supportsByGoal.set(literal, headSupports.sort(compareSets));
    return this.findSupports(goal);
  }

  /** Maps each unsolved literal that is relevant to `goal` to an empty list of supports. */
  private collectUnsolvedLiterals(goal: number): Map<number, SortedSet[]> {
    const unsolved = new Map<number, SortedSet[]>([[goal, []]]);
    for (const literal of unsolved.keys()) {
      for (const rule of this.theory.rulesByHead[literal]) {
        if (this.roles[rule] === 0) continue;
        for (const premise of this.theory.rules[rule].body) {
          if (!this.supportsByGoal.has(premise) && !unsolved.has(premise)) unsolved.set(premise, []);
        }
      }
    }
    return unsolved;
  }

  private computeProduct(firsts: readonly SortedSet[], seconds: readonly SortedSet[]): SortedSet[] {
    const sets: SortedSet[] = [];
    for (const first of firsts)
      for (const second of seconds) this.insertIfMinimal(sets, computeUnion(first, second));
    return sets;
  }

  /** Inserts `set` into the antichain `sets` and removes its supersets. Returns whether `set` was inserted. */
  private insertIfMinimal(sets: SortedSet[], set: SortedSet): boolean {
    this.budget.consumeSteps(SET_STEPS + set.length + sets.length * (1 + (set.length >> 3)));
    for (const other of sets) if (isSubset(other, set)) return false;
    if (this.isAdmissible?.(set) === false) return false;
    let retainedCount = 0;
    for (const other of sets) if (!isSubset(set, other)) sets[retainedCount++] = other;
    sets[retainedCount] = set;
    if (sets.length > retainedCount + 1) sets.length = retainedCount + 1;
    return true;
  }
}
