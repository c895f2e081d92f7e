import type { AgentAction } from "../../persuasion/agent.ts";
import type { PartyTraits } from "../../persuasion/profile.ts";
import type { Profile } from "../scenario.ts";

/** Returns the keys of a party that give its desires, promises, threats and beliefs. @param profiles All that are written. */
export function describePersuasion({ persuasion }: Profile, profiles: readonly Profile[]): object {
  if (persuasion === undefined) return {};
  const { offered, others } = persuasion;
  const beliefs = others.flatMap((other): [string, object][] => {
    if (profiles.length === 1) return [[other.name, describeTraits(other)]];
    return profiles.some(({ name }) => name === other.name)
      ? [[other.name, { desires: describeDesires(other) }]]
      : [];
  });
  return { ...describeTraits(persuasion), offered: omitEmpty(offered), beliefs: new Map(beliefs) };
}

function describeTraits(traits: PartyTraits): object {
  return {
    desires: describeDesires(traits),
    promises: describeActions(traits.promises),
    threats: describeActions(traits.threats),
    appeals: omitEmpty(traits.appeals),
  };
}

function describeDesires({ desires }: PartyTraits): Map<string, number> {
  return new Map(desires.map(({ name, worth }) => [name, worth]));
}

function describeActions(actions: readonly AgentAction[]): Map<string, object> | undefined {
  const entries = actions.map(({ name, cost, satisfies, thwarts }): [string, object] => [
    name,
    { cost, satisfies: omitEmpty(satisfies), thwarts: omitEmpty(thwarts) },
  ]);
  return omitEmpty(entries) && new Map(entries);
}

function omitEmpty<Item>(items: readonly Item[]): readonly Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
