import type { Interval } from "../statistics/sampling-distribution.ts";
import { formatDecimal, formatPercent } from "../support/format.ts";

/** The means over sessions that have intervals and tests, by their key in a leaderboard's row. */
export const MEASURES = {
  utility: { label: "utility", format: formatDecimal },
  agreementRate: { label: "deals", format: (value: number) => formatPercent(value, 1) },
  opponentUtility: { label: "opponent's utility", format: formatDecimal },
  welfare: { label: "welfare", format: formatDecimal },
  distanceToFront: { label: "to front", format: formatDecimal },
  distanceToNash: { label: "to Nash", format: formatDecimal },
  length: { label: "turns", format: (value: number) => formatDecimal(value, 1) },
} as const satisfies Record<string, { label: string; format(value: number): string }>;

export type Measure = keyof typeof MEASURES;
/** Utility's interval and test are fields of their own, beside those of the other measures. */
export type OtherMeasure = Exclude<Measure, "utility">;

/** The range of each measure that has one. Utilities have none, because a scenario chooses their scale. */
const MEASURE_BOUNDS: Partial<Record<string, Interval>> = {
  agreementRate: [0, 1],
  distanceToFront: [0, Infinity],
  distanceToNash: [0, Infinity],
  length: [0, Infinity],
};

export const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];
export const OTHER_MEASURES = MEASURE_NAMES.filter((name) => name !== "utility");

/** Restricts `interval` to the values that `measure` can take. */
export function clampInterval(measure: string, [low, high]: Interval): Interval {
  const [min, max] = MEASURE_BOUNDS[measure] ?? [-Infinity, Infinity];
  return [Math.max(min, low), Math.min(max, high)];
}
