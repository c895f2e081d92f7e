import { formatValue, InputError } from "../../errors.ts";

/** Characters that XML 1.0 cannot contain, even as references. */
const INVALID_CHARACTER_PATTERN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/**
 * Formats an element as indented lines. Genius's parser requires single spaces between attributes.
 * @throws InputError If an attribute's value has a character that XML cannot contain.
 */
export function formatElement(
  tag: string,
  attributes: Readonly<Record<string, string | number>>,
  children: readonly string[] = [],
): string {
  const assignments = Object.entries(attributes).map(
    ([name, value]) => ` ${name}="${escapeText(`${value}`)}"`,
  );
  const startTag = `<${tag}${assignments.join("")}`;
  if (children.length === 0) return `${startTag}/>`;
  return `${startTag}>${["", ...children].join("\n").replaceAll("\n", "\n  ")}\n</${tag}>`;
}

/** Formats the text of a file whose root element is `root`. */
export function formatDocument(root: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}

function escapeText(text: string): string {
  if (INVALID_CHARACTER_PATTERN.test(text))
    throw new InputError(`${formatValue(text)} has a character that XML cannot contain`);
  return text.replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
