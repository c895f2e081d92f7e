import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { ACCEPT, type OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import type { ActionController, CodecSettings } from "../../core/codec.ts";
import type { Observation } from "../../core/env.ts";
import type { OffersTactic } from "../actions.ts";
import { hideDeadline, LAST_VISIBLE_ROUND, OperatorDeadlineView } from "../hidden-deadline.ts";
import { isFinalMove } from "../mask.ts";
import { ConductGuard, type RequiredMove } from "./guard.ts";

const LAST_TURN_REASON = "this is the agent's last turn before the deadline, so it takes an acceptable offer";

/** A controller whose first action is an offer that is always legal. */
export interface GuardableController extends ActionController<OffersMessage> {
  /** Returns the utility that the offer of `action` aims at. Without it, offers are corrected but not masked. */
  getTargetUtility?(action: number): number;
  /** See `OffersController.prepareTargetAction`. */
  prepareTargetAction?(scaledTarget: number): number;
}

/**
 * Creates a controller under the settings `hiddenDeadline` and `conduct`.
 * @param tactics The kind of each action.
 * @param createController Receives the view to use in place of `fullView`, and the guard if there are rules.
 */
export function createGuardedController(
  fullView: OffersView,
  { hiddenDeadline, conduct }: CodecSettings,
  tactics: readonly Pick<OffersTactic, "kind">[],
  createController: (view: OffersView, guard: ConductGuard | undefined) => GuardableController,
): GuardableController {
  if (!hiddenDeadline && !conduct) return createController(fullView, undefined);
  const view = hiddenDeadline ? hideDeadline(fullView) : fullView;
  const guard = conduct && new ConductGuard(view, conduct);
  return new GuardedController(view, createController(view, guard), guard, tactics, fullView);
}

/** Masks the actions that break a conduct rule, and corrects the terms of the offers of the others. */
class GuardedController implements GuardableController {
  private readonly view: OffersView;
  private readonly inner: GuardableController;
  private readonly guard: ConductGuard | undefined;
  private readonly tactics: readonly Pick<OffersTactic, "kind">[];
  /** The clock of a hidden deadline stops in this round, so a tactic would be held forever. */
  private readonly lastHeldRound: number;
  /** Has the true clock, if the deadline is hidden and the operator set it. */
  private readonly deadlineView: OffersView | undefined;

  constructor(
    view: OffersView,
    inner: GuardableController,
    guard: ConductGuard | undefined,
    tactics: readonly Pick<OffersTactic, "kind">[],
    fullView: OffersView,
  ) {
    this.view = view;
    this.inner = inner;
    this.guard = guard;
    this.tactics = tactics;
    const isHidden = view !== fullView;
    this.lastHeldRound = isHidden ? LAST_VISIBLE_ROUND : Infinity;
    this.deadlineView = isHidden && fullView instanceof OperatorDeadlineView ? fullView : undefined;
  }

  get isSmall(): boolean | undefined {
    return this.inner.isSmall;
  }

  get fallbackName(): string | undefined {
    return this.inner.fallbackName;
  }

  reset(): void {
    this.guard?.reset();
    this.inner.reset();
  }

  observe(): Observation {
    const { features, mask } = this.inner.observe();
    const required = this.findRequiredMove();
    return { features, mask: mask.map((isLegal, action) => isLegal && !this.findBreach(action, required)) };
  }

  prepareTargetAction(scaledTarget: number): number {
    return this.findBreach(0) ? this.fallback() : (this.inner.prepareTargetAction?.(scaledTarget) ?? 0);
  }

  choose(action: number): void {
    this.inner.choose(action);
  }

  needsAction(): boolean {
    return this.inner.needsAction?.() ?? false;
  }

  holds(): boolean {
    return this.inner.holds() && this.view.round < this.lastHeldRound && !this.findRequiredMove();
  }

  message(): OffersMessage {
    const message = this.inner.message();
    const lastMove = this.findLastTurnMove();
    if (lastMove !== undefined)
      return lastMove.kind === "accept" ? ACCEPT : this.view.offer(this.view.received.best as Outcome);
    return this.guard?.enforceRules(message) ?? message;
  }

  fallback(): number {
    const action = this.inner.fallback();
    return this.findBreach(action) ? this.observe().mask.indexOf(true) : action;
  }

  getMaskReason(action: number): string | undefined {
    return this.inner.getMaskReason?.(action) ?? this.findBreach(action);
  }

  getDominanceReason(action: number, rewardHasTimeCost: boolean): string | undefined {
    // In the final move only accepting dominates, and the rules may forbid that.
    if (isFinalMove(this.view) && this.guard?.findAcceptBreach()) return undefined;
    return this.inner.getDominanceReason?.(action, rewardHasTimeCost);
  }

  private findRequiredMove(): RequiredMove | undefined {
    return this.findLastTurnMove() ?? this.guard?.findRequiredMove();
  }

  /** Returns the move that saves a deal in the agent's last turn, which the policy cannot tell from another turn. */
  private findLastTurnMove(): RequiredMove | undefined {
    const { deadlineView: view, guard } = this;
    if (view?.turnsLeft !== 1) return undefined;
    const { lastUtility, bestUtility } = view.received;
    if (lastUtility >= view.reservation && !guard?.findAcceptBreach())
      return { kind: "accept", reason: LAST_TURN_REASON };
    const canReturn = !isFinalMove(view) && bestUtility >= view.reservation && !guard?.findReturnBreach();
    return canReturn ? { kind: "return", reason: LAST_TURN_REASON } : undefined;
  }

  private findBreach(action: number, required = this.findRequiredMove()): string | undefined {
    const { guard, tactics } = this;
    const { kind } = tactics[action];
    if (required !== undefined && tactics.some((tactic) => tactic.kind === required.kind))
      return kind === required.kind ? undefined : required.reason;
    if (guard === undefined) return undefined;
    if (kind === "accept") return guard.findAcceptBreach();
    if (kind === "reject") return guard.findRejectBreach();
    if (kind === "return") return guard.findReturnBreach();
    const target = action === 0 ? undefined : this.inner.getTargetUtility?.(action);
    return target === undefined ? undefined : guard.findUtilityBreach(target);
  }
}
