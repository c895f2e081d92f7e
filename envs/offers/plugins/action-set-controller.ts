import { formatValue, getErrorMessage } from "../../../src/errors.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../../src/negotiators/tactics.ts";
import { Outcome } from "../../../src/outcomes/outcome.ts";
import { ACCEPT, type OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import type { ActionController } from "../../core/codec.ts";
import { ContinuousActions, decodeContinuousAction } from "../../core/continuous-actions.ts";
import type { Observation } from "../../core/env.ts";
import type { ExtendedSpace } from "../../core/plugins/features.ts";
import { ComponentError, IsolatedInstance } from "../../core/plugins/isolation.ts";
import type { Registration } from "../../core/plugins/registry.ts";
import { Discrete } from "../../core/spaces.ts";
import type { GuardableController } from "../conduct/controller.ts";
import { getUtilityScale } from "../observations.ts";
import type { ActionSetComponent, ActionSetInstance, ComponentContext, Tactic } from "./types.ts";

export const CLOSING_LABELS = ["accept", "reject"];
/** Far more than 200 attributes of 5,000 values need. An action set that asks for more would never finish. */
const MAX_ACTIONS_PER_TURN = 10_000;
/** In the stock action sets, the first action is an offer that is legal until the session ends. */
const STOCK_OFFER_ACTION = 0;

/** The methods that every stock controller has. */
export type TargetController = GuardableController &
  Required<Pick<GuardableController, "prepareTargetAction" | "getMaskReason" | "getDominanceReason">>;

/** What all controllers of one codec share. */
export interface ActionSetLayout {
  readonly registration: Registration<ActionSetComponent>;
  readonly actionSpace: Discrete;
  /** The stock controller's indices of `accept` and `reject`. Empty without closing actions. */
  readonly closingActions: readonly number[];
  /** Set if the action set has features. */
  readonly extension: ExtendedSpace | undefined;
}

/** Creates the action space of `component`. */
export function createActionSpace({ name, labels, closingActions = true }: ActionSetComponent): Discrete {
  if (labels === undefined) return new ContinuousActions(name);
  return new Discrete("action", [...labels, ...(closingActions ? CLOSING_LABELS : [])]);
}

/**
 * Plays an action set's tactics. The stock controller keeps the schedule, the base observation and the closing actions,
 * and executes targets, so an action set has no way to send or accept less than the reservation value.
 */
export class ActionSetController implements ActionController<OffersMessage> {
  private readonly view: OffersView;
  private readonly stock: TargetController;
  private readonly layout: ActionSetLayout;
  private readonly component: ActionSetComponent;
  private readonly instance: IsolatedInstance<ActionSetInstance>;
  /** The number of actions before the closing ones. */
  private readonly ownActionCount: number;
  /** Set while the tactic is one outcome. */
  private offer: Outcome | undefined = undefined;
  /** The actions chosen in this turn that have not yet given a tactic. */
  private pendingActionCount = 0;
  /** Reused while a turn takes several actions. */
  private stockObservation: Observation | undefined = undefined;

  constructor(view: OffersView, stock: TargetController, context: ComponentContext, layout: ActionSetLayout) {
    const { registration, actionSpace, closingActions } = layout;
    this.view = view;
    this.stock = stock;
    this.layout = layout;
    this.component = registration.component;
    this.instance = new IsolatedInstance(registration, (wrap) =>
      this.component.create(wrap(view), wrap(context)),
    );
    this.ownActionCount = actionSpace.size - closingActions.length;
  }

  reset(): void {
    this.stock.reset();
    this.instance.reset();
    this.offer = undefined;
    this.pendingActionCount = 0;
    this.stockObservation = undefined;
  }

  observe(): Observation {
    const { closingActions, extension } = this.layout;
    const isMidTurn = this.needsAction();
    if (!isMidTurn || this.stockObservation === undefined) this.stockObservation = this.stock.observe();
    const { features, mask: stockMask } = this.stockObservation;
    const mask =
      this.view.ending === undefined ? this.computeOwnMask() : Array(this.ownActionCount).fill(false);
    for (const action of closingActions) mask.push(!isMidTurn && stockMask[action]);
    if (extension === undefined) return { features, mask };
    const values = this.instance.call((instance) => instance.observe?.()) as number[];
    return { features: extension.appendValues(features, values), mask };
  }

  choose(action: number): void {
    const { component, ownActionCount } = this;
    const isContinuous = component.labels === undefined;
    this.offer = undefined;
    if (!isContinuous && action >= ownActionCount) {
      this.stock.choose(this.layout.closingActions[action - ownActionCount]);
      return;
    }
    const value = isContinuous ? decodeContinuousAction(action) : action;
    const tactic = this.instance.call((instance) => instance.choose(value));
    if (tactic !== undefined) this.applyTactic(tactic);
    else if (++this.pendingActionCount === MAX_ACTIONS_PER_TURN)
      throw new ComponentError(
        component,
        `returned no tactic in ${MAX_ACTIONS_PER_TURN} actions of one turn`,
      );
  }

  needsAction(): boolean {
    return this.pendingActionCount > 0;
  }

  holds(): boolean {
    return !this.needsAction() && this.stock.holds();
  }

  message(): OffersMessage {
    const { view, stock, offer } = this;
    // Without an `accept` action, the agent could not avoid an offer that is never answered.
    if (this.layout.closingActions.length === 0 && stock.getDominanceReason(STOCK_OFFER_ACTION, false))
      return ACCEPT;
    if (offer === undefined) return stock.message();
    return view.received.lastUtility >= offer.getUtility(view.utility) ? ACCEPT : view.offer(offer);
  }

  /** Returns the action set's first legal action, or `accept` where the stock controller falls back to that. */
  fallback(): number {
    const closingIndex = this.needsAction() ? -1 : this.layout.closingActions.indexOf(this.stock.fallback());
    if (closingIndex >= 0) return this.ownActionCount + closingIndex;
    const mask = this.computeOwnMask();
    return this.component.labels === undefined ? mask.length - 1 : mask.indexOf(true);
  }

  getMaskReason(action: number): string | undefined {
    if (this.observe().mask[action]) return undefined;
    if (action < this.ownActionCount) return "the action set does not allow it now";
    const stockAction = this.layout.closingActions[action - this.ownActionCount];
    return this.stock.getMaskReason(stockAction) ?? "the turn's offer is already being built";
  }

  getDominanceReason(action: number, rewardHasTimeCost: boolean): string | undefined {
    const { closingActions } = this.layout;
    if (closingActions.length === 0 || this.needsAction()) return undefined;
    const stockAction = closingActions[action - this.ownActionCount] ?? STOCK_OFFER_ACTION;
    return this.stock.getDominanceReason(stockAction, rewardHasTimeCost);
  }

  private computeOwnMask(): boolean[] {
    const { component, ownActionCount } = this;
    const mask = this.instance.call((instance) => {
      const flags: boolean[] = [];
      for (let action = 0; action < ownActionCount; action++)
        flags.push(component.labels === undefined || (instance.isLegal ? instance.isLegal(action) : true));
      return flags;
    });
    const invalidAction = mask.findIndex((isLegal) => typeof isLegal !== "boolean");
    if (invalidAction >= 0)
      throw new ComponentError(
        component,
        `returned ${formatValue(mask[invalidAction])} from isLegal(${invalidAction}); expected true or false`,
      );
    if (mask.includes(true)) return mask;
    throw new ComponentError(
      component,
      `allows no action in round ${this.view.round}; expected at least one`,
    );
  }

  private applyTactic(tactic: Tactic): void {
    const { view, stock } = this;
    const { target, offer } = Object(tactic) as { target?: unknown; offer?: unknown };
    const outcome = offer === undefined ? undefined : this.parseOffer(offer);
    const utility = outcome?.getUtility(view.utility) ?? target;
    if (typeof utility !== "number" || Number.isNaN(utility))
      throw new ComponentError(
        this.component,
        `returned ${formatValue(tactic)} from choose; expected { target: number }, { offer } or undefined`,
      );
    // An offer below the reservation value becomes a target, which the stock controller raises to that value.
    if (utility >= getMinUtility(view)) this.offer = outcome;
    const { zero, unit } = getUtilityScale(view);
    stock.choose(stock.prepareTargetAction((utility - zero) / unit));
    this.pendingActionCount = 0;
    this.stockObservation = undefined;
  }

  private parseOffer(offer: unknown): Outcome {
    const { space } = this.view;
    if (offer instanceof Outcome && offer.space === space) return offer;
    try {
      return space.parseOutcome(offer instanceof Outcome ? offer.toJSON() : offer);
    } catch (cause) {
      throw new ComponentError(this.component, `returned an invalid offer: ${getErrorMessage(cause)}`, {
        cause,
      });
    }
  }
}
