import { formatValue, InputError, withErrorContext } from "../../../src/errors.ts";
import { ConcessionSearch } from "../../../src/negotiators/concession-search.ts";
import { type ConductRules, type Gain, mergeConductRules } from "../../../src/negotiators/conduct-rules.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { OutcomeBuilder } from "../../../src/outcomes/outcome-builder.ts";
import { ACCEPT, type OffersMessage, parseOutcome } from "../../../src/protocol/alternating-offers.ts";
import { isFinalMove } from "../mask.ts";
import { ConcessionLedger } from "./ledger.ts";

/** The upper end of the range of minimum gains, relative to a single given gain. */
const MIN_GAIN_SPREAD = 1.5;
/** `maxStalledOffers` takes only an offer with this fraction of the gain that the agent asks for, so stalling cannot win the minimum. */
const GOOD_OFFER_FRACTION = 1 / 3;

// No reason contains a value, because the session's minimum gain is secret.
const REASONS = {
  minGain: "conduct rule minGain: it is worth less than this session's minimum gain",
  targetGain: "conduct rule targetGain: the offer on the table meets the target, so it is accepted",
  keepConcessions: "conduct rule keepConcessions: it would take back a concession",
  ownOffer:
    "conduct rule keepConcessions: the offer on the table is as good as the agent's own, so it is accepted",
  askAgain: "conduct rule askAgain: a better offer was received, and has not been asked for again",
  lastChance: "conduct rule askAgain: this is the last turn in which the best offer received can be secured",
  maxStalledOffers:
    "conduct rule maxStalledOffers: the counterpart has stopped improving on a good offer, so it is taken",
  maxUnansweredConcessions:
    "conduct rule maxUnansweredConcessions: the counterpart has not answered the earlier concessions",
};

/** The only kind of move that the rules allow in a turn. `return` offers the best offer received. */
export interface RequiredMove {
  readonly kind: "accept" | "return";
  readonly reason: string;
}

/** Applies the conduct rules to one party's moves in two-party sessions. A `find...Breach` method returns a reason or `undefined`. */
export class ConductGuard {
  /** The reservation value plus this session's minimum gain. */
  minUtility: number;
  private readonly view: OffersView;
  private readonly rules: Required<ConductRules>;
  private readonly minUtilityRange: readonly [number, number];
  private readonly targetUtility: number;
  private readonly search: ConcessionSearch;
  private readonly builder: OutcomeBuilder;
  /** The agent's best outcome, with the values of `rules.trades`. */
  private readonly tradeOutcome: Outcome;
  private ledger: ConcessionLedger;

  /** @throws InputError If no outcome has the minimum gain, or `trades` does not match the attributes. */
  constructor(view: OffersView, partialRules: ConductRules) {
    const rules = mergeConductRules(partialRules);
    const { minGain, targetGain, trades } = rules;
    const { index, space, name } = view;
    const [low, high] =
      typeof minGain === "object"
        ? minGain.map((gain) => addGain(view, gain))
        : [addGain(view, minGain), addGain(view, minGain, MIN_GAIN_SPREAD)];
    if (low > Math.min(high, index.best))
      throw new InputError(
        `conduct.minGain: expected ${low > high ? "an ascending range" : `a gain that ${formatValue(name)} can reach`}, got ${JSON.stringify(minGain)}`,
      );
    const best = index.outcomeAt(0);
    this.view = view;
    this.rules = rules;
    this.minUtility = low;
    this.minUtilityRange = [low, Math.min(high, index.best)];
    this.targetUtility = targetGain === false ? Infinity : addGain(view, targetGain);
    this.search = new ConcessionSearch(view.utility);
    this.builder = new OutcomeBuilder(space);
    this.tradeOutcome = Object.hasOwn(trades, name)
      ? withErrorContext("conduct.trades", () => space.parseOutcome({ ...best.toJSON(), ...trades[name] }))
      : best;
    this.ledger = new ConcessionLedger(view);
  }

  /** Starts a session, and draws its minimum gain from the party's random stream. */
  reset(): void {
    this.minUtility = this.view.random.nextUniform(...this.minUtilityRange);
    this.ledger = new ConcessionLedger(this.view);
  }

