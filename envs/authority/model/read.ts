import { LIMITS } from "../../../src/limits.ts";
import type { Field } from "../../../src/parsing/field.ts";
import { parseField } from "../../../src/parsing/parse-field.ts";
import {
  formatDotGroupedError,
  formatSplitNumberError,
  isDotGroupedInRange,
} from "../../../src/parsing/separators.ts";
import { getBaseName, type SourceFile } from "../../../src/parsing/source-file.ts";
import { readAttributes } from "../../../src/scenarios/native/attributes.ts";
import { readPreferences } from "../../../src/scenarios/native/preferences.ts";
import { Issues } from "./issues.ts";
import { Language } from "./language.ts";
import { Organisation } from "./organisation.ts";
import { getOptionalIssueIndex } from "./party.ts";
import { type AuthorityPartyDefinition, type AuthorityScenario, DEFAULT_MESSAGE_COST } from "./scenario.ts";
import { AUTHORITY_MEASURES, parseKnownName, Society, type SocietyDefinition } from "./society.ts";

const SOCIETY_KEYS = ["agents", "roles", "power", "relations", "measure"] as const;
const KEYS = ["name", "description", ...SOCIETY_KEYS, "issues", "rules", "parties", "message-cost"] as const;
const PARTY_KEYS = [
  "description",
  "preferences",
  "walk-away",
  "unaware-of",
  "knows",
  "precedents",
  "threats",
  "rewards",
] as const;

/** Reads the YAML or JSON format that docs/authority.md describes. */
export function readAuthorityScenario(file: SourceFile): AuthorityScenario {
  const root = parseField(file);
  const fields = root.getRecord(KEYS);
  const { issues = root.throwMissingKey("issues"), parties = root.throwMissingKey("parties") } = fields;
  const society = readSociety(root, fields);
  const attributes = readAttributes(issues).axes.map(({ attribute }) => attribute);
  const language = new Language(
    (fields.relations ?? root).withErrorContext(() => new Society(society)),
    issues.withErrorContext(() => new Issues(attributes)),
  );
  const entries = parties.getEntries();
  if (entries.length < 2 || entries.length > LIMITS.profiles)
    parties.throwError(`expected 2 to ${LIMITS.profiles} parties, got ${entries.length}`);
  const names = entries.map(([key]) => readKnownName(key, "agent", society.agents));
  const scenario = {
    name: fields.name?.getText() ?? getBaseName(file.name).replace(/\.[^.]*$/, ""),
    society,
    issues: attributes,
    rules: readSentences(fields.rules, language, (text) => language.readRule(text)),
    parties: entries.map(([, party], side) =>
      readParty(party, names[side], names[side === 0 ? 1 : 0], language),
    ),
    messageCost: fields["message-cost"]?.getNumberInRange(0, 1) ?? DEFAULT_MESSAGE_COST,
  };
  // Validates across sections: for example, a rule may derive a value that no deal can have.
  parties.withErrorContext(() => new Organisation(scenario));
  return scenario;
}

function readSociety(
  root: Field,
  fields: Partial<Record<(typeof SOCIETY_KEYS)[number], Field>>,
): SocietyDefinition {
  const agentsField = fields.agents ?? root.throwMissingKey("agents");
  const agents = agentsField.getItems().map((agent) => agent.getText());
  agentsField.withErrorContext(
    () => new Society({ agents, roles: [], power: [], relations: [], measure: "minimum" }),
  );
  const roles = fields.roles?.getItems().map((role) => role.getText()) ?? [];
  return {
    agents,
    roles,
    power: fields.power?.getItems().map((role) => readKnownName(role, "role", roles)) ?? [],
    relations: (fields.relations?.getEntries() ?? []).flatMap(([key, others]) => {
      const agent = readKnownName(key, "agent", agents);
      return others
        .getEntries()
        .map(
          ([other, role]) =>
            [agent, readKnownName(other, "agent", agents), readKnownName(role, "role", roles)] as const,
        );
    }),
    measure: fields.measure?.getKeyword("measure", AUTHORITY_MEASURES) ?? "minimum",
  };
}

function readParty(party: Field, name: string, hearer: string, language: Language): AuthorityPartyDefinition {
  const { society, issues } = language;
  const fields = party.getRecord(PARTY_KEYS);
  const readSanctions = (list: Field | undefined, effect: "harm" | "worth") =>
    (list?.getItems() ?? []).map((item) => {
      const sanctionFields = item.getRecord(["act", "cost", effect]);
      return {
        act: readSentence(sanctionFields.act ?? item.throwMissingKey("act"), language, (text) =>
          language.readConsequence(text, name, hearer),
        ),
        cost: (sanctionFields.cost ?? item.throwMissingKey("cost")).getNumberInRange(0, 1),
        effect: (sanctionFields[effect] ?? item.throwMissingKey(effect)).getNumberInRange(0, 1),
      };
    });
  return {
    name,
    utility: readPreferences(fields.preferences ?? party.throwMissingKey("preferences"), issues.space),
    reservation: fields["walk-away"]?.getNumberInRange(0, 1) ?? 0,
    unawareOf: readValidatedTexts(fields["unaware-of"], (text) => getOptionalIssueIndex(text, issues)),
    knows: (fields.knows?.getEntries() ?? []).flatMap(([key, formulas]) => {
      const source = readKnownName(key, "agent", society.agents);
      return readSentences(formulas, language, (text) => language.readFormula(text)).map((formula) => ({
        formula,
        source,
      }));
    }),
    precedents: readSentences(fields.precedents, language, (text) => language.readPrecedent(text)),
    threats: readSanctions(fields.threats, "harm"),
    rewards: readSanctions(fields.rewards, "worth"),
  };
}

function readSentences(
  list: Field | undefined,
  language: Language,
  validate: (text: string) => unknown,
): string[] {
  return list?.getItems().map((item) => readSentence(item, language, validate)) ?? [];
}

/** Reads a rule, formula or illocution, and rejects a comparison with an ambiguous number. */
function readSentence(field: Field, { issues }: Language, validate: (text: string) => unknown): string {
  const text = field.getText().replace(/"[^"]*"/g, '""');
  for (const { 1: number, index } of text.matchAll(/[=<>]\s*(-?\d+(?:[.,]\d+)+)/g)) {
    // In an illocution, the digits after the comma would become the time stamp.
    if (/,\d{3}\b/.test(number) || (number.includes(",") && text.includes(", ")))
      field.throwError(formatSplitNumberError(number));
    const subject = text.slice(0, index).trimEnd();
    const isAmbiguous = issues.space.axes.some(
      ({ attribute }) =>
        "min" in attribute && subject.endsWith(attribute.name) && isDotGroupedInRange(number, attribute),
    );
    if (isAmbiguous) field.throwError(formatDotGroupedError(number));
  }
  return readValidatedText(field, validate);
}

function readKnownName(field: Field, kind: string, names: readonly string[]): string {
  return readValidatedText(field, (text) => parseKnownName(kind, text, names));
}

function readValidatedTexts(list: Field | undefined, validate: (text: string) => unknown): string[] {
  return list?.getItems().map((item) => readValidatedText(item, validate)) ?? [];
}

function readValidatedText(field: Field, validate: (text: string) => unknown): string {
  const text = field.getText();
  field.withErrorContext(() => validate(text));
  return text;
}
