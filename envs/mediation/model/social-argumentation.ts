import { Budget } from "../../../src/reasoning/logic/budget.ts";
import type { Deal, Term } from "./agenda.ts";
import type { MediationArgument, MediationDispute } from "./dispute.ts";
import {
  type FrameworkSummary,
  selectExtension,
  summarizeExtension,
  summarizeFramework,
} from "./extension-summary.ts";
import { MEDIATOR, type Store, type TupleSpace } from "./stores.ts";

/**
 * The mediator. Evaluates competing proposals by the public arguments, and infers a deal from all arguments.
 * Results are computed lazily, and cached until the revision of the underlying stores changes.
 */
export class SocialArgumentationArtifact {
  private readonly dispute: MediationDispute;
  private readonly space: TupleSpace;
  private readonly budget = new Budget("the mediator's search for extensions");
  private cachedPublicSummary: FrameworkSummary = { accepted: [], summaries: [] };
  private publicSummaryRevision = -1;
  private inferredRevision = -1;
  private inferredParticipants = 0;

  constructor(dispute: MediationDispute, space: TupleSpace) {
    this.dispute = dispute;
    this.space = space;
  }

  /** Returns whether some extension of the public arguments contains the argument. */
  isAccepted({ id }: MediationArgument): boolean {
    return this.getPublicSummary().accepted.includes(id);
  }

  /** Returns whether one extension of the public arguments concludes all of `requiredTerms`. */
  isWarranted(requiredTerms: readonly Term[]): boolean {
    return this.getPublicSummary().summaries.some(({ terms }) =>
      requiredTerms.every((term) => terms.includes(term)),
    );
  }

  /**
   * Infers the deal that `selectExtension` gives for the public and private arguments.
   * @param participants Bit p is set if party p is in the dialogue.
   */
  inferDeal(participants: number): Deal | undefined {
    const { publicArguments, privateArguments, inferredDeals } = this.space;
    const revision = sumRevisions(publicArguments) + sumRevisions(privateArguments);
    if (revision !== this.inferredRevision || participants !== this.inferredParticipants) {
      const deal = this.findBestDeal(participants);
      for (const stale of inferredDeals.read(MEDIATOR)) inferredDeals.remove(MEDIATOR, stale);
      if (deal !== undefined) inferredDeals.write(MEDIATOR, deal);
      this.inferredRevision = revision;
      this.inferredParticipants = participants;
    }
    return inferredDeals.read(MEDIATOR).at(0);
  }

  private findBestDeal(participants: number): Deal | undefined {
    const argumentIds = this.getPublicArgumentIds();
    for (const [party, store] of this.space.privateArguments.entries()) {
      if ((participants >> party) & 1)
        for (const { id } of store.read(MEDIATOR)) if (!argumentIds.includes(id)) argumentIds.push(id);
    }
    if ((summarizeExtension(this.dispute, argumentIds).owners & participants) !== participants)
      return undefined;
    return selectExtension(this.dispute.agenda, this.summarizeWithBudget(argumentIds).summaries, participants)
      ?.deal;
  }

  private getPublicSummary(): FrameworkSummary {
    const revision = sumRevisions(this.space.publicArguments);
    if (revision !== this.publicSummaryRevision) {
      this.cachedPublicSummary = this.summarizeWithBudget(this.getPublicArgumentIds());
      this.publicSummaryRevision = revision;
    }
    return this.cachedPublicSummary;
  }

  private getPublicArgumentIds(): number[] {
    const argumentIds: number[] = [];
    for (const store of this.space.publicArguments)
      for (const { id } of store.read(MEDIATOR)) argumentIds.push(id);
    return argumentIds;
  }

  private summarizeWithBudget(argumentIds: readonly number[]): FrameworkSummary {
    this.budget.reset();
    return summarizeFramework(this.dispute, argumentIds, this.budget);
  }
}

function sumRevisions(stores: readonly Store<MediationArgument>[]): number {
  let sum = 0;
  for (const { revision } of stores) sum += revision;
  return sum;
}
