import type { OfferSelector } from "../../src/negotiators/offer-search.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../src/negotiators/tactics.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../src/protocol/alternating-offers.ts";
import type { ActionController } from "../core/codec.ts";
import type { Observation } from "../core/env.ts";
import { type OffersTactic, TACTICS } from "./actions.ts";
import { computeMaskFlags, findDominanceReason, findMaskReason, getMasks, isFinalMove } from "./mask.ts";
import { getUtilityScale, type OffersObserver } from "./observations.ts";
import { computePhases } from "./schedules.ts";
import { TargetSearch } from "./target-search.ts";

/**
 * Executes tactics: tracks a target utility, and offers outcomes at or above the target. If a received offer is
 * at least as good as the planned one, accepts that offer, or offers it back if it is no longer standing.
 */
export class OffersController implements ActionController<OffersMessage> {
  private readonly view: OffersView;
  private readonly observer: OffersObserver;
  private search: OfferSelector;
  private readonly tactics: readonly OffersTactic[];
  private readonly masks: readonly (readonly boolean[])[];
  private readonly phases: Uint8Array;
  /** For each round, the next later round with a decision. */
  private readonly nextDecisionRounds: Int32Array;
  /** The best utility minus the minimum target. */
  private readonly utilityRange: number;
  private kind: OffersTactic["kind"] = "offer";
  private nextDecisionRound = 0;
  /** The target's total concession, in percent of `utilityRange`. */
  private concededPercent = 0;
  /** The lowest utility that the tactic accepts: that of its preferred offer, or the continuous target. */
  private aspiration = Infinity;
  /** Set while the tactic is a continuous target. */
  private exactTarget: number | undefined = undefined;
  /** The continuous target that the next `choose` applies. */
  private pendingTarget: number | undefined = undefined;
  /** Created at the first continuous action. */
  private targetSearch: TargetSearch | undefined = undefined;

  constructor(
    view: OffersView,
    observer: OffersObserver,
    search: OfferSelector,
    isDecisionRound: (phases: Uint8Array, round: number) => boolean,
    tactics = TACTICS,
  ) {
    this.tactics = tactics;
    this.masks = getMasks(tactics);
    this.view = view;
    this.observer = observer;
    this.search = search;
    this.utilityRange = view.index.best - getMinUtility(view);
    this.phases = computePhases(view.rounds);
    this.nextDecisionRounds = new Int32Array(view.rounds + 1).fill(view.rounds + 1);
    for (let round = view.rounds; round > 1; round--) {
      this.nextDecisionRounds[round - 1] = isDecisionRound(this.phases, round)
        ? round
        : this.nextDecisionRounds[round];
    }
  }

  reset(): void {
    this.search.reset();
    this.targetSearch?.reset();
    this.pendingTarget = undefined;
    this.nextDecisionRound = 0;
    this.concededPercent = 0;
  }

  observe(): Observation {
    const { features, mask } = this.observeInPlace();
    return { features, mask: mask.slice() };
  }

  observeInPlace(): Observation {
    const { view, concededPercent } = this;
    const { summary } = view.received;
    const features = this.observer(this.phases[view.round], concededPercent, summary);
    return { features, mask: this.masks[computeMaskFlags(view, concededPercent, summary)] };
  }

  /**
   * Prepares a continuous action: accept any offer worth at least the target, or else offer an outcome that is.
   * @param scaledTarget From 0 to 1, on the scale of `getUtilityScale`. A target below the reservation value is raised to it.
   * @returns The discrete action that applies the target. It is legal in every turn.
   */
  prepareTargetAction(scaledTarget: number): number {
    const { view } = this;
    const { zero, unit } = getUtilityScale(view);
    this.pendingTarget = Math.min(view.index.best, Math.max(getMinUtility(view), zero + scaledTarget * unit));
    return 0;
  }

