/** Phase starts, as fractions of the deadline. Early phases matter under a discount, and late ones without. */
const PHASE_START_FRACTIONS = [0, 0.175, 0.45, 0.75, 0.95];
/** Extra decision points of the `dense` schedule. A network observes the time, so these need no phases. */
const DENSE_DECISION_FRACTIONS = [0.075, 0.3, 0.6, 0.825, 0.875, 0.925];
/** The decision points of the `endgame` schedule, which also decides in each of the last `ENDGAME_DECISION_COUNT` turns. */
const ENDGAME_DECISION_FRACTIONS = [0.1, 0.25, 0.5, 0.75, 0.85, 0.95, 0.98, 0.99];
const ENDGAME_DECISION_COUNT = 4;
/** The last phases are defined by the turns left, so that every deadline has an endgame. */
const ENDGAME_TURN_COUNTS = [2, 1];

export const PHASE_LABELS = [
  ...PHASE_START_FRACTIONS.map((fraction) => `from ${Math.round(1000 * fraction) / 10}%`),
  ...ENDGAME_TURN_COUNTS.map((turnCount) => (turnCount === 1 ? "last turn" : `${turnCount} turns left`)),
];

/** Computes the phase of each round. The result is indexed by round, from 1 to `roundCount`. */
export function computePhases(roundCount: number): Uint8Array {
  return Uint8Array.from({ length: roundCount + 1 }, (_, round) => {
    const endgameIndex = ENDGAME_TURN_COUNTS.findLastIndex((turnCount) => roundCount - round < turnCount);
    if (endgameIndex >= 0) return PHASE_START_FRACTIONS.length + endgameIndex;
    return Math.max(
      0,
      PHASE_START_FRACTIONS.findLastIndex((fraction) => round >= computeStartRound(fraction, roundCount)),
    );
  });
}

/** Decision schedules. Each returns whether a decision is due in `round`, for rounds after the first. */
export const SCHEDULES: Readonly<Record<string, (phases: Uint8Array, round: number) => boolean>> = {
  "every-round": () => true,
  sparse: (phases, round) => phases[round] !== phases[round - 1],
  dense: (phases, round) =>
    phases[round] !== phases[round - 1] ||
    DENSE_DECISION_FRACTIONS.some((fraction) => round === computeStartRound(fraction, phases.length - 1)),
  endgame: ({ length }, round) =>
    round >= length - ENDGAME_DECISION_COUNT ||
    ENDGAME_DECISION_FRACTIONS.some((fraction) => round === computeStartRound(fraction, length - 1)),
};

function computeStartRound(fraction: number, roundCount: number): number {
  return 1 + Math.ceil(fraction * roundCount - 1e-9);
}
