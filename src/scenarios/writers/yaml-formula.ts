import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { FormulaDefinition } from "../../utilities/formula/formula.ts";
import type { NamedValue } from "../../utilities/formula/parser.ts";
import { Units } from "../../utilities/units.ts";

/** Returns the keys of a party whose utility is a formula, with `walk-away` in the formula's units. */
export function describeFormula(
  { formula, values, unit, range }: FormulaDefinition,
  reservation: number,
  space: OutcomeSpace,
): object {
  return {
    utility: formula,
    values: values && new Map(values.map((value) => [value.name, describeValue(value, space)])),
    unit,
    "walk-away": new Units(range).toUnits(reservation),
  };
}

function describeValue({ name, value, table = [], absent }: NamedValue, space: OutcomeSpace): unknown {
  const axis = space.axes.find(({ attribute }) => attribute.name === name);
  if (axis === undefined) return value;
  const numbers = new Map(table.map((number, code) => [axis.decode(code), number]));
  return absent === undefined ? numbers : numbers.set("absent", absent);
}
