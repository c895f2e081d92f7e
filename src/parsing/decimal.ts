const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** Parses a finite decimal number, or returns `undefined`. Unlike `Number`, rejects "" and "0x10". */
export function parseDecimal(text: string): number | undefined {
  const value = DECIMAL.test(text.trim()) ? Number(text) : Number.NaN;
  // Adding 0 converts -0, which does not survive `JSON.stringify`, to 0.
  return Number.isFinite(value) ? value + 0 : undefined;
}
