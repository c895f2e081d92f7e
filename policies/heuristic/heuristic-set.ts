import { createUnknownNameError } from "../../src/errors.ts";
import type { NegotiatorFactory } from "../../src/negotiators/negotiator.ts";
import type { Message } from "../../src/protocol/frame.ts";

export interface HeuristicEntry<View, Move extends Message> {
  readonly summary: string;
  readonly factory: NegotiatorFactory<View, Move>;
  /** Whether offers and acceptance depend on time alone, so that a best response can be computed. */
  readonly timeOnly?: boolean;
  /** Whether the agent draws its parameters for each session, which makes it an opponent and not a baseline. */
  readonly isRandomised?: boolean;
}

/** Creates a heuristic whose message depends on its view alone. */
export function createStatelessHeuristic<View, Move extends Message>(
  name: string,
  summary: string,
  respond: (view: View) => Move,
): HeuristicEntry<View, Move> {
  return { summary, factory: { name, create: (view) => ({ respond: () => respond(view), reset() {} }) } };
}

/** The named heuristics of one environment. */
export interface HeuristicSet<View, Move extends Message> {
  readonly entries: readonly HeuristicEntry<View, Move>[];
  /** Group names to member names. The first group is the default opponents. */
  readonly groups: Readonly<Record<string, readonly string[]>>;
  /** The default opponents of `train`. @defaultValue the first group */
  readonly trainingGroup?: string;
  /** `train` also scores against the first of these groups that has opponents that it did not train on. */
  readonly heldOutGroups?: readonly string[];
}

/** Returns the heuristic or the group called `name`. For an unknown name, the error may also suggest `extraNames`. */
export function resolveHeuristics<View, Move extends Message>(
  { entries, groups }: HeuristicSet<View, Move>,
  name: string,
  extraNames: readonly string[] = [],
): NegotiatorFactory<View, Move>[] {
  const factories = entries.map(({ factory }) => factory);
  return (Object.hasOwn(groups, name) ? groups[name] : [name]).map((entryName) => {
    const factory = factories.find((candidate) => candidate.name === entryName);
    if (factory !== undefined) return factory;
    throw createUnknownNameError("agent", entryName, [
      ...Object.keys(groups),
      ...factories.map((candidate) => candidate.name),
      ...extraNames,
    ]);
  });
}
