import { formatValue, InputError, withErrorContext } from "../../errors.ts";
import { getFileText, type SourceFile } from "../../parsing/source-file.ts";
import { Derivation } from "../logic/derivation.ts";
import { groundRules, type RuleInstance } from "../logic/grounding.ts";
import { parseClauses } from "../logic/syntax.ts";
import { formatRule, type Literal, type Rule, type Term } from "../logic/terms.ts";
import { Theory } from "../logic/theory.ts";
import { Vocabulary } from "../logic/vocabulary.ts";

/** A grounded defeasible logic program. A rule's id is its index in `instances`. */
export class Program {
  /** The rules before grounding. */
  readonly clauses: readonly Rule[];
  readonly vocabulary = new Vocabulary();
  readonly instances: readonly RuleInstance[];
  readonly theory: Theory;

  constructor(clauses: readonly Rule[]) {
    this.clauses = clauses;
    this.instances = groundRules(clauses, this.vocabulary);
    this.theory = new Theory(this.instances, this.vocabulary.size);
  }

  /** The facts and strict rules. */
  get strictRules(): number[] {
    return [...this.instances.keys()].filter((rule) => !this.isDefeasible(rule));
  }

  isDefeasible(rule: number): boolean {
    return this.clauses[this.instances[rule].sourceIndex].defeasible;
  }

  isFact(rule: number): boolean {
    return this.instances[rule].body.length === 0 && !this.isDefeasible(rule);
  }

  /** Returns whether `literal` follows from all rules together, ignoring contradictions. */
  isDerivable(literal: number): boolean {
    return this.theory.rulesByHead[literal].length > 0;
  }

  /** Returns whether the program contains the predicate, constants and function symbols of `literal`. */
  isInLanguage(literal: Literal): boolean {
    const literals = this.clauses.flatMap(({ head, body }) => [head, ...body]);
    const language = new Set(literals.flatMap(getSymbols));
    return getSymbols(literal).every((symbol) => language.has(symbol));
  }

  /** Throws if `strictRules` derive a literal and its complement. `description` names them in the message. */
  assertConsistent(
    strictRules: readonly number[],
    description: string,
    formatLocation: (clause: number) => string,
  ): void {
    const derivation = new Derivation(this.theory);
    const conflictingRule = strictRules.find((rule) => !derivation.addRule(rule).consistent);
    const conflict = derivation.findConflict();
    if (conflictingRule === undefined || conflict === undefined) return;
    const atom = this.vocabulary.formatLiteral(conflict).replace(/^~/, "");
    const message = `with this clause, ${description} derive both ${formatValue(atom)} and its negation`;
    throw new InputError(`${formatLocation(this.instances[conflictingRule].sourceIndex)}: ${message}`);
  }

  formatRuleInstance(rule: number): string {
    const { head, body } = this.instances[rule];
    const getLiteral = (literalId: number) => this.vocabulary.getLiteral(literalId);
    return formatRule({
      head: getLiteral(head),
      body: body.map(getLiteral),
      defeasible: this.isDefeasible(rule),
    });
  }
}

/** Reads a .delp file. Throws an `InputError` if the facts and strict rules are inconsistent. */
export function readProgram(file: SourceFile): Program {
  const clauses = parseClauses(file.name, getFileText(file));
  if (clauses.length === 0)
    throw new InputError(`${file.name}: expected at least one fact or rule, got none`);
  const formatLocation = (index: number) =>
    `${file.name}, line ${clauses[index].line}, column ${clauses[index].column}`;
  validateArities(clauses, formatLocation);
  const program = withErrorContext(file.name, () => new Program(clauses));
  program.assertConsistent(program.strictRules, "the facts and strict rules", formatLocation);
  return program;
}

/** Rejects a predicate with two arities: usually a typo, which would silently stop a rule from firing. */
export function validateArities(clauses: readonly Rule[], formatLocation: (clause: number) => string): void {
  const arities = new Map<string, number>();
  for (const [index, { head, body }] of clauses.entries()) {
    for (const { predicate, args } of [head, ...body]) {
      const arity = arities.get(predicate) ?? args.length;
      if (arity !== args.length) {
        const message = `${formatValue(predicate)} has arity ${args.length}, expected ${arity} as in its first use`;
        throw new InputError(`${formatLocation(index)}: ${message}`);
      }
      arities.set(predicate, arity);
    }
  }
}

function getSymbols({ predicate, args }: Literal): string[] {
  const getTermSymbols = (term: Term): string[] =>
    term.variable ? [] : [`${term.name}/${term.args.length}`, ...term.args.flatMap(getTermSymbols)];
  return [`predicate ${predicate}/${args.length}`, ...args.flatMap(getTermSymbols)];
}
