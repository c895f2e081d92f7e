import { formatValue, InputError } from "../../errors.ts";
import type { EncodedOutcome } from "../../outcomes/outcome.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { type UnitRange, Units } from "../units.ts";
import type { Utility } from "../utility.ts";
import { createEvaluator, type Evaluator } from "./evaluator.ts";
import type { Expression } from "./expression.ts";
import { findExtremeValue } from "./extremes.ts";
import { assertFinite } from "./finite.ts";
import { type NamedValue, parseFormula } from "./parser.ts";

/** A formula in the user's units, such as `volume * (13000 - price)`. */
export interface FormulaSource {
  readonly formula: string;
  readonly values?: readonly NamedValue[];
}

export interface FormulaDefinition extends FormulaSource {
  readonly type: "formula";
  /** The name of the unit, such as `EUR`. */
  readonly unit?: string;
  /** Stored, so that a profile's utilities do not depend on a search. */
  readonly range: UnitRange;
}

/** A formula that is parsed, and proved to be finite for every outcome. */
export class Formula {
  /** Returns the value, in the user's units, of the outcome with these codes. */
  readonly evaluate: Evaluator;
  private readonly space: OutcomeSpace;
  private readonly expression: Expression;

  constructor(space: OutcomeSpace, { formula, values = [] }: FormulaSource) {
    this.space = space;
    this.expression = parseFormula(formula, space, values);
    assertFinite(this.expression, space.axes, formula.length);
    this.evaluate = createEvaluator(this.expression);
  }

  /** Finds the values of the worst and the best deal. Throws an `InputError` if they are equal. */
  findRange(): UnitRange {
    const [worst, best] = ([-1, 1] as const).map((direction) =>
      findExtremeValue(this.expression, this.evaluate, this.space.axes, direction),
    );
    if (!new Units([worst, best]).isValid)
      throw new InputError(`expected a formula whose value depends on the deal, got ${best} for every deal`);
    return [worst, best];
  }
}

/** Maps a formula's values linearly to utilities. They are not clamped, so they convert back exactly. */
export class FormulaUtility implements Utility {
  readonly space: OutcomeSpace;
  readonly units: Units;
  private readonly evaluate: Evaluator;

  constructor(space: OutcomeSpace, definition: FormulaDefinition) {
    this.space = space;
    this.evaluate = new Formula(space, definition).evaluate;
    this.units = new Units(definition.range, definition.unit);
    if (!this.units.isValid)
      throw new InputError(`range must be two ascending numbers, got ${formatValue(definition.range)}`);
  }

  of({ codes }: EncodedOutcome): number {
    return this.units.normaliseValue(this.evaluate(codes));
  }
}
