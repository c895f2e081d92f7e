import { InputError } from "../../../src/errors.ts";
import { groundRules } from "../../../src/reasoning/logic/grounding.ts";
import { SupportFinder } from "../../../src/reasoning/logic/support-finder.ts";
import type { Rule } from "../../../src/reasoning/logic/terms.ts";
import { Theory } from "../../../src/reasoning/logic/theory.ts";
import { Vocabulary } from "../../../src/reasoning/logic/vocabulary.ts";
import type { ArgumentEvaluator, AuthorityArgument, ProposalDemand } from "./arguments.ts";
import { isAct } from "./illocutions.ts";
import { formatSentence } from "./sentences.ts";

/** An open-minded agent accepts any preferred argument. A conservative one also requires superior support. */
export type Interpretation = "open-minded" | "conservative";

/** Maximum number of arguments in one theory. Each argument is compared with every other. */
export const MAX_ARGUMENT_COUNT = 2_000;
/** Maximum number of cached theories per agent. */
const MAX_CACHED_THEORIES = 500;

/** The data shared by all theories of one agent. */
interface BeliefContext {
  readonly name: string;
  readonly argumentEvaluator: ArgumentEvaluator;
  readonly rules: readonly Rule[];
  readonly theoryCache: Map<string, Beliefs>;
}

/**
 * An agent's theory T. Instances are immutable: an appeal produces another instance. Transitions are cached,
 * so reasoning adds almost no cost to a training session.
 */
export class Beliefs {
  /** Facts (each as its own argument), precedents and accepted appeals. */
  readonly baseArguments: readonly AuthorityArgument[];
  /** `baseArguments` and all arguments derived from them, in descending order of authority. */
  readonly allArguments: readonly AuthorityArgument[];
  /** The entries of `allArguments` that no preferred argument defeats. */
  readonly arguments: readonly AuthorityArgument[];
  /** The demands that accepted claims of other agents put on this agent's proposals. */
  readonly demands: readonly ProposalDemand[];
  private readonly context: BeliefContext;
  private readonly transitionCache = new WeakMap<AuthorityArgument, Beliefs>();

  static createInitial(
    name: string,
    baseArguments: readonly AuthorityArgument[],
    rules: readonly Rule[],
    argumentEvaluator: ArgumentEvaluator,
  ): Beliefs {
    return new Beliefs({ name, argumentEvaluator, rules, theoryCache: new Map() }, baseArguments);
  }

  private constructor(context: BeliefContext, baseArguments: readonly AuthorityArgument[]) {
    const { name, argumentEvaluator } = context;
    const getAuthorityRank = ({ support }: AuthorityArgument): number =>
      argumentEvaluator.society.computeAuthorityRank(support);
    this.context = context;
    this.baseArguments = baseArguments;
    this.allArguments = deriveArguments(baseArguments, context).sort(
      (a, b) => getAuthorityRank(b) - getAuthorityRank(a),
    );
    this.arguments = argumentEvaluator.filterUndefeated(this.allArguments);
    this.demands = this.arguments.flatMap(({ speaker, demands }) => (speaker === name ? [] : demands));
  }

  /**
   * Returns the theory after `appeal` (Example 3, with attacks resolved as in Example 2).
   * A tie keeps the existing belief, unless the speaker is correcting its own earlier appeal.
   */
  applyAppeal(appeal: AuthorityArgument, interpretation: Interpretation): Beliefs {
    const { theoryCache } = this.context;
    if (!this.heedsAppeal(appeal, interpretation)) return this;
    let nextBeliefs = this.transitionCache.get(appeal);
    if (nextBeliefs === undefined) {
      nextBeliefs = this.computeNextBeliefs(appeal);
      if (theoryCache.size < MAX_CACHED_THEORIES) this.transitionCache.set(appeal, nextBeliefs);
    }
    return nextBeliefs;
  }

