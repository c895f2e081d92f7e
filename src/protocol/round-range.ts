import { LIMITS } from "../limits.ts";

/** The shortest and the longest deadline of a range, in rounds. */
export type RoundRange = readonly [min: number, max: number];

/** The number of deadlines that represent a range. Each needs its own views and negotiators, which are reused. */
const GRID_SIZE = 32;

/** Parses a range such as `10-200`. Returns `undefined` unless both ends are valid deadlines, in ascending order. */
export function parseRoundRange(text: string): RoundRange | undefined {
  const [, min, max] = (/^(\d+) ?- ?(\d+)$/.exec(text) ?? []).map(Number);
  return min >= 1 && min <= max && max <= LIMITS.rounds ? [min, max] : undefined;
}

/** Returns the deadline in `range` that is closest to `rounds`. */
export function clampRounds(rounds: number, [min, max]: RoundRange): number {
  return Math.max(min, Math.min(max, rounds));
}

/** Maps `quantile` in [0, 1) to a deadline, log-uniformly, on a geometric grid that includes both ends. */
export function getRoundsAtQuantile([min, max]: RoundRange, quantile: number): number {
  return Math.round(min * (max / min) ** (Math.floor(quantile * GRID_SIZE) / (GRID_SIZE - 1)));
}

/** Formats the deadlines of a policy or a run, such as "40 rounds" or "10 to 200 rounds". */
export function formatDeadlines({ rounds, roundRange }: { rounds: number; roundRange?: RoundRange }): string {
  const text = (roundRange ?? [rounds]).map((count) => count.toLocaleString("en")).join(" to ");
  return `${text} ${text === "1" ? "round" : "rounds"}`;
}
