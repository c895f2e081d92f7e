import { createUnknownNameError, formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import type { Attribute, Value } from "../../src/outcomes/attribute.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { formatAttributeContext } from "../../src/outcomes/outcome-space.ts";
import { foldText, parseTypedNumber } from "../../src/outcomes/typed-value.ts";

/**
 * Returns `offer` with typed changes applied: `price=10000 warranty=12`, `price 10000, tyres no` or JSON.
 * Names and choices may be abbreviated, a number selects an attribute, and `-` omits an optional attribute.
 */
export function applyTypedChanges(offer: Outcome, text: string): Outcome {
  const attributes = offer.space.axes.map(({ attribute }) => attribute);
  const changes = text.startsWith("{")
    ? parseJson(text)
    : Object.fromEntries(
        (text.includes("=") ? parseAssignments : parsePhrases)(text, attributes).map(([name, value]) => {
          const attribute = findAttribute(name, attributes);
          return [
            attribute.name,
            withErrorContext(formatAttributeContext(attribute), () => parseValue(value, attribute)),
          ];
        }),
      );
  return offer.space.parseOutcome({ ...offer.toJSON(), ...changes });
}

/** Returns the entry of `names` that `typed` abbreviates. @throws InputError unless exactly one matches. */
export function completeName(kind: string, typed: string, names: readonly string[]): string {
  const matches = findMatches(typed, names);
  if (matches.length === 0) throw createUnknownNameError(kind, typed, names);
  if (matches.length === 1) return matches[0];
  throw new InputError(`${formatValue(typed)} could be ${matches.slice(0, 6).map(formatValue).join(" or ")}`);
}

/** Returns the first non-empty group of matches: exact, case-insensitive, by prefix, by a later word's prefix. */
function findMatches(typed: string, names: readonly string[]): string[] {
  const prefix = foldText(typed);
  const matchers = [
    (name: string) => name === typed,
    (name: string) => foldText(name) === prefix,
    (name: string) => prefix !== "" && foldText(name).startsWith(prefix),
    (name: string) => prefix !== "" && foldText(name).includes(` ${prefix}`),
  ];
  return matchers.map((matcher) => names.filter(matcher)).find((matches) => matches.length > 0) ?? [];
}

function parseJson(text: string): object {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(`the offer ${formatValue(text)} is not JSON`);
  }
}

type Change = readonly [name: string, value: string];

/** Names and values may contain spaces, so between two `=` the next name is the longest suffix that is a name. */
function parseAssignments(text: string, attributes: readonly Attribute[]): Change[] {
  const [first, ...pieces] = text.split("=").map((piece) => piece.trim());
  let name = first;
  return pieces.map((piece, i): Change => {
    if (i === pieces.length - 1) return [name, piece];
    const splits = listSplits(piece);
    const split = splits.find(([, rest]) => isAttributeName(rest, attributes)) ??
      splits.at(-1) ?? ["", piece];
    const change: Change = [name, split[0]];
    name = split[1];
    return change;
  });
}

/** Parses `name value` phrases. The name is the longest prefix of the phrase that matches an attribute. */
function parsePhrases(text: string, attributes: readonly Attribute[]): Change[] {
  // A comma before three digits, or before a phrase's last digits, belongs to a number.
  return text
    .split(/;|,(?!\d{3}\b|\d+\s*(?:[,;]|$))/)
    .map((phrase) => phrase.trim())
    .filter((phrase) => phrase !== "")
    .map((phrase) => {
      if (isAttributeName(phrase, attributes)) return [phrase, ""];
      const splits = listSplits(phrase);
      return splits.findLast(([prefix]) => isAttributeName(prefix, attributes)) ?? splits[0] ?? [phrase, ""];
    });
}

/** Lists every split of `text` into two parts at whitespace, a comma or a semicolon. */
function listSplits(text: string): Change[] {
  return [...text.matchAll(/[\s,;]+/g)].map(({ 0: separator, index }) => [
    text.slice(0, index),
    text.slice(index + separator.length),
  ]);
}

function isAttributeName(typed: string, attributes: readonly Attribute[]): boolean {
  return findMatches(typed, getAttributeNames(attributes)).length > 0;
}

function getAttributeNames(attributes: readonly Attribute[]): string[] {
  return attributes.map(({ name }) => name);
}

function findAttribute(typed: string, attributes: readonly Attribute[]): Attribute {
  const names = getAttributeNames(attributes);
  const numbered = /^\d+$/.test(typed) && !names.includes(typed) ? attributes[Number(typed) - 1] : undefined;
  return numbered ?? attributes[names.indexOf(completeName("attribute", typed, names))];
}

function parseValue(typed: string, attribute: Attribute): Value | undefined {
  if (typed === "") throw new InputError("the value is missing");
  if (typed === "-" && attribute.optional) return undefined;
  if (attribute.type === "choice") return completeName("value", typed, attribute.choices);
  if (attribute.type === "boolean")
    return ["yes", "true"].includes(completeName("value", typed, ["yes", "no", "true", "false"]));
  return parseTypedNumber(typed, attribute);
}
