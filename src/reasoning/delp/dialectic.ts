import { isSubset } from "../logic/sets.ts";
import { SupportFinder } from "../logic/support-finder.ts";
import { negateLiteralId } from "../logic/vocabulary.ts";
import type { Criterion, Preference } from "./criteria.ts";
import type { Argument, StrictKnowledge } from "./strict-knowledge.ts";

/** A proper defeater is preferred to the attacked subargument. For a blocking one, neither is preferred. */
export type Defeat = "proper" | "blocking";

export interface Defeater {
  readonly argument: Argument;
  readonly defeat: Defeat;
}

/** Budget steps to store one defeater. */
const DEFEATER_STEPS = 20;

/** A program's arguments and defeat relation, computed lazily. Arguments can be compared by identity. */
export class Dialectic {
  readonly knowledge: StrictKnowledge;
  readonly isPreferred: Preference;
  private readonly supportFinder: SupportFinder;
  private readonly arguments = new Map<number, readonly Argument[]>();
  private readonly attackers = new Map<number, readonly Argument[]>();
  private readonly defeaters = new Map<Argument, readonly Defeater[]>();

  /** @param items The rules that an argument may contain. */
  constructor(knowledge: StrictKnowledge, items: Iterable<number>, criterion: Criterion) {
    const { program, rules: background, budget } = knowledge;
    const isAdmissible = (rules: readonly number[]) => knowledge.deriveWithRules(rules).consistent;
    this.knowledge = knowledge;
    this.isPreferred = criterion(knowledge);
    this.supportFinder = new SupportFinder(program.theory, { items, background, isAdmissible, budget });
  }

  /** Returns the arguments for `conclusion`, smallest first. */
  getArguments(conclusion: number): readonly Argument[] {
    return (
      this.arguments.get(conclusion) ??
      storeInCache(
        this.arguments,
        conclusion,
        this.supportFinder.findSupports(conclusion).map((rules) => ({ conclusion, rules })),
      )
    );
  }

  /** Returns the defeaters, attackers of the conclusion first. A proper defeat at any point takes precedence. */
  getDefeaters(argument: Argument): readonly Defeater[] {
    return (
      this.defeaters.get(argument) ?? storeInCache(this.defeaters, argument, this.findDefeaters(argument))
    );
  }

  private findDefeaters({ conclusion, rules }: Argument): Defeater[] {
    const { knowledge } = this;
    const defeats = new Map<Argument, Defeat>();
    for (const point of new Set([conclusion, ...knowledge.getConsequences(rules).reverse()])) {
      const attackers = this.getAttackers(point);
      if (attackers.length === 0) continue;
      knowledge.budget.consumeSteps(this.getArguments(point).length);
      for (const subargument of this.getArguments(point)) {
        if (!isSubset(subargument.rules, rules) || this.isStrict(subargument)) continue;
        for (const attacker of attackers) {
          knowledge.budget.consumeSteps(DEFEATER_STEPS);
          if (this.isStrict(attacker) || this.isPreferred(attacker, subargument))
            defeats.set(attacker, "proper");
          else if (!defeats.has(attacker) && !this.isPreferred(subargument, attacker))
            defeats.set(attacker, "blocking");
        }
      }
    }
    return [...defeats].map(([argument, defeat]) => ({ argument, defeat }));
  }

  private isStrict({ rules }: Argument): boolean {
    return !rules.some((rule) => this.knowledge.program.isDefeasible(rule));
  }

  /** Returns the arguments whose conclusions contradict `point` under the strict knowledge. */
  private getAttackers(point: number): readonly Argument[] {
    const cached = this.attackers.get(point);
    if (cached) return cached;
    const isDisagreeing = (literal: number) =>
      !this.knowledge.deriveWithRules([]).assumeLiteral(point).assumeLiteral(literal).consistent;
    const conflictingLiterals = this.findConflictCandidates(point).filter(isDisagreeing);
    return storeInCache(
      this.attackers,
      point,
      conflictingLiterals.flatMap((literal) => this.getArguments(literal)),
    );
  }

  /** Returns the literals that may contradict `point`: strict antecedents of its contested consequences. */
  private findConflictCandidates(point: number): number[] {
    const { knowledge } = this;
    const { program } = knowledge;
    const { rules, rulesByPremise: needing, rulesByHead: concluding } = program.theory;
    const reached = new Set([point]);
    for (const literal of reached) {
      for (const rule of needing[literal]) if (knowledge.hasRule(rule)) reached.add(rules[rule].head);
    }
    const contested = [...reached].filter((literal) => program.isDerivable(negateLiteralId(literal)));
    const candidates = new Set(contested.flatMap((literal) => [negateLiteralId(literal), literal]));
    for (const literal of candidates) {
      for (const rule of concluding[literal]) {
        if (knowledge.hasRule(rule)) for (const premise of rules[rule].body) candidates.add(premise);
      }
    }
    return [...candidates];
  }
}

function storeInCache<Key, Value>(cache: Map<Key, Value>, key: Key, value: Value): Value {
  cache.set(key, value);
  return value;
}
