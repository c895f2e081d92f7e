// Reads attribute values in the forms that people type. A form with two meanings is rejected, never guessed.
import { formatValue, InputError } from "../errors.ts";
import { parseDecimal } from "../parsing/decimal.ts";
import { formatDotGroupedError, getNumberFormatHint, isDotGroupedInRange } from "../parsing/separators.ts";
import type { NumberAttribute } from "./attribute.ts";

/** Digits in groups of three, with one separator throughout. */
const GROUPED_NUMBER = /^[-+]?[1-9]\d{0,2}([, '’\u00a0\u202f])\d{3}(\1\d{3})*(\.\d*)?$/;

/** Returns `text` in a form that ignores letter case, spacing and Unicode normalisation. */
export function foldText(text: string): string {
  return text.normalize().trim().toLowerCase().replace(/\s+/g, " ");
}

/**
 * Parses a number such as "24" or "9,500". The result need not be legal for `attribute`.
 * @throws InputError If `typed` is no number, or if its separator could be a decimal or a thousands separator.
 */
export function parseTypedNumber(typed: string, attribute: NumberAttribute): number {
  const { type, min, max } = attribute;
  const text = typed.trim();
  if (isDotGroupedInRange(text, attribute)) throw new InputError(formatDotGroupedError(text));
  const separator = GROUPED_NUMBER.exec(text)?.[1];
  const value = parseDecimal(separator === undefined ? text : text.replaceAll(separator, ""));
  if (value === undefined)
    throw new InputError(
      `expected a number from ${min} to ${max}, got ${formatValue(typed)}${getNumberFormatHint(text)}`,
    );
  const decimal = separator === "," ? (parseDecimal(text.replace(",", ".")) ?? Number.NaN) : Number.NaN;
  if (type === "real" && decimal >= min && decimal <= max)
    throw new InputError(`the comma in ${formatValue(text)} is ambiguous: write ${value} or ${decimal}`);
  return value;
}
