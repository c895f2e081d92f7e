import { InputError } from "../../../src/errors.ts";
import type { Session } from "../../../src/protocol/session.ts";
import type { Random } from "../../../src/random.ts";
import type { Defeat } from "../../../src/reasoning/delp/dialectic.ts";
import type { Argument } from "../../../src/reasoning/delp/strict-knowledge.ts";
import type { DebateMove, DebateState } from "./debate-state.ts";
import { CONCESSIONS, type DebateMessage } from "./frame.ts";
import { getAdversary } from "./scenario.ts";

/** The information available to one side: the messages, the side's own rules, and the rules revealed to it. */
export interface DebateView {
  /** 0 for the proponent, 1 for the opponent. */
  readonly side: number;
  readonly session: Readonly<Session<DebateMessage>>;
  readonly random: Random;
  /** The message with which this side concedes: Retract or Accept. */
  readonly concession: DebateMessage;
  /** Returns the legal moves, those against the latest argument first. Empty unless this side is to move. */
  getLegalMoves(): DebateMove[];
  /** Counts the private clauses that `party` has revealed. */
  countRevealedClauses(party: number): number;
  /** Counts this side's private clauses that `argument` would newly reveal. */
  countClausesToReveal(argument: Argument): number;
  /** Counts the other side's private clauses in `argument`. */
  countBorrowedClauses(argument: Argument): number;
  /** Returns whether the debate's criterion prefers `first` to `second`. */
  isPreferred(first: Argument, second: Argument): boolean;
  /** Finds the strongest defeat of `argument` that is constructible from the clauses both sides would then know. */
  findKnownDefeat(argument: Argument): Defeat | undefined;
  formatArgument(argument: Argument): string;
}

/** Creates the view of `side`, which exposes none of the other side's unrevealed clauses. */
export function createDebateView(
  debate: DebateState,
  side: number,
  session: Session<DebateMessage>,
  random: Random,
): DebateView {
  const { compiled } = debate;
  const { dialectic } = compiled;
  return {
    side,
    session,
    random,
    concession: CONCESSIONS[side],
    getLegalMoves: () =>
      session.toMove === side && session.ending === undefined ? debate.getLegalMoves(side) : [],
    countRevealedClauses: (party) => debate.revealedCounts[party],
    countClausesToReveal: (argument) => debate.countClausesToReveal(side, argument),
    countBorrowedClauses: (argument) => debate.countBorrowedClauses(side, argument),
    isPreferred: (first, second) => compiled.isPreferred(first, second),
    findKnownDefeat(argument) {
      const { privateClauses } = compiled.getMetadata(argument);
      const wouldBePublic = (clause: number) =>
        debate.knowsClause(side, clause) &&
        (debate.knowsClause(getAdversary(side), clause) || privateClauses.includes(clause));
      let strongestDefeat: Defeat | undefined;
      for (const { argument: defeater, defeat } of dialectic.getDefeaters(argument)) {
        if (
          strongestDefeat !== "proper" &&
          compiled.getMetadata(defeater).privateClauses.every(wouldBePublic)
        )
          strongestDefeat = defeat;
      }
      return strongestDefeat;
    },
    formatArgument(argument) {
      if (!debate.canBuildArgument(side, argument))
        throw new InputError("the argument uses a private rule that has not been revealed");
      return compiled.formatArgument(argument);
    },
  };
}
