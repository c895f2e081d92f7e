/** Matches English error values and, if another cell follows, localised ones (`#WERT!`) or `###`. */
const ERROR_VALUE =
  /^#(?:N\/A\b|NAME\?|(?:REF|DIV\/0|VALUE|NUM|NULL|SPILL|CALC|ERROR)!|[\p{Lu}¡¿][\p{Lu}\d/]*[!?]?(?=[,;\t][\d#])|#{2,}(?=[,;]))/u;

/** Returns whether `line` starts with a spreadsheet's error value, which must not be skipped as a `#` comment. */
export function startsWithSpreadsheetError(line: string): boolean {
  return ERROR_VALUE.test(line);
}
