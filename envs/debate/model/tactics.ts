import type { DebateMove } from "./debate-state.ts";
import type { DebateView } from "./view.ts";

/** Selects one of the legal `moves`, which must not be empty. */
export type DebateTactic = (view: DebateView, moves: readonly DebateMove[]) => DebateMove;

/** Returns a positive number if `first` is the better move, and 0 for a tie. */
type MoveComparator = (view: DebateView, first: DebateMove, second: DebateMove) => number;

const isProper = (move: DebateMove) => move.primitive === "Rebut" && move.defeat === "proper";

const compareStrength: MoveComparator = (view, first, second) =>
  Number(isProper(first)) - Number(isProper(second)) ||
  Number(view.isPreferred(first.argument, second.argument)) -
    Number(view.isPreferred(second.argument, first.argument));

const compareFewestRevealed: MoveComparator = (view, first, second) =>
  view.countClausesToReveal(second.argument) - view.countClausesToReveal(first.argument);

const compareMostBorrowed: MoveComparator = (view, first, second) =>
  view.countBorrowedClauses(first.argument) - view.countBorrowedClauses(second.argument);

/** Creates a tactic that maximises `primary`. Ties are broken by `tieBreak`, and then by the earlier move. */
function createTactic(primary: MoveComparator, tieBreak: MoveComparator): DebateTactic {
  return (view, moves) =>
    moves.reduce((best, move) =>
      (primary(view, move, best) || tieBreak(view, move, best)) > 0 ? move : best,
    );
}

export const TACTICS = {
  "most specific": createTactic(compareStrength, compareFewestRevealed),
  "least revealing": createTactic(compareFewestRevealed, compareStrength),
  "most borrowed": createTactic(compareMostBorrowed, compareFewestRevealed),
} as const;
