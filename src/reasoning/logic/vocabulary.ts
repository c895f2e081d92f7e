import { formatLiteral, type Literal, negateLiteral } from "./terms.ts";

/** A rule without variables, over literal ids. A fact has no body. */
export interface GroundRule {
  readonly head: number;
  readonly body: readonly number[];
}

/** Returns the id of the complement. An atom has an even id, and its negation has that id plus 1. */
export function negateLiteralId(literal: number): number {
  return literal ^ 1;
}

/** Assigns ids from 0 to ground literals and their complements, so that reasoning can use arrays. */
export class Vocabulary {
  private readonly idsByAtom = new Map<string, number>();
  private readonly literals: Literal[] = [];

  /** Exclusive upper bound of literal ids. */
  get size(): number {
    return this.literals.length;
  }

  intern(literal: Literal): number {
    const existingId = this.findId(literal);
    if (existingId !== undefined) return existingId;
    const atom = literal.negated ? negateLiteral(literal) : literal;
    this.idsByAtom.set(formatLiteral(atom), this.size);
    this.literals.push(atom, negateLiteral(atom));
    return this.size - (literal.negated ? 1 : 2);
  }

  findId(literal: Literal): number | undefined {
    const atom = this.idsByAtom.get(formatLiteral(literal.negated ? negateLiteral(literal) : literal));
    return atom !== undefined && literal.negated ? negateLiteralId(atom) : atom;
  }

  getLiteral(literalId: number): Literal {
    return this.literals[literalId];
  }

  formatLiteral(literalId: number): string {
    return formatLiteral(this.literals[literalId]);
  }
}
