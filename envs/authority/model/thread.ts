import { formatValue, InputError } from "../../../src/errors.ts";
import { Outcome } from "../../../src/outcomes/outcome.ts";
import {
  areContentsEqual,
  type Conditional,
  type Deal,
  formatIllocution,
  type Illocution,
  isAct,
} from "./illocutions.ts";
import { type Issues, satisfiesAll } from "./issues.ts";

/** A threat or a reward that is in force. */
export interface Commitment {
  readonly conditional: Conditional;
  /** Whether the illocution in the condition has been uttered since the commitment was made. */
  wasUttered: boolean;
}

/** The illocutions between two agents (Definition 2), with the resulting proposals and commitments. */
export class Thread {
  readonly agents: readonly [string, string];
  readonly illocutions: Illocution[] = [];
  /** For each illocution, the proposed deal, if any. */
  readonly proposals: (Outcome | undefined)[] = [];
  /** By issue index, 1 once an optional issue has been mentioned. Every later proposal must give the issue a value. */
  readonly raisedIssues: Uint8Array;
  /** A threat or a reward that is repeated for another deal replaces the earlier commitment. */
  readonly commitments: Commitment[] = [];
  lastProposal: Outcome | undefined = undefined;
  /** The sender of `lastProposal`, or `undefined` after a rejection. */
  proposer: string | undefined = undefined;
  lastIllocution: Illocution | undefined = undefined;
  /** The session turn of `lastIllocution`; 0 before the first illocution. */
  lastTurn = 0;
  private readonly issues: Issues;

  constructor(issues: Issues, firstAgent: string, secondAgent: string) {
    this.issues = issues;
    this.agents = [firstAgent, secondAgent];
    this.raisedIssues = new Uint8Array(issues.names.length);
  }

  get active(): boolean {
    return this.lastIllocution?.primitive !== "accept" && this.lastIllocution?.primitive !== "withdraw";
  }

  get deal(): Outcome | undefined {
    return this.lastIllocution?.primitive === "accept" ? this.lastProposal : undefined;
  }

  getOtherAgent(agent: string): string {
    return this.agents[this.agents[0] === agent ? 1 : 0];
  }

  /** Returns the proposal that `agent` may accept or reject. */
  getOpenProposal(agent: string): Outcome | undefined {
    return this.proposer !== undefined && this.proposer !== agent && this.active
      ? this.lastProposal
      : undefined;
  }

  /** Returns whether a commitment binds its sender if the thread ends with `deal`, whichever agent accepts. */
  isBinding({ conditional: { condition }, wasUttered }: Commitment, deal: Outcome | undefined): boolean {
    const { illocution, negated } = condition;
    const isAboutDeal = illocution.primitive === "accept" || illocution.primitive === "offer";
    return (
      (wasUttered ||
        (isAboutDeal && deal !== undefined && this.issues.matchesDeal(deal, illocution.deal))) !== negated
    );
  }

  /** Throws an `InputError` unless `illocution` is legal as the thread's next entry. */
  validateIllocution(illocution: Illocution): void {
    const { primitive, from, to } = illocution;
    if (!this.active) throw new InputError(`the thread with ${formatValue(to)} is closed`);
    if (this.lastIllocution === undefined && primitive !== "offer" && primitive !== "request")
      throw new InputError(
        `the thread with ${formatValue(to)} must start with an offer or a request, got ${primitive}`,
      );
    if (illocution.primitive === "request") this.issues.validateDeal(illocution.deal);
    if (illocution.primitive === "accept" || illocution.primitive === "reject") {
      const openProposal = this.getOpenProposal(from);
      if (openProposal === undefined)
        throw new InputError(`${formatValue(to)} has no open proposal to ${primitive}`);
      if (!this.issues.completeDeal(illocution.deal, openProposal).equals(openProposal))
        throw new InputError(`${primitive} names a deal that is not the last proposal of ${formatValue(to)}`);
    }
    const proposal = this.getProposal(illocution);
    if (proposal === undefined) return;
    for (const { issue, absent } of this.issues.optional) {
      if (this.raisedIssues[issue] === 1 && absent.isSatisfiedBy(proposal.codes[issue]))
        throw new InputError(
          `the issue ${formatValue(this.issues.names[issue])} has been raised, but the proposal has no value for that issue`,
        );
    }
    if (illocution.primitive === "appeal" && !isAct(illocution.claim)) {
      if (!satisfiesAll(proposal, this.issues.getConstraints(illocution.claim)))
        throw new InputError("the appeal's deal does not satisfy the appeal's claim");
    }
  }

