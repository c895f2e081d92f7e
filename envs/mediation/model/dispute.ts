import { assertIntegerInRange, formatValue, InputError, withErrorContext } from "../../../src/errors.ts";
import { type AttackGraph, Framework } from "../../../src/reasoning/argumentation/framework.ts";
import { Budget } from "../../../src/reasoning/logic/budget.ts";
import { parseLiteral } from "../../../src/reasoning/logic/syntax.ts";
import { type Literal, matchLiteral } from "../../../src/reasoning/logic/terms.ts";
import { negateLiteralId, Vocabulary } from "../../../src/reasoning/logic/vocabulary.ts";
import { Agenda, type Term } from "./agenda.ts";
import { checkArgument } from "./inference.ts";
import {
  type AgreedSemantics,
  MAX_ARGUMENTS,
  MAX_PARTIES,
  type MediationParty,
  type MediationScenario,
  type StatedArgument,
} from "./scenario.ts";

/** Arguments are compared by identity, so a party can use only the objects that it was given. */
export interface MediationArgument extends StatedArgument {
  readonly id: number;
  readonly owner: number;
  /** The conclusions that are terms of the agenda. */
  readonly terms: readonly Term[];
}

/** The parts of a scenario that involve no utility. */
export interface DisputeDefinition extends Pick<MediationScenario, "issues" | "contraries" | "semantics"> {
  readonly parties: readonly Pick<MediationParty, "name" | "arguments">[];
}

/** The attacker's conclusion is contrary to a belief of its target. */
export const UNDERCUT = 1;
/** The conclusions of the attacker and the target are contrary. */
export const REBUTTAL = 2;

/** The arguments and attacks known to the protocol engine and the mediator. Holds no utilities. */
export class MediationDispute {
  readonly parties: readonly string[];
  readonly agenda: Agenda;
  readonly semantics: AgreedSemantics;
  /** By id. */
  readonly arguments: readonly MediationArgument[];
  readonly graph: AttackGraph;
  /** Attack flags, indexed by `attacker.id * arguments.length + target.id`. */
  private readonly attackFlags: Uint8Array;

  /** @param areNamesPerParty Whether arguments of different parties may have the same name. */
  constructor({ issues, contraries, semantics, parties }: DisputeDefinition, areNamesPerParty = false) {
    assertIntegerInRange("the number of parties", parties.length, 2, MAX_PARTIES);
    this.parties = parties.map(({ name }) => name);
    this.agenda = new Agenda(issues);
    this.semantics = semantics;
    const stated = parties.flatMap((party, owner) =>
      party.arguments.map((argument) => ({ ...argument, owner })),
    );
    const argumentCount = assertIntegerInRange("the number of arguments", stated.length, 0, MAX_ARGUMENTS);
    const duplicate = stated.find(
      ({ name, owner }, id) =>
        stated.findIndex((other) => other.name === name && (other.owner === owner || !areNamesPerParty)) < id,
    );
    if (duplicate !== undefined)
      throw new InputError(`two arguments are called ${formatValue(duplicate.name)}`);

    const budget = new Budget("checking the arguments and finding their attacks", 200_000_000);
    const vocabulary = new Vocabulary();
    const internLiterals = (literals: readonly Literal[]): number[] =>
      literals.map((candidate) => vocabulary.intern(candidate));
    const terms = new Map(this.agenda.terms.map((term) => [vocabulary.intern(term.literal), term]));
    const argumentLiterals = stated.map((argument) => {
      const { premises, claims } = withErrorContext(`argument ${formatValue(argument.name)}`, () =>
        checkArgument(argument, budget),
      );
      return { premises: internLiterals(premises), claims: [...new Set(internLiterals(claims))] };
    });
    this.arguments = stated.map((argument, id) => ({
      ...argument,
      id,
      terms: argumentLiterals[id].claims.flatMap((claim) => terms.get(claim) ?? []),
    }));

    const getContraries = createContraryFinder(vocabulary, terms, contraries, budget);
    const attackers = stated.map((): number[] => []);
    const targets = stated.map((): number[] => []);
    this.attackFlags = new Uint8Array(argumentCount * argumentCount);
    for (const [from, attacker] of argumentLiterals.entries()) {
      const contradicted = new Set(attacker.claims.flatMap(getContraries));
      const isContradicted = (literal: number): boolean => contradicted.has(literal);
      if (
        attacker.premises.some(
          (candidate) =>
            isContradicted(candidate) ||
            getContraries(candidate).some((other) => attacker.premises.includes(other)),
        ) ||
        attacker.claims.some(isContradicted)
      ) {
        throw new InputError(
          `argument ${formatValue(stated[from].name)}: the beliefs and conclusions are inconsistent: two are contraries`,
        );
      }
      for (const [to, { premises, claims }] of argumentLiterals.entries()) {
        budget.consumeSteps(premises.length + claims.length);
        const flags =
          (premises.some(isContradicted) ? UNDERCUT : 0) | (claims.some(isContradicted) ? REBUTTAL : 0);
        if (flags === 0) continue;
        this.attackFlags[from * argumentCount + to] = flags;
        attackers[to].push(from);
        targets[from].push(to);
      }
    }
    this.graph = { attackers, targets };
  }

  /** Returns `UNDERCUT`, `REBUTTAL`, their sum, or 0 if there is no attack. */
  getAttackFlags(attacker: MediationArgument, target: MediationArgument): number {
    return this.attackFlags[attacker.id * this.arguments.length + target.id];
  }

  /** Returns whether `argument` is one of this dispute's objects, and not a copy. */
  has(argument: MediationArgument): boolean {
    return argument !== undefined && this.arguments[argument?.id] === argument;
  }

  /** Creates the abstract framework of the arguments in `subset`, for use with any semantics. */
  createFramework(subset = this.arguments): Framework {
    return new Framework(
      subset.map(({ name }) => name),
      subset.flatMap((attacker) =>
        subset
          .filter((other) => this.getAttackFlags(attacker, other))
          .map(({ name }) => [attacker.name, name] as const),
      ),
    );
  }
}

/** Creates a function that returns the literals in `vocabulary` that are contrary to a given literal. */
function createContraryFinder(
  vocabulary: Vocabulary,
  terms: ReadonlyMap<number, Term>,
  pairs: MediationScenario["contraries"],
  budget: Budget,
): (literal: number) => number[] {
  const allLiterals = Array.from({ length: vocabulary.size }, (_, literal) => literal);
  const patterns = pairs.map((pair) => pair.map(parseLiteral)).flatMap((pair) => [pair, pair.toReversed()]);
  return (literal) => {
    const issue = terms.get(literal)?.issue;
    const sameIssueTerms =
      issue === undefined
        ? []
        : [...terms.keys()].filter((candidate) => terms.get(candidate)?.issue === issue);
    const declared = patterns.flatMap(([pattern, contraryPattern]) => {
      const bindings = matchLiteral(pattern, vocabulary.getLiteral(literal));
      budget.consumeSteps(bindings === undefined ? 10 : 10 * allLiterals.length);
      return bindings === undefined
        ? []
        : allLiterals.filter((candidate) =>
            matchLiteral(contraryPattern, vocabulary.getLiteral(candidate), bindings),
          );
    });
    return [negateLiteralId(literal), ...sameIssueTerms, ...declared].filter(
      (candidate) => candidate !== literal,
    );
  };
}
