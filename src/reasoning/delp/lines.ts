import { isSubset } from "../logic/sets.ts";
import type { Defeat, Defeater } from "./dialectic.ts";
import type { Argument, StrictKnowledge } from "./strict-knowledge.ts";

/** A linked list, from the last argument backwards. Each argument defeats the `previous` one. */
export interface ArgumentationLine {
  readonly argument: Argument;
  readonly defeat?: Defeat;
  readonly previous?: ArgumentationLine;
}

export type Fallacy = "double-blocking" | "circular" | "contradictory";

/**
 * Returns why a defeater of the last argument may not extend `line`, or `undefined` if the result is acceptable.
 * An acceptable line is finite, because no argument can occur twice.
 */
export function findFallacy(
  line: ArgumentationLine,
  { argument, defeat }: Defeater,
  knowledge: StrictKnowledge,
): Fallacy | undefined {
  if (defeat === "blocking" && line.defeat === "blocking") return "double-blocking";
  for (let earlier: ArgumentationLine | undefined = line; earlier; earlier = earlier.previous) {
    knowledge.budget.consumeSteps(1);
    if (isSubset(argument.rules, earlier.argument.rules)) return "circular";
  }
  if (line.previous === undefined) return undefined;
  const sideDerivation = knowledge.deriveWithRules(argument.rules);
  for (
    let sameSideLine: ArgumentationLine | undefined = line.previous;
    sameSideLine;
    sameSideLine = sameSideLine.previous?.previous
  )
    sideDerivation.addRules(sameSideLine.argument.rules);
  return sideDerivation.consistent ? undefined : "contradictory";
}
