import type { Budget } from "../logic/budget.ts";
import type { AttackGraph } from "./framework.ts";

const IN = 0;
const OPEN = 1;
/** Excluded by a branching decision. */
const EXCLUDED = 2;
/** Attacks the set, and is not yet attacked by the set. */
const THREAT = 3;
/** Attacked by the set, or absent. */
const OUT = 4;

/**
 * Finds the extensions of the subgraph on `subset`, synchronously and without the SAT solver. The protocol engine
 * cannot await, and its queries are too small and frequent to pay for a solver's setup.
 * Under preferred semantics the result has every preferred extension, and may also have smaller complete ones.
 * Those change neither credulous acceptance nor the largest extension, and filtering them would cost more.
 */
export function findExtensionsByBacktracking(
  graph: AttackGraph,
  subset: readonly number[],
  semantics: "grounded" | "preferred" | "stable",
  budget: Budget,
): number[][] {
  const extensions: number[][] = [];
  const initialLabels = new Array<number>(graph.attackers.length).fill(OUT);
  for (const argument of subset)
    initialLabels[argument] = graph.attackers[argument].includes(argument) ? EXCLUDED : OPEN;
  const pending = [initialLabels];
  for (let labels = pending.pop(); labels !== undefined; labels = pending.pop()) {
    if (!propagateLabels(graph, subset, labels, budget)) continue;
    const branchArgument = semantics === "grounded" ? -1 : findOpenArgument(subset, labels);
    if (branchArgument >= 0) {
      const labelsWithout = labels.slice();
      labelsWithout[branchArgument] = EXCLUDED;
      includeArgument(graph, labels, branchArgument);
      pending.push(labelsWithout, labels);
    } else if (semantics !== "stable" || !labels.includes(EXCLUDED)) {
      extensions.push(subset.filter((argument) => labels[argument] === IN));
    }
  }
  return extensions;
}

function findOpenArgument(subset: readonly number[], labels: readonly number[]): number {
  for (const argument of subset) if (labels[argument] === OPEN) return argument;
  return -1;
}

function includeArgument({ attackers, targets }: AttackGraph, labels: number[], argument: number): void {
  labels[argument] = IN;
  for (const attacker of attackers[argument]) if (labels[attacker] !== OUT) labels[attacker] = THREAT;
  for (const target of targets[argument]) labels[target] = OUT;
}

/** Includes every argument that the set defends. Returns false if the set cannot become admissible and maximal. */
function propagateLabels(
  graph: AttackGraph,
  subset: readonly number[],
  labels: number[],
  budget: Budget,
): boolean {
  for (let changed = true; changed;) {
    changed = false;
    let stepCount = labels.length;
    for (const argument of subset) {
      const label = labels[argument];
      if (label === IN || label === OUT) continue;
      const attackers = graph.attackers[argument];
      let minAttackerLabel = OUT;
      for (let index = 0; index < attackers.length && minAttackerLabel > OPEN; index++, stepCount++) {
        if (labels[attackers[index]] < minAttackerLabel) minAttackerLabel = labels[attackers[index]];
      }
      if (minAttackerLabel === OPEN) continue;
      if (label === THREAT || (label === EXCLUDED && canJoinSet(graph, labels, argument))) return false;
      if (label === OPEN && minAttackerLabel >= THREAT) {
        includeArgument(graph, labels, argument);
        changed = true;
      }
    }
    budget.consumeSteps(stepCount);
  }
  return true;
}

/** Whether `argument`, which has no open attacker, counter-attacks each of its excluded attackers. */
function canJoinSet(
  { attackers, targets }: AttackGraph,
  labels: readonly number[],
  argument: number,
): boolean {
  return attackers[argument].every(
    (attacker) =>
      labels[attacker] !== EXCLUDED || (attacker !== argument && targets[argument].includes(attacker)),
  );
}
