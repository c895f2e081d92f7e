import { createUnknownNameError, formatValue } from "../../../src/errors.ts";
import { assertUnambiguousPoints } from "../../../src/parsing/ambiguous-points.ts";
import type { Field } from "../../../src/parsing/field.ts";
import { parseField } from "../../../src/parsing/parse-field.ts";
import { getFileStem, type SourceFile } from "../../../src/parsing/source-file.ts";
import { Language } from "./language.ts";
import { compileParty } from "./party.ts";
import {
  type AgentStateDefinition,
  type BarterParty,
  type BarterScenario,
  DEFAULT_ROUND_COST,
  type Plan,
} from "./scenario.ts";

const MAX_COST = 1e12;
const PLAN_KEYS = ["needs", "achieves", "cost"] as const;

/** Reads the YAML or JSON format that docs/barter.md describes. */
export function readBarterScenario(file: SourceFile): BarterScenario {
  const root = parseField(file);
  const fields = root.getRecord(["name", "description", "costs", "plans", "round-cost", "parties"]);
  const costs = readNamedEntries(fields.costs ?? root.throwMissingKey("costs"), readCost);
  const plans = fields.plans ? readNamedEntries(fields.plans, (plan) => readPlan(plan, costs)) : {};
  const costFields = [
    ...(fields.costs?.getEntries() ?? []).map(([, cost]) => cost),
    ...(fields.plans?.getEntries() ?? []).map(([, plan]) => plan.getRecord(PLAN_KEYS).cost),
  ];
  // `round-cost` is on a smaller scale, so its decimal point does not disambiguate the other costs.
  assertUnambiguousPoints(costFields);
  assertUnambiguousPoints([...costFields, fields["round-cost"]]);
  const language = root.withErrorContext(() => new Language({ costs, plans }));
  const parties = fields.parties ?? root.throwMissingKey("parties");
  const sides = parties.getEntries();
  if (sides.length !== 2) parties.throwError(`expected 2 parties, got ${sides.length}`);
  return {
    name: fields.name?.getText() ?? getFileStem(file.name),
    costs,
    plans,
    roundCost: fields["round-cost"] ? readCost(fields["round-cost"]) : DEFAULT_ROUND_COST,
    parties: sides.map(([name, party]) => readParty(name.getText(), party, language)),
  };
}

function readNamedEntries<Value>(field: Field, read: (value: Field) => Value): Record<string, Value> {
  return Object.fromEntries(
    field.getEntries().map(([key, value]) => {
      // Parsed as a plain name, `~nail` would hide contradictory plans.
      if (/^[~¬]/.test(key.getText()))
        key.throwError(`${formatValue(key.getText())} is a negation, which barter does not support`);
      return [key.getText(), read(value)];
    }),
  );
}

function readCost(field: Field): number {
  return field.getNumberInRange(0, MAX_COST);
}

/** Reads a list of names or a single name. A missing or null field is an empty list. */
function readNames(field: Field | undefined, readName: (name: Field) => string): string[] {
  if (field === undefined || field.value === null) return [];
  return (field.kind === "scalar" ? [field] : field.getItems()).map(readName);
}

function readPlan(field: Field, costs: Readonly<Record<string, number>>): Plan {
  const { needs, achieves, cost } = field.getRecord(PLAN_KEYS);
  const readAtom = (name: Field): string =>
    Object.hasOwn(costs, name.getText())
      ? name.getText()
      : name.throwError(createUnknownNameError("object or goal", name.getText(), Object.keys(costs)));
  // As in a rule's body, `true` is no condition, unless it is declared as an object or goal.
  const readNeed = (name: Field): string =>
    name.value === true && !Object.hasOwn(costs, name.getText()) ? "" : readAtom(name);
  return {
    needs: readNames(needs ?? field.throwMissingKey("needs"), readNeed).filter((name) => name !== ""),
    achieves: readAtom(achieves ?? field.throwMissingKey("achieves")),
    cost: readCost(cost ?? field.throwMissingKey("cost")),
  };
}

function readParty(name: string, field: Field, language: Language): BarterParty {
  const { believes, ...stateFields } = field.getRecord(["resources", "goals", "believes"]);
  const party = {
    name,
    ...readAgentState(stateFields, language),
    believes: readAgentState(believes?.getRecord(["resources", "goals"]) ?? {}, language),
  };
  field.withErrorContext(() => compileParty(language, party));
  return party;
}

function readAgentState(
  { resources, goals }: Partial<Record<keyof AgentStateDefinition, Field>>,
  language: Language,
): AgentStateDefinition {
  const createNameReader = (kind: "getItemIndices" | "getAtomIndices") => (field: Field) => {
    const name = field.getText();
    field.withErrorContext(() => language[kind]([name]));
    return name;
  };
  return {
    resources: readNames(resources, createNameReader("getItemIndices")),
    goals: readNames(goals, createNameReader("getAtomIndices")),
  };
}
