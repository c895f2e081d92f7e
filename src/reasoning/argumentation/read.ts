import { formatValue, InputError } from "../../errors.ts";
import { getFileText, type SourceFile } from "../../parsing/source-file.ts";
import { startsWithSpreadsheetError } from "../../parsing/spreadsheet-error.ts";
import { Framework, MAX_ARGUMENT_COUNT } from "./framework.ts";

const READERS = { apx: readApx, tgf: readTgf, af: readAf } as const;

type FrameworkFormat = keyof typeof READERS;

/** Returns the format that the extension of `fileName` states, if any. */
export function getFormatByExtension(fileName: string): FrameworkFormat | undefined {
  return /\.(apx|tgf|af)$/i.exec(fileName)?.[1].toLowerCase() as FrameworkFormat | undefined;
}

/** Returns the format of a framework file by its extension or else its content, or `undefined` for neither. */
export function detectFrameworkFormat(file: SourceFile): FrameworkFormat | undefined {
  const format = getFormatByExtension(file.name);
  if (format !== undefined) return format;
  const lines = getFileText(file)
    .split("\n")
    .map((line) => line.trim());
  if (lines.some((line) => /^p\s+af\s+\d/i.test(line))) return "af";
  if (lines.includes("#")) return "tgf";
  return lines.some((line) => /^(?:arg|att)\s*\(/i.test(line)) ? "apx" : undefined;
}

/** Reads ASPARTIX facts (.apx), Trivial Graph Format (.tgf) or ICCMA's numbered format (.af). */
export function readFramework(file: SourceFile): Framework {
  const format = detectFrameworkFormat(file);
  if (format === undefined) {
    throw new InputError(
      `${file.name}: expected a .apx, .tgf or .af file, but found no "arg(...)." fact, "#" line or "p af N" header`,
    );
  }
  const source = new FrameworkSource(file);
  if (format === "apx" && source.text.trim() === "") throw new InputError(`${file.name}: the file is empty`);
  return READERS[format](source);
}

interface Token {
  /** Empty at the end of a line or of the file. */
  readonly text: string;
  /** Offset in the file's text. */
  readonly offset: number;
}

class FrameworkSource {
  readonly text: string;
  readonly end: Token;
  private readonly name: string;

  constructor(file: SourceFile) {
    this.name = file.name;
    this.text = getFileText(file);
    this.end = { text: "", offset: this.text.trimEnd().length };
  }

  /** Yields the tokens of each non-blank line, followed by an empty token. */
  *tokenizeLines(): Generator<Token[]> {
    for (const { 0: line, index } of this.text.matchAll(/\S[^\n]*/g)) {
      const tokens = Array.from(line.matchAll(/\S+/g), (token) => ({
        text: token[0],
        offset: index + token.index,
      }));
      yield [...tokens, { text: "", offset: index + line.trimEnd().length }];
    }
  }

  throwSyntaxError({ offset }: Token, message: string): never {
    const lines = this.text.slice(0, offset).split("\n");
    throw new InputError(
      `${this.name}, line ${lines.length}, column ${lines[lines.length - 1].length + 1}: ${message}`,
    );
  }

  failExpected(expected: string, token: Token): never {
    return this.throwSyntaxError(
      token,
      `expected ${expected}, got ${token.text === "" ? "nothing" : formatValue(token.text)}`,
    );
  }

  /** Calls `action` with the token's text, and adds the token's location to any `InputError`. */
  withTokenLocation(token: Token, action: (name: string) => unknown): void {
    if (token.text === "") this.failExpected("an argument", token);
    try {
      action(token.text);
    } catch (error) {
      if (error instanceof InputError) this.throwSyntaxError(token, error.message);
      throw error;
    }
  }

  addAttack(framework: Framework, attacker: Token, target: Token): void {
    this.withTokenLocation(attacker, (name) => framework.getIndex(name));
    this.withTokenLocation(target, (name) => framework.addAttack(attacker.text, name));
  }
}

function readApx(source: FrameworkSource): Framework {
  const tokens = source.text.matchAll(/%\*[\s\S]*?(?:\*%|$)|%[^\n]*|"[^"\n]*"|[^\s(),.%"]+|\S/g);
  const readToken = (): Token => {
    for (const { 0: text, index: offset } of tokens) {
      if (text[0] !== "%") return { text, offset };
      if (text[1] === "*" && !text.endsWith("*%"))
        source.throwSyntaxError({ text, offset }, 'this comment has no closing "*%"');
    }
    return source.end;
  };
  const expectDelimiter = (delimiter: string): void => {
    const token = readToken();
    if (token.text !== delimiter) source.failExpected(formatValue(delimiter), token);
  };
  const readNameAfterDelimiter = (delimiter: string): Token => {
    expectDelimiter(delimiter);
    const token = readToken();
    if (/^[(),."]?$/.test(token.text)) source.failExpected("an argument", token);
    return token.text[0] === '"' ? { text: token.text.slice(1, -1), offset: token.offset } : token;
  };

  const framework = new Framework();
  // Facts have no order, so an attack may come before its arguments.
  const attacks: [Token, Token][] = [];
  for (let token = readToken(); token !== source.end; token = readToken()) {
    const predicate = token.text.toLowerCase();
    if (predicate === "arg")
      source.withTokenLocation(readNameAfterDelimiter("("), (name) => framework.addArgument(name));
    else if (predicate === "att") attacks.push([readNameAfterDelimiter("("), readNameAfterDelimiter(",")]);
    else source.failExpected('"arg" or "att"', token);
    expectDelimiter(")");
    expectDelimiter(".");
  }
  for (const [attacker, target] of attacks) source.addAttack(framework, attacker, target);
  return framework;
}

/** Reads Trivial Graph Format. Ignores the label after an argument or attack. */
function readTgf(source: FrameworkSource): Framework {
  const framework = new Framework();
  let hasSeparator = false;
  let repeated: Token | undefined;
  for (const [first, second] of source.tokenizeLines()) {
    if (hasSeparator) source.addAttack(framework, first, second);
    else if (first.text !== "#") {
      const previousCount = framework.names.length;
      source.withTokenLocation(first, (name) => framework.addArgument(name));
      if (second.text !== "" && framework.names.length === previousCount) repeated ??= first;
    } else if (second.text === "") hasSeparator = true;
    else source.failExpected('"#" alone on its line', second);
  }
  // Without the separator, attacks would be parsed as labelled arguments.
  if (!hasSeparator) source.failExpected('a line "#" after the arguments', source.end);
  if (repeated)
    source.throwSyntaxError(
      repeated,
      `${formatValue(repeated.text)} is given twice; the rest of a line is only a label`,
    );
  return framework;
}

function readAf(source: FrameworkSource): Framework {
  let framework: Framework | undefined;
  const parseInteger = (token: Token, expected: string, min: number, max: number): number => {
    const value = /^\d+$/.test(token.text) ? Number(token.text) : -1;
    return value >= min && value <= max
      ? value
      : source.failExpected(`${expected} from ${min} to ${max}`, token);
  };
  for (const tokens of source.tokenizeLines()) {
    if (tokens[0].text[0] === "#" && !startsWithSpreadsheetError(tokens[0].text)) continue;
    const trailingToken = tokens[framework === undefined ? 3 : 2];
    if (framework === undefined) {
      for (const [index, keyword] of ["p", "af"].entries()) {
        if (tokens[index].text.toLowerCase() !== keyword)
          source.failExpected('the header "p af N"', tokens[index]);
      }
      const length = parseInteger(tokens[2], "a number of arguments", 0, MAX_ARGUMENT_COUNT);
      framework = new Framework(Array.from({ length }, (_, index) => `${index + 1}`));
    } else {
      const { length } = framework.names;
      framework.addAttack(
        `${parseInteger(tokens[0], "an argument", 1, length)}`,
        `${parseInteger(tokens[1], "an argument", 1, length)}`,
      );
    }
    if (trailingToken.text !== "" && trailingToken.text[0] !== "#")
      source.failExpected("the end of the line", trailingToken);
  }
  return framework ?? source.failExpected('the header "p af N"', source.end);
}
