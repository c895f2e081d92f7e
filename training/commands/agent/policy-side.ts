// Decides whether a policy can play a side that another framework describes, under that framework's names.
import type { Policy } from "../../../policies/file/policy.ts";
import { formatValue, InputError } from "../../../src/errors.ts";
import type { Attribute } from "../../../src/outcomes/attribute.ts";
import { createScenarioRecord, type ScenarioRecord } from "../../setup/scenario-match.ts";
import { computeScenarioDigest } from "../../support/digest.ts";
import type { AgentSide } from "./agent-side.ts";

const GENERALIST_HINT = "or use a policy that was trained on several scenarios";

/**
 * Returns the index of `side` among the sides that `policy` was trained on.
 * @param party The side's index in the session, which decides between sides of the same name.
 * @throws InputError If `policy` is a specialist for another scenario, or has no side of that name.
 */
export function findPolicySide(
  policy: Policy,
  record: ScenarioRecord,
  side: AgentSide,
  party: number,
): number {
  const { sides } = policy.observation;
  if (sides.length === 0)
    return policy.seats.some((seat) => seat.side === party) ? party : policy.seats[0].side;
  assertTrainedScenario(record, side);
  const { name } = side.preferences;
  const profileDigest = side.scenario.profiles.map(computeScenarioDigest)[0];
  const criteria = [
    (index: number): boolean =>
      profileDigest !== undefined && record.profileDigests?.[index] === profileDigest,
    (index: number): boolean => sides[index] === name,
    (index: number): boolean => simplifyName(sides[index]) === simplifyName(name),
    (index: number): boolean => listUnprefixedNames(name).includes(simplifyName(sides[index])),
  ];
  for (const isMatch of criteria) {
    const matches = [...sides.keys()].filter(isMatch);
    if (matches.length > 0) return matches.includes(party) ? party : matches[0];
  }
  throw new InputError(
    `the policy plays the sides ${sides.map(formatValue).join(" and ")}, got a profile named ${formatValue(name)}; give the profile its side's name, ${GENERALIST_HINT}`,
  );
}

/** Accepts the same outcome space or the same name, since other formats have no fixed or optional attributes. */
function assertTrainedScenario(
  { scenarios: [trainedName], spaceDigest }: ScenarioRecord,
  { scenario }: AgentSide,
): void {
  // NegMAS appends the index of a rotation of the sides.
  const names = [scenario.name, scenario.name.replace(/-\d$/, "")].map(simplifyName);
  if (names.includes(simplifyName(trainedName))) return;
  const digests = [scenario.attributes, scenario.attributes.map(restoreBoolean)].map(
    (attributes) => createScenarioRecord([{ ...scenario, attributes } as typeof scenario]).spaceDigest,
  );
  if (digests.includes(spaceDigest)) return;
  throw new InputError(
    `the policy was trained on ${formatValue(trainedName)} alone, and scenario ${formatValue(scenario.name)} has another name and outcome space; train a policy on it, ${GENERALIST_HINT}`,
  );
}

function restoreBoolean(attribute: Attribute): Attribute {
  const isBoolean = attribute.type === "choice" && attribute.choices.toSorted().join() === "false,true";
  return isBoolean ? { name: attribute.name, type: "boolean" } : attribute;
}

/** Removes what a conversion changes: the directory, the extension, case and punctuation. */
function simplifyName(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/^.*[\\/]|\.(xml|json|ya?ml)$/g, "")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Lists `name` without one, two or more leading indices, which NegMAS adds as in `0_buyer`. */
function listUnprefixedNames(name: string): string[] {
  const unprefixed = name.replace(/^\d+[-_]/, "");
  return unprefixed === name ? [] : [simplifyName(unprefixed), ...listUnprefixedNames(unprefixed)];
}
