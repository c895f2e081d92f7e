import type { Outcome } from "../../src/outcomes/outcome.ts";
import {
  type ArgumentKind,
  getArgumentIndex,
  isAppeal,
  type PersuasionArgument,
  type Reaction,
} from "../../src/persuasion/arguments.ts";
import { ACCEPT, type OffersMessage } from "../../src/protocol/alternating-offers.ts";
import type { ActionController } from "../core/codec.ts";
import type { Observation } from "../core/env.ts";
import { isFinalMove } from "../offers/mask.ts";
import type { ActionLayout, DecisionType } from "./actions.ts";
import type { PendingArgument } from "./model/exchange.ts";
import { createPersuasionMessage, type PersuasionMessage } from "./model/messages.ts";
import { PRECONDITION_FAILURES, type Relationship } from "./model/relationship.ts";
import type { PersuasionView } from "./model/view.ts";
import { getStage, type PersuasionObservation } from "./observations.ts";

/**
 * Adds arguments and answers to a controller of `offers`, which plans every offer. A turn has up to three decisions,
 * in the order answering, bargaining, arguing. It never agrees to less than the reservation value plus the cost of its
 * own promises, whatever it believes.
 */
export class PersuasionController implements ActionController<PersuasionMessage> {
  private readonly view: PersuasionView;
  private readonly offers: ActionController<OffersMessage>;
  private readonly actions: ActionLayout;
  private readonly observation: PersuasionObservation;
  /** The stage of the latest bargaining decision. In each new stage it may argue with every other party again. */
  private stage = -1;
  /** The index in `view.relationships` of the party to argue with. Past the end when it has finished arguing. */
  private addresseeIndex = 0;
  /** By relationship: bit i is set if it has sent `ARGUMENTS[i]`. */
  private readonly sentArgumentMasks: number[];
  /** In a decision to argue: bit i is set if `actions.argumentKinds[i]` is legal. */
  private legalArgumentMask = 0;
  /** The total stake of the arguments that it has believed. */
  private believedStake = 0;
  private promiseCost = 0;
  /** The round of the turn that the next five fields describe. */
  private round = 0;
  private decisionType: DecisionType | undefined = undefined;
  private reaction: Reaction | undefined = undefined;
  private hasBargained = false;
  private move: OffersMessage | undefined = undefined;
  private argument: PersuasionArgument | undefined = undefined;

  constructor(
    view: PersuasionView,
    offers: ActionController<OffersMessage>,
    actions: ActionLayout,
    observation: PersuasionObservation,
  ) {
    this.view = view;
    this.offers = offers;
    this.actions = actions;
    this.observation = observation;
    this.sentArgumentMasks = view.relationships.map(() => 0);
  }

  reset(): void {
    this.offers.reset();
    this.stage = -1;
    this.addresseeIndex = this.sentArgumentMasks.length;
    this.sentArgumentMasks.fill(0);
    this.believedStake = 0;
    this.promiseCost = 0;
    this.round = 0;
  }

  observe(): Observation {
    const { view, actions, observation } = this;
    const decisionType = this.getDecisionType() ?? "bargaining";
    const mask = actions.emptyMask.slice();
    if (decisionType === "arguing") {
      mask[actions.sayNothing] = true;
      for (let i = 0; i < actions.argumentKinds.length; i++)
        mask[actions.firstArgument + i] = (this.legalArgumentMask & (1 << i)) !== 0;
      const offersFeatures = observation.readsOffersAlways ? this.offers.observe().features : undefined;
      const offer = this.move?.object as Outcome;
      return {
        features: observation.encode(view, decisionType, offersFeatures, this.addressee, offer),
        mask,
      };
    }
    const offers = this.offers.observe();
    if (decisionType === "answering") mask[actions.believe] = mask[actions.doubt] = true;
    else for (let action = 0; action < offers.mask.length; action++) mask[action] = offers.mask[action];
    mask[actions.accept] = offers.mask[actions.accept] && this.coversPromises();
    const relationship = view.getRelationship(view.pendingArgument?.sender ?? view.relationships[0].party);
    return { features: observation.encode(view, decisionType, offers.features, relationship), mask };
  }

