import { createUnknownNameError, formatValue, InputError } from "../errors.ts";
import { parseBoolean } from "../parsing/boolean.ts";
import { parseDecimal } from "../parsing/decimal.ts";
import type { ChoiceAttribute, Value } from "./attribute.ts";
import type { Axis } from "./axis.ts";
import { formatAttributeContext, type OutcomeSpace } from "./outcome-space.ts";
import { foldText, parseTypedNumber } from "./typed-value.ts";

/** Longer text is not searched for a meaning. */
const MAX_TYPED_LENGTH = 200;
/** A choice with one number in it, such as "24 months". */
const NUMBERED_CHOICE = /^(\D*)(\d+(?:\.\d+)?)(\D*)$/;

/** One attribute's value, as understood. */
export interface TypedValue {
  /** `undefined` for an optional attribute that was set to null. */
  readonly value: Value | undefined;
  /** `value` if it is legal, and otherwise the nearest legal value. */
  readonly nearest: Value | undefined;
  /** Why `value` is not legal, if it is off the grid or out of range. */
  readonly warning?: string;
}

/**
 * Reads an object as a person typed it, and returns the value of each attribute that it names, in axis order.
 * @throws InputError If a name is unknown, or a value has the wrong type or no single meaning.
 */
export function readTypedObject(space: OutcomeSpace, object: unknown): (TypedValue | undefined)[] {
  if (typeof object !== "object" || object === null || Array.isArray(object))
    throw new InputError(`expected an object of attribute names to values, got ${formatValue(object)}`);
  const names = space.axes.map(({ attribute }) => attribute.name);
  const values: (TypedValue | undefined)[] = names.map(() => undefined);
  for (const [name, typed] of Object.entries(object)) {
    const index = findName(name, names);
    if (index < 0) throw createUnknownNameError("attribute", name.normalize(), names);
    if (typed === undefined) continue;
    const axis = space.axes[index];
    try {
      if (values[index] !== undefined) throw new InputError("expected 1 value, got 2");
      values[index] = readValue(axis, typed ?? undefined);
    } catch (error) {
      throw error instanceof InputError ? error.addContext(formatAttributeContext(axis.attribute)) : error;
    }
  }
  return values;
}

/** Returns the index of `typed` in `names`, or else of the only name that differs in case or spacing, or else -1. */
function findName(typed: string, names: readonly string[]): number {
  if (names.includes(typed)) return names.indexOf(typed);
  for (const convert of [(name: string) => name.normalize(), foldText]) {
    const [expected, converted] = [convert(typed), names.map(convert)];
    const index = converted.indexOf(expected);
    if (index >= 0 && index === converted.lastIndexOf(expected)) return index;
  }
  return -1;
}

function readValue(axis: Axis, typed: unknown): TypedValue {
  const value = convertValue(axis, typed);
  try {
    const legal = axis.decode(axis.encode(value));
    return { value: legal, nearest: legal };
  } catch (error) {
    const nearest = error instanceof InputError ? findNearestValue(axis, value) : undefined;
    if (nearest === undefined) throw error;
    const warning = `${formatAttributeContext(axis.attribute)}: ${(error as InputError).message}`;
    return { value: value as Value, nearest, warning };
  }
}

/** Converts `typed` to the attribute's type and spelling. Returns it unchanged if it has no known meaning. */
function convertValue({ attribute }: Axis, typed: unknown): unknown {
  if (!isShortScalar(typed)) return typed;
  if (attribute.type === "choice") return findChoice(attribute, String(typed)) ?? typed;
  if (typeof typed !== "string") return typed;
  return attribute.type === "boolean" ? (parseBoolean(typed) ?? typed) : parseTypedNumber(typed, attribute);
}

function isShortScalar(typed: unknown): typed is string | number {
  return typeof typed === "string" ? typed.length <= MAX_TYPED_LENGTH : Number.isFinite(typed);
}

function findChoice({ choices }: ChoiceAttribute, typed: string): string | undefined {
  const index = findName(typed, choices);
  if (index >= 0) return choices[index];
  const equal = listSimilarChoices(choices, typed).filter(({ distance }) => distance === 0);
  return equal.length === 1 ? equal[0].choice : undefined;
}

/** Returns the legal value nearest a number, or nearest a choice such as "18 months". Otherwise `undefined`. */
function findNearestValue(axis: Axis, value: unknown): Value | undefined {
  const { attribute } = axis;
  if (!isShortScalar(value) || attribute.type === "boolean") return undefined;
  if (attribute.type !== "choice") return typeof value === "number" ? axis.getNearestCode(value) : undefined;
  const [nearest] = listSimilarChoices(attribute.choices, String(value)).sort(
    (a, b) => a.distance - b.distance,
  );
  return nearest?.distance > 0 ? (attribute.value ?? nearest.choice) : undefined;
}

/** Lists the choices that differ from `typed` only in their number. A bare number is similar to "24 months". */
function listSimilarChoices(
  choices: readonly string[],
  typed: string,
): { choice: string; distance: number }[] {
  const [, prefix, digits = "", suffix] = NUMBERED_CHOICE.exec(foldText(typed)) ?? [];
  const number = parseDecimal(digits);
  if (number === undefined) return [];
  return choices.flatMap((choice) => {
    const match = NUMBERED_CHOICE.exec(foldText(choice));
    const isSimilar = match !== null && match[1] === prefix && (suffix === "" || match[3] === suffix);
    return isSimilar ? [{ choice, distance: Math.abs(Number(match[2]) - number) }] : [];
  });
}
