import { type UnitRange, Units } from "../utilities/units.ts";
import type { Profile } from "./scenario.ts";

/** The units of a side whose utility is a formula, as plain JSON. */
export interface SideUnits {
  readonly unit?: string;
  /** The amounts that have utility 0 and 1. */
  readonly range: UnitRange;
  readonly walkAway: number;
}

/** Returns the units of `profile`, or `undefined` if its utility is not a formula. */
export function getSideUnits({ utility, reservation }: Profile): SideUnits | undefined {
  if (utility.type !== "formula") return undefined;
  const { unit, range } = utility;
  return { ...(unit !== undefined && { unit }), range, walkAway: new Units(range).toUnits(reservation) };
}

/** Converts a normalised utility to an amount in `units`. */
export function convertToAmount({ range }: SideUnits, utility: number): number {
  return new Units(range).toUnits(utility);
}

/** Formats an amount with its unit. */
export function formatAmount({ range, unit }: SideUnits, amount: number): string {
  return new Units(range, unit).formatValue(amount);
}
