let writeStdout = (text: string, callback?: () => void): boolean => process.stdout.write(text, callback);

/** Redirects stdout writes, such as a module's `console.log`, to stderr. `printResult` is exempt. */
export function reserveStdout(): void {
  writeStdout = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/** Resolves when stdout and stderr have passed all earlier writes to the operating system. */
export async function flushOutput(): Promise<void> {
  await new Promise<void>((resolve) => writeStdout("", () => resolve()));
  await new Promise<void>((resolve) => process.stderr.write("", () => resolve()));
}

/** Replaces control characters and line separators, so that untrusted `text` prints as one terminal line. */
export function sanitizeLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
}

/** Prints each warning on stderr, as one line. */
export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(`note: ${sanitizeLine(warning)}`);
}

/** Prints `warnings` on stderr, then prints `result` as JSON or the output of `formatLines` on stdout. */
export function printResult(
  json: boolean | undefined,
  result: object,
  formatLines: () => string[],
  warnings: readonly string[] = [],
): void {
  printWarnings(warnings);
  const text = json ? JSON.stringify(result, undefined, 2) : formatLines().map(sanitizeLine).join("\n");
  writeStdout(`${text}\n`);
}

/** Formats `rows` as a table. The first `textColumnCount` columns are left-aligned, the rest right-aligned. */
export function formatColumns(rows: readonly (readonly string[])[], textColumnCount = 1): string[] {
  const widths = rows[0].map((_, column) =>
    rows.reduce((maxWidth, row) => Math.max(maxWidth, row[column].length), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) =>
        column < textColumnCount ? cell.padEnd(widths[column]) : cell.padStart(widths[column]),
      )
      .join("  ")
      .trimEnd(),
  );
}
