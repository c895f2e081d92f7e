import { formatValue, withErrorContext } from "../../../src/errors.ts";
import type { Field } from "../../../src/parsing/field.ts";
import { parseField } from "../../../src/parsing/parse-field.ts";
import { getFileStem, type SourceFile } from "../../../src/parsing/source-file.ts";
import { CRITERIA, DEFAULT_CRITERION } from "../../../src/reasoning/delp/criteria.ts";
import { parseLiteral, parseRule } from "../../../src/reasoning/logic/syntax.ts";
import { formatLiteral, formatRule } from "../../../src/reasoning/logic/terms.ts";
import { CompiledDebate } from "./compiled-debate.ts";
import { DEFAULT_PROTOCOL, type DebateProtocol, PROTOCOL_SETTINGS } from "./protocols.ts";
import { DEFAULT_REVEAL_COST, type Debater, type DebateScenario } from "./scenario.ts";

const KEYS = [
  "name",
  "description",
  "claim",
  "protocol",
  "judge",
  "cost",
  "shared",
  "proponent",
  "opponent",
] as const;

/** Reads and validates the YAML or JSON format that docs/debate.md describes. */
export function readDebateScenario(file: SourceFile): DebateScenario {
  const root = parseField(file);
  const {
    name,
    claim = root.throwMissingKey("claim"),
    protocol,
    judge,
    cost,
    shared,
    proponent = root.throwMissingKey("proponent"),
    opponent = root.throwMissingKey("opponent"),
  } = root.getRecord(KEYS);
  const scenario: DebateScenario = {
    name: name?.getText() ?? getFileStem(file.name),
    claim: formatLiteral(claim.parseText(parseLiteral)),
    protocol: protocol ? readProtocol(protocol) : DEFAULT_PROTOCOL,
    judge: judge ? readCriterion(judge) : DEFAULT_CRITERION,
    cost: cost?.getNumberInRange(0, 1) ?? DEFAULT_REVEAL_COST,
    shared: readRules(shared),
    debaters: [readDebater(proponent, "proponent"), readDebater(opponent, "opponent")],
  };
  if (scenario.debaters[0].name === scenario.debaters[1].name)
    opponent.throwError(
      `proponent and opponent have the same name ${formatValue(scenario.debaters[0].name)}; expected distinct names`,
    );
  withErrorContext(file.name, () => new CompiledDebate(scenario));
  return scenario;
}

function readProtocol(field: Field): DebateProtocol {
  const { criteria, knowledge, trust } = field.getRecord(["criteria", "knowledge", "trust"]);
  return {
    criteria: criteria?.getKeyword("setting", PROTOCOL_SETTINGS.criteria) ?? DEFAULT_PROTOCOL.criteria,
    knowledge: knowledge?.getKeyword("setting", PROTOCOL_SETTINGS.knowledge) ?? DEFAULT_PROTOCOL.knowledge,
    trust: trust?.getKeyword("setting", PROTOCOL_SETTINGS.trust) ?? DEFAULT_PROTOCOL.trust,
  };
}

function readDebater(field: Field, role: string): Debater {
  const { name, criteria, rules } = field.getRecord(["name", "criteria", "rules"]);
  const criterionNames = criteria?.getItems().map(readCriterion) ?? [DEFAULT_CRITERION];
  if (criterionNames.length === 0) criteria?.throwError("expected at least one criterion, got none");
  return { name: name?.getText() ?? role, criteria: criterionNames, rules: readRules(rules) };
}

function readCriterion(field: Field): string {
  return field.getKeyword("criterion", Object.keys(CRITERIA));
}

function readRules(field: Field | undefined): string[] {
  return field?.getItems().map((item) => formatRule(item.parseText(parseRule))) ?? [];
}
