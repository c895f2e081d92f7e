import type { EncodedOutcome } from "../outcomes/outcome.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import { type AdditiveDefinition, AdditiveUtility } from "./additive.ts";
import { type FormulaDefinition, FormulaUtility } from "./formula/formula.ts";
import { type RectanglesDefinition, RectanglesUtility } from "./rectangles.ts";
import type { Units } from "./units.ts";

/** A utility function as plain data. */
export type UtilityDefinition = AdditiveDefinition | RectanglesDefinition | FormulaDefinition;

export interface Utility {
  readonly space: OutcomeSpace;
  /** Present if the utility is a formula in the user's units. */
  readonly units?: Units;
  /** Whether each attribute's best and worst values are independent of the other attributes. */
  readonly isSeparable?: boolean;
  /** Returns the undiscounted utility of an `Outcome` or an `OutcomeBuilder`. */
  of(outcome: EncodedOutcome): number;
  /** Returns the utilities of all outcomes in the order of `listAllOutcomes`, if that is faster than calling `of`. */
  listUtilities?(): Float64Array | undefined;
}

/** Compiles `definition` for `space`. Throws an `InputError` if the definition is invalid. */
export function compileUtility(space: OutcomeSpace, definition: UtilityDefinition): Utility {
  if (definition.type === "formula") return new FormulaUtility(space, definition);
  return definition.type === "additive"
    ? new AdditiveUtility(space, definition)
    : new RectanglesUtility(space, definition);
}
