import { formatValue, InputError } from "../../errors.ts";
import { findSplitNumber, formatSplitNumberError, type ListItem } from "../../parsing/separators.ts";
import {
  createConstant,
  getConstantText,
  isWithinLimits,
  type Literal,
  MAX_TERM_COUNT,
  MAX_TERM_DEPTH,
  type Rule,
  type Term,
} from "./terms.ts";

/*
 * rule    = literal [ "<-" body | "-<" [ body ] ]
 * body    = literal { "," literal }
 * literal = [ "~" ] NAME [ terms ]
 * terms   = "(" term { "," term } ")"
 * term    = NAME [ terms ] | NUMBER | QUOTED
 *
 * A term that starts with a capital is a variable. `%` starts a comment. `true` in a body is no condition.
 */
const NAME = /\p{L}(?:[\p{L}\p{M}\p{N}_]|-(?!<))*/uy;
const NUMBER = /-?\d+(?:\.\d+)?/y;
const QUOTED = /"(?:[^"\\\n]|\\.)*"/y;
const WHITESPACE_OR_COMMENT = /\s+|%.*/y;
const CAPITAL = /^\p{Lu}/u;

/** A rule with its start location in a file. */
export interface Clause extends Rule {
  readonly line: number;
  readonly column: number;
}

/** Parses rules that each end in ".". `file` is the name in error messages; `text` is the decoded content. */
export function parseClauses(file: string, text: string): Clause[] {
  const parser = new ClauseParser(text, (line, column) => `${file}, line ${line}, column ${column}`);
  const clauses: Clause[] = [];
  while (!parser.isAtEnd) {
    const { line, column } = parser;
    const { head, body, defeasible } = parser.readRule();
    if (!parser.consumeIfPresent("."))
      parser.failExpected(body.length > 0 ? '"," or "."' : '"<-", "-<" or "."');
    clauses.push({ head, body, defeasible, line, column });
  }
  return clauses;
}

/** Parses one rule or fact. Errors name the column; in a scenario, `Field` adds the file and line. */
export function parseRule(text: string): Rule {
  return parseEntireText(text, (parser) => parser.readRule());
}

/** Parses one literal, which may contain variables. Errors are as for `parseRule`. */
export function parseLiteral(text: string): Literal {
  return parseEntireText(text, (parser) => parser.readLiteral());
}

function parseEntireText<Parsed>(text: string, read: (parser: ClauseParser) => Parsed): Parsed {
  const formatLocation = (line: number, column: number) =>
    `${line > 1 ? `line ${line}, ` : ""}column ${column} of ${formatValue(text)}`;
  const parser = new ClauseParser(text, formatLocation);
  const parsed = read(parser);
  parser.consumeIfPresent(".");
  return parser.isAtEnd ? parsed : parser.failExpected("the end of the input");
}

function isTrue({ negated, predicate, args }: Literal): boolean {
  return !negated && args.length === 0 && predicate.toLowerCase() === "true";
}

class ClauseParser {
  line = 1;
  private lineStart = 0;
  private offset = 0;
  private readonly text: string;
  private readonly formatLocation: (line: number, column: number) => string;

  constructor(text: string, formatLocation: (line: number, column: number) => string) {
    this.text = text.normalize();
    this.formatLocation = formatLocation;
    this.advance(0);
  }

  get column(): number {
    return this.offset - this.lineStart + 1;
  }

  get isAtEnd(): boolean {
    return this.offset === this.text.length;
  }

  readRule(): Rule {
    const head = this.readLiteral();
    const defeasible = this.consumeIfPresent("-<");
    const hasBody = defeasible
      ? !this.isAtEnd && this.text[this.offset] !== "."
      : this.consumeIfPresent("<-");
    const body = hasBody ? this.readList(() => this.readLiteral()) : [];
    return { head, body: body.filter((literal) => !isTrue(literal)), defeasible };
  }

  readLiteral(): Literal {
    const negated = this.consumeIfPresent("~");
    const predicate = this.readToken(NAME) ?? this.failExpected("a predicate");
    const literal = { negated, predicate, args: this.readTerms(1) };
    return isWithinLimits(literal)
      ? literal
      : this.throwSyntaxError(`the literal exceeds the limit of ${MAX_TERM_COUNT} terms`);
  }

  consumeIfPresent(delimiter: string): boolean {
    if (!this.text.startsWith(delimiter, this.offset)) return false;
    this.advance(delimiter.length);
    return true;
  }

  failExpected(expected: string): never {
    const actual = this.peek(NAME) ?? this.peek(QUOTED) ?? this.peek(/<-|-<|:-|->|./suy);
    return this.throwSyntaxError(
      `expected ${expected}, got ${actual === undefined ? "the end" : formatValue(actual)}`,
    );
  }

  private readTerms(depth: number): Term[] {
    if (!this.consumeIfPresent("(")) return [];
    if (depth > MAX_TERM_DEPTH)
      this.throwSyntaxError(`term depth must be at most ${MAX_TERM_DEPTH}, got ${depth}`);
    const items: ListItem[] = [];
    const terms = this.readList(() => {
      const start = this.offset;
      const text = this.peek(NUMBER) ?? "";
      const term = this.readTerm(depth);
      items.push({ text, start, end: text === "" ? this.offset : start + text.length });
      return term;
    });
    const number = findSplitNumber(items, { checkDecimalCommas: false });
    if (number) this.throwSyntaxError(formatSplitNumberError(number.text));
    return this.consumeIfPresent(")") ? terms : this.failExpected('"," or ")"');
  }

  private readTerm(depth: number): Term {
    const name = this.readToken(NAME);
    if (name === undefined)
      return { name: this.readToken(NUMBER) ?? this.readQuotedConstant(), variable: false, args: [] };
    const variable = CAPITAL.test(name);
    return { name, variable, args: variable ? [] : this.readTerms(depth + 1) };
  }

  private readQuotedConstant(): string {
    if (this.text[this.offset] !== '"') this.failExpected("a constant or a variable");
    const name =
      this.readToken(QUOTED) ??
      this.throwSyntaxError("unterminated string: expected a closing quotation mark");
    return createConstant(getConstantText({ name })).name;
  }

  private readList<Item>(read: () => Item): Item[] {
    const items = [read()];
    while (this.consumeIfPresent(",")) {
      if (items.length === MAX_TERM_COUNT)
        this.throwSyntaxError(`the list exceeds the limit of ${MAX_TERM_COUNT} items`);
      items.push(read());
    }
    return items;
  }

  private peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    return pattern.exec(this.text)?.[0];
  }

  private readToken(pattern: RegExp): string | undefined {
    const token = this.peek(pattern);
    if (token !== undefined) this.advance(token.length);
    return token;
  }

  /** Skips `length` characters, then any whitespace and comments. */
  private advance(length: number): void {
    this.offset += length;
    for (
      let skipped = this.peek(WHITESPACE_OR_COMMENT);
      skipped !== undefined;
      skipped = this.peek(WHITESPACE_OR_COMMENT)
    ) {
      for (const end = this.offset + skipped.length; this.offset < end; this.offset++) {
        if (this.text[this.offset] !== "\n") continue;
        this.line++;
        this.lineStart = this.offset + 1;
      }
    }
  }

  private throwSyntaxError(message: string): never {
    throw new InputError(`${this.formatLocation(this.line, this.column)}: ${message}`);
  }
}
