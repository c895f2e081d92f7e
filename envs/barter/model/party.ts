import { InputError } from "../../../src/errors.ts";
import { type BeliefBase, createBase, type Items } from "./items.ts";
import type { Language } from "./language.ts";
import type { AgentStateDefinition, BarterParty } from "./scenario.ts";

/** An agent's resources and goals, actual or as believed by the opponent. */
export interface AgentState {
  readonly resources: BeliefBase;
  readonly goals: Items;
}

/** A party's own state, and its initial beliefs about the opponent. */
export interface CompiledBarterParty extends AgentState {
  readonly believes: AgentState;
}

/** Converts a party's names to indices. @throws InputError if the party has no goal to negotiate for. */
export function compileParty(language: Language, party: Omit<BarterParty, "name">): CompiledBarterParty {
  const { resources, goals } = compileAgentState(language, party);
  if (language.sumCosts(goals) <= 0)
    throw new InputError(`goals must have a total cost above 0, got ${language.formatItems(goals)}`);
  if (language.entailsGoals((item) => resources[item] === 1, goals))
    throw new InputError(
      `resources already achieve goals ${language.formatItems(goals)}; expected an unmet goal`,
    );
  return { resources, goals, believes: compileAgentState(language, party.believes) };
}

/** Converts the names of an agent's resources and goals to indices. */
export function compileAgentState(language: Language, definition: AgentStateDefinition): AgentState {
  const goals = language.getAtomIndices(definition.goals);
  // Throws for an oversized kernel search now, rather than during a dialogue.
  language.getKernels(goals);
  return { resources: createBase(language.getItemIndices(definition.resources), language.size), goals };
}
