import { createUnknownNameError } from "../../../src/errors.ts";
import { assertUnambiguousPoints } from "../../../src/parsing/ambiguous-points.ts";
import type { Field } from "../../../src/parsing/field.ts";
import { parseField } from "../../../src/parsing/parse-field.ts";
import { getFileStem, type SourceFile } from "../../../src/parsing/source-file.ts";
import { Budget } from "../../../src/reasoning/logic/budget.ts";
import { parseLiteral } from "../../../src/reasoning/logic/syntax.ts";
import { formatLiteral, formatRule } from "../../../src/reasoning/logic/terms.ts";
import { Agenda } from "./agenda.ts";
import { MediationDispute } from "./dispute.ts";
import { checkArgument, deduceNamedArguments, parseStatement } from "./inference.ts";
import {
  AGREED_SEMANTICS,
  DEFAULT_COSTS,
  INFERENCES,
  type Issue,
  type MediationParty,
  type MediationScenario,
  type StatedArgument,
} from "./scenario.ts";

/** Maximum magnitude of a utility or cost, so that sums cannot overflow. */
const MAX_MAGNITUDE = 1e9;

/** Reads a YAML or JSON scenario, and validates every argument. */
export function readMediation(file: SourceFile, { requiresValues = true } = {}): MediationScenario {
  const root = parseField(file);
  const fields = root.getRecord([
    "name",
    "description",
    "issues",
    "contraries",
    "semantics",
    "costs",
    "parties",
  ]);
  const issuesField = fields.issues ?? root.throwMissingKey("issues");
  const issues = issuesField.getEntries().map(([name, options]) => ({
    name: name.getText(),
    options: options.getItems().map((option) => option.getText()),
  }));
  issuesField.withErrorContext(() => new Agenda(issues));
  const costs = fields.costs?.getRecord(["mediator", "public"]);
  assertUnambiguousPoints([costs?.mediator, costs?.public]);
  const partiesField = fields.parties ?? root.throwMissingKey("parties");
  const budget = new Budget("checking the arguments");
  const scenario = {
    name: fields.name?.getText() ?? getFileStem(file.name),
    issues,
    contraries: fields.contraries?.getItems().map(readPair) ?? [],
    semantics: fields.semantics?.getKeyword("semantics", AGREED_SEMANTICS) ?? "preferred",
    costs: {
      mediator: costs?.mediator?.getNumberInRange(0, MAX_MAGNITUDE) ?? DEFAULT_COSTS.mediator,
      public: costs?.public?.getNumberInRange(0, MAX_MAGNITUDE) ?? DEFAULT_COSTS.public,
    },
    parties: partiesField
      .getEntries()
      .map(([name, party]) => readParty(name.getText(), party, issues, budget, requiresValues)),
  };
  partiesField.withErrorContext(() => new MediationDispute(scenario));
  return scenario;
}

function readPair(field: Field): [string, string] {
  const pair = field.getItems().map((item) => formatLiteral(item.parseText(parseLiteral)));
  return pair.length === 2
    ? [pair[0], pair[1]]
    : field.throwError(`expected two literals, got ${pair.length}`);
}

function readParty(
  name: string,
  field: Field,
  issues: readonly Issue[],
  budget: Budget,
  requiresValues: boolean,
): MediationParty {
  if (name.toLowerCase() === "mediator")
    field.throwError(`the party name "${name}" is reserved for the mediator; choose another name`);
  const fields = field.getRecord(["reservation", "values", "arguments", "knowledge"]);
  const values = issues.map(({ options }) => options.map(() => 0));
  const names = issues.map((issue) => issue.name);
  const utilityFields = [fields.reservation];
  if (requiresValues && fields.values === undefined) field.throwMissingKey("values");
  for (const [key, options] of fields.values?.getEntries() ?? []) {
    const issue = readIndex("issue", key, names);
    for (const [option, value] of options.getEntries()) {
      values[issue][readIndex("option", option, issues[issue].options)] = value.getNumberInRange(
        -MAX_MAGNITUDE,
        MAX_MAGNITUDE,
      );
      utilityFields.push(value);
    }
  }
  assertUnambiguousPoints(utilityFields);
  const stated = fields.arguments
    ?.getEntries()
    .map(([key, argument]) => readArgument(key.getText(), argument, budget));
  const knowledge = fields.knowledge && readStatements(fields.knowledge);
  const deduced =
    knowledge && fields.knowledge?.withErrorContext(() => deduceNamedArguments(name, knowledge, budget));
  return {
    name,
    reservation: fields.reservation?.getNumberInRange(-MAX_MAGNITUDE, MAX_MAGNITUDE) ?? 0,
    values,
    arguments: [...(stated ?? []), ...(deduced ?? [])],
  };
}

function readArgument(name: string, field: Field, budget: Budget): StatedArgument {
  const fields = field.getRecord(["beliefs", "inference", "conclusions"]);
  const argument = {
    name,
    beliefs: readStatements(fields.beliefs ?? field.throwMissingKey("beliefs")),
    inference: fields.inference?.getKeyword("inference", INFERENCES) ?? "MMP",
    conclusions: readStatements(fields.conclusions ?? field.throwMissingKey("conclusions")),
  };
  field.withErrorContext(() => checkArgument(argument, budget));
  return argument;
}

/** Reads one statement or a list of statements. */
function readStatements(field: Field): string[] {
  return (field.kind === "list" ? field.getItems() : [field]).map((item) =>
    formatRule(item.parseText(parseStatement)),
  );
}

function readIndex(kind: string, key: Field, knownNames: readonly string[]): number {
  const index = knownNames.indexOf(key.getText());
  return index >= 0 ? index : key.throwError(createUnknownNameError(kind, key.getText(), knownNames));
}
