import type { Attribute } from "../outcomes/attribute.ts";
import type { PersuasionProfile } from "../persuasion/profile.ts";
import type { UtilityDefinition } from "../utilities/utility.ts";

/** One party's private preferences. */
export interface Profile {
  readonly name: string;
  readonly utility: UtilityDefinition;
  /** The utility of no agreement. */
  readonly reservation: number;
  /** In (0, 1]. A payoff at time t, from 0 to 1, is multiplied by `discount ** t`. */
  readonly discount: number;
  /** Its desires, promises and threats, which only the environment `persuasion` reads. */
  readonly persuasion?: PersuasionProfile;
}

export type NumberRange = readonly [min: number, max: number];

/** What is known of one attribute's term in a counterpart's utility. An omitted part is unknown. */
export interface TermRanges {
  readonly weight?: NumberRange;
  /** Pairs of code and range, in ascending order of code. */
  readonly scores?: readonly (readonly [code: number, score: NumberRange])[];
  readonly absent?: NumberRange;
}

/** What is known of a party whose profile is not. An omitted part is unknown. */
export interface Counterpart {
  readonly name: string;
  /** One for each attribute, in order. */
  readonly terms?: readonly TermRanges[];
  readonly reservation?: NumberRange;
  /** @defaultValue the other party's discount */
  readonly discount?: NumberRange;
}

/** Text for people. It is kept apart from `Scenario`, so that editing it changes no digest. */
export interface Descriptions {
  readonly scenario?: string;
  /** Pairs of name and description. */
  readonly attributes: readonly (readonly [string, string])[];
  readonly parties: readonly (readonly [string, string])[];
}

/** The attributes and profiles of a negotiation, as plain JSON independent of the source format. */
export interface Scenario {
  readonly name: string;
  readonly attributes: readonly Attribute[];
  /** The two sides, or only the first. Sessions then draw the second. */
  readonly profiles: readonly Profile[];
  /** What the second side is drawn from. If a second profile is present too, it is one draw. */
  readonly counterpart?: Counterpart;
}