  choose(action: number): void {
    const { actions } = this;
    const decisionType = this.getDecisionType() ?? "bargaining";
    if (decisionType === "answering") {
      this.reaction = action === actions.doubt ? "unmoved" : "persuaded";
      if (action === actions.believe) this.believedStake += this.computePendingStake();
      if (action === actions.accept) this.move = ACCEPT;
    } else if (decisionType === "bargaining") {
      this.offers.choose(action);
      this.hasBargained = true;
      this.move = undefined;
      this.updateStage();
    } else if (action === actions.sayNothing) this.addresseeIndex++;
    else this.chooseArgument(actions.argumentKinds[action - actions.firstArgument]);
    this.decisionType = this.findNextDecision();
  }

  needsAction(): boolean {
    return this.getDecisionType() !== undefined;
  }

  holds(): boolean {
    return this.getDecisionType() === undefined;
  }

  message(): PersuasionMessage {
    const { argument, reaction } = this;
    return createPersuasionMessage(
      this.move as OffersMessage,
      reaction,
      argument,
      argument && this.addressee.party,
    );
  }

  /** Returns the fallback action of `offers`, or else sends no argument and believes none. */
  fallback(): number {
    const { actions } = this;
    const decisionType = this.getDecisionType();
    if (decisionType === "arguing") return actions.sayNothing;
    if (decisionType === "answering") return actions.doubt;
    const action = this.offers.fallback();
    return action === actions.accept && !this.coversPromises() ? 0 : action;
  }

  getMaskReason(action: number): string | undefined {
    const { actions } = this;
    const decisionType = this.getDecisionType() ?? "bargaining";
    const actionType = actions.getDecisionType(action);
    if (actionType !== decisionType && !(action === actions.accept && decisionType === "answering"))
      return `the action applies to "${actionType}", but the current decision is "${decisionType}"`;
    if (action >= actions.firstArgument)
      return this.findArgumentMaskReason(actions.argumentKinds[action - actions.firstArgument]);
    if (actionType !== "bargaining") return undefined;
    const isUncovered = action === actions.accept && !this.coversPromises();
    return (
      this.offers.getMaskReason?.(action) ??
      (isUncovered
        ? "the offer on the table does not cover the reservation value and the promises made"
        : undefined)
    );
  }

  getDominanceReason(action: number, rewardHasTimeCost: boolean): string | undefined {
    if (this.actions.getDecisionType(action) !== "bargaining" || !this.coversPromises()) return undefined;
    return this.offers.getDominanceReason?.(action, rewardHasTimeCost);
  }

  private get addressee(): Relationship {
    return this.view.relationships[this.addresseeIndex];
  }

  /** Returns the decision that is due, or `undefined` if the turn's message is complete. Starts a new turn. */
  private getDecisionType(): DecisionType | undefined {
    const { view } = this;
    if (view.ending !== undefined) return "bargaining";
    if (this.round !== view.round) {
      this.round = view.round;
      this.reaction = view.pendingArgument && this.findForcedReaction(view.pendingArgument);
      this.hasBargained = false;
      this.move = undefined;
      this.argument = undefined;
      this.decisionType = view.pendingArgument && !this.reaction ? "answering" : this.findNextDecision();
    }
    return this.decisionType;
  }

  /** A new stage reopens the arguing. A CompareO may be sent again, as its stake grows with each concession. */
  private updateStage(): void {
    const { sentArgumentMasks } = this;
    const stage = getStage(this.view);
    if (stage === this.stage || this.actions.argumentKinds.length === 0) return;
    this.stage = stage;
    this.addresseeIndex = 0;
    for (let i = 0; i < sentArgumentMasks.length; i++)
      sentArgumentMasks[i] &= ~(1 << getArgumentIndex("CompareO"));
  }

