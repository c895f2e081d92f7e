import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { AuthorityArgument, ProposalDemand } from "./arguments.ts";
import type { Beliefs } from "./beliefs.ts";
import { Bidder } from "./bidder.ts";
import type { Appeal, Conditional, DealIllocution, Illocution } from "./illocutions.ts";
import { type IssueConstraint, satisfiesAll } from "./issues.ts";
import type { Sanction } from "./party.ts";
import { createEquality, type Formula, OPEN_VALUE } from "./sentences.ts";
import type { NegotiationState } from "./state.ts";
import type { Thread } from "./thread.ts";
import type { AuthorityView } from "./view.ts";

const EMPTY: readonly never[] = [];

interface CandidateArgument {
  readonly argument: AuthorityArgument;
  /** Whether `argument` attacks one of the hearer's arguments. */
  isCounterargument: boolean;
}

/** Tracks the illocutions that one party has received in one thread, and creates its legal moves there. */
export class ThreadMoveGenerator {
  readonly thread: Thread;
  readonly hearer: string;
  /** Whether the hearer has authority over this party (`isSubordinate`), or the reverse (`isSuperior`). */
  readonly isSubordinate: boolean;
  readonly isSuperior: boolean;
  /** The hearer's latest proposal, open or not. */
  receivedProposal: Outcome | undefined = undefined;
  /** The hearer's latest persuasive illocution. */
  lastPersuasion: Appeal | Conditional | undefined = undefined;
  /** The arguments of the hearer's appeals. */
  private readonly receivedArguments: AuthorityArgument[] = [];
  private readonly view: AuthorityView;
  private readonly threadIndex: number;
  private readonly state: NegotiationState;
  private readonly bidder: Bidder;
  private readonly requestFormula: Formula;
  /** The texts of the arguments that either side has used. A repeated argument has no effect. */
  private readonly usedArgumentTexts: string[] = [];
  private processedCount = 0;
  /** The unused arguments of `cachedBeliefs`, each compared with the first `comparedCount` received arguments. */
  private candidates: readonly CandidateArgument[] = EMPTY;
  private cachedBeliefs: Beliefs | undefined = undefined;
  private comparedCount = 0;

  /** @param threadIndex An index into `view.threads`. */
  constructor(view: AuthorityView, threadIndex: number, state: NegotiationState) {
    this.view = view;
    this.threadIndex = threadIndex;
    this.state = state;
    this.thread = view.threads[threadIndex];
    this.hearer = this.thread.getOtherAgent(view.name);
    this.isSubordinate = view.society.hasAuthorityOver(this.hearer, view.name);
    this.isSuperior = view.society.hasAuthorityOver(view.name, this.hearer);
    this.bidder = new Bidder(view.party, view.issues, this.thread, state.awareness);
    this.requestFormula = createRequestFormula(view);
  }

  get speaksFirst(): boolean {
    return this.view.speaksFirst(this.threadIndex);
  }

  /** Whether the hearer will not have another turn. */
  get isFinalMove(): boolean {
    return this.view.round === this.view.roundCount && !this.speaksFirst;
  }

  /** The hearer's open proposal, if its utility reaches the reservation value. */
  get acceptableDeal(): Outcome | undefined {
    const { name, party } = this.view;
    const openProposal = this.thread.getOpenProposal(name);
    return openProposal !== undefined && openProposal.getUtility(party.utility) >= party.reservation
      ? openProposal
      : undefined;
  }

  /** Whether any deal on the thread's current issues reaches the reservation value. */
  get canPropose(): boolean {
    return this.bidder.canSatisfy(EMPTY);
  }

  reset(): void {
    this.bidder.reset();
    this.receivedProposal = undefined;
    this.lastPersuasion = undefined;
    this.receivedArguments.length = 0;
    this.usedArgumentTexts.length = 0;
    this.processedCount = 0;
    this.cachedBeliefs = undefined;
  }

  /** Interprets the illocutions that the hearer has added to the thread since the last call. */
  processNewIllocutions(): void {
    const { illocutions, proposals } = this.thread;
    for (; this.processedCount < illocutions.length; this.processedCount++) {
      const illocution = illocutions[this.processedCount];
      if (illocution.from === this.hearer) this.receiveIllocution(illocution, proposals[this.processedCount]);
    }
  }

  /** @see Bidder.createBid */
  createBid(
    target: number,
    required: readonly IssueConstraint[] = EMPTY,
    demands: readonly ProposalDemand[] = EMPTY,
  ): Outcome | undefined {
    return this.bidder.createBid(target, required, demands);
  }

  /** Finds the unused argument of extreme `authority` that improves the hearer's proposal or attacks an appeal. */
  findArgument(authority: "highest" | "lowest"): AuthorityArgument | undefined {
    const candidates = this.updateCandidates();
    for (let i = 0; i < candidates.length; i++) {
      const { argument, isCounterargument } =
        candidates[authority === "highest" ? i : candidates.length - 1 - i];
      if (
        (isCounterargument || this.improvesProposal(argument)) &&
        this.bidder.canSatisfy(getRequiredConstraints(argument))
      )
        return argument;
    }
    return undefined;
  }

  /** Returns whether `argument` is unused in the thread and some proposal is consistent with its claim. */
  canUseArgument(argument: AuthorityArgument): boolean {
    return (
      !this.usedArgumentTexts.includes(argument.text) &&
      this.bidder.canSatisfy(getRequiredConstraints(argument))
    );
  }

