import { formatValue, InputError } from "../../../src/errors.ts";
import type { Criterion } from "../../../src/reasoning/delp/criteria.ts";
import { Dialectic } from "../../../src/reasoning/delp/dialectic.ts";
import type { Program } from "../../../src/reasoning/delp/program.ts";
import {
  type Argument,
  type ArgumentFlaw,
  StrictKnowledge,
} from "../../../src/reasoning/delp/strict-knowledge.ts";
import { Budget } from "../../../src/reasoning/logic/budget.ts";
import { createSortedSet } from "../../../src/reasoning/logic/sets.ts";
import { parseLiteral } from "../../../src/reasoning/logic/syntax.ts";
import { isGround } from "../../../src/reasoning/logic/terms.ts";
import {
  BOTH_PARTIES,
  ClauseOwnership,
  getPartyMask,
  NO_PARTIES,
  type PartyMask,
} from "./clause-ownership.ts";
import { selectCriterion } from "./comparison.ts";
import type { DebateProtocol } from "./protocols.ts";
import { type DebateScenario, getAdversary, OPPONENT, PROPONENT } from "./scenario.ts";

/** By `trust` setting: the party that checks a speaker's arguments, and whose strict knowledge the check uses. */
const TRUST_CHECKS: Record<
  DebateProtocol["trust"],
  (speaker: number) => { checkedBy: number | "judge"; knowledgeOwners: PartyMask }
> = {
  total: (speaker) => ({ checkedBy: speaker, knowledgeOwners: getPartyMask(speaker) }),
  adversary: (speaker) => ({ checkedBy: getAdversary(speaker), knowledgeOwners: BOTH_PARTIES }),
  judge: () => ({ checkedBy: "judge", knowledgeOwners: BOTH_PARTIES }),
  "own-knowledge": (speaker) => ({
    checkedBy: getAdversary(speaker),
    knowledgeOwners: getPartyMask(getAdversary(speaker)),
  }),
};

export interface ArgumentChecker {
  readonly name: string;
  readonly knowledge: StrictKnowledge;
}

/** Cached properties of one argument. */
interface ArgumentMetadata {
  /** The private clauses that the argument uses. */
  readonly privateClauses: readonly number[];
  /** By speaker, the flaw that the speaker's checker finds in the argument. */
  readonly flaws: readonly (ArgumentFlaw | undefined)[];
  /** By each argument compared so far, whether this argument is preferred. */
  readonly preferenceCache: Map<Argument, boolean>;
}

/** The data that is constant during a debate. Contains both sides' private rules, so must not be exposed to a party. */
export class CompiledDebate {
  readonly program: Program;
  /** By clause, the owners at the start of the debate. */
  readonly owners: readonly PartyMask[];
  /** Built on the public strict knowledge, so that both sides can compute the defeat relation. */
  readonly dialectic: Dialectic;
  /** The arguments for the claim. */
  readonly openings: readonly Argument[];
  /** By speaker. */
  readonly checkers: readonly ArgumentChecker[];
  readonly budget = new Budget("finding the debate's arguments");
  private readonly metadataCache = new Map<Argument, ArgumentMetadata>();

  /** @see DebateGame for `criteria` and `isPartial`. */
  constructor(scenario: DebateScenario, criteria?: Readonly<Record<string, Criterion>>, isPartial = false) {
    const { protocol, debaters } = scenario;
    const claim = parseLiteral(scenario.claim);
    if (!isGround(claim))
      throw new InputError(`the claim must not contain a variable, got ${formatValue(scenario.claim)}`);
    const ownership = new ClauseOwnership(scenario);
    if (protocol.trust === "adversary") ownership.discloseStrictRules();
    const { program } = ownership;
    this.program = program;
    this.owners = ownership.owners;

    const createKnowledge = (rules: readonly number[]) => new StrictKnowledge(program, rules, this.budget);
    const publicKnowledge = createKnowledge(
      program.strictRules.filter((rule) => ownership.getOwners(rule) === BOTH_PARTIES),
    );
    const ownedRules = [...program.instances.keys()].filter(
      (rule) => ownership.getOwners(rule) !== NO_PARTIES,
    );
    this.dialectic = new Dialectic(publicKnowledge, ownedRules, selectCriterion(scenario, criteria));
    this.checkers = [PROPONENT, OPPONENT]
      .map(TRUST_CHECKS[protocol.trust])
      .map(({ checkedBy, knowledgeOwners }) => ({
        name: checkedBy === "judge" ? "the judge" : debaters[checkedBy].name,
        knowledge: createKnowledge(ownership.getStrictRules(knowledgeOwners)),
      }));

    const claimId = program.vocabulary.findId(claim);
    const isDerivable = claimId !== undefined && program.isDerivable(claimId);
    if (!isDerivable && !isPartial) {
      throw new InputError(
        `no rules derive the claim ${formatValue(scenario.claim)}, so there is nothing to debate`,
      );
    }
    this.openings = isDerivable ? this.dialectic.getArguments(claimId) : [];
    // Search all reachable arguments now, so that a scenario that exceeds the budget is rejected before play.
    const reachable = new Set(this.openings);
    for (const argument of reachable) {
      for (const defeater of this.dialectic.getDefeaters(argument)) reachable.add(defeater.argument);
    }
  }

  getMetadata(argument: Argument): ArgumentMetadata {
    const cached = this.metadataCache.get(argument);
    if (cached) return cached;
    const clauses = createSortedSet(argument.rules.map((rule) => this.program.instances[rule].sourceIndex));
    const metadata: ArgumentMetadata = {
      privateClauses: clauses.filter((clause) => this.owners[clause] !== BOTH_PARTIES),
      flaws: this.checkers.map(({ knowledge }) => knowledge.findFlaw(argument)),
      preferenceCache: new Map(),
    };
    this.metadataCache.set(argument, metadata);
    return metadata;
  }

  isPreferred(first: Argument, second: Argument): boolean {
    this.budget.reset();
    const { preferenceCache } = this.getMetadata(first);
    let isBetter = preferenceCache.get(second);
    if (isBetter === undefined) {
      isBetter = this.dialectic.isPreferred(first, second);
      preferenceCache.set(second, isBetter);
    }
    return isBetter;
  }

  /** Formats the rule that derives the argument's conclusion, or the conclusion if public knowledge derives it. */
  formatLastStep({ conclusion, rules }: Argument): string {
    const { program } = this;
    const lastRule = rules.find((rule) => program.instances[rule].head === conclusion);
    return lastRule === undefined
      ? program.vocabulary.formatLiteral(conclusion)
      : program.formatRuleInstance(lastRule);
  }

  /** Formats `argument` as "conclusion, because rule; rule". */
  formatArgument(argument: Argument): string {
    this.budget.reset();
    const grounds = this.dialectic.knowledge.formatArgumentRules(argument).join("; ");
    return `${this.program.vocabulary.formatLiteral(argument.conclusion)}, because ${grounds || "it is beyond dispute"}`;
  }
}