  /** Returns the next decision after answering. Plans the move as soon as its tactic is known. */
  private findNextDecision(): DecisionType | undefined {
    if (this.move === undefined) {
      if (!this.hasBargained && !this.offers.holds()) return "bargaining";
      this.move = this.planMove();
    }
    const { view, sentArgumentMasks } = this;
    if (this.addresseeIndex === sentArgumentMasks.length || this.argument !== undefined) return undefined;
    // An argument needs a ModifReq that will be answered.
    if (this.move.primitive !== "ModifReq" || isFinalMove(view)) return undefined;
    for (; this.addresseeIndex < sentArgumentMasks.length; this.addresseeIndex++) {
      this.legalArgumentMask = this.computeLegalArgumentMask();
      if (this.legalArgumentMask !== 0) return "arguing";
    }
    return undefined;
  }

  private computeLegalArgumentMask(): number {
    const { argumentKinds } = this.actions;
    let mask = 0;
    for (let i = 0; i < argumentKinds.length; i++)
      if (this.findArgumentMaskReason(argumentKinds[i]) === undefined) mask |= 1 << i;
    return mask;
  }

  /** Returns the move of `offers`, or an Accept if the believed stake makes the standing offer as good as that. */
  private planMove(): OffersMessage {
    const { view, believedStake } = this;
    const move = this.offers.message();
    const isSufficient =
      believedStake > 0 &&
      move.object !== undefined &&
      view.received.lastUtility + believedStake >= (move.object as Outcome).getUtility(view.utility) &&
      this.offers.observe().mask[this.actions.accept] &&
      this.coversPromises();
    return isSufficient ? ACCEPT : this.raiseToFloor(move);
  }

  private chooseArgument(kind: ArgumentKind): void {
    const { addressee } = this;
    const move = this.move as OffersMessage;
    this.argument = addressee.findArgument(kind, move.object as Outcome) as PersuasionArgument;
    this.sentArgumentMasks[this.addresseeIndex] |= 1 << getArgumentIndex(kind);
    if (kind !== "Promise") return;
    this.promiseCost += addressee.getCost(this.argument);
    this.move = this.raiseToFloor(move);
  }

  private findArgumentMaskReason(kind: ArgumentKind): string | undefined {
    const { view, addressee } = this;
    if (this.sentArgumentMasks[this.addresseeIndex] & (1 << getArgumentIndex(kind)))
      return "this kind of argument was already sent to this receiver";
    if (view.exchange.pendingArguments[addressee.party] !== undefined)
      return "the receiver has yet to answer another party's argument";
    const argument = addressee.findArgument(kind, this.move?.object as Outcome);
    if (argument === undefined) return PRECONDITION_FAILURES[kind];
    return kind === "Promise" &&
      this.computeFloor(this.promiseCost + addressee.getCost(argument)) > view.index.best
      ? "no outcome would cover the reservation value and the promises made"
      : undefined;
  }

  private computePendingStake(): number {
    const { sender, argument, offer } = this.view.pendingArgument as PendingArgument;
    return this.view.getRelationship(sender).computeStake(argument, offer);
  }

  /** Returns the reaction to an argument that leaves nothing to decide, because it is false, harmless or repeated. */
  private findForcedReaction({ sender, argument }: PendingArgument): Reaction | undefined {
    if (this.computePendingStake() <= 0) return isAppeal(argument.primitive) ? "denies" : "unmoved";
    return this.view.getRelationship(sender).receivedArguments.includes(argument) ? undefined : "unmoved";
  }

  /** Computes the lowest utility whose deal is, at any time, worth the reservation value after paying `promiseCost`. */
  private computeFloor(promiseCost: number): number {
    return this.view.reservation + promiseCost / this.view.discount;
  }

  private coversPromises(): boolean {
    return this.promiseCost === 0 || this.view.received.lastUtility >= this.computeFloor(this.promiseCost);
  }

  /** Replaces an offer or an Accept below the floor with the lowest offer at or above it. */
  private raiseToFloor(move: OffersMessage): OffersMessage {
    if (this.promiseCost === 0 || move.primitive === "Reject") return move;
    const { view } = this;
    const floor = this.computeFloor(this.promiseCost);
    const utility =
      (move.object as Outcome | undefined)?.getUtility(view.utility) ?? view.received.lastUtility;
    return utility >= floor ? move : view.offer(view.index.outcomeAt(view.index.countAtLeast(floor) - 1));
  }
}
