import { formatValue, InputError } from "../../errors.ts";

const SPACES = /\s*/y;
const QUOTED_NAME = /"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’/y;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}_]/u;
/** Words up to the next operator, which are what an error message shows as an unknown name. */
const WORDS = /[\p{L}\p{M}\p{N}_]+(?: +(?!(?:and|or)\b)[\p{L}\p{M}\p{N}_]+)*/iuy;

/** A position in a formula. There is no token list, since which text is a name depends on the position. */
export class Scanner {
  /** The index of the next character that is not white space. */
  offset = 0;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
    this.advance(0);
  }

  get isAtEnd(): boolean {
    return this.offset === this.text.length;
  }

  /** Returns the text that the sticky `pattern` matches here, without consuming it. */
  peekPattern(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    return pattern.exec(this.text)?.[0];
  }

  /** Consumes and returns the text that the sticky `pattern` matches here. */
  readPattern(pattern: RegExp): string | undefined {
    const match = this.peekPattern(pattern);
    if (match !== undefined) this.advance(match.length);
    return match;
  }

  /** Consumes `symbol` if it is next, and returns whether it was. */
  skipSymbol(symbol: string): boolean {
    const isNext = this.text.startsWith(symbol, this.offset);
    if (isNext) this.advance(symbol.length);
    return isNext;
  }

  /**
   * Consumes one of `names`, and returns its index or -1. A name without quotes is the longest that matches,
   * so it may hold spaces and punctuation. It must be longer than `minLength`.
   */
  readName(names: readonly string[], minLength = 0): number {
    const { text, offset } = this;
    const quoted = this.peekPattern(QUOTED_NAME);
    let bestIndex = quoted === undefined ? -1 : names.indexOf(quoted.slice(1, -1));
    let length = quoted?.length ?? minLength;
    for (let index = 0; quoted === undefined && index < names.length; index++) {
      const name = names[index];
      if (name.length <= length || !text.startsWith(name, offset)) continue;
      if (WORD_CHARACTER.test(text.charAt(offset + name.length))) continue;
      bestIndex = index;
      length = name.length;
    }
    if (bestIndex >= 0) this.advance(length);
    return bestIndex;
  }

  /** Returns the text here that looks like a name, without its quotes. */
  peekName(): string | undefined {
    return this.peekPattern(QUOTED_NAME)?.slice(1, -1) ?? this.peekPattern(WORDS);
  }

  throwExpected(expectation: string, hint = ""): never {
    const actual = this.isAtEnd ? "the end" : formatValue(this.peekName() ?? this.text[this.offset]);
    return this.throwError(`expected ${expectation}, got ${actual}${hint}`);
  }

  throwError(cause: string | InputError, offset = this.offset): never {
    throw (typeof cause === "string" ? new InputError(cause) : cause).addContext(formatOffset(offset));
  }

  private advance(length: number): void {
    this.offset += length;
    this.offset += this.peekPattern(SPACES)?.length ?? 0;
  }
}

/** Formats the prefix of error messages about the character at `offset` of a formula. */
export function formatOffset(offset: number): string {
  return `character ${offset + 1}`;
}
