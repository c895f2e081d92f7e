import { assertIntegerInRange, formatValue, InputError } from "../../../src/errors.ts";
import { Budget } from "../../../src/reasoning/logic/budget.ts";
import { Derivation } from "../../../src/reasoning/logic/derivation.ts";
import { groundRules } from "../../../src/reasoning/logic/grounding.ts";
import { createSortedSet } from "../../../src/reasoning/logic/sets.ts";
import { SupportFinder } from "../../../src/reasoning/logic/support-finder.ts";
import { parseRule } from "../../../src/reasoning/logic/syntax.ts";
import {
  type Bindings,
  formatLiteral,
  formatRule,
  isGround,
  type Literal,
  matchLiteral,
  NO_BINDINGS,
  negateLiteral,
  type Rule,
} from "../../../src/reasoning/logic/terms.ts";
import { Theory } from "../../../src/reasoning/logic/theory.ts";
import { Vocabulary } from "../../../src/reasoning/logic/vocabulary.ts";
import { type Inference, MAX_BELIEFS, type StatedArgument } from "./scenario.ts";

/** The literals through which an argument can conflict with another. */
export interface ArgumentLiterals {
  readonly premises: readonly Literal[];
  readonly claims: readonly Literal[];
}

/** The paper's Table 8.1: by inference, the rules that forward chaining uses instead of a believed rule. */
const RULE_TRANSFORMS: Readonly<Record<Exclude<Inference, "induction">, (rule: Rule) => Rule[]>> = {
  MP: (rule) => (rule.body.length === 1 ? [rule] : []),
  MMP: (rule) => [rule],
  MT: (rule) =>
    rule.body.map((premise, index) => ({
      ...rule,
      head: negateLiteral(premise),
      body: rule.body.with(index, negateLiteral(rule.head)),
    })),
  abduction: (rule) => rule.body.map((premise) => ({ ...rule, head: premise, body: [rule.head] })),
};

/**
 * Checks an argument, and returns its premises and claims.
 * @throws {InputError} Unless the beliefs are consistent and minimal, and imply the conclusions.
 */
export function checkArgument(
  stated: StatedArgument,
  budget = new Budget("checking the argument"),
): ArgumentLiterals {
  const { inference } = stated;
  assertIntegerInRange("the number of beliefs", stated.beliefs.length, 1, MAX_BELIEFS);
  assertIntegerInRange("the number of conclusions", stated.conclusions.length, 1, MAX_BELIEFS);
  const beliefs = stated.beliefs.map(parseStatement);
  const conclusions = stated.conclusions.map(parseStatement);
  if (conclusions.some((conclusion) => isFact(conclusion) === (inference === "induction"))) {
    throw new InputError(
      `the conclusions of ${inference} must be ${inference === "induction" ? "rules" : "facts"}, got ${formatValue(stated.conclusions)}`,
    );
  }
  const conflict = findConflict([...beliefs, ...conclusions], budget);
  if (conflict !== undefined)
    throw new InputError(
      `the beliefs and conclusions are inconsistent: they imply ${formatValue(conflict)} and its negation`,
    );

  const findUnprovedConclusion = (assumed: readonly Rule[]): Rule | undefined => {
    if (inference === "induction")
      return conclusions.find((rule) => !subsumesFacts(rule, getFacts(assumed), budget));
    const transformedRules = assumed.flatMap((belief) =>
      isFact(belief) ? belief : RULE_TRANSFORMS[inference](belief),
    );
    const vocabulary = new Vocabulary();
    const derived = new Set(groundRules(transformedRules, vocabulary, budget).map(({ head }) => head));
    return conclusions.find(({ head }) => !derived.has(vocabulary.intern(head)));
  };
  const unproved = findUnprovedConclusion(beliefs);
  if (unproved !== undefined) {
    const hint = inference === "MP" ? "; a rule with several premises takes MMP" : "";
    throw new InputError(
      `${formatValue(formatRule(unproved))} does not follow from the beliefs by ${inference}${hint}`,
    );
  }
  const redundant = beliefs.find(
    (_, index) => findUnprovedConclusion(beliefs.toSpliced(index, 1)) === undefined,
  );
  if (redundant !== undefined)
    throw new InputError(`the beliefs are not minimal: ${formatValue(formatRule(redundant))} is not needed`);
  return { premises: getFacts(beliefs), claims: getFacts(conclusions) };
}

