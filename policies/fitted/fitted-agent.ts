import { UnsupportedRoleError } from "../../src/negotiators/negotiator.ts";
import type { OffersFactory, OffersNegotiator, OffersView } from "../../src/negotiators/offers-view.ts";
import { canAccept, findNearestAcceptableRank } from "../../src/negotiators/tactics.ts";
import type { OpponentModel } from "../../src/opponent-models/frequency-model.ts";
import { ValueCounts } from "../../src/opponent-models/value-counts.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../src/protocol/alternating-offers.ts";
import type { Random } from "../../src/random.ts";
import { LazyOpponentModel } from "../heuristic/offers/lazy-opponent-model.ts";
import { denormaliseUtility } from "../heuristic/offers/search/scale.ts";
import { Shortlist } from "../heuristic/offers/search/shortlist.ts";
import { findBandRanks, findRepeatableOffer } from "./band.ts";
import { DECISION_FEATURES, type TurnState, TurnStateTracker, writeDecisionFeatures } from "./features.ts";
import type { FittedModel } from "./file.ts";
import { interpolateLinearly, predictLinear, predictProbability, QUANTILE_SCORES } from "./linear-model.ts";

const MAX_SAMPLE_COUNT = 24;

/** An agent that samples its moves from a `FittedModel`. It never offers or accepts less than its reservation value. */
export class FittedAgent implements OffersFactory {
  readonly name: string;
  readonly model: FittedModel;

  constructor(name: string, model: FittedModel) {
    this.name = name;
    this.model = model;
  }

  create(view: OffersView): OffersNegotiator {
    if (view.partyCount > 2)
      throw new UnsupportedRoleError(`${this.name}: a fitted agent needs 2 parties, got ${view.partyCount}`);
    return new FittedNegotiator(view, this.model);
  }
}

class FittedNegotiator implements OffersNegotiator {
  private readonly view: OffersView;
  private readonly model: FittedModel;
  private readonly tracker: TurnStateTracker;
  private readonly opponent: LazyOpponentModel;
  private readonly bestForOpponent: Shortlist;
  private readonly worstForOpponent: Shortlist;
  private readonly decisionFeatures: number[] = DECISION_FEATURES.map(() => 0);
  /** The part of every residual's normal score that is drawn once for the session. */
  private sessionScore = 0;

  constructor(view: OffersView, model: FittedModel) {
    this.view = view;
    this.model = model;
    this.tracker = new TurnStateTracker(view);
    this.opponent = new LazyOpponentModel(view.received, new ValueCounts(view.space));
    this.bestForOpponent = new Shortlist(view, this.opponent.model, 1);
    this.worstForOpponent = new Shortlist(view, invertModel(this.opponent.model), 1);
  }

  reset(): void {
    this.tracker.reset();
    this.opponent.reset();
    this.sessionScore = Math.sqrt(this.model.sessionCorrelation) * sampleNormal(this.view.random);
  }

  respond(): OffersMessage {
    const { view, model } = this;
    const { received } = view;
    const state = this.tracker.update();
    const { stage, lastReceived, bestReceived } = state;
    const target = predictLinear(model.offer[stage], state.features);
    if (canAccept(view) && this.sampleDecision(model.accept, state, lastReceived, target)) return ACCEPT;
    if (view.allows("Reject") && this.sampleDecision(model.walkAway, state, bestReceived, target))
      return REJECT;
    const returnsOffer =
      received.bestUtility >= view.reservation &&
      this.sampleDecision(model.returnOffer, state, bestReceived, target);
    if (returnsOffer && this.sampleDecision(model.returnBest, state, bestReceived, target))
      return view.offer(received.best as Outcome);
    const score = this.sessionScore + Math.sqrt(1 - model.sessionCorrelation) * sampleNormal(view.random);
    const residual = interpolateLinearly(QUANTILE_SCORES, model.residuals[stage], score);
    const utility = denormaliseUtility(view, target + residual);
    return view.offer(returnsOffer ? findNearestReceived(view, utility) : this.selectOutcome(utility, stage));
  }

  private sampleDecision(
    weights: FittedModel["walkAway"],
    state: TurnState,
    utility: number,
    target: number,
  ): boolean {
    if (weights === null) return false;
    const features = writeDecisionFeatures(state, utility, target, this.decisionFeatures);
    return this.view.random.next() < predictProbability(weights[state.stage], features);
  }

  private selectOutcome(targetUtility: number, stage: number): Outcome {
    const { view, model } = this;
    const { index, random } = view;
    const nearestRank = findNearestAcceptableRank(view, targetUtility);
    const utility = index.utilityAt(nearestRank);
    const repeated = random.next() < model.repeatProbability ? findRepeatableOffer(view, utility) : undefined;
    if (repeated !== undefined) return repeated;
    // The best of n samples has the mean percentile n / (n + 1), and the worst 1 / (n + 1).
    const percentile = model.bandPercentiles[stage];
    const meanSampleCount = Math.max(percentile / (1 - percentile), (1 - percentile) / percentile);
    const sampleCount = Math.floor(Math.min(MAX_SAMPLE_COUNT, meanSampleCount) + random.next());
    if (sampleCount === 1 || view.received.count === 0) return index.outcomeAt(nearestRank);
    const [from, to] = findBandRanks(view, utility);
    const shortlist = percentile > 0.5 ? this.bestForOpponent : this.worstForOpponent;
    this.opponent.update();
    shortlist.clear();
    shortlist.search(from, to, sampleCount);
    return index.outcomeAt(shortlist.ranks[0]);
  }
}

/** Returns the received offer nearest `targetUtility`, of those that meet the reservation value. The best one must. */
function findNearestReceived({ received, reservation, utility }: OffersView, targetUtility: number): Outcome {
  let nearest = received.best as Outcome;
  let minDistance = Math.abs(received.bestUtility - targetUtility);
  for (let i = received.distinct - 1; i >= 0; i--) {
    const offer = received.getDistinctOffer(i);
    const offerUtility = offer.getUtility(utility);
    if (offerUtility < reservation || Math.abs(offerUtility - targetUtility) >= minDistance) continue;
    nearest = offer;
    minDistance = Math.abs(offerUtility - targetUtility);
  }
  return nearest;
}

function invertModel(model: OpponentModel): OpponentModel {
  return {
    reset: () => model.reset(),
    observe: (offer) => model.observe(offer),
    estimate: (outcome) => 1 - model.estimate(outcome),
  };
}

/** Samples the standard normal distribution by the Box-Muller transform. */
function sampleNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
}
