import { formatValue, InputError } from "../../../src/errors.ts";
import type { Triple } from "./moves.ts";
import { getPool, getValuation, type Valuation } from "./pool.ts";

/** A pool, and each side's points for one item of each type. */
export interface SplitInstance {
  readonly pool: Triple;
  readonly values: readonly [Triple, Triple];
}

/** Each session draws one of the instances, uniformly. */
export interface SplitScenario {
  readonly name: string;
  readonly description?: string;
  readonly instances: readonly SplitInstance[];
  /** A deal's points are multiplied by this for each move after the second. @defaultValue 1 */
  readonly discount?: number;
  /** The probability of a breakdown after the second offer, and after each later one. @defaultValue 0 */
  readonly breakdown?: number;
}

/** Returns each side's valuation. Throws an `InputError` for an invalid instance. */
export function getValuations({ pool, values }: SplitInstance): Valuation[] {
  const validatedPool = getPool(pool);
  if (values?.length !== 2)
    throw new InputError(`values must have one entry for each of two sides, got ${formatValue(values)}`);
  return [getValuation(validatedPool, values[0]), getValuation(validatedPool, values[1])];
}