  findRequiredMove(): RequiredMove | undefined {
    const { received, sent, turnsLeft, opens, reservation } = this.view;
    const { lastUtility, bestUtility } = received;
    if (lastUtility >= this.minUtility && !this.mustAskBefore(lastUtility)) {
      if (lastUtility >= this.targetUtility) return { kind: "accept", reason: REASONS.targetGain };
      if (this.rules.keepConcessions && sent.count > 0 && lastUtility >= sent.lastUtility)
        return { kind: "accept", reason: REASONS.ownOffer };
    }
    if (bestUtility < this.minUtility || sent.count === 0) return undefined;
    const { stalledCount, hasAskedAgain } = this.ledger.readNewOffers();
    const kind = lastUtility === bestUtility ? "accept" : "return";
    // The last word cannot ask for anything, so a worse last offer would leave no deal.
    if (turnsLeft === 2 && !opens && stalledCount > 0 && this.mustAskBefore(-Infinity))
      return { kind, reason: REASONS.lastChance };
    const isGood = bestUtility - reservation >= GOOD_OFFER_FRACTION * (sent.lastUtility - reservation);
    const canTake =
      kind === "accept" || (!hasAskedAgain && !isFinalMove(this.view) && !this.findReturnBreach());
    return isGood && canTake && stalledCount >= (this.rules.maxStalledOffers || Infinity)
      ? { kind, reason: REASONS.maxStalledOffers }
      : undefined;
  }

  findAcceptBreach(): string | undefined {
    const { lastUtility } = this.view.received;
    if (lastUtility < this.minUtility) return REASONS.minGain;
    return this.mustAskBefore(lastUtility) ? REASONS.askAgain : undefined;
  }

  findRejectBreach(): string | undefined {
    return this.mustAskBefore(-Infinity) ? REASONS.askAgain : undefined;
  }

  /** Checks offering the best offer received. It is the counterpart's own, so the rules on terms exempt it once. */
  findReturnBreach(): string | undefined {
    const { received, sent } = this.view;
    if (received.bestUtility < this.minUtility) return REASONS.minGain;
    if (!this.rules.keepConcessions || sent.count === 0 || received.best?.equals(sent.last)) return undefined;
    return this.ledger.readNewOffers().hasAskedAgain || received.bestUtility > sent.lastUtility
      ? REASONS.keepConcessions
      : undefined;
  }

  /** Checks the total of an offer that is worth `utility`. */
  findUtilityBreach(utility: number): string | undefined {
    const { sent } = this.view;
    const { keepConcessions, maxUnansweredConcessions } = this.rules;
    if (utility < this.minUtility) return REASONS.minGain;
    if (sent.count === 0) return undefined;
    if (utility > sent.lastUtility) return keepConcessions ? REASONS.keepConcessions : undefined;
    return utility < sent.lastUtility &&
      maxUnansweredConcessions !== false &&
      this.ledger.readNewOffers().unansweredCount >= maxUnansweredConcessions
      ? REASONS.maxUnansweredConcessions
      : undefined;
  }

  /** Returns an offer that is worth at least `target` and obeys the rules on terms: at worst, the previous one. */
  findOffer(target: number): Outcome {
    const { view, tradeOutcome, rules } = this;
    const { sent, received, utility } = view;
    const base = this.getBaseOffer();
    let goalCodes = (received.last ?? base).codes;
    if (sent.count === 0)
      goalCodes = tradeOutcome.codes.map((code, i) => (code === base.codes[i] ? goalCodes[i] : code));
    const maxChangedCount = (sent.count > 0 && rules.maxChangedTerms) || Infinity;
    const offer = this.search.findOffer(base, goalCodes, Math.max(target, this.minUtility), maxChangedCount);
    return this.isOfferAllowed(offer, offer.getUtility(utility)) ? offer : base;
  }

