// Detects numbers whose thousands separator or decimal comma the surrounding syntax would silently misread.
import { formatValue } from "../errors.ts";

/** The fix to append to an error about a number that cannot be parsed. */
export const NUMBER_FORMAT_HINT =
  "write a number without thousands separators or units, and with a decimal point, as in 1500 or 1.5";

/** An item of a comma-separated list, with its offsets in the source text. */
export interface ListItem {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** One number with grouped digits (Western or Indian), between an optional currency and unit. */
const GROUPED_NUMBER = /^[^\d(]*[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?(?:[^\d.,][^,]*)?$/;
/** One number with a decimal comma. `720,1080` has too many digits on both sides to be one. */
const DECIMAL_COMMA_NUMBER = /^[^\d(]*(?!\d{3,},[1-9]\d{3})\d+(?:\.\d{3})*,\d+(?:[^\d.,][^,]*)?$/;
/** Digit groups that make no plausible list even without spaces: `50,000`, `750,1,250`, `85,500,92,250` and `$1,500`. */
const THOUSANDS_GROUPS =
  /(?<![\d.])(?:[1-9]\d{0,2}(?:,\d\d)?,0\d\d|\d\d0,[1-9],\d\d0|[1-9]\d?,\d\d0,[1-9]\d?,\d\d0)(?!\d)|\p{Sc} ?\d{1,3},\d{3}(?!\d)/u;
/** A decimal needs no trailing zero, so `2.500` may mean 2500, whereas `2.125` is parsed as a decimal. */
const DOT_GROUPED = /^[-+]?[1-9]\d{0,2}\.\d\d0$/;
const THREE_DECIMALS = /^[-+]?[1-9]\d{0,2}\.\d{3}$/;

/**
 * Finds adjacent `items` that may be one number split at its commas, and returns them joined.
 * `1,2,3` and `64,128` are lists, because their commas are spaced uniformly; `1,5, 2,25` is ambiguous.
 * If `checkDecimalCommas` is false, only a thousands separator counts.
 */
export function findSplitNumber(
  items: readonly ListItem[],
  { checkDecimalCommas = true } = {},
): ListItem | undefined {
  const runs: ListItem[] = [];
  let hasSpacedComma = false;
  for (const [index, item] of items.entries()) {
    const previous = items[index - 1];
    const isUnspaced = previous !== undefined && item.start === previous.end + 1;
    hasSpacedComma ||= previous !== undefined && !isUnspaced;
    if (isUnspaced && /\d$/.test(previous.text) && /^\d/.test(item.text)) {
      const run = runs[runs.length - 1];
      runs[runs.length - 1] = { text: `${run.text},${item.text}`, start: run.start, end: item.end };
    } else {
      runs.push(item);
    }
  }
  const joinedRuns = runs.filter(({ text }) => text.includes(","));
  const candidates = joinedRuns.filter(
    ({ text }) => GROUPED_NUMBER.test(text) || (checkDecimalCommas && DECIMAL_COMMA_NUMBER.test(text)),
  );
  if (candidates.length > (hasSpacedComma ? 0 : 1)) return candidates[0];
  return joinedRuns.find(({ text }) => THOUSANDS_GROUPS.test(text) || isGroupedNumberList(text));
}

/** Returns whether `text`, such as `95,500,110,750`, reads as several grouped numbers and is not plainly a list. */
function isGroupedNumberList(text: string): boolean {
  const groups = text.split(",");
  if (groups.length < 4 || !groups.every((group) => /^\d{1,3}$/.test(group))) return false;
  // A group of fewer than 3 digits can only start a number. With fewer than 2 of them, the groups must form pairs.
  const startIndices = groups.flatMap((group, index) => (group.length < 3 ? [index] : []));
  if (startIndices.some((index) => groups[index] === "0" || groups[index + 1]?.length !== 3)) return false;
  if (startIndices.length < 2 && groups.length % 2 === 1) return false;
  return !isPlainList(groups.map(Number));
}

/** Returns whether `values` are sorted in either direction, or are all powers of two, as layer sizes are. */
function isPlainList(values: readonly number[]): boolean {
  const differences = values.slice(1).map((value, index) => value - values[index]);
  return (
    differences.every((difference) => difference >= 0) ||
    differences.every((difference) => difference <= 0) ||
    values.every((value) => Number.isInteger(Math.log2(value)))
  );
}

/** Formats the error message for a result of `findSplitNumber`. */
export function formatSplitNumberError(text: string): string {
  return `the comma in ${formatValue(text)} is ambiguous: write one number without commas, as in 1500 or 1.5, and separate values with a comma and a space`;
}

/** Returns the value of `text` with its point read as a thousands separator, or `undefined` if that is implausible. */
export function parseDotGrouped(text: string): number | undefined {
  return DOT_GROUPED.test(text.trim()) ? Number(text.replace(".", "")) : undefined;
}

/** Returns whether the point in `text` could be a thousands separator, whatever the last digit, as in `1.499`. */
export function hasAmbiguousPoint(text: string): boolean {
  return THREE_DECIMALS.test(text.trim());
}

/** Returns whether `text` is within the range if its point is read as a thousands separator. */
export function isDotGroupedInRange(text: string, { min, max }: { min: number; max: number }): boolean {
  const value = parseDotGrouped(text);
  return value !== undefined && value >= min && value <= max;
}

/** Formats the error message for a `text` that `hasAmbiguousPoint` accepts. */
export function formatDotGroupedError(text: string): string {
  const decimal = String(Number(text));
  const unambiguousDecimal = hasAmbiguousPoint(decimal) ? `${decimal}0` : decimal;
  return `the point in ${formatValue(text)} is ambiguous: write ${Number(text.replace(".", ""))} or ${unambiguousDecimal}`;
}

/** Returns `NUMBER_FORMAT_HINT` as a message suffix if `text` has digits and a separator or unit, and else "". */
export function getNumberFormatHint(text: string): string {
  return /^\D{0,4}\d[\d\s.,'’_]*\D{0,8}$/.test(text.slice(0, 80)) ? `; ${NUMBER_FORMAT_HINT}` : "";
}
