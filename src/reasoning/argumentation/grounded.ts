import type { AttackGraph } from "./framework.ts";

export type GroundedLabel = "in" | "out" | "undecided";

/** Computes the grounded labelling in linear time. Every complete extension agrees with its "in" and "out". */
export function computeGroundedLabels({ attackers, targets }: AttackGraph): GroundedLabel[] {
  const labels = attackers.map((): GroundedLabel => "undecided");
  const attackerCounts = attackers.map(({ length }) => length);
  const acceptedQueue = [...attackerCounts.keys()].filter((argument) => attackerCounts[argument] === 0);
  for (const argument of acceptedQueue) {
    labels[argument] = "in";
    for (const defeated of targets[argument]) {
      if (labels[defeated] === "out") continue;
      labels[defeated] = "out";
      for (const target of targets[defeated]) if (--attackerCounts[target] === 0) acceptedQueue.push(target);
    }
  }
  return labels;
}
