import { createSortedSet } from "../../../src/reasoning/logic/sets.ts";
import { createEntrenchmentIncision, type Incision, reviseBase } from "./belief-change.ts";
import { type BeliefBase, type Items, listItems } from "./items.ts";
import type { Language } from "./language.ts";
import type { CompiledBarterParty } from "./party.ts";
import type { Proposal } from "./proposal.ts";
import { ProposalHistory } from "./proposal-history.ts";

/**
 * What an agent learns from an argument:
 * - `none`: nothing;
 * - `resources`: that the sender has `offers` and lacks `asks`;
 * - `partial`: as `resources`, and `asks` replaces the believed goals;
 * - `support`: as `resources`, and that the sender has `uses`;
 * - `full`: as `support`, and `goals` replaces the believed goals;
 * - `cumulative`: as `support`, and `goals` is added to the believed goals (Definition 12).
 */
export const REVISIONS = ["none", "resources", "partial", "support", "full", "cumulative"] as const;
export type Revision = (typeof REVISIONS)[number];

/** An agent's resources, goals, beliefs about the opponent and history (Definition 1). */
export class MentalState implements CompiledBarterParty {
  readonly language: Language;
  readonly resources: BeliefBase;
  readonly goals: Items;
  readonly believes: { readonly resources: BeliefBase; goals: Items };
  readonly history: ProposalHistory;
  private readonly initialParty: CompiledBarterParty;
  /** The resources that the opponent has stated. A contraction removes unconfirmed beliefs first. */
  private readonly confirmedResources: BeliefBase;
  private readonly incision: Incision;

  constructor(language: Language, party: CompiledBarterParty) {
    this.language = language;
    this.resources = party.resources;
    this.goals = party.goals;
    this.believes = { resources: party.believes.resources.slice(), goals: party.believes.goals };
    this.history = new ProposalHistory(listItems(party.resources), language.size);
    this.initialParty = party;
    this.confirmedResources = new Uint8Array(language.size);
    this.incision = createEntrenchmentIncision(this.confirmedResources);
  }

  /** Restores the initial beliefs, and clears the history. */
  reset(): void {
    this.believes.resources.set(this.initialParty.believes.resources);
    this.believes.goals = this.initialParty.believes.goals;
    this.confirmedResources.fill(0);
    this.history.clear();
  }

  /** Revises the beliefs by the opponent's proposal (section 4.4). */
  interpretProposal({ offers, asks, uses, goals }: Proposal, revision: Revision): void {
    if (revision === "none") return;
    this.reviseResources(offers, asks);
    if (revision === "partial") this.believes.goals = asks;
    if (revision === "resources" || revision === "partial") return;
    this.reviseResources(uses, []);
    if (revision === "full") this.believes.goals = goals;
    if (revision === "cumulative") this.believes.goals = createSortedSet([...this.believes.goals, ...goals]);
  }

  private reviseResources(ownedItems: Items, missingItems: Items): void {
    for (const item of ownedItems) this.confirmedResources[item] = 1;
    reviseBase(this.language, this.believes.resources, ownedItems, missingItems, this.incision);
  }
}

/** Compares the `believed` resources of the opponent with the `actual` ones (Definition 2). */
export function compareBeliefs(
  believed: BeliefBase,
  actual: BeliefBase,
): { missing: Items; correct: Items; wrong: Items } {
  return {
    missing: listItems(actual).filter((item) => believed[item] === 0),
    correct: listItems(actual).filter((item) => believed[item] === 1),
    wrong: listItems(believed).filter((item) => actual[item] === 0),
  };
}
