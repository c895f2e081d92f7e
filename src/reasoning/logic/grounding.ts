import { formatValue, InputError } from "../../errors.ts";
import { Budget } from "./budget.ts";
import {
  type Bindings,
  formatLiteral,
  formatRule,
  formatTerm,
  getLeafTerms,
  isGround,
  isWithinLimits,
  type Literal,
  MAX_TERM_COUNT,
  MAX_TERM_DEPTH,
  matchLiteral,
  NO_BINDINGS,
  type Rule,
  substituteBindings,
  type Term,
} from "./terms.ts";
import type { GroundRule, Vocabulary } from "./vocabulary.ts";

/** Budget steps to match or store one literal, in addition to the length of its text. */
const LITERAL_STEPS = 40;

export interface RuleInstance extends GroundRule {
  /** The index of the uninstantiated rule. */
  readonly sourceIndex: number;
}

/**
 * Returns the ground instances of `rules` whose body is derivable from all rules together, by `sourceIndex`.
 * A variable that occurs only in a head ranges over the constants of `rules`.
 */
export function groundRules(
  rules: readonly Rule[],
  vocabulary: Vocabulary,
  budget = new Budget("grounding the rules"),
): RuleInstance[] {
  const instances: RuleInstance[] = [];
  const leaves = rules.flatMap(({ head, body }) => [head, ...body].flatMap(getLeafTerms));
  const constants = new Map<string, Term>(
    leaves.flatMap((leaf) => (leaf.variable ? [] : [[leaf.name, leaf]])),
  );
  const derived = new Set<number>();
  /** The derived literals already processed, under each of their index keys. */
  const literalsByKey = new Map<string, number[]>();
  const patternsByKey = new Map<string, { sourceIndex: number; bodyIndex: number }[]>();

  const addInstance = (sourceIndex: number, head: Literal, body: readonly number[]): void => {
    if (!isWithinLimits(head)) {
      const limits = `nest deeper than ${MAX_TERM_DEPTH} levels or contain more than ${MAX_TERM_COUNT} terms`;
      throw new InputError(
        `the rule ${formatValue(formatRule(rules[sourceIndex]))} derives literals that ${limits}`,
      );
    }
    budget.consumeSteps(2 * (LITERAL_STEPS + formatLiteral(head).length + body.length));
    const freeVariable = getLeafTerms(head).find((leaf) => leaf.variable);
    if (freeVariable) {
      for (const value of constants.values())
        addInstance(sourceIndex, substituteBindings(head, new Map([[freeVariable.name, value]])), body);
      return;
    }
    const literal = vocabulary.intern(head);
    instances.push({ head: literal, body, sourceIndex });
    derived.add(literal);
  };

  /** Completes a body in which `newest` first occurs at `newestIndex`, so that each body is found once. */
  const joinBody = (
    sourceIndex: number,
    newestIndex: number,
    newest: number,
    body: number[],
    bindings: Bindings,
  ): void => {
    const rule = rules[sourceIndex];
    const bodyIndex = body.length;
    if (bodyIndex === rule.body.length) {
      addInstance(sourceIndex, substituteBindings(rule.head, bindings), body);
    } else if (bodyIndex === newestIndex) {
      joinBody(sourceIndex, newestIndex, newest, [...body, newest], bindings);
    } else {
      const pattern = substituteBindings(rule.body[bodyIndex], bindings);
      if (!isWithinLimits(pattern)) return;
      budget.consumeSteps(LITERAL_STEPS + formatLiteral(pattern).length);
      const lists = getIndexKeys(pattern).map((key) => literalsByKey.get(key) ?? []);
      for (const candidate of lists.reduce((best, list) => (list.length < best.length ? list : best))) {
        if (candidate === newest && bodyIndex < newestIndex) continue;
        budget.consumeSteps(LITERAL_STEPS + bindings.size + bodyIndex);
        const extended = matchLiteral(pattern, vocabulary.getLiteral(candidate), bindings);
        if (extended) joinBody(sourceIndex, newestIndex, newest, [...body, candidate], extended);
      }
    }
  };

  for (const [sourceIndex, { head, body }] of rules.entries()) {
    if (body.length === 0) addInstance(sourceIndex, head, []);
    for (const [bodyIndex, pattern] of body.entries())
      appendToIndex(patternsByKey, getIndexKeys(pattern)[0], { sourceIndex, bodyIndex });
  }
  // A Set iterator also visits elements added during iteration.
  for (const newest of derived) {
    const literal = vocabulary.getLiteral(newest);
    const keys = getIndexKeys(literal);
    for (const key of keys) appendToIndex(literalsByKey, key, newest);
    for (const { sourceIndex, bodyIndex } of keys.flatMap((key) => patternsByKey.get(key) ?? [])) {
      budget.consumeSteps(LITERAL_STEPS);
      const bindings = matchLiteral(rules[sourceIndex].body[bodyIndex], literal, NO_BINDINGS);
      if (bindings) joinBody(sourceIndex, bodyIndex, newest, [], bindings);
    }
  }
  return instances.sort((first, second) => first.sourceIndex - second.sourceIndex);
}

/** Returns keys, narrowest first: literal, ground arguments, predicate. An instance has its pattern's keys. */
function getIndexKeys(literal: Literal): string[] {
  const { negated, predicate, args } = literal;
  const signature = `${negated ? "~" : ""}${predicate}/`;
  const keys = args.flatMap((term, index) =>
    isGround(term) ? `${signature}${index}/${formatTerm(term)}` : [],
  );
  return keys.length === args.length ? [formatLiteral(literal), ...keys, signature] : [...keys, signature];
}

function appendToIndex<Item>(index: Map<string, Item[]>, key: string, item: Item): void {
  const items = index.get(key);
  if (items) items.push(item);
  else index.set(key, [item]);
}
