// Formatting shared by the terminal output and the report.

/** Formats `value` with `digits` decimal places, or as "-" if it is missing. */
export function formatDecimal(value: number | null | undefined, digits = 3): string {
  return value?.toFixed(digits) ?? "-";
}

/** Formats a fraction as a percentage. */
export function formatPercent(fraction: number, digits = 0): string {
  return `${(100 * fraction).toFixed(digits)}%`;
}

/** Formats `count` with a singular or plural `noun`, such as "1 seed" or "2,000 seeds". */
export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Formats `interval` as "low to high", or as "-" if it is `null`. */
export function formatRange(
  interval: readonly [low: number, high: number] | null,
  format: (value: number) => string = formatDecimal,
): string {
  return interval === null ? "-" : `${format(interval[0])} to ${format(interval[1])}`;
}

/** Formats a p-value. One that would round to zero is given as a bound. */
export function formatPValue(p: number): string {
  return p < 0.001 ? "< 0.001" : p.toPrecision(2);
}

/** Formats a corrected p-value for a sentence, as in "Holm's p = 0.020". */
export function formatHolmTest(p: number): string {
  return `Holm's p ${formatPValue(p).replace(/^(?!<)/, "= ")}`;
}

/** Truncates `text` to `maxLength` code points in the middle, since paths and numbered names differ at the ends. */
export function truncateMiddle(text: string, maxLength: number): string {
  const characters = [...text.replace(/\p{Cc}/gu, " ")];
  if (characters.length > maxLength)
    characters.splice(maxLength >> 1, characters.length - maxLength + 1, "…");
  return characters.join("");
}

/** Formats an option's value: a list's items joined by `separator`, and an object as JSON. */
export function formatOptionValue(value: unknown, separator: string): string {
  return [value]
    .flat()
    .map((item) => (item !== null && typeof item === "object" ? JSON.stringify(item) : item))
    .join(separator);
}
