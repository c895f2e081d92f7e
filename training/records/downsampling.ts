// Reduces the size of records and reports.

/** Returns at most `maxCount` evenly spaced items, including the first and, if there is room, the last. */
export function downsampleEvenly<Item>(items: readonly Item[], maxCount: number): Item[] {
  if (items.length <= maxCount) return [...items];
  return Array.from(
    { length: maxCount },
    (_, i) => items[Math.round((i * (items.length - 1)) / Math.max(1, maxCount - 1))],
  );
}

/** Rounds to four significant digits, which is as many as a chart can show. */
export function roundForChart(value: number): number {
  return Number(value.toPrecision(4));
}
