import { findExtensionsByBacktracking } from "../../../src/reasoning/argumentation/backtracking.ts";
import { findComponents } from "../../../src/reasoning/argumentation/framework.ts";
import type { Budget } from "../../../src/reasoning/logic/budget.ts";
import type { Agenda, Deal, Term } from "./agenda.ts";
import type { MediationDispute } from "./dispute.ts";
import { MAX_PARTIES } from "./scenario.ts";

/** The properties of an extension that the mediator uses. */
export interface ExtensionSummary {
  /** The ids of the arguments. */
  readonly ids: readonly number[];
  /** The number of arguments. */
  readonly size: number;
  /** At most one per issue, because terms on the same issue rebut each other. */
  readonly terms: readonly Term[];
  /** Bit p is set if the extension has an argument of party p. */
  readonly owners: number;
}

export interface FrameworkSummary {
  /** Ids of the arguments in at least one extension. May contain duplicates. */
  readonly accepted: readonly number[];
  /** Contains the largest extension for each combination of terms and owners, and possibly smaller ones. */
  readonly summaries: readonly ExtensionSummary[];
}

/** Up to this many arguments, enumerating the few hundred extensions is faster than finding components. */
const MAX_UNSPLIT_ARGUMENTS = 16;
/** The cost of joining two summaries, in budget steps. */
const JOIN_STEPS = 50;

/** Summarizes the extensions of `argumentIds` per connected component, to avoid enumerating their product. */
export function summarizeFramework(
  dispute: MediationDispute,
  argumentIds: readonly number[],
  budget: Budget,
): FrameworkSummary {
  const { graph, semantics } = dispute;
  const accepted: number[] = [];
  let summaries: ExtensionSummary[] | undefined;
  for (const component of argumentIds.length <= MAX_UNSPLIT_ARGUMENTS
    ? [argumentIds]
    : findComponents(graph, argumentIds)) {
    const extensions = findExtensionsByBacktracking(graph, component, semantics, budget);
    if (extensions.length === 0) return { accepted: [], summaries: [] };
    for (const ids of extensions) for (const id of ids) accepted.push(id);
    const componentSummaries = extensions.map((ids) => summarizeExtension(dispute, ids));
    summaries =
      summaries === undefined ? componentSummaries : joinSummaries(summaries, componentSummaries, budget);
  }
  return { accepted, summaries: summaries ?? [] };
}

/** Returns the size, terms and owners of the set of arguments `ids`. */
export function summarizeExtension(dispute: MediationDispute, ids: readonly number[]): ExtensionSummary {
  const terms: Term[] = [];
  let owners = 0;
  for (const id of ids) {
    const argument = dispute.arguments[id];
    owners |= 1 << argument.owner;
    for (const term of argument.terms) if (!terms.includes(term)) terms.push(term);
  }
  return { ids, size: ids.length, terms, owners };
}

/**
 * Selects the largest extension that has a term on the topic and an argument from every participant.
 * Ties go to the deal with the lowest `id`. @param participants Bit p is set if party p takes part.
 */
export function selectExtension(
  agenda: Agenda,
  summaries: readonly ExtensionSummary[],
  participants: number,
): { deal: Deal; summary: ExtensionSummary } | undefined {
  let best: { deal: Deal; summary: ExtensionSummary } | undefined;
  for (const summary of summaries) {
    const { size, terms, owners } = summary;
    if (size < (best?.summary.size ?? 0) || (owners & participants) !== participants) continue;
    const deal = agenda.findDeal(terms);
    if (deal === undefined || (size === best?.summary.size && best.deal.id < deal.id)) continue;
    best = { deal, summary };
  }
  return best;
}

function joinSummaries(
  leftSummaries: readonly ExtensionSummary[],
  rightSummaries: readonly ExtensionSummary[],
  budget: Budget,
): ExtensionSummary[] {
  budget.consumeSteps(JOIN_STEPS * leftSummaries.length * rightSummaries.length);
  const largestByKey = new Map<number, ExtensionSummary>();
  for (const left of leftSummaries) {
    for (const right of rightSummaries) {
      const size = left.size + right.size;
      const terms = left.terms.concat(right.terms.filter((term) => !left.terms.includes(term)));
      const owners = left.owners | right.owners;
      // The weights identify a set of terms, except for the topic's first option, whose weight is 0.
      const key =
        terms.reduce((sum, term) => sum + 2 * term.weight + Number(term.issue === 0), 0) * 2 ** MAX_PARTIES +
        owners;
      if (size > (largestByKey.get(key)?.size ?? -1))
        largestByKey.set(key, { ids: left.ids.concat(right.ids), size, terms, owners });
    }
  }
  return [...largestByKey.values()];
}
