import { LIMITS } from "../../../src/limits.ts";
import { Random } from "../../../src/random.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import type { AdditiveDefinition, Term } from "../../../src/utilities/additive.ts";
import { type AuthorityPartyDefinition, type AuthorityScenario, DEFAULT_MESSAGE_COST } from "./scenario.ts";
import { Society, type SocietyDefinition } from "./society.ts";

const BASE_COUNTS = { agents: 6, issues: 4, values: 5, claims: 3 };
/** The client's relation to its providers. The type "contractor" has two or three providers. */
const RELATION_TYPES = ["boss", "subordinate", "peer", "contractor"] as const;
/** The probability that a claim's grounds have lapsed and that the other side knows so. */
const LAPSE_PROBABILITY = 0.3;
/** The probability that the last issue is optional and only the client is aware of it. */
const OPTIONAL_ISSUE_PROBABILITY = 0.3;

/** Generates a hierarchy and a negotiation within it. The result is determined by `seed` and `scale`. */
export function generateOrganisation(seed: number, scale = 1): Omit<AuthorityScenario, "name"> {
  const random = new Random(seed, "organisation");
  const { society, names } = sampleSociety(random, BASE_COUNTS.agents * scale);
  const { attributes, profiles } = generateScenario({
    seed: `${seed}/organisation`,
    attributes: Math.min(LIMITS.attributes, BASE_COUNTS.issues * scale),
    values: BASE_COUNTS.values,
    opposition: random.nextUniform(0.7, 1),
  });
  const optionalIssue = random.next() < OPTIONAL_ISSUE_PROBABILITY ? attributes.at(-1) : undefined;
  const authorityGraph = new Society(society);
  const rules: string[] = [];
  const knownFacts = names.map((): AuthorityPartyDefinition["knows"][number][] => []);

  const parties = names.map((name, side): AuthorityPartyDefinition => {
    const { terms } = profiles[Math.min(side, 1)].utility as AdditiveDefinition;
    // Providers rank each issue's values identically, and differ in their issue weights.
    const weights = random.shuffle(terms.map(({ weight }) => weight));
    const otherSide = side === 0 ? 1 + random.nextInt(names.length - 1) : 0;
    const sources = [name, name, ...society.agents.filter((agent) => !names.includes(agent))];
    for (let claim = 0; claim < BASE_COUNTS.claims * scale; claim++) {
      const issue = random.nextInt(attributes.length);
      const reason = `reason${rules.length + 1}`;
      rules.push(`${attributes[issue].name} = v${findBestValue(terms[issue]) + 1} <- ${reason}`);
      knownFacts[side].push({ formula: reason, source: random.pick(sources) });
      if (random.next() >= LAPSE_PROBABILITY) continue;
      rules.push(`not ${reason} <- lapsed(${reason})`);
      knownFacts[otherSide].push({ formula: `lapsed(${reason})`, source: random.pick(society.agents) });
    }
    const formatAppealToDirector = (claimText: string, act: string): string =>
      `appeal(${name}, ${society.agents[0]}, ${claimText}, ${act}(you, ${name}, ...))`;
    const harm = authorityGraph.hasAuthorityOver(name, names[otherSide])
      ? random.nextUniform(0.15, 0.3)
      : random.nextUniform(0.02, 0.1);
    return {
      name,
      utility: {
        type: "additive",
        terms: terms.map((term, index) => ({ ...term, weight: weights[index], absent: 0.5 })),
      },
      reservation: random.nextUniform(0.15, 0.45),
      unawareOf: optionalIssue !== undefined && side > 0 ? [optionalIssue.name] : [],
      knows: knownFacts[side],
      precedents: [],
      threats: [
        {
          act: formatAppealToDirector("a_deadline_is_missed", "not accept"),
          cost: random.nextUniform(0.05, 0.15),
          effect: harm,
        },
      ],
      rewards: [
        {
          act: formatAppealToDirector("praise_is_due", "accept"),
          cost: random.nextUniform(0.03, 0.1),
          effect: random.nextUniform(0.05, 0.2),
        },
      ],
    };
  });
  const issues = attributes.map((issue) => (issue === optionalIssue ? { ...issue, optional: true } : issue));
  return { society, issues, rules, parties, messageCost: DEFAULT_MESSAGE_COST };
}

/** Samples a tree of managers under a director, and attaches the parties to the tree. */
function sampleSociety(random: Random, agentCount: number): { society: SocietyDefinition; names: string[] } {
  const relationType = random.pick(RELATION_TYPES);
  const providerCount = relationType === "contractor" ? 2 + random.nextInt(2) : 1;
  const providers = Array.from({ length: providerCount }, (_, index) =>
    providerCount > 1 ? `provider${index + 1}` : "provider",
  );
  const staff = Array.from({ length: agentCount - 1 - providerCount }, (_, index) =>
    index === 0 ? "director" : `manager${index}`,
  );
  const relations = staff
    .slice(1)
    .map((manager, index) => [staff[random.nextInt(index + 1)], manager, "boss"] as const);
  const sampleBossRelation = (agent: string) => [random.pick(staff), agent, "boss"] as const;
  const partyRelations = {
    boss: () => [sampleBossRelation("client"), ["client", "provider", "boss"] as const],
    subordinate: () => [sampleBossRelation("provider"), ["provider", "client", "boss"] as const],
    peer: () => [
      sampleBossRelation("client"),
      sampleBossRelation("provider"),
      ["client", "provider", "peer"] as const,
    ],
    contractor: () => [
      sampleBossRelation("client"),
      ...providers.map((name) => ["client", name, "contractor"] as const),
    ],
  }[relationType]();
  const names = ["client", ...providers];
  const society: SocietyDefinition = {
    agents: [...staff, ...names],
    roles: ["boss", "peer", "contractor"],
    power: ["boss", "contractor"],
    relations: [...relations, ...partyRelations],
    measure: "minimum",
  };
  return { society, names };
}

function findBestValue({ scores }: Term): number {
  return scores.reduce((best, pair) => (pair[1] > best[1] ? pair : best))[0];
}
