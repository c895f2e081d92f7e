import { analyseParties, type FrontAnalysis } from "../../src/analysis/analysis.ts";
import { withErrorContext } from "../../src/errors.ts";
import type { Attribute, NegotiationObject } from "../../src/outcomes/attribute.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Counterpart } from "../../src/scenarios/scenario.ts";
import { convertToAmount, getSideUnits, type SideUnits } from "../../src/scenarios/side-units.ts";
import { diagnoseEnvironmentMismatch } from "../setup/environment-mismatch.ts";
import { loadScenario, type ReadScenarioOptions } from "../setup/scenario-loader.ts";

export interface InspectOptions extends ReadScenarioOptions {
  /** An object of attribute names to values, to be scored by each profile. */
  readonly outcome?: unknown;
}

export interface InspectedProfile {
  readonly name: string;
  readonly reservation: number;
  readonly discount: number;
  /** The undiscounted utility of the option `outcome`, if set. */
  readonly utility?: number;
  /** Present if the utility is a formula. `value` is the amount of the option `outcome`, if set. */
  readonly units?: SideUnits & { readonly value?: number };
}

/** A scenario and its analysis as plain JSON. With one profile, fields that need a Pareto front are null. */
export interface Inspection {
  readonly name: string;
  readonly attributes: readonly Attribute[];
  /** The outcome count: a decimal string from 2^53 on, and null if an attribute is continuous. */
  readonly outcomes: number | string | null;
  /** The sides, in the order of every point below. */
  readonly profiles: readonly InspectedProfile[];
  /** What the scenario gives in place of a second profile, if anything. */
  readonly counterpart?: Counterpart;
  /** The name of every usable profile. */
  readonly available: readonly string[];
  /** Warnings about the files, one line each. */
  readonly notes: readonly string[];
  /** Whether the Pareto front, and the values derived from the front, are exact. */
  readonly exact: boolean | null;
  readonly pareto: readonly (readonly number[])[] | null;
  readonly nash: readonly number[] | null;
  readonly kalaiSmorodinsky: readonly number[] | null;
  readonly welfare: readonly number[] | null;
  readonly opposition: number | null;
  /** An outcome at each of the three solution points. */
  readonly deals: Readonly<Record<"nash" | "kalaiSmorodinsky" | "welfare", NegotiationObject | null>>;
}

/** Describes the scenario at `source`: a bundled name, a file or a directory. */
export async function inspect(
  source: string,
  { profiles, parties, outcome }: InspectOptions = {},
): Promise<Inspection> {
  const { scenario, available, notes } = await loadScenario(source, { profiles, parties }).catch(
    diagnoseEnvironmentMismatch(source, "inspect describes those of offers"),
  );
  const space = new OutcomeSpace(scenario.attributes);
  const deal =
    outcome === undefined ? undefined : withErrorContext("the outcome", () => space.parseOutcome(outcome));
  const preferences = scenario.profiles.map((profile) => new Preferences(space, profile));
  const { size } = space;
  const { front, exact, nash, kalaiSmorodinsky, welfare, opposition }: Partial<FrontAnalysis> =
    preferences.length > 1 ? analyseParties(preferences) : {};
  return {
    name: scenario.name,
    attributes: scenario.attributes,
    outcomes: size === null ? null : size <= Number.MAX_SAFE_INTEGER ? Number(size) : String(size),
    profiles: preferences.map(({ name, reservation, discount, utility }, side) => {
      const units = getSideUnits(scenario.profiles[side]);
      return {
        name,
        reservation,
        discount,
        ...(deal && { utility: utility.of(deal) }),
        ...(units && {
          units: { ...units, ...(deal && { value: convertToAmount(units, utility.of(deal)) }) },
        }),
      };
    }),
    ...(scenario.counterpart && { counterpart: scenario.counterpart }),
    available,
    notes,
    exact: exact ?? null,
    pareto: front?.map(({ utilities }) => utilities) ?? null,
    nash: nash?.utilities ?? null,
    kalaiSmorodinsky: kalaiSmorodinsky?.utilities ?? null,
    welfare: welfare?.utilities ?? null,
    opposition: opposition ?? null,
    deals: {
      nash: nash?.outcome.toJSON() ?? null,
      kalaiSmorodinsky: kalaiSmorodinsky?.outcome.toJSON() ?? null,
      welfare: welfare?.outcome.toJSON() ?? null,
    },
  };
}
