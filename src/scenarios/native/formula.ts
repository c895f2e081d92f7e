import { createUnknownNameError, formatValue } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Axis } from "../../outcomes/axis.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { assertUnambiguousPoints } from "../../parsing/ambiguous-points.ts";
import type { Field } from "../../parsing/field.ts";
import { Formula, type FormulaDefinition } from "../../utilities/formula/formula.ts";
import type { NamedValue } from "../../utilities/formula/parser.ts";
import { Units } from "../../utilities/units.ts";
import type { Profile } from "../scenario.ts";
import { readCode, readOutcome } from "./attributes.ts";
import { assertNoRange } from "./preferences.ts";

/** With a range of values above this, a walk-away value between 0 and 1 was meant as a normalised utility. */
const MIN_MONEY_SPAN = 1000;

type FormulaFields = Partial<Record<"utility" | "values" | "unit" | "walk-away", Field>>;

/**
 * Reads a party whose utility is a formula.
 * @param base A profile with a formula, which supplies what `fields` omits.
 */
export function readFormulaParty(
  party: Field,
  fields: FormulaFields,
  space: OutcomeSpace,
  discount: number,
  base?: Profile,
): Pick<Profile, "utility" | "reservation"> {
  const { utility: text, values, unit, "walk-away": walkAway } = fields;
  const inherited = base?.utility.type === "formula" ? base.utility : undefined;
  const baseUnits = inherited && new Units(inherited.range);
  if (text && text.kind !== "scalar")
    text.throwExpected("a formula such as volume * (13000 - price)", '; weights go under "preferences"');
  const namedValues = mergeValues(text ? [] : inherited?.values, values && readValues(values, space));
  const source = {
    formula: text?.getText() ?? inherited?.formula ?? party.throwMissingKey("utility"),
    ...(namedValues.length > 0 && { values: namedValues }),
  };
  const formulaField = text ?? values ?? party;
  const formula = formulaField.withErrorContext(() => new Formula(space, source));
  // Sessions that keep the base's definition share its offer index.
  const keepsBase = inherited && !text && !values && !unit && (discount === 1 || inherited.range[0] === 0);
  const [worst, best] = keepsBase
    ? inherited.range
    : formulaField.withErrorContext(() => formula.findRange());

  const isDeal = walkAway?.kind === "map";
  const limit = isDeal
    ? formula.evaluate(readOutcome(walkAway, space).codes)
    : walkAway
      ? readAmount(walkAway, best - worst)
      : (baseUnits?.toUnits(base?.reservation ?? 0) ?? 0);
  const limitField = walkAway ?? party;
  if (limit > best)
    limitField.throwError(
      `the walk-away value is ${limit}, and expected at most ${best}, the best deal's value`,
    );
  if (discount < 1 && !(limit >= 0 && best > 0))
    limitField.throwError(
      `a discount would reward delay, since the walk-away value is ${limit}; write the formula as a gain, with a walk-away value of at least 0`,
    );

  // A discount multiplies a utility, which matches the user's units only if both have the same zero.
  const range = [discount < 1 ? 0 : Math.min(worst, limit), best] as const;
  const label = unit ? readLabel(unit) : inherited?.unit;
  const utility: FormulaDefinition = keepsBase
    ? inherited
    : { type: "formula", ...source, ...(label && { unit: label }), range };
  const units = new Units(utility.range);
  if (!units.isValid)
    limitField.throwError(`the walk-away value ${limit} is too far below the deals' values`);
  const reservation = Math.min(1, isDeal ? units.normaliseValue(limit) : units.normaliseThreshold(limit));
  return { utility, reservation };
}

function readAmount(field: Field, span: number): number {
  assertNoRange(field);
  const amount = field.getNumber();
  if (span >= MIN_MONEY_SPAN) {
    assertUnambiguousPoints([field]);
    if (amount > 0 && amount < 1) field.throwExpected("an amount in the formula's units, not a fraction");
  }
  return amount;
}

function readLabel(field: Field): string {
  const label = field.getText().trim();
  return label.length <= LIMITS.unitLength && !/\p{Cc}/u.test(label)
    ? label
    : field.throwExpected(`one line of at most ${LIMITS.unitLength} characters`);
}

/** Sorts by name, so that the order of keys changes no digest. */
function mergeValues(
  inherited: readonly NamedValue[] = [],
  overrides: readonly NamedValue[] = [],
): NamedValue[] {
  const valueByName = new Map([...inherited, ...overrides].map((value) => [value.name, value]));
  return [...valueByName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Reads `values`: a constant for a new name, and a map of numbers for an attribute. */
function readValues(field: Field, space: OutcomeSpace): NamedValue[] {
  const names = space.axes.map(({ attribute }) => attribute.name);
  const entries = field.getEntries();
  const values = entries.map(([key, value]): NamedValue => {
    const name = key.getText();
    const axis: Axis | undefined = space.axes[names.indexOf(name)];
    if (axis) return { name, ...readTable(value, axis) };
    if (value.kind === "map") key.throwError(createUnknownNameError("attribute", name, names));
    return { name, value: value.getNumber() };
  });
  assertUnambiguousPoints(
    entries.flatMap(([, value]) =>
      value.kind === "map" ? value.getEntries().map(([, item]) => item) : value,
    ),
  );
  return values;
}

function readTable(field: Field, axis: Axis): Omit<NamedValue, "name"> {
  const { attribute } = axis;
  const choices = attribute.type === "choice" ? attribute.choices : [false, true];
  const numberByCode = new Map<number, number>();
  let absent: Pick<NamedValue, "absent"> = {};
  for (const [key, value] of field.getEntries()) {
    const text = key.getText();
    if (text.toLowerCase() === "absent" && !choices.some((choice) => choice === text)) {
      if (!attribute.optional) key.throwError("only an optional attribute can be absent");
      absent = { absent: value.getNumber() };
      continue;
    }
    if ("min" in attribute) key.throwExpected('"absent"', "; a numeric attribute stands for its own value");
    const code = readCode(key, axis);
    if (numberByCode.has(code)) key.throwError(`the value ${formatValue(text)} is listed twice`);
    numberByCode.set(code, value.getNumber());
  }
  if (numberByCode.size === 0) return absent;
  const table = choices.map(
    (choice, code) =>
      numberByCode.get(code) ??
      (attribute.type === "boolean" ? 0 : field.throwError(`${formatValue(choice)} has no number`)),
  );
  return { table, ...absent };
}
