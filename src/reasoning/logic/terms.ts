/** A constant, a variable, or a function symbol with arguments. */
export interface Term {
  /** The source text, with quotation marks where required. */
  readonly name: string;
  readonly variable: boolean;
  readonly args: readonly Term[];
}

export interface Literal {
  /** Strong negation, written `~`. */
  readonly negated: boolean;
  readonly predicate: string;
  readonly args: readonly Term[];
}

/** A fact is a strict rule with no body. */
export interface Rule {
  readonly head: Literal;
  readonly body: readonly Literal[];
  /** Written `-<`. A strict rule is written `<-`. */
  readonly defeasible: boolean;
}

/** Values by variable name. */
export type Bindings = ReadonlyMap<string, Term>;

export const NO_BINDINGS: Bindings = new Map();

/** Maximum nesting depth of a parsed or derived literal. */
export const MAX_TERM_DEPTH = 10;
/** Maximum number of terms in a literal (nested ones included), and of literals in a body. */
export const MAX_TERM_COUNT = 200;

/** A constant that needs no quotation marks. */
const UNQUOTED_CONSTANT = /^(?:\p{Ll}[\p{L}\p{N}_]*|-?\d+(?:\.\d+)?)$/u;

/** Creates the canonical constant for `text`, quoted only where required. */
export function createConstant(text: string): Term {
  return {
    name: UNQUOTED_CONSTANT.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`,
    variable: false,
    args: [],
  };
}

/** Returns a constant's text without quotation marks and escapes. */
export function getConstantText({ name }: Pick<Term, "name">): string {
  return name.startsWith('"') ? name.slice(1, -1).replace(/\\(.)/g, "$1") : name;
}

/** Returns the complement under strong negation. */
export function negateLiteral({ negated, predicate, args }: Literal): Literal {
  return { negated: !negated, predicate, args };
}

/** Returns whether `expression` contains no variable. */
export function isGround(expression: Term | Literal): boolean {
  return !("variable" in expression && expression.variable) && expression.args.every(isGround);
}

/** Returns the constants and variables of a literal or term, from left to right, with duplicates. */
export function getLeafTerms({ args }: Term | Literal): Term[] {
  return args.flatMap((term) => (term.args.length === 0 ? term : getLeafTerms(term)));
}

/** Formats a term in canonical syntax. */
export function formatTerm({ name, args }: Term): string {
  return name + formatTermList(args);
}

/** Formats a literal canonically: two literals are equal if and only if their texts are. */
export function formatLiteral({ negated, predicate, args }: Literal): string {
  return (negated ? "~" : "") + predicate + formatTermList(args);
}

/** Formats a rule without the final ".". */
export function formatRule({ head, body, defeasible }: Rule): string {
  const arrow = defeasible ? " -< " : body.length > 0 ? " <- " : "";
  return (formatLiteral(head) + arrow + body.map(formatLiteral).join(", ")).trimEnd();
}

function formatTermList(args: readonly Term[]): string {
  return args.length === 0 ? "" : `(${args.map(formatTerm).join(", ")})`;
}

/** Replaces the variables that `bindings` defines, and leaves the others. */
export function substituteBindings({ negated, predicate, args }: Literal, bindings: Bindings): Literal {
  const substituteTerm = (term: Term): Term => {
    if (term.variable) return bindings.get(term.name) ?? term;
    return term.args.length === 0 ? term : { ...term, args: term.args.map(substituteTerm) };
  };
  return { negated, predicate, args: args.map(substituteTerm) };
}

/** Extends `bindings` so that `pattern` equals `ground`. Returns `undefined` if they do not match. */
export function matchLiteral(
  pattern: Literal,
  ground: Literal,
  bindings = NO_BINDINGS,
): Bindings | undefined {
  if (pattern.negated !== ground.negated || pattern.predicate !== ground.predicate) return undefined;
  const extended = new Map(bindings);
  const matchTerms = (terms: readonly Term[], values: readonly Term[]): boolean =>
    terms.length === values.length && terms.every((term, index) => matchTerm(term, values[index]));
  const matchTerm = (term: Term, value: Term): boolean => {
    if (!term.variable) return term.name === value.name && matchTerms(term.args, value.args);
    const bound = extended.get(term.name);
    if (bound) return matchTerm(bound, value);
    extended.set(term.name, value);
    return true;
  };
  return matchTerms(pattern.args, ground.args) ? extended : undefined;
}

/** Checks `literal` against `MAX_TERM_DEPTH` and `MAX_TERM_COUNT`, stopping at the first limit exceeded. */
export function isWithinLimits(literal: Literal): boolean {
  let termCount = 0;
  const areWithinLimits = (terms: readonly Term[], depth: number): boolean =>
    terms.every(
      (term) =>
        depth <= MAX_TERM_DEPTH && ++termCount <= MAX_TERM_COUNT && areWithinLimits(term.args, depth + 1),
    );
  return areWithinLimits(literal.args, 1);
}
