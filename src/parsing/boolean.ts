const BOOLEAN_LITERALS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

/** Parses `true`, `yes`, `false` or `no` in any letter case, or returns `undefined`. */
export function parseBoolean(text: string): boolean | undefined {
  return BOOLEAN_LITERALS.get(text.trim().toLowerCase());
}
