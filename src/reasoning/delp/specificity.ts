import { SupportFinder } from "../logic/support-finder.ts";
import { Theory } from "../logic/theory.ts";
import type { GroundRule } from "../logic/vocabulary.ts";
import type { Preference } from "./criteria.ts";
import { type Argument, StrictKnowledge } from "./strict-knowledge.ts";

interface Activation {
  /** The argument's rules, excluding facts. */
  readonly rules: readonly number[];
  /** The argument's minimal non-trivial activation sets. */
  readonly sets: readonly (readonly number[])[];
}

/**
 * Creates the generalised specificity relation. A set of literals activates an argument if the set, the argument
 * and the strict rules (without facts) derive the conclusion; trivially, if the argument is not needed.
 * A is at least as specific as B if every non-trivial activation set of A activates B.
 * Derivation is monotonic, so only the minimal activation sets are tested.
 */
export function createSpecificityPreference({ program, rules: strict, budget }: StrictKnowledge): Preference {
  const removeFacts = (rules: readonly number[]) => rules.filter((rule) => !program.isFact(rule));
  const generalKnowledge = new StrictKnowledge(program, removeFacts(strict), budget);
  const activations = new Map<Argument, Activation>();

  const isDerivable = (premises: readonly number[], rules: readonly number[], goal: number): boolean => {
    const derivation = generalKnowledge.deriveWithRules(rules);
    for (const literal of premises) derivation.assumeLiteral(literal);
    return derivation.isDerived(goal);
  };

  const getActivation = (argument: Argument): Activation => {
    const cached = activations.get(argument);
    if (cached) return cached;
    const rules = removeFacts(argument.rules);
    const strictRules = rules.filter((rule) => !program.isDefeasible(rule));
    const premiseSets = findMinimalPremises(generalKnowledge, rules, argument.conclusion);
    const activation = {
      rules,
      sets: premiseSets.filter((set) => !isDerivable(set, strictRules, argument.conclusion)),
    };
    activations.set(argument, activation);
    return activation;
  };

  const isAtLeastAsSpecific = (first: Argument, second: Argument): boolean => {
    const { rules } = getActivation(second);
    return getActivation(first).sets.every((set) => isDerivable(set, rules, second.conclusion));
  };
  return (first, second) => isAtLeastAsSpecific(first, second) && !isAtLeastAsSpecific(second, first);
}

/** Returns the minimal sets of literals from which `generalKnowledge` and `rules` derive `goal`. */
function findMinimalPremises(
  generalKnowledge: StrictKnowledge,
  rules: readonly number[],
  goal: number,
): number[][] {
  const { program, budget } = generalKnowledge;
  // These sets are the supports in a theory of the rules relevant to `goal`, with every literal as a fact.
  const literals = [goal];
  const indexByLiteral = new Map([[goal, 0]]);
  const internLiteral = (literal: number): number => {
    const index = indexByLiteral.get(literal) ?? literals.push(literal) - 1;
    indexByLiteral.set(literal, index);
    return index;
  };
  const relevantRules: GroundRule[] = [];
  for (const [head, literal] of literals.entries()) {
    for (const rule of program.theory.rulesByHead[literal]) {
      if (!rules.includes(rule) && !generalKnowledge.hasRule(rule)) continue;
      relevantRules.push({ head, body: program.instances[rule].body.map(internLiteral) });
    }
  }
  const facts = literals.map((_, head) => ({ head, body: [] }));
  const background = relevantRules.map((_, ruleIndex) => facts.length + ruleIndex);
  const theory = new Theory([...facts, ...relevantRules], 2 * literals.length);
  const supports = new SupportFinder(theory, { items: facts.keys(), background, budget });
  return supports.findSupports(0).map((set) => set.map((index) => literals[index]));
}