/** Returns every deductive argument with one conclusion in `knowledge`, which may be inconsistent. */
export function deduceArguments(
  knowledge: readonly string[],
  budget = new Budget("building arguments"),
): Omit<StatedArgument, "name">[] {
  const rules = knowledge.map(parseStatement);
  const vocabulary = new Vocabulary();
  const instances = groundRules(rules, vocabulary, budget);
  const supports = new SupportFinder(new Theory(instances, vocabulary.size), {
    items: instances.keys(),
    budget,
  });
  return createSortedSet(instances.map(({ head }) => head)).flatMap((goal) => {
    // Supports are minimal as sets of rule instances, but their sets of source rules may be equal or nested.
    const sources = supports
      .findSupports(goal)
      .map((support) => createSortedSet(support.map((index) => instances[index].sourceIndex)));
    budget.consumeSteps(sources.length ** 2);
    return sources
      .sort((item, other) => item.length - other.length)
      .filter(
        (set, index) =>
          !sources.some(
            (other, otherIndex) => otherIndex < index && other.every((item) => set.includes(item)),
          ),
      )
      .map((set) => set.map((source) => rules[source]))
      .filter((beliefs) => findConflict(beliefs, budget) === undefined)
      .map((beliefs) => ({
        beliefs: beliefs.map(formatRule),
        inference: "MMP" as const,
        conclusions: [vocabulary.formatLiteral(goal)],
      }));
  });
}

/** Returns the arguments of `deduceArguments`, named after `party` and numbered from 1. */
export function deduceNamedArguments(
  party: string,
  knowledge: readonly string[],
  budget: Budget,
): StatedArgument[] {
  return deduceArguments(knowledge, budget).map((argument, index) => ({
    name: `${party}-${index + 1}`,
    ...argument,
  }));
}

/** Parses a strict rule, or a fact without variables. */
export function parseStatement(text: string): Rule {
  const rule = parseRule(text);
  if (rule.defeasible) throw new InputError(`${formatValue(text)} is a defeasible rule; write it with "<-"`);
  if (isFact(rule) && !isGround(rule.head)) {
    throw new InputError(
      `the fact ${formatValue(text)} has a variable; a constant starts with a lower-case letter`,
    );
  }
  return rule;
}

function isFact({ body }: Rule): boolean {
  return body.length === 0;
}

function getFacts(rules: readonly Rule[]): Literal[] {
  return rules.filter(isFact).map(({ head }) => head);
}

/** Finds a literal such that `rules` imply both it and its negation. */
function findConflict(rules: readonly Rule[], budget: Budget): string | undefined {
  const vocabulary = new Vocabulary();
  const instances = groundRules(rules, vocabulary, budget);
  const conflict = new Derivation(new Theory(instances, vocabulary.size))
    .addRules([...instances.keys()])
    .findConflict();
  return conflict === undefined ? undefined : formatLiteral(vocabulary.getLiteral(conflict));
}

/** Returns whether one substitution maps every literal of the rule to one of `facts`. */
function subsumesFacts({ head, body }: Rule, facts: readonly Literal[], budget: Budget): boolean {
  const matchesAll = ([first, ...rest]: readonly Literal[], bindings: Bindings): boolean =>
    first === undefined ||
    facts.some((fact) => {
      budget.consumeSteps(20 + bindings.size);
      const extended = matchLiteral(first, fact, bindings);
      return extended !== undefined && matchesAll(rest, extended);
    });
  return matchesAll([head, ...body], NO_BINDINGS);
}
