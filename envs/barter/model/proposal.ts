import { areDisjoint, type Items } from "./items.ts";
import type { Language } from "./language.ts";

/** The claim of an argument, from its sender's side: the paper's X and Y. */
export interface Exchange {
  readonly offers: Items;
  readonly asks: Items;
}

/** "Give me `asks` for `offers`, because with `uses` I can then achieve `goals`" (Definition 5). */
export interface Proposal extends Exchange {
  readonly primitive: "Propose";
  readonly uses: Items;
  readonly goals: Items;
}

export type BarterMessage = Proposal | { readonly primitive: "Accept" | "Withdraw" };

export const ACCEPT: BarterMessage = Object.freeze({ primitive: "Accept" });
export const WITHDRAW: BarterMessage = Object.freeze({ primitive: "Withdraw" });

/** Returns the same exchange from the receiver's perspective. */
export function reverseExchange({ offers, asks }: Exchange): Exchange {
  return { offers: asks, asks: offers };
}

/** Describes the first condition of Definition 5 that a proposal violates, or returns `undefined`. */
export function findProposalViolation(
  language: Language,
  { offers, asks, uses, goals }: Proposal,
): string | undefined {
  if (!language.entailsGoals((item) => asks.includes(item) || uses.includes(item), goals))
    return `asks ${language.formatItems(asks)} and uses ${language.formatItems(uses)} do not achieve goals ${language.formatItems(goals)}`;
  if (language.entailsGoals((item) => uses.includes(item), goals))
    return `uses ${language.formatItems(uses)} alone must not achieve goals ${language.formatItems(goals)}`;
  if (!areDisjoint(asks, offers) || !areDisjoint(uses, offers))
    return `offers must be disjoint from asks and uses, got ${language.formatItems(offers)}`;
  return undefined;
}

/** Formats a proposal as a transcript sentence. */
export function formatProposal(language: Language, { offers, asks, uses, goals }: Proposal): string {
  const usesText = uses.length === 0 ? "" : `, using ${language.formatItems(uses)}`;
  return `give me ${language.formatItems(asks)} for ${language.formatItems(offers)}, so that I achieve ${language.formatItems(goals)}${usesText}`;
}
