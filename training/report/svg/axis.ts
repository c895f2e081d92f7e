import type { LayoutAxis } from "plotly.js";

/** An axis with its range and ticks decided. */
export interface Axis {
  readonly title: string;
  readonly hasGrid: boolean;
  readonly ticks: readonly { readonly value: number; readonly text: string }[];
  /** Maps a value to its position along the axis, from 0 to 1. */
  getFraction(value: number): number;
}

const TARGET_TICK_COUNT = 6;
/** The margin around the data, as a fraction of their extent. */
const PADDING = 0.04;

/** Resolves the settings of a Plotly axis. @param values The data, which decide the range unless `axis` does. */
export function resolveAxis(axis: Partial<LayoutAxis> = {}, values: readonly number[] = []): Axis {
  const [start, end] = (axis.range ?? computeRange(values, axis.rangemode === "tozero")) as number[];
  const [domainStart, domainEnd] = axis.domain ?? [0, 1];
  const tickValues = axis.tickvals ?? listRoundValues(start, end);
  const { format } = new Intl.NumberFormat("en", {
    style: axis.tickformat?.endsWith("%") ? "percent" : "decimal",
    maximumSignificantDigits: 8,
    signDisplay: "negative",
  });
  return {
    title: axis.title?.text ?? "",
    hasGrid: axis.showgrid !== false,
    ticks:
      axis.visible === false
        ? []
        : tickValues.map((value, i) => ({ value, text: axis.ticktext?.[i] ?? format(value) })),
    getFraction: (value) => domainStart + ((value - start) / (end - start)) * (domainEnd - domainStart),
  };
}

/** Lists the multiples of 1, 2 or 5 times a power of ten from `min` to `max`. */
export function listRoundValues(min: number, max: number): number[] {
  const minStep = (max - min) / (TARGET_TICK_COUNT + 2);
  const power = 10 ** Math.floor(Math.log10(minStep));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= minStep) ?? 10);
  const first = Math.ceil(min / step - 1e-9);
  return Array.from({ length: Math.floor(max / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

function computeRange(values: readonly number[], includesZero: boolean): [number, number] {
  const sorted = Float64Array.from(includesZero || values.length === 0 ? [0, ...values] : values).sort();
  const [min, max] = [sorted[0], sorted[sorted.length - 1]];
  const magnitude = Math.max(-min, max) || 1;
  const padding = PADDING * (max - min > 1e-6 * magnitude ? max - min : magnitude);
  return [includesZero && min === 0 ? 0 : min - padding, max + padding];
}
