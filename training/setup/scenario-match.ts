// Compares scenarios with a policy's training scenarios.
import type { AnyScenario } from "../../envs/core/definition.ts";
import type { Provenance } from "../../policies/file/policy.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import type { Attribute } from "../../src/outcomes/attribute.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { computeScenarioDigest, hashContent } from "../support/digest.ts";
import { isPretrainedName } from "./pretrained.ts";

/** The names and digests of a policy's training scenarios. */
export type ScenarioRecord = Pick<Provenance, "scenarios" | "digests" | "spaceDigest" | "profileDigests">;

/** Creates the record of a policy's training scenarios. */
export function createScenarioRecord(scenarios: readonly AnyScenario[]): ScenarioRecord {
  const [first] = scenarios;
  return {
    scenarios: scenarios.map(({ name }) => name),
    digests: scenarios.map(computeScenarioDigest),
    ...(scenarios.length === 1 &&
      hasOutcomeSpace(first) && {
        spaceDigest: computeSpaceDigest(first.attributes),
        profileDigests: first.profiles.map(computeScenarioDigest),
      }),
  };
}

/** Returns `scenario` in both profile orders, which are equivalent because a policy identifies sides by name. */
export function listProfileOrders<ScenarioType extends AnyScenario>(scenario: ScenarioType): ScenarioType[] {
  return hasOutcomeSpace(scenario)
    ? [scenario, { ...scenario, profiles: scenario.profiles.toReversed() }]
    : [scenario];
}

/**
 * Compares `scenarios` with the training scenarios in `record`.
 * @param policyName The policy's name in messages.
 * @param isPartial Whether the scenarios contain only one side, which no full-scenario digest can match.
 * @returns A warning for each kind of mismatch.
 * @throws InputError If the policy was trained on one scenario, and another outcome space is given.
 */
export function checkScenarioMatch(
  policyName: string,
  record: ScenarioRecord,
  scenarios: readonly AnyScenario[],
  isPartial = false,
): string[] {
  if (record.scenarios.length === 1) {
    for (const scenario of scenarios)
      if (!matchesRecord(record, scenario, isPartial)) assertSameOutcomeSpace(policyName, record, scenario);
  }
  return getMismatchWarnings(policyName, record, scenarios, isPartial);
}

/** Returns the warnings of `checkScenarioMatch`, and never throws. */
export function getMismatchWarnings(
  policyName: string,
  record: ScenarioRecord,
  scenarios: readonly AnyScenario[],
  isPartial = false,
): string[] {
  // A bundled policy is meant for scenarios that it was not trained on.
  if (isPretrainedName(policyName)) return [];
  const mismatched = scenarios.filter((scenario) => !matchesRecord(record, scenario, isPartial));
  const warnings = mismatched
    .filter(({ name }) => record.scenarios.includes(name))
    .map(({ name }) => `${policyName} was trained on another version of ${formatValue(name)}`);
  if (record.scenarios.length !== 1) return warnings;
  const [trainedName] = record.scenarios;
  const other = mismatched.find(({ name }) => name !== trainedName);
  if (other === undefined) return warnings;
  return [
    ...warnings,
    `${policyName} was trained on ${formatValue(trainedName)} alone, not on ${formatValue(other.name)}`,
  ];
}

/** Tests whether `scenario`, or another version of it, is among the training scenarios in `record`. */
export function isTrainingScenario(record: ScenarioRecord, scenario: AnyScenario): boolean {
  return record.scenarios.includes(scenario.name) || matchesRecord(record, scenario, false);
}

function matchesRecord(record: ScenarioRecord, scenario: AnyScenario, isPartial: boolean): boolean {
  const { scenarios: names, digests, spaceDigest, profileDigests } = record;
  const isOneSided = hasOutcomeSpace(scenario) && scenario.profiles.length === 1;
  if (isOneSided && profileDigests !== undefined) {
    return (
      computeSpaceDigest(scenario.attributes) === spaceDigest &&
      profileDigests.includes(computeScenarioDigest(scenario.profiles[0]))
    );
  }
  if (isOneSided || isPartial || digests === undefined) return names.includes(scenario.name);
  // A digest includes the name, which may have changed or gained a numeric suffix as a duplicate.
  const candidates =
    names.length === 1 ? names : (indexRecord(record).namesByStem.get(getNameStem(scenario.name)) ?? []);
  return listProfileOrders(scenario).some((ordered) =>
    candidates.some((name) => indexRecord(record).digests.has(computeScenarioDigest({ ...ordered, name }))),
  );
}

const indexByRecord = new WeakMap<
  ScenarioRecord,
  { namesByStem: Map<string, string[]>; digests: Set<string> }
>();

/** Indexes a record once, because it and the scenarios to compare can each number 10,000. */
function indexRecord(record: ScenarioRecord): { namesByStem: Map<string, string[]>; digests: Set<string> } {
  return indexByRecord.getOrInsertComputed(record, ({ scenarios, digests }) => ({
    namesByStem: Map.groupBy(scenarios, getNameStem),
    digests: new Set(digests),
  }));
}

function getNameStem(name: string): string {
  return name.replace(/ \(\d+\)$/, "");
}

function assertSameOutcomeSpace(policyName: string, record: ScenarioRecord, scenario: AnyScenario): void {
  if (!hasOutcomeSpace(scenario)) return;
  const [trainedName] = record.scenarios;
  const context = `${policyName} was trained on ${formatValue(trainedName)} alone`;
  const remedy = `train a policy on ${formatValue(scenario.name)}`;
  if (record.spaceDigest === undefined) {
    if (scenario.name === trainedName) return;
    throw new InputError(
      `${context}, and scenario ${formatValue(scenario.name)} has another name and content; ${remedy} or, if its attributes are the same, name it ${formatValue(trainedName)}`,
    );
  }
  if (record.spaceDigest === computeSpaceDigest(scenario.attributes)) return;
  throw new InputError(
    `${context}, and the given scenario ${formatValue(scenario.name)} has another outcome space (attributes or their values differ); ${remedy}`,
  );
}

function hasOutcomeSpace(scenario: AnyScenario): scenario is Scenario {
  return "attributes" in scenario && "profiles" in scenario;
}

/** Ignores the order of attributes and choices, and whether a default is written out. */
function computeSpaceDigest(attributes: readonly Attribute[]): string {
  const descriptions = attributes.map((attribute) => {
    const { name, type, value, optional = false } = attribute;
    return JSON.stringify([name, type, value, optional, describeValues(attribute)]).normalize();
  });
  return hashContent(descriptions.sort().join());
}

function describeValues(attribute: Attribute): unknown {
  if (attribute.type === "boolean") return null;
  if (attribute.type === "choice") return attribute.choices.map((choice) => choice.normalize()).sort();
  const { type, min, max, step = type === "integer" ? 1 : null } = attribute;
  return [min, max, step];
}
