import { formatValue, InputError } from "../../../src/errors.ts";
import { computeGroundedLabels } from "../../../src/reasoning/argumentation/grounded.ts";
import { createConstant, type Literal } from "../../../src/reasoning/logic/terms.ts";
import { type Act, formatContent, type IllocutionContent, isAct } from "./illocutions.ts";
import type { IssueConstraint, Issues } from "./issues.ts";
import { areContradictory, type Formula, formatSentence, getPreferenceOperands } from "./sentences.ts";
import type { Society } from "./society.ts";

/** The effect of an accepted claim: a proposal that satisfies `precondition` must satisfy `constraints`. */
export interface ProposalDemand {
  readonly constraints: readonly IssueConstraint[];
  readonly precondition: readonly IssueConstraint[];
}

type AttackType = "none" | "on its claim" | "on its grounds";

/** The paper's argument pair. Instances are created by `ArgumentEvaluator`. */
export class AuthorityArgument {
  readonly grounds: IllocutionContent;
  readonly claim: IllocutionContent;
  /** The agent that holds or uttered the argument. */
  readonly speaker: string;
  /** The agents that stated the formulas in `grounds`. */
  readonly support: readonly string[];
  /** Equal for two arguments if and only if their grounds and claims are equal. */
  readonly text: string;
  readonly premises: Formula;
  readonly conclusions: Formula;
  readonly demands: readonly ProposalDemand[];
  /** Cached because the same pairs of arguments are compared in many sessions. */
  private attackCache: WeakMap<AuthorityArgument, AttackType> | undefined = undefined;

  constructor(
    grounds: IllocutionContent,
    claim: IllocutionContent,
    speaker: string,
    support: readonly string[],
    issues: Issues,
  ) {
    this.grounds = grounds;
    this.claim = claim;
    this.speaker = speaker;
    this.support = support;
    this.text = formatArgumentText(grounds, claim);
    this.premises = convertToSentences(grounds);
    this.conclusions = convertToSentences(claim);
    this.demands = this.conclusions.flatMap((sentence) => createDemand(sentence, issues) ?? []);
  }

  /** Returns whether this claim contradicts the claim or grounds of `other`. The paper leaves attack undefined. */
  attacks(other: AuthorityArgument): boolean {
    return this.getAttackType(other) !== "none";
  }

  /** Returns whether this claim contradicts the grounds of `other`. */
  undercuts(other: AuthorityArgument): boolean {
    return this.getAttackType(other) === "on its grounds";
  }

  conflictsWith(other: AuthorityArgument): boolean {
    return this.attacks(other) || other.attacks(this);
  }

  private getAttackType(other: AuthorityArgument): AttackType {
    this.attackCache ??= new WeakMap();
    let attack = this.attackCache.get(other);
    if (attack === undefined) {
      const isContradicted = (formula: Formula): boolean =>
        formula.some((sentence) =>
          this.conclusions.some((conclusion) => areContradictory(conclusion, sentence)),
        );
      attack = isContradicted(other.premises)
        ? "on its grounds"
        : isContradicted(other.conclusions)
          ? "on its claim"
          : "none";
      this.attackCache.set(other, attack);
    }
    return attack;
  }
}

/** A fact or an illocution that a party knows, with the agent that stated or uttered it. */
export interface SourcedStatement {
  readonly content: IllocutionContent;
  readonly source: string;
}

/** Capacity of the argument cache. Only a negotiator that keeps generating new arguments reaches the limit. */
const MAX_CACHED_ARGUMENTS = 20_000;

/** Creates and compares arguments. All parties share one instance, which exposes no party's private knowledge. */
export class ArgumentEvaluator {
  readonly society: Society;
  private readonly issues: Issues;
  /** By the text of a sentence or illocution, the agents that stated it. */
  readonly #sources = new Map<string, string[]>();
  /** By sentence or act object, the source that a live appeal cites for it. */
  readonly #citedSources = new WeakMap<Literal | Act, string>();
  readonly #argumentCache = new Map<string, AuthorityArgument>();
  /** By claim, the last argument requested. Avoids formatting a repeated appeal again. */
  readonly #lastArgumentByClaim = new WeakMap<
    IllocutionContent,
    { grounds: IllocutionContent; argument: AuthorityArgument }
  >();

  constructor(society: Society, issues: Issues, statements: readonly SourcedStatement[]) {
    this.society = society;
    this.issues = issues;
    for (const { content, source } of statements) {
      const text = formatContent(content);
      this.#sources.set(text, [...(this.#sources.get(text) ?? []), source]);
    }
  }

