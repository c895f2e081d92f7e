import type { Budget } from "../logic/budget.ts";
import { Derivation } from "../logic/derivation.ts";
import type { SortedSet } from "../logic/sets.ts";
import type { Program } from "./program.ts";

/** A conclusion with a minimal, consistent set of rules that derives it from strict knowledge. */
export interface Argument {
  readonly conclusion: number;
  /** The defeasible rules and, in a debate, the cited private facts and strict rules. */
  readonly rules: SortedSet;
}

/** The reason why a set of rules is not an argument for a conclusion. */
export type ArgumentFlaw = "unsupported" | "inconsistent" | "non-minimal";

/** Budget steps for one derivation, in addition to its length. */
const DERIVATION_STEPS = 5;

/** The facts and strict rules that a party accepts: the set Π against which arguments are tested. */
export class StrictKnowledge {
  readonly program: Program;
  readonly rules: readonly number[];
  readonly budget: Budget;
  private readonly derivation: Derivation;
  private readonly baseCheckpoint: number;

  constructor(program: Program, rules: readonly number[], budget: Budget) {
    this.program = program;
    this.rules = rules;
    this.budget = budget;
    this.derivation = new Derivation(program.theory).addRules(rules);
    this.baseCheckpoint = this.derivation.getCheckpoint();
  }

  hasRule(rule: number): boolean {
    return this.deriveWithRules([]).hasRule(rule);
  }

  /** Returns the closure of this knowledge and `rules`. The caller may extend it; the next call resets it. */
  deriveWithRules(rules: readonly number[]): Derivation {
    this.budget.consumeSteps(DERIVATION_STEPS + 2 * (this.derivation.getCheckpoint() - this.baseCheckpoint));
    return this.derivation.undo(this.baseCheckpoint).addRules(rules);
  }

  /** Returns the literals that are derivable with `rules` but not without. */
  getConsequences(rules: readonly number[]): number[] {
    return this.deriveWithRules(rules).getLiterals(this.baseCheckpoint);
  }

  /** Formats an argument's rules, from the conclusion down to the premises. */
  formatArgumentRules({ rules }: Argument): string[] {
    const { program } = this;
    const steps = new Map(this.getConsequences(rules).map((literal, step) => [literal, step]));
    const getDerivationStep = (rule: number) => steps.get(program.instances[rule].head) ?? 0;
    return rules
      .toSorted((first, second) => getDerivationStep(second) - getDerivationStep(first))
      .map((rule) => program.formatRuleInstance(rule));
  }

  /** Returns the violated condition of Stankevicius and Garcia's Definition 2.2, if any. */
  findFlaw({ conclusion, rules }: Argument): ArgumentFlaw | undefined {
    const derivation = this.deriveWithRules(rules);
    if (!derivation.isDerived(conclusion)) return "unsupported";
    if (!derivation.consistent) return "inconsistent";
    const isRedundant = (rule: number) =>
      this.program.isDefeasible(rule) &&
      this.deriveWithRules(rules.filter((other) => other !== rule)).isDerived(conclusion);
    return rules.some(isRedundant) ? "non-minimal" : undefined;
  }
}
