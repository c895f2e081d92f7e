import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { Utility } from "../utilities/utility.ts";

/** Indexed outcomes with their utilities, unsorted. */
export interface OutcomeListing {
  readonly utilities: Float64Array;
  /** The index of the outcome of each utility. @defaultValue the utility's own index */
  readonly listingIndices?: Uint16Array;
  /** Writes the outcome with this index into `builder`. */
  loadOutcome(index: number, builder: OutcomeBuilder): void;
}

/** Lists every outcome. The index is the mixed-radix encoding of the levels, the last attribute changing fastest. */
export function listAllOutcomes(utility: Utility): OutcomeListing {
  const radices = utility.space.axes.map((axis) => axis.levelCount);
  return {
    utilities: utility.listUtilities?.() ?? evaluateAllOutcomes(utility, radices),
    loadOutcome(index, builder) {
      let quotient = index;
      for (let attribute = radices.length - 1; attribute >= 0; attribute--) {
        builder.setLevel(attribute, quotient % radices[attribute]);
        quotient = Math.floor(quotient / radices[attribute]);
      }
    },
  };
}

function evaluateAllOutcomes(utility: Utility, radices: readonly number[]): Float64Array {
  const utilities = new Float64Array(utility.space.searchSize);
  const levels = radices.map(() => 0);
  const cursor = new OutcomeBuilder(utility.space);
  for (let index = 0; index < utilities.length; index++) {
    utilities[index] = utility.of(cursor);
    for (let attribute = levels.length - 1; attribute >= 0; attribute--) {
      const level = levels[attribute] + 1 === radices[attribute] ? 0 : levels[attribute] + 1;
      levels[attribute] = level;
      cursor.setLevel(attribute, level);
      if (level > 0) break;
    }
  }
  return utilities;
}
