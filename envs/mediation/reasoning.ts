// The mediator, on plain data.
import * as z from "zod/mini";
import { withErrorContext } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { Budget } from "../../src/reasoning/logic/budget.ts";
import { type Deal, formatDeal } from "./model/agenda.ts";
import { MediationDispute, REBUTTAL, UNDERCUT } from "./model/dispute.ts";
import { type ExtensionSummary, selectExtension, summarizeFramework } from "./model/extension-summary.ts";
import { deduceNamedArguments } from "./model/inference.ts";
import type { AgreedSemantics, Inference, Issue, StatedArgument } from "./model/scenario.ts";
import { ARGUMENT_SCHEMA, DISPUTE_FIELDS } from "./plain-data.ts";

/** What the parties give the mediator. A `mediation` scenario is a dispute too. */
export interface Dispute {
  /** Every deal has a term on the first issue, and at most one on each other. */
  readonly issues: readonly Issue[];
  /** Pairs of literals that contradict each other, in addition to negations and the options of one issue. */
  readonly contraries?: readonly (readonly [string, string])[];
  /** @defaultValue "preferred" */
  readonly semantics?: AgreedSemantics;
  readonly parties: readonly {
    readonly name: string;
    /** `inference` defaults to "MMP". */
    readonly arguments?: readonly (Omit<StatedArgument, "inference"> & { readonly inference?: Inference })[];
    /** Facts and strict rules, which give every deductive argument in them. */
    readonly knowledge?: readonly string[];
  }[];
}

export interface MediatedDeal {
  /** The terms, such as `salary(1000)`, or null if the mediator infers no deal. */
  readonly deal: readonly string[] | null;
  /** Why, in one sentence. */
  readonly reason: string;
  readonly semantics: AgreedSemantics;
  readonly arguments: readonly (StatedArgument & {
    readonly party: string;
    /** Whether the argument is in the extension that gives `deal`. */
    readonly accepted: boolean;
    /** An undercut contradicts a belief of this argument, and a rebuttal one of its conclusions. */
    readonly undercutBy: readonly string[];
    readonly rebuttedBy: readonly string[];
  })[];
  /** The other deals that an extension concludes, largest extension first. At most 20. */
  readonly alternatives: readonly {
    readonly deal: readonly string[];
    readonly arguments: readonly string[];
    /** The parties with no argument in the extension. If there is one, the deal does not qualify. */
    readonly missingParties: readonly string[];
  }[];
}

const MAX_ALTERNATIVE_COUNT = 20;

const DISPUTE_SCHEMA = z.object({
  ...DISPUTE_FIELDS,
  parties: z.array(
    z.object({
      name: z.string(),
      arguments: z._default(z.array(ARGUMENT_SCHEMA), []),
      knowledge: z._default(NAMES_SCHEMA, []),
    }),
  ),
});

/**
 * Infers the mediator's deal: the terms of the largest extension that decides the first issue and has an argument
 * of every party. Ties go to the deal that comes first in the order of the options.
 * @throws InputError If an argument is invalid, or the search exceeds 50 million steps.
 */
export function inferDeal(input: Dispute): MediatedDeal {
  const dispute = compileDispute(input);
  const { parties, semantics, arguments: allArguments } = dispute;
  const budget = new Budget("the mediator's search for extensions");
  const { summaries } = summarizeFramework(dispute, [...allArguments.keys()], budget);
  const selected = selectExtension(dispute.agenda, summaries, 2 ** parties.length - 1);
  const alternatives = listAlternatives(dispute, summaries, selected?.summary);
  return {
    deal: selected === undefined ? null : listTerms(selected.deal),
    reason:
      selected === undefined
        ? explainNoDeal(dispute, summaries.length, alternatives.length)
        : explainDeal(dispute, selected),
    semantics,
    arguments: allArguments.map((argument) => {
      const { name, owner, id, beliefs, inference, conclusions } = argument;
      const listAttackers = (flag: number): string[] =>
        dispute.graph.attackers[id]
          .filter((attacker) => dispute.getAttackFlags(allArguments[attacker], argument) & flag)
          .map((attacker) => allArguments[attacker].name);
      return {
        name,
        party: parties[owner],
        beliefs,
        inference,
        conclusions,
        accepted: selected?.summary.ids.includes(id) ?? false,
        undercutBy: listAttackers(UNDERCUT),
        rebuttedBy: listAttackers(REBUTTAL),
      };
    }),
    alternatives,
  };
}

function compileDispute(input: Dispute): MediationDispute {
  const definition = parseWithSchema(DISPUTE_SCHEMA, input);
  const budget = new Budget("building arguments");
  const parties = definition.parties.map(({ name, arguments: stated, knowledge }, index) => {
    const deduced = withErrorContext(`parties[${index}].knowledge`, () =>
      deduceNamedArguments(name, knowledge, budget),
    );
    return { name, arguments: [...stated, ...deduced] };
  });
  return new MediationDispute({ ...definition, parties });
}

function listAlternatives(
  { agenda, parties, arguments: allArguments }: MediationDispute,
  summaries: readonly ExtensionSummary[],
  selected: ExtensionSummary | undefined,
): MediatedDeal["alternatives"] {
  const listed = selected === undefined ? [] : [selected];
  const alternatives: MediatedDeal["alternatives"][number][] = [];
  for (const summary of summaries.toSorted((first, second) => second.size - first.size)) {
    const deal = agenda.findDeal(summary.terms);
    if (alternatives.length === MAX_ALTERNATIVE_COUNT) break;
    // The search also returns some extensions that are not maximal.
    const isCovered = ({ ids, terms }: ExtensionSummary): boolean =>
      agenda.findDeal(terms) === deal || summary.ids.every((id) => ids.includes(id));
    if (deal === undefined || listed.some(isCovered)) continue;
    listed.push(summary);
    alternatives.push({
      deal: listTerms(deal),
      arguments: allArguments.filter(({ id }) => summary.ids.includes(id)).map(({ name }) => name),
      missingParties: parties.filter((_, party) => ((summary.owners >> party) & 1) === 0),
    });
  }
  return alternatives;
}

function explainDeal(
  { agenda, semantics }: MediationDispute,
  { deal, summary }: { deal: Deal; summary: ExtensionSummary },
): string {
  return `The largest ${semantics} extension that decides ${agenda.topic} and has an argument of every party has ${summary.size} arguments, and concludes ${formatDeal(deal)}.`;
}

function explainNoDeal(
  { agenda, semantics, parties, arguments: allArguments }: MediationDispute,
  extensionCount: number,
  dealCount: number,
): string {
  const silentParty = parties.find((_, party) => !allArguments.some(({ owner }) => owner === party));
  if (silentParty !== undefined)
    return `A deal needs an argument of every party, and ${silentParty} has none.`;
  if (extensionCount === 0) return `The arguments have no ${semantics} extension.`;
  return dealCount === 0
    ? `No ${semantics} extension decides ${agenda.topic}.`
    : `No ${semantics} extension that decides ${agenda.topic} has an argument of every party.`;
}

function listTerms({ terms }: Deal): string[] {
  return terms.map(({ text }) => text);
}