  /** Returns the party's first threat or reward that is unused in this thread, or else the last one. */
  getNextSanction(primitive: Conditional["primitive"]): Sanction | undefined {
    const { commitments } = this.thread;
    const sanctions = this.view.party.sanctions[this.threadIndex][primitive];
    const isUnused = ({ consequence }: Sanction): boolean =>
      !commitments.some(({ conditional }) => conditional.consequence === consequence);
    return sanctions.find(isUnused) ?? sanctions.at(-1);
  }

  createDealIllocution(primitive: "offer" | "accept" | "reject", deal: Outcome): DealIllocution {
    return { primitive, from: this.view.name, to: this.hearer, deal };
  }

  /** Creates a request that sets the party's most important issue to its best value and leaves the others open. */
  createRequest(): DealIllocution {
    return { primitive: "request", from: this.view.name, to: this.hearer, deal: this.requestFormula };
  }

  createWithdrawal(): Illocution {
    return { primitive: "withdraw", from: this.view.name, to: this.hearer };
  }

  /** Creates an appeal with a proposal at `target`, and marks `argument` as used. Requires `canUseArgument`. */
  createAppeal(
    argument: AuthorityArgument,
    target: number,
    demands: readonly ProposalDemand[] = EMPTY,
  ): Appeal {
    const { claim, grounds } = argument;
    this.markArgumentUsed(argument);
    const deal = this.createBid(target, getRequiredConstraints(argument), demands);
    return { primitive: "appeal", from: this.view.name, to: this.hearer, claim, grounds, deal };
  }

  /** Creates a threat that binds unless the hearer accepts `deal`, or a reward that binds if the hearer does. */
  createConditional(
    primitive: Conditional["primitive"],
    { consequence }: Sanction,
    deal: Outcome,
  ): Conditional {
    const { hearer } = this;
    const { name } = this.view;
    const illocution = { primitive: "accept", from: hearer, to: name, deal } as const;
    const condition = { negated: primitive === "threaten", illocution };
    return { primitive, from: name, to: hearer, condition, consequence };
  }

  private receiveIllocution(illocution: Illocution, proposal: Outcome | undefined): void {
    const argument = this.state.interpretIllocution(illocution);
    if (argument !== undefined && !this.usedArgumentTexts.includes(argument.text)) {
      this.receivedArguments.push(argument);
      this.markArgumentUsed(argument);
    }
    const { primitive } = illocution;
    if (primitive === "appeal" || primitive === "threaten" || primitive === "reward")
      this.lastPersuasion = illocution;
    if (proposal === undefined || proposal.equals(this.receivedProposal)) return;
    this.receivedProposal = proposal;
    this.bidder.observeProposal(proposal);
  }

  private markArgumentUsed({ text }: AuthorityArgument): void {
    this.usedArgumentTexts.push(text);
    this.candidates = this.candidates.filter(({ argument }) => argument.text !== text);
  }

  private updateCandidates(): readonly CandidateArgument[] {
    if (this.cachedBeliefs !== this.state.beliefs) {
      this.cachedBeliefs = this.state.beliefs;
      this.candidates = this.cachedBeliefs.arguments
        .filter(({ text }) => !this.usedArgumentTexts.includes(text))
        .map((argument) => ({ argument, isCounterargument: false }));
      this.comparedCount = 0;
    }
    for (; this.comparedCount < this.receivedArguments.length; this.comparedCount++) {
      for (const candidate of this.candidates)
        candidate.isCounterargument ||= candidate.argument.attacks(
          this.receivedArguments[this.comparedCount],
        );
    }
    return this.candidates;
  }

  /** Returns whether applying `demands` to the hearer's latest proposal would raise this party's utility. */
  private improvesProposal({ demands }: AuthorityArgument): boolean {
    const { receivedProposal } = this;
    const { party, issues } = this.view;
    if (receivedProposal === undefined) return false;
    let gain = 0;
    for (const { constraints, precondition } of demands) {
      for (const constraint of satisfiesAll(receivedProposal, precondition) ? constraints : EMPTY) {
        const { issue } = constraint;
        const level = constraint.isSatisfiedBy(receivedProposal.codes[issue])
          ? -1
          : party.findBestLevel(constraint);
        if (level < 0) continue;
        const claimedUtility = party.utility.computeContribution(
          issue,
          issues.space.axes[issue].getCode(level),
        );
        gain += claimedUtility - party.utility.computeContribution(issue, receivedProposal.codes[issue]);
      }
    }
    return gain > 0;
  }
}

function getRequiredConstraints({ demands }: AuthorityArgument): readonly IssueConstraint[] {
  return demands.length === 1 ? demands[0].constraints : demands.flatMap(({ constraints }) => constraints);
}

function createRequestFormula({ party, issues }: AuthorityView): Formula {
  const bestOutcome = party.offerIndex.outcomeAt(0);
  const worstOutcome = party.offerIndex.outcomeAt(party.offerIndex.size - 1);
  const mandatoryIssues = [...issues.space.axes.entries()].filter(([, { attribute }]) => !attribute.optional);
  const utilityRanges = mandatoryIssues.map(
    ([issue]) =>
      party.utility.computeContribution(issue, bestOutcome.codes[issue]) -
      party.utility.computeContribution(issue, worstOutcome.codes[issue]),
  );
  const mostImportantIndex = utilityRanges.indexOf(Math.max(...utilityRanges));
  return mandatoryIssues.map(([issue, axis], index) => {
    const isSpecified = index === mostImportantIndex || axis.levelCount === 1;
    return createEquality(
      issues.names[issue],
      (isSpecified ? axis.decode(bestOutcome.codes[issue]) : undefined) ?? OPEN_VALUE,
    );
  });
}
