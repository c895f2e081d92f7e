/** A goal that an agent has from day `from` to day `until`, inclusive. */
export interface Desire {
  readonly name: string;
  /** In units of a deal's utility. */
  readonly worth: number;
  readonly from: number;
  readonly until: number;
}

/** An agent's actual or believed desires and abilities. */
export interface AgentTraits {
  readonly desires: readonly Desire[];
  /** Names of the services and actions that the agent can perform. */
  readonly abilities: readonly string[];
}

/** Beliefs about this name apply to every agent without an entry of its own. */
export const ANYONE = "anyone";

export interface Belief extends AgentTraits {
  readonly about: string;
}

export interface BdiAgentSpec extends AgentTraits {
  readonly name: string;
  readonly beliefs: readonly Belief[];
  /** The actions to negotiate for, one per day, repeated cyclically. */
  readonly intentions: readonly string[];
}

/** An action that satisfies or thwarts another agent's desires. */
export interface AgentAction {
  readonly name: string;
  /** The cost of performing the action, or of withholding it to enforce a threat. */
  readonly cost: number;
  readonly satisfies: readonly string[];
  readonly thwarts: readonly string[];
}
