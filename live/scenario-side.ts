import * as z from "zod/mini";
import { getCodecSideIndex } from "../envs/core/codec.ts";
import type { Policy } from "../policies/file/policy.ts";
import { formatValue, InputError } from "../src/errors.ts";
import { parseWithSchema } from "../src/parsing/schema-issue.ts";
import type { Scenario } from "../src/scenarios/scenario.ts";
import { PROFILE_SCHEMA, SCENARIO_SCHEMA } from "../src/scenarios/schema.ts";
import { getSideIndex } from "../src/scenarios/sides.ts";

/** Reads only the name of each profile. */
const PARTIAL_SCENARIO_SCHEMA = z.object({
  ...SCENARIO_SCHEMA.shape,
  profiles: z.array(z.object({ name: z.string() })).check(z.minLength(1)),
});

/**
 * Returns a validated copy of `scenario` with only one side's profile, which is all that side's agent needs.
 * @param side A profile's name or 1-based index. @defaultValue the first
 */
export function ownSide(scenario: Scenario, side?: string | number): Scenario {
  const partialScenario = parseWithSchema(PARTIAL_SCENARIO_SCHEMA, scenario);
  const profileIndex = findProfileIndex(partialScenario, side);
  const profile = parseWithSchema(PROFILE_SCHEMA, scenario.profiles[profileIndex], [
    "profiles",
    profileIndex,
  ]);
  return { ...partialScenario, profiles: [profile] };
}

/** Returns the policy's side index for a profile. A specialist matches sides by name, and rejects other names. */
export function resolvePolicySide(
  { observation: { sides }, seats, parties = 2 }: Policy,
  scenario: Scenario,
  side?: string | number,
): number {
  assertProfileCount(scenario, parties);
  const profileIndex = findProfileIndex(scenario, side);
  const hasSingleProfile = scenario.profiles.length === 1;
  // A generalist stores no side names, and a single profile has no meaningful index.
  if (sides.length === 0) return hasSingleProfile ? seats[0].side : profileIndex;

  const name = scenario.profiles[profileIndex].name.normalize();
  const learnedNames = sides.map((sideName) => sideName.normalize());
  if (!learnedNames.includes(name)) {
    throw new InputError(
      `has not learned to play ${formatValue(name)}; its sides are ${sides.map(formatValue).join(" and ")}`,
    );
  }
  if (hasSingleProfile && learnedNames.indexOf(name) !== learnedNames.lastIndexOf(name)) {
    throw new InputError(
      `both sides are named ${formatValue(name)}, so the scenario needs both profiles, got 1`,
    );
  }
  return getCodecSideIndex(learnedNames, name, profileIndex);
}

/** Throws an `InputError` unless `scenario` has one profile, or one for each of `partyCount` parties. */
export function assertProfileCount({ profiles: { length } }: Scenario, partyCount: number): void {
  if (length !== 1 && length !== partyCount)
    throw new InputError(`profiles must have 1 or ${partyCount} entries, got ${length}`);
}

/**
 * Returns the party names of a policy for more than two parties: those of training, or else of `scenario`.
 * Without either, the counterparts are numbered in turn order after the agent, whose index is `side`.
 */
export function listPartyNames(
  { observation: { sides }, parties }: Policy,
  { profiles }: Scenario,
  side: number,
): readonly string[] | undefined {
  if (parties === undefined) return undefined;
  if (sides.length > 0) return sides;
  if (profiles.length > 1) return profiles.map(({ name }) => name);
  return Array.from({ length: parties }, (_, party) => `counterpart ${(party - side + parties) % parties}`);
}

/** Returns the index of the profile that `side` names. */
export function findProfileIndex(
  { profiles }: { readonly profiles: readonly { readonly name: string }[] },
  side?: string | number,
): number {
  return side === undefined
    ? 0
    : getSideIndex(
        side,
        profiles.map(({ name }) => name),
      );
}
