import type { Defeat, Defeater } from "../../../src/reasoning/delp/dialectic.ts";
import { type Fallacy, findFallacy } from "../../../src/reasoning/delp/lines.ts";
import type { Argument, ArgumentFlaw } from "../../../src/reasoning/delp/strict-knowledge.ts";
import { ArgumentPool, type PoolEntry } from "./argument-pool.ts";
import { BOTH_PARTIES, getPartyMask, NO_PARTIES, type PartyMask } from "./clause-ownership.ts";
import type { CompiledDebate } from "./compiled-debate.ts";
import { getAdversary, PROPONENT } from "./scenario.ts";

export type DebateMove =
  | { readonly primitive: "Assert"; readonly argument: Argument }
  | {
      readonly primitive: "Rebut";
      readonly argument: Argument;
      /** The pool index of the defeated argument. */
      readonly target: number;
      /** Set by the protocol engine. */
      readonly defeat?: Defeat;
    };

/** The reason why an argument that its speaker can build may not enter the pool. */
export type Objection = ArgumentFlaw | Fallacy | "repeated";

/** The mutable state of one debate: the argument pool, and which party knows each clause. */
export class DebateState {
  readonly compiled: CompiledDebate;
  readonly pool = new ArgumentPool();
  /** By party, the number of private clauses revealed. */
  readonly revealedCounts = [0, 0];
  /** By clause, the mask of the parties that know the clause. */
  private readonly knownBy: Uint8Array;

  constructor(compiled: CompiledDebate) {
    this.compiled = compiled;
    this.knownBy = Uint8Array.from(compiled.owners);
  }

  reset(): void {
    this.pool.clear();
    this.revealedCounts.fill(0);
    this.knownBy.set(this.compiled.owners);
  }

  /** Returns whether `party` owns `clause` or has learned it from the other side's arguments. */
  knowsClause(party: number, clause: number): boolean {
    return (this.knownBy[clause] & getPartyMask(party)) !== NO_PARTIES;
  }

  canBuildArgument(party: number, argument: Argument): boolean {
    return this.compiled
      .getMetadata(argument)
      .privateClauses.every((clause) => this.knowsClause(party, clause));
  }

  /** Counts the clauses of `argument` that only `party` knows so far. */
  countClausesToReveal(party: number, argument: Argument): number {
    return this.countClausesWithMask(argument, this.knownBy, getPartyMask(party));
  }

  /** Counts the clauses of `argument` that were initially private to the other side. */
  countBorrowedClauses(party: number, argument: Argument): number {
    return this.countClausesWithMask(argument, this.compiled.owners, getPartyMask(getAdversary(party)));
  }

  findOpeningObjection(argument: Argument): Objection | undefined {
    return this.pool.hasArgument(argument)
      ? "repeated"
      : this.compiled.getMetadata(argument).flaws[PROPONENT];
  }

  findRebuttalObjection(party: number, target: PoolEntry, defeater: Defeater): Objection | undefined {
    const { compiled } = this;
    if (this.pool.hasArgument(defeater.argument, target)) return "repeated";
    compiled.budget.reset();
    return (
      compiled.getMetadata(defeater.argument).flaws[party] ??
      findFallacy(target, defeater, compiled.checkers[party].knowledge)
    );
  }

  /** Returns the legal moves of `party`: rebuttals, latest target first, then new arguments for the claim. */
  getLegalMoves(party: number): DebateMove[] {
    const { compiled, pool } = this;
    const moves: DebateMove[] = [];
    for (let index = pool.entries.length - 1; index >= 0; index--) {
      const target = pool.entries[index];
      if (target.party === party || !pool.isRelevantTarget(target)) continue;
      for (const defeater of compiled.dialectic.getDefeaters(target.argument)) {
        const { argument, defeat } = defeater;
        if (this.canBuildArgument(party, argument) && !this.findRebuttalObjection(party, target, defeater)) {
          moves.push({ primitive: "Rebut", argument, target: index, defeat });
        }
      }
    }
    if (party !== PROPONENT) return moves;
    for (const argument of compiled.openings) {
      if (this.canBuildArgument(party, argument) && !this.findOpeningObjection(argument)) {
        moves.push({ primitive: "Assert", argument });
      }
    }
    return moves;
  }

  /** Applies `move`, which must be legal. */
  applyMove(party: number, move: DebateMove): void {
    this.revealedCounts[party] += this.countClausesToReveal(party, move.argument);
    for (const clause of this.compiled.getMetadata(move.argument).privateClauses)
      this.knownBy[clause] = BOTH_PARTIES;
    if (move.primitive === "Assert") this.pool.addArgument(party, move.argument);
    else this.pool.addArgument(party, move.argument, this.pool.entries[move.target], move.defeat);
  }

  private countClausesWithMask(
    argument: Argument,
    maskByClause: ArrayLike<PartyMask>,
    partyMask: PartyMask,
  ): number {
    let count = 0;
    for (const clause of this.compiled.getMetadata(argument).privateClauses)
      if (maskByClause[clause] === partyMask) count++;
    return count;
  }
}
