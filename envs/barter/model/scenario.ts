/** The knowledge of how to achieve an object or a goal. Giving a plan copies it. */
export interface Plan {
  readonly needs: readonly string[];
  readonly achieves: string;
  readonly cost: number;
}

/** An agent's resources and goals, by name. */
export interface AgentStateDefinition {
  /** Objects and plans. */
  readonly resources: readonly string[];
  /** A conjunction: the agent needs all of them. */
  readonly goals: readonly string[];
}

export interface BarterParty extends AgentStateDefinition {
  readonly name: string;
  /** The initial beliefs about the opponent. */
  readonly believes: AgentStateDefinition;
}

export interface BarterScenario {
  readonly name: string;
  /** The cost of every object and goal. A goal's cost is also the payoff for achieving that goal. */
  readonly costs: Readonly<Record<string, number>>;
  readonly plans: Readonly<Record<string, Plan>>;
  /** Subtracted from both parties' payoffs in each round. */
  readonly roundCost: number;
  readonly parties: readonly BarterParty[];
}

export const DEFAULT_ROUND_COST = 0.1;
