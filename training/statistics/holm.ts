import { formatValue, InputError } from "../../src/errors.ts";

/**
 * Returns Holm's adjusted p-values, in input order. Rejecting those below 0.05 keeps the family-wise
 * error rate below 5% under any dependence between the tests.
 */
export function holm(pValues: readonly number[]): number[] {
  for (const p of pValues) {
    if (!(p >= 0 && p <= 1)) throw new InputError(`a p-value must be from 0 to 1, got ${formatValue(p)}`);
  }
  const adjusted = [...pValues];
  const ascendingIndices = [...pValues.keys()].sort((i, j) => pValues[i] - pValues[j]);
  let runningMax = 0;
  ascendingIndices.forEach((index, rank) => {
    runningMax = Math.min(1, Math.max(runningMax, pValues[index] * (pValues.length - rank)));
    adjusted[index] = runningMax;
  });
  return adjusted;
}
