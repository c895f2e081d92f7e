import { InputError } from "../../../src/errors.ts";
import type { Axis } from "../../../src/outcomes/axis.ts";
import type { EncodedOutcome } from "../../../src/outcomes/outcome.ts";
import type { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import type { Profile } from "../../../src/scenarios/scenario.ts";
import type { Utility } from "../../../src/utilities/utility.ts";
import type { UtilityTable } from "../../external/protocol.ts";

/** How far below the reservation value an outcome with a utility of minus infinity is placed. */
const INFEASIBLE_MARGIN = 1e-6;
const PLACEHOLDER_UTILITY: Profile["utility"] = {
  type: "rectangles",
  root: { aggregation: "sum", rectangles: [] },
  scale: 1,
};

/** Preferences whose utility function is a table of all outcomes, for functions that no `Profile` expresses. */
export class TablePreferences extends Preferences {
  override readonly utility: Utility;

  constructor(space: OutcomeSpace, name: string, { utilities, reservation, discount }: UtilityTable) {
    if (space.size !== BigInt(utilities.length)) {
      throw new InputError(
        `table.utilities has ${utilities.length} entries for ${space.size ?? "infinitely many"} outcomes`,
      );
    }
    const minUtility = utilities.reduce<number>((min, utility) => Math.min(min, utility ?? min), Infinity);
    const finiteReservation = reservation ?? Math.min(0, minUtility);
    super(space, { name, utility: PLACEHOLDER_UTILITY, reservation: finiteReservation, discount });
    const infeasibleUtility = Math.min(minUtility, finiteReservation - INFEASIBLE_MARGIN);
    const values = Float64Array.from(utilities, (utility) => utility ?? infeasibleUtility);
    const levelMaps = space.axes.map(indexLevels);
    this.utility = {
      space,
      of: ({ codes }: EncodedOutcome): number =>
        values[
          levelMaps.reduce((index, levels, i) => index * levels.size + (levels.get(codes[i]) as number), 0)
        ],
    };
  }
}

/** Maps each code of `axis` to its level. */
function indexLevels(axis: Axis): Map<number, number> {
  return new Map(Array.from({ length: axis.levelCount }, (_, level) => [axis.getCode(level), level]));
}
