import type { BeliefBase, Items } from "./items.ts";
import type { Language } from "./language.ts";
import type { AgentState } from "./party.ts";

/**
 * A minimal set of items that achieves an agent's goals, split into owned (`uses`) and missing (`asks`) items.
 * A support yields one proposal for each subset of the agent's remaining resources.
 */
export interface GoalSupport {
  /** An element of `Language.getKernels`. Its object identity identifies the support across turns. */
  readonly kernel: Items;
  readonly uses: Items;
  readonly asks: Items;
}

/** A proposal: a goal support and the items offered with it. */
export interface CandidateProposal {
  readonly support: GoalSupport;
  readonly offers: Items;
}

/** Computes every goal support of an agent, including those with unknown plans. The result can be cached. */
export function computeGoalSupports(language: Language, { resources, goals }: AgentState): GoalSupport[] {
  return language.getKernels(goals).map((kernel) => splitKernel(kernel, resources));
}

/**
 * Implements the paper's Gen (Definition 15) on the result of `computeGoalSupports`.
 * An agent may ask for any object or goal, but only for the plans in `opponentResources`.
 */
export function generateSupports(
  language: Language,
  supports: readonly GoalSupport[],
  opponentResources: BeliefBase,
): GoalSupport[] {
  return supports.filter(({ asks }) =>
    asks.every((item) => opponentResources[item] === 1 || !language.isPlan(item)),
  );
}

function splitKernel(kernel: Items, resources: BeliefBase): GoalSupport {
  const uses: number[] = [];
  const asks: number[] = [];
  for (const item of kernel) (resources[item] === 1 ? uses : asks).push(item);
  return { kernel, uses, asks };
}