  /** Returns whether the agent considers `appeal` at all. */
  heedsAppeal({ support }: AuthorityArgument, interpretation: Interpretation): boolean {
    const { name, argumentEvaluator } = this.context;
    return interpretation !== "conservative" || argumentEvaluator.society.isOutranked([name], support);
  }

  /** Finds an undefeated argument that prevails against `appeal`. */
  findBlockingArgument(appeal: AuthorityArgument): AuthorityArgument | undefined {
    const { argumentEvaluator } = this.context;
    return this.arguments.find((existing) =>
      existing.speaker === appeal.speaker
        ? argumentEvaluator.isPreferred(existing, appeal)
        : existing.conflictsWith(appeal) && !argumentEvaluator.isPreferred(appeal, existing),
    );
  }

  private computeNextBeliefs(appeal: AuthorityArgument): Beliefs {
    const { argumentEvaluator, theoryCache } = this.context;
    if (this.findBlockingArgument(appeal) !== undefined) return this;
    const facts = isAct(appeal.grounds) ? [] : appeal.grounds;
    const added = [
      appeal,
      ...facts.map((fact) => argumentEvaluator.getArgument([fact], [fact], appeal.speaker)),
    ];
    const retained = this.baseArguments.filter((existing) => !existing.conflictsWith(appeal));
    const byKey = new Map(
      [...retained, ...added].map((argument) => [`${argument.speaker}: ${argument.text}`, argument]),
    );
    // Live appeals with the same text can cite different sources.
    const key = [...byKey]
      .map(([text, { support }]) => `${text} ${support}`)
      .sort()
      .join("\n");
    const nextBeliefs = theoryCache.get(key) ?? new Beliefs(this.context, sortValuesByKey(byKey));
    if (theoryCache.size < MAX_CACHED_THEORIES) theoryCache.set(key, nextBeliefs);
    return nextBeliefs;
  }
}

/** Returns `baseArguments`, plus one argument per minimal set of their claims from which the rules derive a literal. */
function deriveArguments(
  baseArguments: readonly AuthorityArgument[],
  { name, argumentEvaluator, rules }: BeliefContext,
): AuthorityArgument[] {
  const claims = baseArguments.flatMap((source) =>
    isAct(source.grounds)
      ? []
      : source.conclusions.map((head) => ({ head, body: [], defeasible: false, source })),
  );
  const vocabulary = new Vocabulary();
  const instances = groundRules([...claims, ...rules], vocabulary);
  // Instances are ordered by source rule, so the claims keep their indices.
  const background = [...instances.keys()].slice(claims.length);
  const supports = new SupportFinder(new Theory(instances, vocabulary.size), {
    items: claims.keys(),
    background,
  });
  const derived = [...baseArguments];
  const texts = new Set(baseArguments.map(({ text }) => text));
  for (const goal of new Set(background.map((rule) => instances[rule].head))) {
    for (const items of supports.findSupports(goal)) {
      const usedArguments = items.map((item) => claims[item].source);
      const grounds = new Map(
        usedArguments.flatMap(({ premises }) =>
          premises.map((premise) => [formatSentence(premise), premise]),
        ),
      );
      const support = usedArguments.length > 0 ? usedArguments.flatMap((source) => source.support) : [name];
      const argument = argumentEvaluator.getSupportedArgument(
        sortValuesByKey(grounds),
        [vocabulary.getLiteral(goal)],
        name,
        support,
      );
      if (!texts.has(argument.text)) derived.push(argument);
      texts.add(argument.text);
      if (derived.length > MAX_ARGUMENT_COUNT)
        throw new InputError(
          `the theory yields more than ${MAX_ARGUMENT_COUNT.toLocaleString("en")} arguments`,
        );
    }
  }
  return derived;
}

/** Sorts by key, so that neither a theory nor an argument depends on the order in which its parts were learned. */
function sortValuesByKey<Item>(items: ReadonlyMap<string, Item>): Item[] {
  return [...items].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, item]) => item);
}
