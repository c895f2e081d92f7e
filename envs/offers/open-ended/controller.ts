import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../../src/negotiators/tactics.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../../src/protocol/alternating-offers.ts";
import type { Observation } from "../../core/env.ts";
import { OPEN_ENDED_TACTICS } from "../actions.ts";
import type { GuardableController } from "../conduct/controller.ts";
import { ConductGuard } from "../conduct/guard.ts";
import { computeMaskFlags, findDominanceReason, findMaskReason, getMasks } from "../mask.ts";
import { getUtilityScale } from "../observations.ts";

/** Without conduct rules, the guard only finds offers. */
const SEARCH_ONLY_RULES = { minGain: 0, maxChangedTerms: false, maxUnansweredConcessions: false } as const;
const ACCEPT_ACTION = OPEN_ENDED_TACTICS.findIndex(({ kind }) => kind === "accept");
const FALLBACK_OFFER_ACTION = 2;
/** The fallback accepts any acceptable offer once it has received this many. */
const FALLBACK_OFFER_COUNT = 3;

/** Executes `OPEN_ENDED_TACTICS`. It decides in every turn, and derives each offer from its previous one. */
export class OpenEndedController implements GuardableController {
  readonly isSmall = true;
  readonly fallbackName = "open-ended";
  private readonly view: OffersView;
  private readonly observer: () => number[];
  private readonly guard: ConductGuard;
  private readonly masks = getMasks(OPEN_ENDED_TACTICS);
  private action = 0;
  /** The continuous target of the next message. */
  private exactTarget: number | undefined = undefined;

  constructor(view: OffersView, observer: () => number[], guard = new ConductGuard(view, SEARCH_ONLY_RULES)) {
    this.view = view;
    this.observer = observer;
    this.guard = guard;
  }

  reset(): void {
    this.exactTarget = undefined;
  }

  observe(): Observation {
    return { features: this.observer(), mask: this.masks[this.computeFlags()].slice() };
  }

  getTargetUtility(action: number): number {
    const { view } = this;
    const demand = getDemand(view);
    const floor = Math.max(this.guard.minUtility, getMinUtility(view), view.received.bestUtility);
    return demand - (OPEN_ENDED_TACTICS[action].concessionPercent / 100) * Math.max(0, demand - floor);
  }

  prepareTargetAction(scaledTarget: number): number {
    const { zero, unit } = getUtilityScale(this.view);
    this.exactTarget = Math.max(this.view.reservation, zero + scaledTarget * unit);
    return 0;
  }

  choose(action: number): void {
    this.action = action;
  }

  holds(): boolean {
    return false;
  }

  message(): OffersMessage {
    const { view, guard, action, exactTarget } = this;
    const { received, utility } = view;
    const { kind } = OPEN_ENDED_TACTICS[action];
    this.exactTarget = undefined;
    if (kind !== "offer")
      return kind === "return" ? view.offer(received.best as Outcome) : kind === "accept" ? ACCEPT : REJECT;
    const demand = getDemand(view);
    let target = exactTarget ?? this.getTargetUtility(action);
    let offer = guard.findOffer(target);
    // Where terms are coarse, a small concession changes none, so it is doubled until one changes.
    while (
      exactTarget === undefined &&
      offer === view.sent.last &&
      target < demand &&
      target > guard.minUtility
    ) {
      target -= demand - target;
      offer = guard.findOffer(target);
    }
    const aspiration = Math.max(guard.minUtility, exactTarget ?? offer.getUtility(utility));
    return received.lastUtility >= aspiration ? ACCEPT : view.offer(offer);
  }

  /** Returns `accept` once the counterpart has made a few offers or a final one, and otherwise a moderate concession. */
  fallback(): number {
    const { received } = this.view;
    const { count, lastUtility } = received;
    if (
      lastUtility >= this.guard.minUtility &&
      (count >= FALLBACK_OFFER_COUNT || received.isFinalAt(count - 1))
    )
      return ACCEPT_ACTION;
    return this.masks[this.computeFlags()][FALLBACK_OFFER_ACTION] ? FALLBACK_OFFER_ACTION : 0;
  }

  getMaskReason(action: number): string | undefined {
    return findMaskReason(OPEN_ENDED_TACTICS[action], this.computeFlags());
  }

  getDominanceReason(action: number, rewardHasTimeCost: boolean): string | undefined {
    return findDominanceReason(this.view, OPEN_ENDED_TACTICS[action], rewardHasTimeCost);
  }

  private computeFlags(): number {
    return computeMaskFlags(this.view, 0, this.view.received.summary);
  }
}

/** Returns the utility of the party's last offer or, before its first, of its best outcome. */
export function getDemand({ sent, index }: OffersView): number {
  return sent.count > 0 ? sent.lastUtility : index.best;
}
