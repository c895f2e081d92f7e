import { OfferSearch } from "../../src/negotiators/offer-search.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import type { PersuasionArgument } from "../../src/persuasion/arguments.ts";
import type { ActionController } from "../core/codec.ts";
import type { Observation } from "../core/env.ts";
import { OffersController } from "../offers/controller.ts";
import type { MarketTactic } from "./actions.ts";
import {
  createBargainingMessage,
  createMessage,
  createProposal,
  type MarketMessage,
} from "./model/messages.ts";
import { DECISION_TYPES, type DecisionType, type NegotiatorView } from "./model/negotiator-view.ts";
import { selectDefaultPartner } from "./model/partner-selection.ts";
import type { MarketObservationEncoder } from "./observations.ts";

export interface MarketSchedule {
  readonly allowsArguments: boolean;
  isDecisionRound(phases: Uint8Array, round: number): boolean;
}

const HOLD = 0;

/**
 * Converts actions to messages during a run. One `OffersController` per service makes and accepts offers.
 * It sees no arguments, so no argument can make it agree to less than the reservation value.
 */
export class MarketController implements ActionController<MarketMessage> {
  private readonly view: NegotiatorView;
  private readonly tactics: readonly MarketTactic[];
  private readonly observation: MarketObservationEncoder;
  private readonly allowsArguments: boolean;
  /** By service index. */
  private readonly offersControllers: readonly OffersController[];
  /** By decision type: the action indices, excluding those of `offers`. */
  private readonly actionsByDecisionType: Readonly<Record<string, readonly number[]>>;
  private readonly emptyMask: readonly boolean[];
  /** The tactic of the current turn. Only an "offer" tactic is held for later turns. */
  private tactic: MarketTactic | undefined = undefined;

  constructor(
    view: NegotiatorView,
    tactics: readonly MarketTactic[],
    observation: MarketObservationEncoder,
    schedule: MarketSchedule,
  ) {
    this.view = view;
    this.tactics = tactics;
    this.observation = observation;
    this.allowsArguments = schedule.allowsArguments;
    this.emptyMask = tactics.map(() => false);
    this.actionsByDecisionType = Object.fromEntries(
      DECISION_TYPES.map((decisionType) => [
        decisionType,
        [...tactics.keys()].filter(
          (action) => tactics[action].decisionType === decisionType && tactics[action].kind !== "offer",
        ),
      ]),
    );
    this.offersControllers = view.offersViews.map(
      (offers) =>
        new OffersController(
          offers,
          (phase, conceded, received) => observation.encodeBargaining(view, phase, conceded, received),
          new OfferSearch(offers),
          schedule.isDecisionRound,
        ),
    );
  }

  reset(): void {
    this.tactic = undefined;
  }

  observe(): Observation {
    const { view, tactics } = this;
    const { decisionType } = view;
    const offers = decisionType === "bargaining" ? this.offersController.observe() : undefined;
    const mask = this.emptyMask.slice();
    if (offers !== undefined)
      for (let action = 0; action < offers.mask.length; action++) mask[action] = offers.mask[action];
    for (const action of this.actionsByDecisionType[decisionType])
      mask[action] = this.findUnmetPrecondition(tactics[action]) === undefined;
    return { features: offers?.features ?? this.observation.encodeOtherDecision(view, decisionType), mask };
  }

  choose(action: number): void {
    this.tactic = this.tactics[action];
    if (this.tactic.kind === "offer") this.offersController.choose(action);
  }

  holds(): boolean {
    const { decisionType } = this.view;
    if (decisionType === "bargaining") return this.tactic !== undefined && this.offersController.holds();
    // A single candidate leaves no choice, so the paper's level k = 0 is not learned.
    return (
      decisionType === "formality" ||
      (decisionType === "choosing a partner" && this.view.marketState.candidates.length === 1)
    );
  }

  message(): MarketMessage {
    const { view, tactic } = this;
    const { decisionType } = view;
    if (decisionType === "bargaining" && tactic?.kind === "offer") return this.offersController.message();
    this.tactic = undefined;
    if (tactic?.kind === "settle") return createMessage(tactic.primitive);
    if (tactic?.kind === "argue") {
      const offer = view.offers.sent.last as Outcome;
      return createBargainingMessage(view.findArgument(tactic.primitive, offer) as PersuasionArgument, offer);
    }
    if (decisionType === "formality") return view.createForcedMessage();
    const { offersController } = this;
    offersController.reset();
    offersController.choose(HOLD);
    const agent = tactic?.kind === "propose" ? tactic.selectPartner(view) : view.marketState.candidates[0];
    return createProposal(agent, offersController.message().object);
  }

  /** Returns the default action: Boulware offers, no arguments, `selectDefaultPartner`, Keep and Enforce. */
  fallback(): number {
    const { view, tactics } = this;
    const { decisionType } = view;
    if (decisionType === "bargaining") return this.offersController.fallback();
    const partner = decisionType === "choosing a partner" ? selectDefaultPartner(view) : undefined;
    return tactics.findIndex(
      (tactic) =>
        tactic.decisionType === decisionType &&
        (tactic.kind !== "propose" || tactic.selectPartner(view) === partner),
    );
  }

  getMaskReason(action: number): string | undefined {
    const tactic = this.tactics[action];
    const { decisionType } = this.view;
    if (tactic.decisionType !== decisionType)
      return formatDecisionMismatch(tactic.decisionType, decisionType);
    return tactic.kind === "offer"
      ? this.offersController.getMaskReason(action)
      : this.findUnmetPrecondition(tactic);
  }

  getDominanceReason(action: number, rewardHasTimeCost: boolean): string | undefined {
    if (this.tactics[action].kind !== "offer") return undefined;
    return this.offersController.getDominanceReason(action, rewardHasTimeCost);
  }

  private get offersController(): OffersController {
    return this.offersControllers[this.view.marketState.current.serviceContext.serviceIndex];
  }

  private findUnmetPrecondition(tactic: MarketTactic): string | undefined {
    const { view } = this;
    if (tactic.kind === "propose")
      return tactic.selectPartner(view) === undefined ? tactic.maskReason : undefined;
    if (tactic.kind !== "argue") return undefined;
    const { current } = view.marketState;
    if (!this.allowsArguments) return 'the schedule "silent" masks all arguments';
    if (current.hasSentArgument(tactic.primitive))
      return `${tactic.primitive} was already sent in this negotiation`;
    if (view.findArgument(tactic.primitive, view.offers.sent.last as Outcome)) return undefined;
    return current.libraryFrame.arguments.includes(tactic.primitive)
      ? tactic.maskReason
      : `the frame "${current.libraryFrame.name}" does not allow ${tactic.primitive}`;
  }
}

function formatDecisionMismatch(expected: DecisionType, decisionType: DecisionType): string {
  return decisionType === "over"
    ? "the run is over"
    : `the action applies to "${expected}", but the current decision is "${decisionType}"`;
}