  /** Returns the argument of an appeal or a fact, with the support derived from `grounds`. */
  getArgument(grounds: IllocutionContent, claim: IllocutionContent, speaker: string): AuthorityArgument {
    const lastArgumentByClaim = this.#lastArgumentByClaim.get(claim);
    if (lastArgumentByClaim?.grounds === grounds && lastArgumentByClaim.argument.speaker === speaker)
      return lastArgumentByClaim.argument;
    const argument = this.getSupportedArgument(
      grounds,
      claim,
      speaker,
      this.computeSupport(grounds, speaker),
    );
    this.#lastArgumentByClaim.set(claim, { grounds, argument });
    return argument;
  }

  /** Returns the argument with support `agents`. Equal parameters return the same cached object. */
  getSupportedArgument(
    grounds: IllocutionContent,
    claim: IllocutionContent,
    speaker: string,
    agents: readonly string[],
  ): AuthorityArgument {
    const support = [...new Set(agents)];
    const key = JSON.stringify([speaker, agents, formatArgumentText(grounds, claim)]);
    const argument =
      this.#argumentCache.get(key) ?? new AuthorityArgument(grounds, claim, speaker, support, this.issues);
    if (this.#argumentCache.size < MAX_CACHED_ARGUMENTS) this.#argumentCache.set(key, argument);
    return argument;
  }

  /** Returns whether the arguments conflict and the support of `first` outranks that of `second` (Definition 5). */
  isPreferred(first: AuthorityArgument, second: AuthorityArgument): boolean {
    return this.society.isOutranked(second.support, first.support) && first.conflictsWith(second);
  }

  /** Keeps the arguments to which no undefeated argument is preferred. Authority is acyclic, so none is undecided. */
  filterUndefeated(candidates: readonly AuthorityArgument[]): AuthorityArgument[] {
    const indices = [...candidates.keys()];
    const targets = candidates.map((argument) =>
      indices.filter((index) => this.isPreferred(argument, candidates[index])),
    );
    const attackers = candidates.map((): number[] => []);
    for (const [from, defeatedIndices] of targets.entries())
      for (const index of defeatedIndices) attackers[index].push(from);
    const labels = computeGroundedLabels({ attackers, targets });
    return candidates.filter((_, index) => labels[index] === "in");
  }

  /** Records `sources` as the agents that stated the sentences of this `grounds` object, in order. */
  citeSources(grounds: IllocutionContent, sources: readonly string[]): void {
    const parts = getGroundsParts(grounds);
    if (sources.length !== Math.max(1, parts.length))
      throw new InputError(
        `expected ${Math.max(1, parts.length)} agents, one for each sentence of the grounds; got ${formatValue(sources)}`,
      );
    for (const source of sources) this.society.validateAgent(source);
    for (const [index, part] of parts.entries()) this.#citedSources.set(part, sources[index]);
  }

  /** Computes the paper's Support, by sentence. Grounds with no recorded source are supported by `speaker` alone. */
  computeSupport(grounds: IllocutionContent, speaker: string): string[] {
    const parts = getGroundsParts(grounds);
    if (parts.length === 0) return [speaker];
    return parts.map((part) => {
      const citedSource = this.#citedSources.get(part);
      if (citedSource !== undefined) return citedSource;
      const text = "illocution" in part ? formatContent(part) : formatSentence(part);
      const sources = this.#sources.get(text) ?? [speaker];
      const superiorSource = sources.find((source) => this.society.hasAuthorityOver(source, speaker));
      return superiorSource ?? (sources.includes(speaker) ? speaker : sources[0]);
    });
  }
}

function getGroundsParts(grounds: IllocutionContent): readonly (Literal | Act)[] {
  return isAct(grounds) ? [grounds] : grounds;
}

function formatArgumentText(grounds: IllocutionContent, claim: IllocutionContent): string {
  return `${formatContent(claim)} <- ${formatContent(grounds)}`;
}

function createDemand(sentence: Literal, issues: Issues): ProposalDemand | undefined {
  const [better, worse] = (sentence.negated ? undefined : getPreferenceOperands(sentence)) ?? [
    [sentence],
    [],
  ];
  const constraints = issues.getConstraints(better);
  return constraints.length > 0 ? { constraints, precondition: issues.getConstraints(worse) } : undefined;
}

/** Converts `content` to sentences. An illocution is quoted, as the sentence that the illocution is uttered. */
function convertToSentences(content: IllocutionContent): Formula {
  if (!isAct(content)) return content;
  const quoted = createConstant(formatContent({ ...content, negated: false }));
  return [{ negated: content.negated, predicate: "uttered", args: [quoted] }];
}
