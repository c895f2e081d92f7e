import { InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { formatOptionValue } from "../support/format.ts";
import { createSlug } from "./output-directory.ts";
import { getResultAffectingOptions } from "./settings.ts";

/** For each option, the values to try. */
export type SweepGrid<Options> = { readonly [Key in keyof Options]?: readonly Options[Key][] };

export interface SweepPoint<Options> {
  /** The name of the point's directory. */
  readonly name: string;
  /** Each swept option's value, formatted as text. */
  readonly values: readonly string[];
  readonly options: Partial<Options>;
}

/** Returns every combination of values, with the last option changing fastest. */
export function expandGrid<Options>(grid: SweepGrid<Options>): SweepPoint<Options>[] {
  const axes = Object.entries(grid) as [string, readonly unknown[]][];
  if (axes.length === 0)
    throw new InputError("sweep: expected at least one option with a list of values, got none");
  const pointCount = axes.reduce((product, [, values]) => product * values.length, 1);
  if (pointCount > LIMITS.sweepPoints) {
    const [count, limit] = [pointCount, LIMITS.sweepPoints].map((ordinal) => ordinal.toLocaleString("en"));
    throw new InputError(`sweep: the grid has ${count} points; the limit is ${limit}`);
  }
  let combinations: [string, unknown][][] = [[]];
  for (const [key, values] of axes)
    combinations = combinations.flatMap((prefix) =>
      values.map((value): [string, unknown][] => [...prefix, [key, value]]),
    );
  return combinations.map((combination, index) => {
    const options = Object.fromEntries(combination);
    const normalizedOptions = getResultAffectingOptions(options);
    const values = combination.map(([key]) => formatOptionValue(normalizedOptions[key], ","));
    // Only base names are used: a path has several spellings, and a resumed sweep must find its directories.
    const label = createSlug(values.join(" ").replace(/[^\s,]*[\\/]/g, ""));
    const ordinal = String(index + 1).padStart(String(pointCount).length, "0");
    return {
      name: label === "" ? ordinal : `${ordinal}-${label}`,
      values,
      options: options as Partial<Options>,
    };
  });
}
