import { assertIntegerInRange, createUnknownNameError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { parseConductOption } from "../../src/negotiators/conduct-option.ts";
import type { ConductRules } from "../../src/negotiators/conduct-rules.ts";
import { createCompactIndexFactory } from "../../src/offer-search/compact-index.ts";
import type { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { wrapData } from "../../src/parsing/wrap-data.ts";
import { PARTY_KEYS, readParty } from "../../src/scenarios/native/party.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Profile } from "../../src/scenarios/scenario.ts";

/** A session's own terms. An undefined part is the agent's. */
export interface OffersTerms {
  /** Has the same `utility` object as the agent's profile, unless the terms give preferences. */
  readonly profile: Profile;
  readonly rounds: number | undefined;
  readonly conduct: ConductRules | undefined;
}

/** Reads a party in the syntax of a YAML scenario, a deadline and conduct rules. @param base Supplies what `terms` omits. */
export function readTerms(terms: object, base: Profile, space: OutcomeSpace): OffersTerms {
  const { conduct, ...party } = terms as { conduct?: unknown };
  const root = wrapData(party);
  const { rounds, ...partyFields } = root.getRecord([...PARTY_KEYS, "rounds"]);
  const rules = parseConductOption(conduct);
  const unknownSide = Object.keys(rules?.trades ?? {}).find((name) => name !== base.name);
  if (unknownSide !== undefined)
    throw createUnknownNameError("side", unknownSide, [base.name]).addContext("conduct.trades");
  return {
    profile: readParty(base.name, root, space, { fields: partyFields, base }),
    rounds: rounds && assertIntegerInRange("rounds", rounds.getNumber(), 1, LIMITS.rounds),
    conduct: rules,
  };
}

/**
 * Compiles a session's profile, and returns a function that gives its preferences. With its own utility function, each
 * call creates an offer index, so that the caches that searches attach to an index are freed with the game.
 */
export function compilePreferences(
  profile: Profile,
  baseProfile: Profile,
  base: Preferences,
): () => Preferences {
  const { space } = base.utility;
  if (profile.utility === baseProfile.utility) {
    const preferences = new Preferences(space, profile, base);
    return () => preferences;
  }
  const { utility } = new Preferences(space, profile);
  const createIndex = createCompactIndexFactory(utility);
  return () => new Preferences(space, profile, { utility, index: createIndex() });
}
