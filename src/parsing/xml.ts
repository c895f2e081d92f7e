import { XMLParser, XMLValidator } from "fast-xml-parser";
import { formatValue, InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { parseDecimal } from "./decimal.ts";
import { createFileError, getFileText, type SourceFile } from "./source-file.ts";

/** A fast-xml-parser node: children are stored under the tag name, attributes under ":@". */
type ParsedNode = Readonly<Record<string | symbol, unknown>>;

interface XmlSource {
  readonly fileName: string;
  readonly text: string;
}

const METADATA_KEY = XMLParser.getMetaDataSymbol() as symbol;

const parser = new XMLParser({
  preserveOrder: true,
  captureMetaData: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignorePiTags: true,
  ignoreDeclaration: true,
  parseTagValue: false,
  trimValues: false,
  // Also enables character references such as &#233;.
  htmlEntities: true,
  maxNestedTags: LIMITS.nesting,
});

/**
 * Parses `file` and returns the root element. Like Genius, accepts a bare `&`, a misplaced declaration,
 * attributes without separating whitespace, and duplicate attributes (the last value is used).
 */
export function parseXml(file: SourceFile): XmlElement {
  const source: XmlSource = { fileName: file.name, text: getFileText(file) };
  // The parser accepts truncated input, so validate a copy without the tolerated errors.
  const sanitizedText = source.text
    .replaceAll("&", "_")
    .replaceAll("<?xml", "<?any")
    .replace(/(?<=\S)\s*=\s*(?:"[^"]*"|'[^']*')/g, (assignment, offset) => `_${offset}${assignment} `);
  const validationResult = XMLValidator.validate(sanitizedText);
  if (validationResult !== true) {
    const { line, msg } = validationResult.err;
    if (!/^(Unclosed tag|Invalid '\[)/.test(msg))
      throw createFileError(file.name, line, `malformed XML: ${msg}`);
    throw createFileError(
      file.name,
      getLineNumber(source, source.text.trimEnd().length),
      "the file ends before its tags are closed",
    );
  }
  try {
    const [root] = createElements(parser.parse(source.text), source);
    if (root !== undefined) return root;
  } catch (error) {
    throw new InputError(`${file.name}: malformed XML: ${formatValue((error as Error).message)}`);
  }
  throw new InputError(`${file.name}: malformed XML: no root element`);
}

/** An XML element whose accessors throw an `InputError` that names the file and line. */
export class XmlElement {
  readonly tag: string;
  readonly children: readonly XmlElement[];
  private readonly node: ParsedNode;
  private readonly source: XmlSource;

  constructor(tag: string, node: ParsedNode, source: XmlSource) {
    this.tag = tag;
    this.node = node;
    this.source = source;
    this.children = createElements(node[tag] as ParsedNode[], source);
  }

  /** Returns the direct children named `tag`. */
  getChildren(tag: string): XmlElement[] {
    return this.children.filter((child) => child.tag === tag);
  }

  findChild(tag: string): XmlElement | undefined {
    return this.children.find((child) => child.tag === tag);
  }

  getChild(tag: string): XmlElement {
    return this.findChild(tag) ?? this.throwError(`<${this.tag}> has no <${tag}>`);
  }

  /** Returns the NFC-normalised value of the attribute `name`, or `undefined`. */
  findAttribute(name: string): string | undefined {
    return (this.node[":@"] as Record<string, string> | undefined)?.[name]?.normalize();
  }

  getAttribute(name: string): string {
    return this.findAttribute(name) ?? this.throwError(`<${this.tag}> has no ${name}`);
  }

  getNumberAttribute(name: string, defaultValue?: number): number {
    if (defaultValue !== undefined && this.findAttribute(name) === undefined) return defaultValue;
    const text = this.getAttribute(name);
    return (
      parseDecimal(text) ??
      this.throwError(`the ${name} of <${this.tag}> must be a number, got ${formatValue(text)}`)
    );
  }

  throwError(message: string): never {
    const { startIndex = 0 } = (this.node[METADATA_KEY] ?? {}) as { startIndex?: number };
    throw createFileError(this.source.fileName, getLineNumber(this.source, startIndex), message);
  }
}

function createElements(nodes: readonly ParsedNode[], source: XmlSource): XmlElement[] {
  return nodes.flatMap((node) => {
    const tag = Object.keys(node).find((key) => Array.isArray(node[key]));
    return tag === undefined ? [] : [new XmlElement(tag, node, source)];
  });
}

function getLineNumber({ text }: XmlSource, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
