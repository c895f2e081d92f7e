import type { Outcome } from "../../src/outcomes/outcome.ts";
import type { ActionController } from "../core/codec.ts";
import type { Observation } from "../core/env.ts";
import { computePhases } from "../offers/schedules.ts";
import { type AuthorityTactic, TACTICS } from "./actions.ts";
import { type DecisionContext, getMaskReason } from "./decision-context.ts";
import type { AuthorityArgument } from "./model/arguments.ts";
import { type AuthorityMove, WAIT } from "./model/frame.ts";
import type { Sanction } from "./model/party.ts";
import { type AcceptableProposal, PartyMoveGenerator } from "./model/party-move-generator.ts";
import type { ThreadMoveGenerator } from "./model/thread-move-generator.ts";
import type { AuthorityView } from "./model/view.ts";
import type { AuthorityObserver } from "./observations.ts";

const ENDED_MASK_REASON = "the negotiation is over";
const findActionIndex = (kind: AuthorityTactic["kind"]): number =>
  TACTICS.findIndex((tactic) => tactic.kind === kind);

/**
 * Converts tactics to moves. The controller keeps a target utility and makes every proposal at that target.
 * A received appeal can defeat the party's arguments, but never changes the target.
 */
export class AuthorityController implements ActionController<AuthorityMove> {
  private readonly view: AuthorityView;
  private readonly observer: AuthorityObserver;
  private readonly moveGenerator: PartyMoveGenerator;
  private readonly phases: Uint8Array;
  private readonly isDecisionRound: (phases: Uint8Array, round: number) => boolean;
  private tacticKind: AuthorityTactic["kind"] = "offer";
  private concededPercent = 0;
  /** The round of the next decision. */
  private nextDecisionRound = 0;

  constructor(
    view: AuthorityView,
    observer: AuthorityObserver,
    isDecisionRound: (phases: Uint8Array, round: number) => boolean,
  ) {
    this.view = view;
    this.observer = observer;
    this.moveGenerator = new PartyMoveGenerator(view, "conservative");
    this.phases = computePhases(view.roundCount);
    this.isDecisionRound = isDecisionRound;
  }

  reset(): void {
    this.moveGenerator.reset();
    this.concededPercent = 0;
    this.nextDecisionRound = 0;
  }

  observe(): Observation {
    const { view } = this;
    const context = this.getDecisionContext();
    const isRunning = view.ending === undefined;
    return {
      features: this.observer(this.phases[view.round], context),
      mask: TACTICS.map((tactic) => isRunning && getMaskReason(tactic, context, view) === undefined),
    };
  }

  /** Sets the tactic. An offer repeats until the schedule's next decision; any other tactic applies to one move. */
  choose(action: number): void {
    const { kind, concessionPercent } = TACTICS[action];
    this.tacticKind = kind;
    this.concededPercent = Math.min(100, this.concededPercent + concessionPercent);
    this.nextDecisionRound = this.view.round + 1;
    while (
      kind === "offer" &&
      this.nextDecisionRound <= this.view.roundCount &&
      !this.isDecisionRound(this.phases, this.nextDecisionRound)
    )
      this.nextDecisionRound++;
  }

  /** Returns whether no decision is needed: the party has no thread to move in, or the last action still applies. */
  holds(): boolean {
    const threadGenerator = this.moveGenerator.selectThread();
    return (
      threadGenerator === undefined ||
      (this.view.round < this.nextDecisionRound && threadGenerator.canPropose)
    );
  }

  message(): AuthorityMove {
    const { tacticKind, moveGenerator } = this;
    const threadGenerator = moveGenerator.selectThread();
    if (threadGenerator === undefined) return WAIT;
    const target = moveGenerator.computeTargetUtility(this.concededPercent / 100);
    switch (tacticKind) {
      case "offer":
        return this.createOfferOrAcceptance(threadGenerator, threadGenerator.createBid(target) as Outcome);
      case "request":
        return threadGenerator.createRequest();
      case "highest":
      case "lowest":
        return threadGenerator.createAppeal(
          threadGenerator.findArgument(tacticKind) as AuthorityArgument,
          target,
        );
      case "threaten":
      case "reward":
        return threadGenerator.createConditional(
          tacticKind,
          threadGenerator.getNextSanction(tacticKind) as Sanction,
          threadGenerator.createBid(target) as Outcome,
        );
      case "accept":
        return createAcceptance(moveGenerator.findBestAcceptable() as AcceptableProposal);
      case "withdraw":
        return threadGenerator.createWithdrawal();
    }
  }

  /** Selects a Boulware concession or, in the last round, accepts a proposal no worse than no deal. */
  fallback(): number {
    const { view } = this;
    const { mask } = this.observe();
    const bestAcceptable = this.moveGenerator.findBestAcceptable();
    if (
      view.round === view.roundCount &&
      bestAcceptable !== undefined &&
      bestAcceptable.payoff >= view.computePayoff()
    )
      return findActionIndex("accept");
    const pendingPercent = 100 * (view.round / view.roundCount) ** 4 - this.concededPercent;
    const offerAction = TACTICS.findLastIndex(
      ({ kind, concessionPercent }, action) =>
        kind === "offer" && mask[action] && concessionPercent <= Math.max(0, pendingPercent),
    );
    return offerAction >= 0
      ? offerAction
      : findActionIndex(mask[findActionIndex("withdraw")] ? "withdraw" : "request");
  }

  getMaskReason(action: number): string | undefined {
    return this.view.ending === undefined
      ? getMaskReason(TACTICS[action], this.getDecisionContext(), this.view)
      : ENDED_MASK_REASON;
  }

  private getDecisionContext(): DecisionContext {
    const { moveGenerator, concededPercent } = this;
    const threadGenerator = moveGenerator.selectThread() ?? moveGenerator.threadGenerators[0];
    const bid = threadGenerator.createBid(moveGenerator.computeTargetUtility(concededPercent / 100));
    return {
      threadGenerator,
      concededPercent,
      bid,
      bestAcceptable: moveGenerator.findBestAcceptable(),
      strongestArgument: threadGenerator.findArgument("highest"),
    };
  }

  /** Offers `bid`, unless accepting an open proposal pays at least as much. */
  private createOfferOrAcceptance(threadGenerator: ThreadMoveGenerator, bid: Outcome): AuthorityMove {
    const bestAcceptable = this.moveGenerator.findBestAcceptable();
    const shouldAccept =
      bestAcceptable !== undefined &&
      bestAcceptable.payoff >= this.view.computePayoff(threadGenerator.thread, bid);
    return shouldAccept
      ? createAcceptance(bestAcceptable)
      : threadGenerator.createDealIllocution("offer", bid);
  }
}

function createAcceptance({ threadGenerator, deal }: AcceptableProposal): AuthorityMove {
  return threadGenerator.createDealIllocution("accept", deal);
}
