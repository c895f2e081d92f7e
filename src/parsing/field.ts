import { createUnknownNameError, formatValue, InputError } from "../errors.ts";
import { parseBoolean } from "./boolean.ts";
import { parseDecimal } from "./decimal.ts";
import { formatPath } from "./schema-issue.ts";
import { getNumberFormatHint } from "./separators.ts";
import type { Tree } from "./tree-node.ts";

/** Adds the location of `line` to `error`, and returns the error to throw. */
type ErrorLocator = (line: number, error: InputError) => InputError;

/**
 * A value in a YAML or JSON file, for formats in which one value determines the type of another.
 * The caller requests the type, so `no`, `007` and `1.10` keep their source text when read as strings.
 * Accessors throw an `InputError` that names the file, line and path.
 */
export class Field {
  private readonly locateError: ErrorLocator;
  private readonly tree: Tree;
  private readonly path: readonly PropertyKey[];

  /** Use `parseField` for a file, and `wrapData` for parsed JSON. */
  constructor(locateError: ErrorLocator, tree: Tree, path: readonly PropertyKey[] = []) {
    this.locateError = locateError;
    this.tree = tree;
    this.path = path;
  }

  get kind(): Tree["kind"] {
    return this.tree.kind;
  }

  /** The scalar's value under the YAML core schema; `undefined` for a list or map. */
  get value(): unknown {
    return this.tree.kind === "scalar" ? this.tree.value : undefined;
  }

  getText(): string {
    return this.getSourceText() || this.throwExpected("text");
  }

  getNumber(): number {
    const text = this.getSourceText();
    return parseDecimal(text) ?? this.throwExpected("a number", getNumberFormatHint(text));
  }

  getNumberInRange(min: number, max = Number.POSITIVE_INFINITY): number {
    const value = this.getNumber();
    if (value >= min && value <= max) return value;
    return this.throwExpected(
      Number.isFinite(max) ? `a number from ${min} to ${max}` : `a number of at least ${min}`,
    );
  }

  getBoolean(): boolean {
    return parseBoolean(this.getSourceText()) ?? this.throwExpected("true or false");
  }

  /** Returns the matching entry of `keywords`, ignoring case. `kind` labels the error message. */
  getKeyword<Keyword extends string>(kind: string, keywords: readonly Keyword[]): Keyword {
    return this.matchKeyword(kind, this.getText(), keywords);
  }

  getItems(): Field[] {
    if (this.tree.kind !== "list") return this.throwExpected("a list");
    return this.tree.items.map((item, index) => this.createChild(index, item));
  }

  /** Splits the text at `separator`, into fields with this field's location. */
  splitText(separator: RegExp): Field[] {
    const { locateError, tree, path } = this;
    return this.getSourceText()
      .split(separator)
      .map((text) => new Field(locateError, { kind: "scalar", line: tree.line, text, value: text }, path));
  }

  /** Returns a map's entries in file order. Keys are fields too, since they may be numbers or booleans. */
  getEntries(): [key: Field, value: Field][] {
    if (this.tree.kind !== "map") return this.throwExpected("keys with values");
    return [...this.tree.entries].map(([key, value]) => [
      new Field(this.locateError, { kind: "scalar", line: value.line, text: key, value: key }, this.path),
      this.createChild(key, value),
    ]);
  }

  /** Returns a map's values by key. Only `keys` are allowed; case, spaces, `-` and `_` are ignored. */
  getRecord<Key extends string>(keys: readonly Key[]): Partial<Record<Key, Field>> {
    const fields: Partial<Record<Key, Field>> = {};
    for (const [name, value] of this.getEntries()) {
      const key = name.matchKeyword("key", name.getText(), keys);
      if (fields[key]) name.throwError(`duplicate key ${formatValue(key)}`);
      fields[key] = value;
    }
    return fields;
  }

  /** Returns the value of `key` (exact match), or `undefined` if the value is missing or null. */
  getOptional(key: string): Field | undefined {
    const value = this.tree.kind === "map" ? this.tree.entries.get(key) : undefined;
    return value && !(value.kind === "scalar" && value.value === null)
      ? this.createChild(key, value)
      : undefined;
  }

  get(key: string): Field {
    return this.getOptional(key) ?? this.throwMissingKey(key);
  }

  /** Runs `callback`, and prefixes any `InputError` with this field's file, line and path. */
  withErrorContext<Result>(callback: () => Result): Result {
    try {
      return callback();
    } catch (error) {
      if (error instanceof InputError) this.throwError(error);
      throw error;
    }
  }

  /** Applies `parse` to the field's text, and adds the field's location to any `InputError`. */
  parseText<Result>(parse: (text: string) => Result): Result {
    const text = this.getText();
    return this.withErrorContext(() => parse(text));
  }

  throwMissingKey(key: string): never {
    return this.kind === "map"
      ? this.throwError(`${formatValue(key)} is missing`)
      : this.throwExpected("keys with values");
  }

  throwExpected(expectation: string, hint = ""): never {
    const { tree } = this;
    const actual =
      tree.kind !== "scalar" ? `a ${tree.kind}` : tree.text === "" ? "nothing" : formatValue(tree.text);
    return this.throwError(`expected ${expectation}, got ${actual}${hint}`);
  }

  throwError(cause: string | InputError): never {
    const error = typeof cause === "string" ? new InputError(cause) : cause;
    if (this.path.length > 0) error.addContext(formatPath(this.path));
    throw this.locateError(this.tree.line, error);
  }

  private getSourceText(): string {
    return this.tree.kind === "scalar" ? this.tree.text : "";
  }

  private matchKeyword<Keyword extends string>(
    kind: string,
    input: string,
    keywords: readonly Keyword[],
  ): Keyword {
    const normalizeKeyword = (keyword: string) => keyword.toLowerCase().replace(/[-_ ]/g, "");
    return (
      keywords.find((keyword) => normalizeKeyword(keyword) === normalizeKeyword(input)) ??
      this.throwError(createUnknownNameError(kind, input, keywords))
    );
  }

  private createChild(segment: PropertyKey, tree: Tree): Field {
    return new Field(this.locateError, tree, [...this.path, segment]);
  }
}