  /** Appends an illocution that has passed `validateIllocution`. */
  appendIllocution(illocution: Illocution, turn: number): void {
    const proposal = this.getProposal(illocution);
    for (const commitment of this.commitments)
      commitment.wasUttered ||= this.matchesCondition(commitment, illocution, proposal);
    if (illocution.primitive === "threaten" || illocution.primitive === "reward")
      this.addCommitment(illocution);
    for (const { issue } of this.issues.optional) {
      if (this.raisedIssues[issue] === 0 && this.issues.isMentioned(issue, illocution))
        this.raisedIssues[issue] = 1;
    }
    if (proposal !== undefined) {
      this.lastProposal = proposal;
      this.proposer = illocution.from;
    } else if (illocution.primitive === "reject") {
      this.proposer = undefined;
    }
    this.illocutions.push(illocution);
    this.proposals.push(proposal);
    this.lastIllocution = illocution;
    this.lastTurn = turn;
  }

  reset(): void {
    this.illocutions.length = 0;
    this.proposals.length = 0;
    this.commitments.length = 0;
    for (const { issue } of this.issues.optional) this.raisedIssues[issue] = 0;
    this.lastProposal = undefined;
    this.proposer = undefined;
    this.lastIllocution = undefined;
    this.lastTurn = 0;
  }

  private getProposal(illocution: Illocution): Outcome | undefined {
    const deal = this.getProposedValues(illocution);
    return deal && this.issues.completeDeal(deal, this.lastProposal);
  }

  /** Returns the proposed values: an offer's deal, an appeal's claim, or the deal in a sanction's condition. */
  private getProposedValues(illocution: Illocution): Deal | undefined {
    if (illocution.primitive === "offer") return illocution.deal;
    let proposed: Deal;
    if (illocution.primitive === "appeal") {
      if (illocution.deal !== undefined || isAct(illocution.claim)) return illocution.deal;
      proposed = illocution.claim;
    } else if (illocution.primitive === "threaten" || illocution.primitive === "reward") {
      const expected = illocution.condition.illocution;
      const isRequested = illocution.condition.negated === (illocution.primitive === "threaten");
      if (!isRequested || (expected.primitive !== "accept" && expected.primitive !== "offer"))
        return undefined;
      this.issues.validateDeal(expected.deal);
      proposed = expected.deal;
    } else {
      return undefined;
    }
    if (proposed instanceof Outcome) return proposed;
    const values = this.issues.getAssignments(proposed);
    return values.length > 0 ? values : undefined;
  }

  private matchesCondition(
    { conditional }: Commitment,
    uttered: Illocution,
    proposal: Outcome | undefined,
  ): boolean {
    const expected = conditional.condition.illocution;
    if (expected.primitive === "accept" || uttered.from !== expected.from || uttered.to !== expected.to)
      return false;
    if (expected.primitive === "offer")
      return proposal !== undefined && this.issues.matchesDeal(proposal, expected.deal);
    const formatWithoutTime = (illocution: Illocution): string =>
      formatIllocution({ ...illocution, when: undefined });
    return (
      uttered.primitive === expected.primitive && formatWithoutTime(uttered) === formatWithoutTime(expected)
    );
  }

  private addCommitment(conditional: Conditional): void {
    const existingIndex = this.commitments.findIndex(
      ({ conditional: { primitive, from, consequence } }) =>
        primitive === conditional.primitive &&
        from === conditional.from &&
        areContentsEqual(consequence, conditional.consequence),
    );
    this.commitments[existingIndex < 0 ? this.commitments.length : existingIndex] = {
      conditional,
      wasUttered: false,
    };
  }
}
