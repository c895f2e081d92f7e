// Conversions between names, which callers use, and the item indices of the model.
import * as z from "zod/mini";
import { withErrorContext } from "../../src/errors.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { TEXTS_SCHEMA } from "../core/dialogue-schemas.ts";
import type { Items } from "./model/items.ts";
import type { Language } from "./model/language.ts";
import type { Proposal } from "./model/proposal.ts";

const COST_SCHEMA = z.number().check(z.gte(0));

export const LANGUAGE_FIELDS = {
  costs: z.record(z.string(), COST_SCHEMA),
  plans: z.record(z.string(), z.object({ needs: NAMES_SCHEMA, achieves: z.string(), cost: COST_SCHEMA })),
};

export const STATE_FIELDS = { resources: NAMES_SCHEMA, goals: NAMES_SCHEMA };
export const PARTY_FIELDS = { ...STATE_FIELDS, believes: z.object(STATE_FIELDS) };

export const PROPOSAL_FIELDS = {
  asks: TEXTS_SCHEMA,
  offers: TEXTS_SCHEMA,
  uses: z.optional(TEXTS_SCHEMA),
  goals: TEXTS_SCHEMA,
};

/** "Give me `asks` for `offers`, so that I achieve `goals`, using `uses`". */
export interface BarterProposal {
  readonly asks: readonly string[];
  readonly offers: readonly string[];
  /** @defaultValue none */
  readonly uses?: readonly string[];
  readonly goals: readonly string[];
}

/** Converts a proposal's names to indices. @throws InputError If `language` lacks a name. */
export function parseProposal(
  language: Language,
  { asks, offers, uses = [], goals }: BarterProposal,
): Proposal {
  const proposal = {
    primitive: "Propose",
    asks: withErrorContext("asks", () => language.getItemIndices(asks)),
    offers: withErrorContext("offers", () => language.getItemIndices(offers)),
    uses: withErrorContext("uses", () => language.getItemIndices(uses)),
    goals: withErrorContext("goals", () => language.getAtomIndices(goals)),
  } as const;
  // Belief revision needs these kernels. An oversized search must fail before any belief changes.
  for (const item of proposal.asks) language.getKernels([item]);
  return proposal;
}

/** Inverts `parseProposal`. */
export function serializeProposal(
  language: Language,
  { asks, offers, uses, goals }: Proposal,
): Required<BarterProposal> {
  const getNames = (items: Items): string[] => getItemNames(language, items);
  return { asks: getNames(asks), offers: getNames(offers), uses: getNames(uses), goals: getNames(goals) };
}

/** Returns the names of `items`. */
export function getItemNames({ names }: Language, items: Items): string[] {
  return items.map((item) => names[item]);
}
