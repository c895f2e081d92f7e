import { LIMITS } from "../../limits.ts";
import type { Field } from "../../parsing/field.ts";
import { parseField } from "../../parsing/parse-field.ts";
import type { SourceFile } from "../../parsing/source-file.ts";
import type { ParsedScenario } from "../candidates.ts";
import { readAttributes } from "./attributes.ts";
import { readCounterpart } from "./counterpart.ts";
import { PARTY_KEYS, readParty } from "./party.ts";
import { addPersuasion, PERSUASION_KEYS } from "./persuasion.ts";

const VERSION = 1;

/** Reads this package's own YAML or JSON format, which docs/scenarios.md describes. */
export function readNative(file: SourceFile): ParsedScenario {
  const root = parseField(file);
  assertSupportedVersion(root);
  const {
    name,
    description,
    attributes = root.throwMissingKey("attributes"),
    counterpart,
    parties = root.throwMissingKey("parties"),
  } = root.getRecord(["version", "name", "description", "attributes", "parties", "counterpart"]);
  const space = readAttributes(attributes);
  const entries = parties.getEntries();
  if (entries.length < 1 || entries.length > LIMITS.profiles) {
    parties.throwError(`expected 1 to ${LIMITS.profiles} parties, got ${entries.length}`);
  }
  if (entries.length > 1)
    counterpart?.throwError(`expected 1 party beside a counterpart, got ${entries.length} parties`);
  const records = entries.map(([, party]) => party.getRecord([...PARTY_KEYS, ...PERSUASION_KEYS]));
  const profiles = addPersuasion(
    entries.map(([key, party], index) => readParty(key.getText(), party, space, { fields: records[index] })),
    records,
    space,
  );
  return {
    name: name?.getText(),
    space,
    candidates: profiles.map((profile) => ({ name: profile.name, profile })),
    counterpart: counterpart && readCounterpart(counterpart, space, profiles[0].name),
    descriptions: {
      scenario: readDescription(description),
      attributes: listDescriptions(attributes),
      parties: listDescriptions(parties),
    },
  };
}

/** Lists the entries of the map `field` that have a description. */
function listDescriptions(field: Field): [name: string, description: string][] {
  return field.getEntries().flatMap(([name, entry]) => {
    const fields = entry.kind === "map" ? entry.getEntries() : [];
    const text = readDescription(fields.find(([key]) => key.getText().toLowerCase() === "description")?.[1]);
    return text === undefined ? [] : [[name.getText(), text]];
  });
}

/** A description may be any YAML, of which only text is shown. */
function readDescription(field: Field | undefined): string | undefined {
  return typeof field?.value === "string" ? field.value.trim() : undefined;
}

/** Runs before the key check, so that a newer file reports its version instead of its unknown keys. */
function assertSupportedVersion(root: Field): void {
  const version = root.getEntries().find(([key]) => key.getText().toLowerCase() === "version")?.[1];
  if (version === undefined || version.getNumber() === VERSION) return;
  if (version.getNumber() < VERSION) version.throwExpected(String(VERSION));
  version.throwError(
    `the file is in format ${version.getNumber()}, and this release reads ${VERSION}; upgrade negotiation-gym`,
  );
}
