// Reads the keys of a party that docs/persuasion.md describes.
import { createUnknownNameError } from "../../errors.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Field } from "../../parsing/field.ts";
import { ANYONE } from "../../persuasion/agent.ts";
import type { PartyTraits, PersuasionProfile } from "../../persuasion/profile.ts";
import { checkTraits, createBelievedTraits, MAX_TRAIT_COUNT } from "../../persuasion/traits.ts";
import type { Profile } from "../scenario.ts";
import { listNameFields, readAction, readNamedEntries, readTerms } from "./persuasion-fields.ts";

const TRAIT_KEYS = ["desires", "promises", "threats", "appeals"] as const;
export const PERSUASION_KEYS = [...TRAIT_KEYS, "offered", "beliefs"] as const;

type PersuasionFields = Partial<Record<(typeof PERSUASION_KEYS)[number], Field>>;

/**
 * Returns `profiles` with their desires, promises and threats, or unchanged if no party has any of `PERSUASION_KEYS`.
 * @param parties The fields of each profile.
 */
export function addPersuasion(
  profiles: readonly Profile[],
  parties: readonly PersuasionFields[],
  space: OutcomeSpace,
): readonly Profile[] {
  if (!parties.some((fields) => PERSUASION_KEYS.some((key) => fields[key]))) return profiles;
  const names = profiles.map(({ name }) => name);
  // In a scenario of one party, the beliefs also give the counterpart's actions.
  const beliefs = parties.map((fields, party) =>
    (fields.beliefs?.getEntries() ?? []).map(([key, value]) => ({
      name: names.length === 1 ? key.getText() : key.getKeyword("party", names.with(party, ANYONE)),
      fields: value.getRecord(names.length === 1 ? TRAIT_KEYS : ["desires"]),
    })),
  );
  const desireNames = [...parties, ...beliefs.flat().map(({ fields }) => fields)].flatMap(({ desires }) =>
    readNamedEntries(desires, (name) => name),
  );
  const traits = parties.map((fields) => readTraits(fields, desireNames));
  return profiles.map((profile, party) => {
    const stated = beliefs[party].map(({ name, fields }) => ({ name, ...readTraits(fields, desireNames) }));
    const others = names.flatMap((name, other) => {
      const belief = [name, ANYONE].flatMap((about) => stated.filter((entry) => entry.name === about)).at(0);
      const { desires } = belief ?? traits[other];
      return other === party ? [] : { name, ...createBelievedTraits(traits[other], desires) };
    });
    const offered = readOfferedTerms(parties[party].offered, space);
    return {
      ...profile,
      persuasion: { ...traits[party], offered, others: names.length === 1 ? stated : others },
    };
  });
}

function readTraits(fields: PersuasionFields, desireNames: readonly string[]): PartyTraits {
  const readDesireNames = (field: Field | undefined): string[] =>
    listNameFields(field).map((item) =>
      desireNames.includes(item.getText())
        ? item.getText()
        : item.throwError(createUnknownNameError("desire", item.getText(), [...new Set(desireNames)])),
    );
  const readActions = (field: Field | undefined, effects: readonly ("satisfies" | "thwarts")[]) =>
    readNamedEntries(field, (name, entry) => {
      const record = entry.getRecord(["cost", ...effects]);
      record.cost?.getNumberInRange(0, 1);
      if (effects.flatMap((effect) => readDesireNames(record[effect])).length === 0)
        entry.throwError(`expected a desire in ${effects.map((effect) => `"${effect}"`).join(" or ")}`);
      return readAction(name, record);
    });
  const traits = {
    desires: readNamedEntries(fields.desires, (name, field) => ({
      name,
      worth: field.getNumberInRange(0, 1),
    })),
    promises: readActions(fields.promises, ["satisfies"]),
    threats: readActions(fields.threats, ["thwarts", "satisfies"]),
    appeals: readDesireNames(fields.appeals),
  };
  const field = fields.threats ?? fields.promises ?? fields.desires ?? fields.appeals;
  field?.withErrorContext(() => checkTraits(traits));
  return traits;
}

function readOfferedTerms(field: Field | undefined, space: OutcomeSpace): PersuasionProfile["offered"] {
  const items = field?.getItems() ?? [];
  if (items.length > MAX_TRAIT_COUNT)
    field?.throwError(`expected at most ${MAX_TRAIT_COUNT} entries, got ${items.length}`);
  return items.map((terms) => readTerms(terms, space));
}
