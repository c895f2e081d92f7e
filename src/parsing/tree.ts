import {
  Composer,
  type CST,
  isAlias,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { formatValue, type InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { findSplitNumber, formatSplitNumberError, type ListItem } from "./separators.ts";
import { createFileError, getFileText, type SourceFile } from "./source-file.ts";
import type { Tree } from "./tree-node.ts";

const NESTING_LIMIT_MESSAGE = `the document is nested more than ${LIMITS.nesting} levels deep`;
const TOKEN_LIMIT_MESSAGE = `the document has more than ${LIMITS.tokens.toLocaleString("en")} tokens`;
const MISSING_KEY_MESSAGE = 'expected "key: value", with an ordinary space after the colon';
const SLASH_COMMENT_MESSAGE =
  'YAML and JSON have no "//" or "/*" comments; remove the comment, or start it with "#"';

export interface ParseOptions {
  /** Whether to reject `[1,5, 2]` (default: true). A format whose lists have a fixed length needs no such check. */
  readonly checkListCommas?: boolean;
}

/** Parses one YAML 1.2 or JSON document. Strings are NFC-normalised. */
export function parseTree(file: SourceFile, { checkListCommas = true }: ParseOptions = {}): Tree {
  const text = getFileText(file);
  try {
    return new TreeBuilder(file.name, checkListCommas).parse(text);
  } catch (error) {
    // The parser reports pasted Markdown and JavaScript comments far from their cause.
    const prefix = /^\s*(```|\/[/*])/.exec(text);
    if (prefix === null) throw error;
    const message =
      prefix[1] === "```" ? "remove the Markdown code fence (```) around the content" : SLASH_COMMENT_MESSAGE;
    throw createFileError(file.name, prefix[0].split("\n").length, message);
  }
}

/** Converts a node for `findSplitNumber`. Only an unquoted scalar can be part of a number. */
function toListItem(node: ParsedNode): ListItem {
  const [start, end] = node.range ?? [0, 0];
  return { text: isScalar(node) && node.type === "PLAIN" ? node.source : "", start, end };
}

class TreeBuilder {
  private readonly fileName: string;
  private readonly shouldCheckListCommas: boolean;
  private readonly lineCounter = new LineCounter();
  private readonly anchors = new Map<string, ParsedNode>();
  /** Each alias's target at its first occurrence, since an anchor name may be redefined later. */
  private readonly aliasTargets = new Map<ParsedNode, ParsedNode>();
  /** The number of values and characters added by alias expansion. */
  private aliasExpansionSize = 0;

  constructor(fileName: string, shouldCheckListCommas: boolean) {
    this.fileName = fileName;
    this.shouldCheckListCommas = shouldCheckListCommas;
  }

  parse(text: string): Tree {
    // The library's duplicate-key check takes quadratic time.
    const composer = new Composer({ schema: "core", resolveKnownTags: false, uniqueKeys: false });
    let root: ParsedNode | undefined;
    for (const { contents, errors } of composer.compose(this.parseTokens(text), true, text.length)) {
      const [error] = errors;
      if (error)
        throw this.createError(
          error.pos[0],
          error.code === "MULTILINE_IMPLICIT_KEY" ? MISSING_KEY_MESSAGE : error.message,
        );
      if (contents === null || (isScalar(contents) && contents.source === "")) continue;
      if (root)
        throw this.createError(contents.range[0], "expected one document per file, got a second document");
      root = contents;
    }
    if (root === undefined) throw this.createError(0, "the file is empty");
    return this.buildNode(root, this.getLineNumber(root.range[0]), 1, false);
  }

  /** Drives the parser lexeme by lexeme, to enforce the nesting limit before the composer recurses. */
  private *parseTokens(text: string): Generator<CST.Token> {
    const parser = new Parser(this.lineCounter.addNewLine);
    this.lineCounter.addNewLine(0);
    let tokenCount = 0;
    for (const lexeme of new Lexer().lex(text)) {
      if (++tokenCount > LIMITS.tokens) throw this.createError(parser.offset, TOKEN_LIMIT_MESSAGE);
      for (const token of parser.next(lexeme)) {
        if (token.type === "error")
          throw this.createError(token.offset, `${token.message}: ${formatValue(token.source)}`);
        yield token;
      }
      if (parser.stack.length > LIMITS.nesting + 2)
        throw this.createError(parser.offset, NESTING_LIMIT_MESSAGE);
    }
    yield* parser.end();
  }

  private buildNode(node: ParsedNode | null, line: number, depth: number, isAliasExpansion: boolean): Tree {
    if (depth > LIMITS.nesting) throw createFileError(this.fileName, line, NESTING_LIMIT_MESSAGE);
    if (isAliasExpansion) this.aliasExpansionSize += 1 + (isScalar(node) ? node.source.length : 0);
    if (this.aliasExpansionSize > LIMITS.tokens)
      throw createFileError(
        this.fileName,
        line,
        `alias expansion exceeds the limit of ${LIMITS.tokens} values and characters`,
      );
    if (node === null) return { line, kind: "scalar", text: "", value: null };
    if (isAlias(node)) {
      const target = this.aliasTargets.get(node) ?? this.anchors.get(node.source);
      if (target === undefined)
        throw createFileError(this.fileName, line, `undefined anchor ${formatValue(node.source)}`);
      this.aliasTargets.set(node, target);
      return this.buildNode(target, line, depth, true);
    }
    if (node.anchor && !isAliasExpansion) this.anchors.set(node.anchor, node);
    if (node.tag && !node.tag.startsWith("tag:yaml.org,2002:")) {
      throw createFileError(
        this.fileName,
        line,
        `unsupported tag ${formatValue(node.tag)}; put text in quotes`,
      );
    }
    if (isScalar(node)) {
      if (node.type === "PLAIN" && /^\/[/*]\s/.test(node.source))
        throw createFileError(this.fileName, line, SLASH_COMMENT_MESSAGE);
      const text = node.source.normalize();
      return { line, kind: "scalar", text, value: typeof node.value === "string" ? text : node.value };
    }
    if (!isSeq(node))
      return { line, kind: "map", entries: this.buildEntries(node, depth + 1, isAliasExpansion) };
    if (node.flow && this.shouldCheckListCommas) this.checkListCommas(node);
    const items = node.items.map((item) =>
      this.buildNode(item, this.getLineNumber(item.range?.[0] ?? node.range[0]), depth + 1, isAliasExpansion),
    );
    return { line, kind: "list", items };
  }

  private checkListCommas(list: YAMLSeq.Parsed): void {
    const splitNumber = findSplitNumber(list.items.map(toListItem));
    if (splitNumber) throw this.createError(splitNumber.start, formatSplitNumberError(splitNumber.text));
  }

  /** Rejects `{ max: 1,000 }` and `{ 1,000: 5 }`, in which the comma leaves a key without a value. */
  private checkMapCommas({ items: pairs }: YAMLMap.Parsed): void {
    for (const [index, pair] of pairs.entries()) {
      const previous = pairs[index - 1];
      if (previous === undefined || (previous.value !== null && pair.value !== null)) continue;
      const [left, right] = [previous.value ?? previous.key, pair.key].map(toListItem);
      const continuationPattern = right.start === left.end + 1 ? /^\d/ : /^\d{3}\b/;
      if (!/\d$/.test(left.text) || !continuationPattern.test(right.text)) continue;
      const keyWithoutValue = pair.value === null ? right : left;
      const message = `${formatValue(`${left.text},${right.text}`)} is split at its comma, so the key ${formatValue(keyWithoutValue.text)} has no value`;
      throw this.createError(left.start, `${message}; write numbers without commas, as in 1500 or 1.5`);
    }
  }

  private buildEntries(map: YAMLMap.Parsed, depth: number, isAliasExpansion: boolean): Map<string, Tree> {
    if (map.flow) this.checkMapCommas(map);
    const entries = new Map<string, Tree>();
    for (const pair of map.items) {
      const line = this.getLineNumber(pair.key.range[0]);
      const key = this.buildNode(pair.key, line, depth, isAliasExpansion);
      if (key.kind !== "scalar")
        throw createFileError(this.fileName, line, `expected a scalar key, got a ${key.kind}`);
      if (entries.has(key.text))
        throw createFileError(this.fileName, line, `duplicate key ${formatValue(key.text)}`);
      entries.set(key.text, this.buildNode(pair.value, line, depth, isAliasExpansion));
    }
    return entries;
  }

  private getLineNumber(offset: number): number {
    return this.lineCounter.linePos(offset).line;
  }

  private createError(offset: number, message: string): InputError {
    const { line, col } = this.lineCounter.linePos(offset);
    return createFileError(this.fileName, line, message, col);
  }
}
