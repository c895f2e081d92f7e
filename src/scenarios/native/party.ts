// The live bundle reads session terms with this file, so it must import neither yaml nor mathjs.
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Field } from "../../parsing/field.ts";
import { compileUtility, type Utility, type UtilityDefinition } from "../../utilities/utility.ts";
import type { Profile } from "../scenario.ts";
import { readOutcome } from "./attributes.ts";
import { readFormulaParty } from "./formula.ts";
import { assertNoRange, readPreferences } from "./preferences.ts";
import { readRectangles } from "./rectangles.ts";

const UTILITY_KEYS = ["preferences", "rectangles", "utility"] as const;
export const PARTY_KEYS = [
  ...UTILITY_KEYS,
  "values",
  "unit",
  "scale",
  "walk-away",
  "discount",
  "description",
] as const;

/** The keys of a party that override another profile. */
interface PartyOverrides {
  readonly fields: Partial<Record<(typeof PARTY_KEYS)[number], Field>>;
  /** Supplies what `fields` omits. */
  readonly base?: Profile;
}

/** Reads one party of a scenario or, with `overrides`, the terms of one live session. */
export function readParty(
  name: string,
  party: Field,
  space: OutcomeSpace,
  overrides?: PartyOverrides,
): Profile {
  const { fields = party.getRecord(PARTY_KEYS), base } = overrides ?? {};
  const { utility: formula, values, unit, preferences, rectangles, scale, "walk-away": walkAway } = fields;
  const utilityKeys = UTILITY_KEYS.filter((key) => fields[key]);
  if (utilityKeys.length > 1) party.throwError(`give "${utilityKeys[0]}" or "${utilityKeys[1]}", not both`);
  if (!rectangles) scale?.throwError("only rectangles have a scale");
  const isFormula = formula !== undefined || (utilityKeys.length === 0 && base?.utility.type === "formula");
  if (!isFormula) (values ?? unit)?.throwError('only a formula under "utility" has values and a unit');
  const isNewUtility = utilityKeys.length > 0 || values !== undefined;
  if (base && (base.reservation !== 0 || base.utility.type === "formula") && isNewUtility && !walkAway)
    party.throwError(
      '"walkAway" is missing: the agent\'s own walk-away value does not apply to other preferences',
    );
  const discount = fields.discount ? readDiscount(fields.discount) : (base?.discount ?? 1);
  if (isFormula) return { name, ...readFormulaParty(party, fields, space, discount, base), discount };

  if (preferences?.kind === "scalar")
    preferences.throwExpected("keys with values", '; a formula goes under "utility"');
  const utility: UtilityDefinition = rectangles
    ? readRectangles(rectangles, scale, space)
    : preferences
      ? readPreferences(preferences, space)
      : (base?.utility ?? party.throwMissingKey("preferences"));
  const compiled = party.withErrorContext(() => compileUtility(space, utility));
  const reservation = walkAway ? readReservationValue(walkAway, compiled) : (base?.reservation ?? 0);
  return { name, utility, reservation, discount };
}

function readDiscount(field: Field): number {
  const discount = field.getNumber();
  return discount > 0 && discount <= 1 ? discount : field.throwExpected("a number above 0 and at most 1");
}

/** Reads `walk-away`: a utility, or an outcome whose utility is the reservation value. */
function readReservationValue(field: Field, utility: Utility): number {
  if (field.kind !== "map") {
    assertNoRange(field);
    const reservation = field.getNumber();
    return reservation >= 0 && reservation <= 1
      ? reservation
      : field.throwExpected("a utility from 0 to 1, or a deal such as { price: 100 }");
  }
  return utility.of(readOutcome(field, utility.space));
}
