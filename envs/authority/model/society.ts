import {
  assertIntegerInRange,
  createUnknownNameError,
  formatValue,
  InputError,
} from "../../../src/errors.ts";

export const MAX_AGENT_COUNT = 1_000;

/** Whether a set of agents has the authority of its weakest member or of its strongest. */
export const AUTHORITY_MEASURES = ["minimum", "maximum"] as const;
export type AuthorityMeasure = (typeof AUTHORITY_MEASURES)[number];

export interface SocietyDefinition {
  readonly agents: readonly string[];
  readonly roles: readonly string[];
  /** The roles that carry authority. */
  readonly power: readonly string[];
  /** The role of `agent` towards `other`: `["dd", "sd", "boss"]` makes dd the boss of sd. */
  readonly relations: readonly (readonly [agent: string, other: string, role: string])[];
  readonly measure: AuthorityMeasure;
}

/** The agents and roles of a dialogical framework (Definition 1), and their authority graph (Definition 4). */
export class Society {
  readonly agents: readonly string[];
  private readonly measure: AuthorityMeasure;
  /** By agent, its direct and indirect subordinates. */
  private readonly subordinates = new Map<string, Set<string>>();

  constructor({ agents, roles, power, relations, measure }: SocietyDefinition) {
    assertIntegerInRange("the number of agents", agents.length, 2, MAX_AGENT_COUNT);
    this.agents = agents;
    this.measure = measure;
    const directSubordinates = new Map<string, string[]>();
    for (const agent of agents) {
      if (directSubordinates.has(agent))
        throw new InputError(`the agent ${formatValue(agent)} is listed twice`);
      directSubordinates.set(agent, []);
    }
    for (const role of power) parseKnownName("role", role, roles);
    for (const [agent, other, role] of relations) {
      for (const name of [agent, other]) this.validateAgent(name);
      if (power.includes(parseKnownName("role", role, roles))) directSubordinates.get(agent)?.push(other);
    }
    for (const agent of agents) this.collectSubordinates(agent, directSubordinates, []);
  }

  validateAgent(name: string): void {
    if (!this.subordinates.has(name)) parseKnownName("agent", name, this.agents);
  }

  /** Returns whether (`agent`, `other`) is an edge of the authority graph. */
  hasAuthorityOver(agent: string, other: string): boolean {
    return this.subordinates.get(agent)?.has(other) === true;
  }

  /** Returns whether the agents `lower` have less authority than the agents `higher` (the paper's A ⊏ B). */
  isOutranked(lower: readonly string[], higher: readonly string[]): boolean {
    return this.measure === "minimum"
      ? higher.every((high) => lower.some((low) => this.hasAuthorityOver(high, low)))
      : lower.every((low) => higher.some((high) => this.hasAuthorityOver(high, low)));
  }

  /** Computes a sort key that increases with authority. Sets that `isOutranked` cannot compare also get a key. */
  computeAuthorityRank(agents: readonly string[]): number {
    const subordinateCounts = agents.map((agent) => this.subordinates.get(agent)?.size ?? 0);
    return this.measure === "minimum" ? Math.min(...subordinateCounts) : Math.max(...subordinateCounts);
  }

  /** @param ancestors The path of superiors from the root of the search to `agent`. */
  private collectSubordinates(
    agent: string,
    directSubordinates: ReadonlyMap<string, string[]>,
    ancestors: string[],
  ): Set<string> {
    const cached = this.subordinates.get(agent);
    if (cached !== undefined) return cached;
    if (ancestors.includes(agent)) {
      const cycle = [...ancestors.slice(ancestors.indexOf(agent)), agent];
      throw new InputError(`the authority graph has a cycle: ${cycle.join(" over ")}`);
    }
    const descendants = new Set<string>();
    ancestors.push(agent);
    for (const other of directSubordinates.get(agent) ?? []) {
      if (descendants.has(other)) continue;
      descendants.add(other);
      for (const descendant of this.collectSubordinates(other, directSubordinates, ancestors))
        descendants.add(descendant);
    }
    ancestors.pop();
    this.subordinates.set(agent, descendants);
    return descendants;
  }
}

/** Returns `name` if `names` contains it, and throws an `InputError` otherwise. */
export function parseKnownName<Name extends string>(
  kind: string,
  name: string,
  names: readonly Name[],
): Name {
  const found = names.find((candidate) => candidate === name);
  if (found === undefined) throw createUnknownNameError(kind, name, names);
  return found;
}