  /** Returns `message` if it obeys the rules, and otherwise the nearest message that does. */
  enforceRules(message: OffersMessage): OffersMessage {
    const { view } = this;
    if (this.findRequiredMove() !== undefined) return this.takeBestOffer();
    // An illegal message is left for the protocol engine to report.
    if (!view.allows(message?.primitive)) return message;
    if (message.primitive === "Reject") return this.findRejectBreach() ? this.takeBestOffer() : message;
    if (message.primitive === "Accept" && !this.findAcceptBreach()) return message;
    const planned = parseOutcome(view.space, message.object ?? view.received.last);
    const target = planned.getUtility(view.utility);
    if (this.mustAskBefore(target) || (planned.equals(view.received.best) && !this.findReturnBreach()))
      return this.takeBestOffer();
    if (message.primitive !== "Accept" && this.isOfferAllowed(planned, target)) return message;
    const offer = this.findOffer(target);
    return this.mustAskBefore(offer.getUtility(view.utility)) ? this.takeBestOffer() : view.offer(offer);
  }

  /** Accepts the standing offer if the rules allow or require that in place of the best one, or else offers the best. */
  private takeBestOffer(): OffersMessage {
    const { received } = this.view;
    return received.lastUtility === received.bestUtility || this.findRequiredMove()?.kind === "accept"
      ? ACCEPT
      : this.view.offer(received.best as Outcome);
  }

  /** Tests whether settling for `utility` would pass over a better, acceptable offer that was not asked for again. */
  private mustAskBefore(utility: number): boolean {
    const { bestUtility } = this.view.received;
    return (
      this.rules.askAgain &&
      bestUtility > utility &&
      bestUtility >= this.minUtility &&
      !this.ledger.readNewOffers().hasAskedAgain
    );
  }

  /** Returns the offer that the next one is compared with. */
  private getBaseOffer(): Outcome {
    return this.view.sent.last ?? this.view.index.outcomeAt(0);
  }

  private isOfferAllowed(offer: Outcome, offerUtility: number): boolean {
    const { sent, received, utility } = this.view;
    const { keepConcessions, onlyRequested, maxChangedTerms } = this.rules;
    if (this.findUtilityBreach(offerUtility)) return false;
    const base = this.getBaseOffer();
    const baseUtility = base.getUtility(utility);
    const isFirst = sent.count === 0;
    let changedCount = 0;
    for (let attribute = 0; attribute < offer.codes.length; attribute++) {
      if (offer.codes[attribute] === base.codes[attribute]) continue;
      changedCount++;
      if (this.computeUtilityWithTerm(base, attribute, offer) > baseUtility) {
        if (keepConcessions && !isFirst) return false;
      } else if (
        onlyRequested &&
        !this.isStepToward(received.last, base, attribute, offer) &&
        !(isFirst && this.isStepToward(this.tradeOutcome, base, attribute, offer))
      )
        return false;
    }
    return isFirst || changedCount <= (maxChangedTerms || Infinity);
  }

  /** Tests whether the term of `offer` lies between those of `base` and `goal`, and costs no more than that of `goal`. */
  private isStepToward(goal: Outcome | undefined, base: Outcome, attribute: number, offer: Outcome): boolean {
    if (goal === undefined) return false;
    const [from, code, to] = [base, offer, goal].map(({ codes }) => codes[attribute]);
    return (
      (code > from ? code <= to : code >= to) &&
      this.computeUtilityWithTerm(base, attribute, offer) >=
        this.computeUtilityWithTerm(base, attribute, goal)
    );
  }

  /** Computes the utility of `base` with one attribute's value from `source`. */
  private computeUtilityWithTerm(base: Outcome, attribute: number, source: Outcome): number {
    const { builder } = this;
    builder.copyOutcome(base);
    builder.copyAttribute(attribute, source);
    return this.view.utility.of(builder);
  }
}

/** Returns the utility that is `factor` times `gain` above the reservation value. */
function addGain({ reservation, index, utility: { units } }: OffersView, gain: Gain, factor = 1): number {
  if (typeof gain === "string")
    return Math.min(
      index.best,
      reservation + ((factor * Number.parseFloat(gain)) / 100) * (index.best - reservation),
    );
  if (units === undefined) return reservation + factor * gain;
  return Math.max(reservation, units.normaliseThreshold(units.toUnits(reservation) + factor * gain));
}
