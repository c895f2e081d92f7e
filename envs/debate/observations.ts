import type { ObservationKind } from "../core/components.ts";
import { Discrete, MultiDiscrete } from "../core/spaces.ts";
import type { DebateMove } from "./model/debate-state.ts";
import { TACTICS } from "./model/tactics.ts";
import type { DebateView } from "./model/view.ts";

const MAX_REVEALED_COUNT = 2;
const MOVE_TYPE_LABELS = ["no move", "an opening", "proper", "blocking"];
const REVEALED_COUNT_LABELS = ["0", "1", "2 or more"];

/** The role and, per tactic, the move's type, the number of clauses revealed, and whether a known defeater exists. */
const OBSERVATION_SPACE = new MultiDiscrete([
  new Discrete("role", ["proponent", "opponent"]),
  ...Object.keys(TACTICS).flatMap((tactic) => [
    new Discrete(`${tactic} is`, MOVE_TYPE_LABELS),
    new Discrete(`${tactic} reveals`, REVEALED_COUNT_LABELS),
    new Discrete(`${tactic} has a known answer`, ["no", "yes"]),
  ]),
]);

/** Computes the observation. `tacticMoves` holds each tactic's move, and is empty if no move is legal. */
function computeFeatures(view: DebateView, tacticMoves: readonly DebateMove[]): number[] {
  const features = [view.side];
  for (const move of tacticMoves) {
    const isBlocking = move.primitive === "Rebut" && move.defeat === "blocking";
    const knownDefeat = view.findKnownDefeat(move.argument);
    features.push(
      move.primitive === "Assert" ? 1 : isBlocking ? 3 : 2,
      Math.min(MAX_REVEALED_COUNT, view.countClausesToReveal(move.argument)),
      Number(knownDefeat === "proper" || (knownDefeat === "blocking" && !isBlocking)),
    );
  }
  while (features.length < OBSERVATION_SPACE.length) features.push(0);
  return features;
}

/** Creates the `default` observation. */
export function createDefaultObservation(): ObservationKind<DebateView, [readonly DebateMove[]]> {
  return {
    space: OBSERVATION_SPACE,
    createObserver: (view) => (tacticMoves) => computeFeatures(view, tacticMoves),
  };
}
