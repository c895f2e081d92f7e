// Finds or generates each party's desires, promises and threats.
import { formatValue, withErrorContext } from "../../../src/errors.ts";
import type { PartyTraits, PersuasionProfile } from "../../../src/persuasion/profile.ts";
import {
  ACTION_DESIRES,
  sampleActions,
  sampleBelievedDesires,
  sampleCitableTerms,
  sampleDesires,
  sampleWorth,
} from "../../../src/persuasion/sampling.ts";
import { checkTraits, createBelievedTraits, NO_TRAITS } from "../../../src/persuasion/traits.ts";
import { Random } from "../../../src/random.ts";
import type { Preferences } from "../../../src/scenarios/preferences.ts";
import type { Profile, Scenario } from "../../../src/scenarios/scenario.ts";

/** The generated desire that any deal satisfies. */
const DEAL_BENEFIT = "steady business";
const DESIRE_NAMES = [DEAL_BENEFIT, ...ACTION_DESIRES];

/**
 * Returns the profile of the party `side`, whose `others` are in the order of `partyNames`.
 * If no profile of `scenario` has one, it is generated from the scenario's name and the party indices.
 * @param profile The entry of `scenario.profiles` for `side`. A live agent's scenario has no other.
 * @throws InputError If a value is out of range.
 */
export function resolvePersuasionProfile(
  scenario: Scenario,
  profile: Profile,
  side: number,
  partyNames: readonly string[],
  preferences: Preferences,
): PersuasionProfile {
  const declaringProfile = scenario.profiles.find(({ persuasion }) => persuasion !== undefined);
  if (declaringProfile === undefined) return generateProfile(scenario.name, side, partyNames, preferences);
  const own = getDeclaredProfile(profile, declaringProfile);
  const others = partyNames.toSpliced(side, 1).map((name, position) => {
    const believed = own.others.find((other) => other.name === name) ?? own.others.at(position) ?? NO_TRAITS;
    const actual = scenario.profiles.find((other) => other !== profile && other.name === name)?.persuasion;
    return { name, ...createBelievedTraits(actual ?? believed, believed.desires) };
  });
  withErrorContext(`profile ${formatValue(profile.name)}`, () => {
    for (const traits of [own, ...others]) checkTraits(traits);
  });
  return { ...own, others };
}

/** A profile without traits, such as a drawn counterpart, is as `declaringProfile` believes it to be. */
function getDeclaredProfile({ name, persuasion }: Profile, declaringProfile: Profile): PersuasionProfile {
  if (persuasion !== undefined) return persuasion;
  const declared = declaringProfile.persuasion as PersuasionProfile;
  const traits = declared.others.find((other) => other.name === name) ?? declared.others.at(0) ?? NO_TRAITS;
  const belief = { name: declaringProfile.name, ...createBelievedTraits(declared, declared.desires) };
  return { ...traits, offered: [], others: [belief] };
}

function generateProfile(
  seed: string,
  side: number,
  partyNames: readonly string[],
  { index }: Preferences,
): PersuasionProfile {
  const random = new Random(seed, `beliefs ${side}`);
  const offered = [sampleCitableTerms(random, index)];
  const others = partyNames.flatMap((name, party) => {
    if (party === side) return [];
    const traits = generateTraits(seed, party);
    const desires = sampleBelievedDesires(random, DESIRE_NAMES, traits.desires, sampleDesire);
    return { name, ...createBelievedTraits(traits, desires) };
  });
  return { ...generateTraits(seed, side), offered, others };
}

function generateTraits(seed: string, party: number): PartyTraits {
  const random = new Random(seed, `traits ${party}`);
  const actions = sampleActions(random);
  return {
    desires: sampleDesires(random, DESIRE_NAMES, sampleDesire),
    promises: actions.filter(({ satisfies }) => satisfies.length > 0),
    threats: actions,
    appeals: [DEAL_BENEFIT],
  };
}

function sampleDesire(random: Random, name: string): PartyTraits["desires"][number] {
  return { name, worth: sampleWorth(random, name) };
}
