import type { Preferences } from "../../src/scenarios/preferences.ts";
import { formatWorthLabel } from "./briefing.ts";

/** One side's axis of the result's plot, in that side's units. */
export interface PlotAxis {
  readonly title: string;
  readonly min: number;
  readonly max: number;
  /** Round values from `min` to `max`. */
  readonly ticks: readonly number[];
  formatValue(value: number): string;
}

const MAX_INTERVAL_COUNT = 6;

/** Creates an axis that holds `values` and the utilities 0 and 1. */
export function createPlotAxis(
  partyName: string,
  preferences: Preferences,
  values: readonly number[],
): PlotAxis {
  const { units } = preferences.utility;
  const low = values.reduce((min, value) => Math.min(min, value), preferences.toUnits(0));
  const high = values.reduce((max, value) => Math.max(max, value), preferences.toUnits(1));
  const minStep = (high - low) / MAX_INTERVAL_COUNT;
  const power = 10 ** Math.floor(Math.log10(minStep));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= minStep) ?? 10);
  const [first, last] = [Math.floor(low / step + 1e-6), Math.ceil(high / step - 1e-6)];
  return {
    title: formatWorthLabel(partyName, preferences) + (units?.label ? ` (${units.label})` : ""),
    min: first * step,
    max: last * step,
    ticks: Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step),
    formatValue: (value) => units?.formatValue(value) ?? value.toFixed(2),
  };
}

/** Formats a tick briefly: 0.2, 15K or 2.5M. */
export function formatTick(value: number): string {
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 6 });
}
