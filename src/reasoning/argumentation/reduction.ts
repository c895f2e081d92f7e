import type { AttackGraph } from "./framework.ts";
import { computeGroundedLabels } from "./grounded.ts";
import type { Semantics } from "./semantics.ts";

/** Returns, without search, the arguments in every extension (`settled`) and those that need search. */
export function partitionArguments(
  graph: AttackGraph,
  semantics: Semantics,
): { settled: number[]; undecided: number[] } {
  const allArguments = [...graph.attackers.keys()];
  if (semantics === "conflict-free" || semantics === "admissible")
    return { settled: [], undecided: allArguments };
  const labels = computeGroundedLabels(graph);
  return {
    settled: allArguments.filter((argument) => labels[argument] === "in"),
    undecided:
      semantics === "grounded" ? [] : allArguments.filter((argument) => labels[argument] === "undecided"),
  };
}
