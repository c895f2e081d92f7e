import { parseDecimal } from "./decimal.ts";
import type { Field } from "./field.ts";
import { formatDotGroupedError, hasAmbiguousPoint } from "./separators.ts";

/**
 * Throws if one of `fields`, which share a unit, may have a point as its thousands separator, as in `2.500`.
 * A sibling that is clearly a decimal, such as `0.5`, resolves the ambiguity; `1.499` does not.
 */
export function assertUnambiguousPoints(fields: readonly (Field | undefined)[]): void {
  const decimals = getNumbers(fields).filter((field) => field.getText().includes("."));
  if (decimals.every(isDotGrouped)) decimals[0]?.throwError(formatDotGroupedError(decimals[0].getText()));
}

/** Applies `assertUnambiguousPoints` to numbers of which only the ratios matter, such as weights. */
export function assertUnambiguousRatios(fields: readonly (Field | undefined)[]): void {
  const nonZero = getNumbers(fields).filter((field) => field.getNumber() !== 0);
  if (!nonZero.every(isDotGrouped)) assertUnambiguousPoints(nonZero);
}

function getNumbers(fields: readonly (Field | undefined)[]): Field[] {
  return fields.filter(
    (field): field is Field => field !== undefined && parseDecimal(String(field.value)) !== undefined,
  );
}

function isDotGrouped(field: Field): boolean {
  return hasAmbiguousPoint(field.getText());
}
