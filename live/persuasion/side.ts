import { resolvePersuasionProfile } from "../../envs/persuasion/model/profiles.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { withErrorContext } from "../../src/errors.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import type { PartyTraits } from "../../src/persuasion/profile.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { getDefaultCounterpartName } from "../../src/scenarios/sides.ts";
import { withPolicyContext } from "../runtime/policy-runtime.ts";
import { findProfileIndex, listPartyNames, ownSide, resolvePolicySide } from "../scenario-side.ts";

/**
 * Returns a validated copy of `scenario` with only one side's profile. That profile has the side's desires, promises,
 * threats and beliefs, also where training generated them from the whole scenario and the side's index in `policy`.
 * @param side A profile's name or 1-based index. @defaultValue the first
 */
export function extractPersuasionSide(policy: Policy, scenario: Scenario, side?: string | number): Scenario {
  const ownScenario = withErrorContext("the scenario", () => ownSide(scenario, side));
  const partyIndex = withPolicyContext(() => resolvePolicySide(policy, scenario, side));
  const [profile] = ownScenario.profiles;
  if (scenario.profiles.length === 1 && profile.persuasion !== undefined) return ownScenario;
  const profileIndex = findProfileIndex(scenario, side);
  const [otherName] = scenario.profiles.toSpliced(profileIndex, 1).map(({ name }) => name);
  const partyNames =
    listPartyNames(policy, scenario, partyIndex) ??
    [otherName ?? getDefaultCounterpartName(profile.name)].toSpliced(partyIndex, 0, profile.name);
  return withErrorContext("the scenario", () => {
    const preferences = new Preferences(new OutcomeSpace(ownScenario.attributes), profile);
    const { others, ...traits } = resolvePersuasionProfile(
      scenario,
      scenario.profiles[profileIndex],
      partyIndex,
      partyNames,
      preferences,
    );
    // The order of `others` gives the turn order, around the index that the agent plays with.
    const shift = partyIndex - getAgentIndex(policy, partyIndex) + others.length;
    const persuasion = {
      ...traits,
      others: others.map((_, i) => removeUnaffectedDesires(others[(i + shift) % others.length], traits)),
    };
    return ownSide({ ...ownScenario, profiles: [{ ...profile, persuasion }] });
  });
}

/** Keeps the desires of `other` that an argument of `own` can affect. Beliefs default to the true, private desires. */
function removeUnaffectedDesires<Traits extends PartyTraits>(other: Traits, own: PartyTraits): Traits {
  const actions = [...own.promises, ...own.threats];
  const affected = new Set([
    ...own.appeals,
    ...actions.flatMap(({ satisfies, thwarts }) => [...satisfies, ...thwarts]),
  ]);
  return { ...other, desires: other.desires.filter(({ name }) => affected.has(name)) };
}

/** Returns the party index that an agent plays with. Among several parties, a generalist's side file has lost its own. */
export function getAgentIndex({ observation, seats, parties }: Policy, partyIndex: number): number {
  return parties !== undefined && observation.sides.length === 0 ? seats[0].side : partyIndex;
}
