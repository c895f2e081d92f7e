import { ConcessionSearch } from "../../../../src/negotiators/concession-search.ts";
import type { OffersNegotiator, OffersView } from "../../../../src/negotiators/offers-view.ts";
import { canAccept, findNearestAcceptableRank } from "../../../../src/negotiators/tactics.ts";
import type { Outcome } from "../../../../src/outcomes/outcome.ts";
import { OutcomeBuilder } from "../../../../src/outcomes/outcome-builder.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../../../src/protocol/alternating-offers.ts";
import type { Random } from "../../../../src/random.ts";
import { FITTED_BEHAVIOUR } from "./fitted-behaviour.ts";

/** Under a longer deadline, a person goes silent after this many offers. */
const MAX_OFFER_COUNT = 20;

/** The behaviour of one person in one session. */
export interface PersonParameters {
  /** The utility of the first offer. */
  readonly opening: number;
  /** No offer that the person makes or accepts is worth less. At least the reservation value. */
  readonly limit: number;
  /** How far below the target the person accepts. */
  readonly tolerance: number;
  /** Whether a term that is better than in the person's own first offer adds nothing to an offer. */
  readonly ignoresExtras: boolean;
  /** The probability of going silent in place of each counter-offer. */
  readonly exitProbability: number;
  /** The probability of returning to the previous offer but one. */
  readonly retractionProbability: number;
  /** The probability of calling an offer final, if it is the last and if it is not. */
  readonly claimProbability: number;
  readonly bluffProbability: number;
  /** Returns the next target. @param progress From 0 at the first offer to 1 at the last. */
  computeTarget(previousTarget: number, progress: number): number;
}

/** A simulated person, who changes a few terms at a time, may call an offer final, and goes silent with a Reject. */
export class Person implements OffersNegotiator {
  private readonly view: OffersView;
  private readonly drawParameters: (view: OffersView) => PersonParameters;
  private readonly search: ConcessionSearch;
  private readonly builder: OutcomeBuilder;
  private parameters!: PersonParameters;
  private target = 0;

  constructor(view: OffersView, drawParameters: (view: OffersView) => PersonParameters) {
    this.view = view;
    this.drawParameters = drawParameters;
    this.builder = new OutcomeBuilder(view.space);
    this.search = new ConcessionSearch(view.utility);
  }

  reset(): void {
    this.parameters = this.drawParameters(this.view);
  }

  respond(): OffersMessage {
    const { view, parameters } = this;
    const { sent, random } = view;
    // An offer in the session's last turn would never be answered.
    const offerCount = Math.max(1, Math.min(MAX_OFFER_COUNT, view.rounds - Number(!view.opens)));
    const progress = Math.min(1, sent.count / Math.max(1, offerCount - 1));
    this.target = Math.max(
      parameters.limit,
      sent.count === 0 ? parameters.opening : parameters.computeTarget(this.target, progress),
    );
    const standingUtility = canAccept(view) ? this.evaluateStandingOffer() : -Infinity;
    if (standingUtility >= Math.max(parameters.limit, this.target - parameters.tolerance)) return ACCEPT;
    if (view.allows("Reject") && (sent.count >= offerCount || random.next() < parameters.exitProbability))
      return REJECT;
    const offer = this.selectOffer();
    if (standingUtility >= offer.getUtility(view.utility)) return ACCEPT;
    const isLast = sent.count + 1 === offerCount;
    const isFinal = random.next() < (isLast ? parameters.claimProbability : parameters.bluffProbability);
    return isFinal ? { ...view.offer(offer), final: true } : view.offer(offer);
  }

  /** Computes what the offer on the table is worth in the person's judgement, which is at most its utility. */
  private evaluateStandingOffer(): number {
    const { builder, view } = this;
    const { sent, received, utility } = view;
    if (!this.parameters.ignoresExtras) return received.lastUtility;
    if (sent.count === 0) return -Infinity;
    const offer = received.last as Outcome;
    let minUtility = received.lastUtility;
    builder.copyOutcome(offer);
    for (let attribute = 0; attribute < offer.codes.length; attribute++) {
      builder.copyAttribute(attribute, sent.offerAt(0));
      if (utility.of(builder) < minUtility) minUtility = utility.of(builder);
      else builder.copyAttribute(attribute, offer);
    }
    return minUtility;
  }

  private selectOffer(): Outcome {
    const { view, target } = this;
    const { sent, received, random, index } = view;
    if (sent.count === 0) return index.outcomeAt(findNearestAcceptableRank(view, target));
    if (sent.count > 1 && random.next() < this.parameters.retractionProbability)
      return sent.offerAt(sent.count - 2);
    const { codes } = received.last as Outcome;
    return this.search.findOffer(sent.last as Outcome, codes, target, drawChangedTermCount(random));
  }
}

function drawChangedTermCount(random: Random): number {
  const probabilities = FITTED_BEHAVIOUR.changedTermProbabilities;
  let count = 1;
  for (let threshold = random.next(); count < probabilities.length; count++) {
    threshold -= probabilities[count - 1];
    if (threshold < 0) break;
  }
  return count;
}
