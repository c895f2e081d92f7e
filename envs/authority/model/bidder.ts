import { findBestCandidate } from "../../../src/offer-search/candidate-offer-cache.ts";
import { WeightedFrequencyModel } from "../../../src/opponent-models/weighted-frequency-model.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { OutcomeBuilder } from "../../../src/outcomes/outcome-builder.ts";
import type { ProposalDemand } from "./arguments.ts";
import { type IssueConstraint, type Issues, satisfiesAll } from "./issues.ts";
import type { AuthorityParty } from "./party.ts";
import type { Thread } from "./thread.ts";

/** Number of steps in which a bid's target is raised across the range from reservation value to best utility. */
const TARGET_STEP_COUNT = 8;

/** Generates one party's proposals for one thread. No proposal has a utility below the reservation value. */
export class Bidder {
  private readonly party: AuthorityParty;
  private readonly issues: Issues;
  private readonly thread: Thread;
  private readonly awareness: Uint8Array;
  private readonly opponentModel: WeightedFrequencyModel;
  private readonly builder: OutcomeBuilder;
  private readonly trialBuilder: OutcomeBuilder;

  /** @param awareness The party's Ω, which `NegotiationState` updates in place. */
  constructor(party: AuthorityParty, issues: Issues, thread: Thread, awareness: Uint8Array) {
    this.party = party;
    this.issues = issues;
    this.thread = thread;
    this.awareness = awareness;
    this.opponentModel = new WeightedFrequencyModel(party.utility, party.offerIndex);
    this.builder = new OutcomeBuilder(issues.space);
    this.trialBuilder = new OutcomeBuilder(issues.space);
  }

  reset(): void {
    this.opponentModel.reset();
  }

  /** Updates the opponent model with a proposal from the other party. */
  observeProposal(proposal: Outcome): void {
    this.opponentModel.observe(proposal);
  }

  /** Returns whether some proposal satisfies `required` and reaches the reservation value. */
  canSatisfy(required: readonly IssueConstraint[]): boolean {
    const bestOutcome = this.party.offerIndex.outcomeAt(0);
    return (
      (required.length === 0 && this.isValidUnchanged(bestOutcome)) ||
      this.initializeBuilder(bestOutcome, required)
    );
  }

  /**
   * Creates a proposal with utility near `target` that satisfies `required` and each affordable demand.
   * Raises the target if that makes all `demands` affordable. Returns `undefined` unless `canSatisfy(required)`.
   */
  createBid(
    target: number,
    required: readonly IssueConstraint[],
    demands: readonly ProposalDemand[],
  ): Outcome | undefined {
    const { builder } = this;
    const { offerIndex, reservation } = this.party;
    let baseOutcome = this.findLikeliestOutcome(target);
    if (required.length + demands.length === 0 && this.isValidUnchanged(baseOutcome)) return baseOutcome;
    if (
      !this.initializeBuilder(baseOutcome, required) &&
      !this.initializeBuilder(offerIndex.outcomeAt(0), required)
    )
      return undefined;
    if (!this.applyDemands(required, demands)) {
      const partialBid = builder.buildOutcome();
      const canApplyAllDemands = (outcome: Outcome): boolean =>
        this.initializeBuilder(outcome, required) && this.applyDemands(required, demands);
      const bestOutcome = offerIndex.outcomeAt(0);
      if (!canApplyAllDemands(bestOutcome)) return partialBid;
      for (let step = 1; !canApplyAllDemands(baseOutcome); step++)
        baseOutcome =
          step < TARGET_STEP_COUNT
            ? this.findLikeliestOutcome(target + (step * (offerIndex.best - reservation)) / TARGET_STEP_COUNT)
            : bestOutcome;
    }
    return hasSameCodes(builder, baseOutcome) ? baseOutcome : builder.buildOutcome();
  }

  /** Applies each affordable demand to `builder`, and returns whether all `demands` are satisfied. */
  private applyDemands(required: readonly IssueConstraint[], demands: readonly ProposalDemand[]): boolean {
    const { builder, trialBuilder, party } = this;
    let allSatisfied = true;
    for (const { constraints, precondition } of demands) {
      if (satisfiesAll(builder, constraints) || !satisfiesAll(builder, precondition)) continue;
      trialBuilder.copyOutcome(builder);
      const isSatisfied =
        constraints.every((constraint) => this.applyConstraint(trialBuilder, constraint)) &&
        satisfiesAll(trialBuilder, required);
      if (isSatisfied && party.utility.of(trialBuilder) >= party.reservation)
        builder.copyOutcome(trialBuilder);
      else allSatisfied = false;
    }
    return allSatisfied;
  }

  /** Returns whether `initializeBuilder` would accept `outcome` unchanged, given no constraints. */
  private isValidUnchanged(outcome: Outcome): boolean {
    return (
      this.issues.optional.length === 0 && outcome.getUtility(this.party.utility) >= this.party.reservation
    );
  }

  /** Loads `outcome` into `builder`, adding the thread's raised issues and removing those outside the party's Ω. */
  private initializeBuilder(outcome: Outcome, required: readonly IssueConstraint[]): boolean {
    const { builder, party } = this;
    builder.copyOutcome(outcome);
    for (const { issue, present, absent } of this.issues.optional) {
      if (this.thread.raisedIssues[issue] === 1) this.applyConstraint(builder, present);
      else if (this.awareness[issue] === 0) this.applyConstraint(builder, absent);
    }
    for (const constraint of required) this.applyConstraint(builder, constraint);
    return satisfiesAll(builder, required) && party.utility.of(builder) >= party.reservation;
  }

  private applyConstraint(builder: OutcomeBuilder, constraint: IssueConstraint): boolean {
    if (constraint.isSatisfiedBy(builder.codes[constraint.issue])) return true;
    const level = this.party.findBestLevel(constraint);
    if (level >= 0) builder.setLevel(constraint.issue, level);
    return level >= 0;
  }

  private findLikeliestOutcome(target: number): Outcome {
    return findBestCandidate(this.party.candidateCache.getCandidates(target), this.opponentModel.cellScores)
      .outcome;
  }
}

function hasSameCodes({ codes }: OutcomeBuilder, outcome: Outcome): boolean {
  for (let issue = 0; issue < codes.length; issue++) if (codes[issue] !== outcome.codes[issue]) return false;
  return true;
}