  /** Selects all later offers with `search`. @returns The previous search, which the caller must now reset. */
  replaceSearch(search: TargetSearch): OfferSelector {
    const previous = this.search;
    this.search = search;
    this.targetSearch = search;
    return previous;
  }

  choose(action: number): void {
    const { view } = this;
    const tactic = this.tactics[action];
    this.kind = tactic.kind;
    // Among more than two parties an acceptance need not end the session, and must not cover the next offer.
    this.nextDecisionRound = tactic.kind === "accept" ? view.round + 1 : this.nextDecisionRounds[view.round];
    this.exactTarget = this.pendingTarget;
    this.pendingTarget = undefined;
    if (tactic.kind !== "offer") return;
    if (this.exactTarget === undefined) {
      this.concededPercent = this.computeConcededPercent(tactic);
      this.aspiration = this.search
        .setTarget(view.index.best - (this.concededPercent / 100) * this.utilityRange)
        .getUtility(view.utility);
    } else {
      this.concededPercent = 100 * ((view.index.best - this.exactTarget) / (this.utilityRange || 1));
      this.aspiration = this.exactTarget;
    }
    if (view.unanimous.bestUtility >= this.aspiration) this.kind = "return";
  }

  holds(): boolean {
    return this.view.round < this.nextDecisionRound;
  }

  message(): OffersMessage {
    const { view, kind } = this;
    if (kind !== "offer")
      return kind === "return" ? this.offerBestReceived() : kind === "accept" ? ACCEPT : REJECT;
    if (view.received.lastUtility >= this.aspiration) return ACCEPT;
    // The first and last offers of a held tactic are the preferred one; those in between try alternatives.
    const preferUntried = view.round + 1 < this.nextDecisionRound;
    if (this.exactTarget === undefined) return view.offer(this.search.selectOffer(preferUntried));
    this.targetSearch ??= new TargetSearch(view);
    return view.offer(this.targetSearch.selectOfferAt(this.exactTarget, preferUntried));
  }

  /** Returns the action closest to the Boulware curve, or `accept` if that is legal in the final move. */
  fallback(): number {
    const { view } = this;
    const mask = this.masks[computeMaskFlags(view, this.concededPercent, view.received.summary)];
    const acceptAction = isFinalMove(view) ? this.tactics.findIndex(({ kind }) => kind === "accept") : -1;
    if (acceptAction >= 0 && mask[acceptAction]) return acceptAction;
    const targetPercent = 100 * ((this.nextDecisionRounds[view.round] - 1) / (view.rounds + 1)) ** 5;
    let nearestAction = 0;
    let minDistance = Infinity;
    for (let action = 0; action < this.tactics.length; action++) {
      if (!mask[action] || this.tactics[action].kind !== "offer") continue;
      const distance = Math.abs(this.computeConcededPercent(this.tactics[action]) - targetPercent);
      if (distance < minDistance) {
        minDistance = distance;
        nearestAction = action;
      }
    }
    return nearestAction;
  }

  getMaskReason(action: number): string | undefined {
    return findMaskReason(
      this.tactics[action],
      computeMaskFlags(this.view, this.concededPercent, this.view.received.summary),
    );
  }

  getDominanceReason(action: number, rewardHasTimeCost: boolean): string | undefined {
    return findDominanceReason(this.view, this.tactics[action], rewardHasTimeCost);
  }

  /** Returns the target that the offer tactic `action` would set. */
  getTargetUtility(action: number): number {
    return (
      this.view.index.best - (this.computeConcededPercent(this.tactics[action]) / 100) * this.utilityRange
    );
  }

  private computeConcededPercent({ concessionPercent, isAbsolute }: OffersTactic): number {
    if (isAbsolute) return concessionPercent;
    return Math.max(0, Math.min(100, this.concededPercent + concessionPercent));
  }

  private offerBestReceived(): OffersMessage {
    const { received, unanimous } = this.view;
    return received.lastUtility >= unanimous.bestUtility
      ? ACCEPT
      : this.view.offer(unanimous.best as Outcome);
  }
}
