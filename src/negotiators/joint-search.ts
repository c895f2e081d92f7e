import { CandidateTable } from "../offer-search/candidate-table.ts";
import { LogFrequencyModel } from "../opponent-models/log-frequency-model.ts";
import type { EncodedOutcome, Outcome } from "../outcomes/outcome.ts";
import type { OfferHistory } from "./offer-history.ts";
import type { OfferSelector } from "./offer-search.ts";
import type { OffersView } from "./offers-view.ts";
import { getMinUtility } from "./tactics.ts";

// These constants were selected against `league` on ANAC 2015, with the seed 1.
/** The number of outcomes, ranked just above the target, among which an offer is selected. */
const CANDIDATE_COUNT = 160;
/** A party's demand is the mean over this many of its latest offers. */
const DEMAND_WINDOW = 4;
/** A candidate's score is its smallest margin over a party's demand, plus this fraction of the mean margin. */
const MEAN_MARGIN_WEIGHT = 0.4;
/** What the agent's whole utility range is worth, in units of margin. It breaks near ties. */
const OWN_UTILITY_WEIGHT = 0.15;
/** Before this many last turns, a rejected offer is not repeated while there is an alternative. */
const FINAL_OFFER_TURN_COUNT = 2;

/** One other party's estimated utility function, and what it currently demands on that scale. */
export class CounterpartEstimate {
  readonly offers: OfferHistory;
  readonly model: LogFrequencyModel;
  /** 1 for a party that insists on its best outcome, and 0 for one that is content with an average outcome. */
  demand = 1;
  /** The number of distinct offers in the model's scores, or -1 if they are stale. */
  private observedCount = -1;

  constructor({ utility, index }: OffersView, offers: OfferHistory) {
    this.offers = offers;
    this.model = new LogFrequencyModel(utility, index);
  }

  reset(): void {
    this.model.reset();
    this.observedCount = -1;
  }

  /** Learns from the offers that the party has made or accepted since the last call. */
  update(): void {
    const { model, offers } = this;
    const { count, distinct } = offers.summary;
    if (this.observedCount !== distinct) {
      for (let index = Math.max(0, this.observedCount); index < distinct; index++)
        model.observe(offers.getDistinctOffer(index));
      model.updateScores();
      this.observedCount = distinct;
    }
    const windowSize = Math.min(DEMAND_WINDOW, count);
    let sum = 0;
    for (let index = count - windowSize; index < count; index++) sum += model.estimate(offers.offerAt(index));
    this.demand = count > 0 ? sum / windowSize : 1;
  }

  /** Estimates how far `outcome` exceeds the party's demand. */
  computeMargin(outcome: EncodedOutcome): number {
    return this.model.estimate(outcome) - this.demand;
  }
}

/** Selects offers for several other parties, favouring the one that is least likely to accept. */
export class JointSearch implements OfferSelector {
  private readonly view: OffersView;
  private readonly estimates: readonly CounterpartEstimate[];
  private readonly table: CandidateTable;
  private readonly minUtility: number;
  /** By candidate. Only the scores from `startCandidate` to before `endCandidate` are valid. */
  private readonly scores: Float32Array;
  private readonly isOffered: Uint8Array;
  /** Working memory of `setTarget`, by candidate from `startCandidate`. */
  private readonly minMargins = new Float64Array(CANDIDATE_COUNT);
  private readonly marginSums = new Float64Array(CANDIDATE_COUNT);
  private startCandidate = 0;
  private endCandidate = 1;
  private bestCandidate = 0;
  private hasUntriedCandidate = true;
  private updatedRound = 0;

  constructor(view: OffersView) {
    this.view = view;
    this.estimates = view.counterparts.map((offers) => new CounterpartEstimate(view, offers));
    this.table = CandidateTable.getShared(view.index);
    this.minUtility = getMinUtility(view);
    this.scores = new Float32Array(this.table.ranks.length);
    this.isOffered = new Uint8Array(this.table.ranks.length);
  }

  reset(): void {
    for (const estimate of this.estimates) estimate.reset();
    this.isOffered.fill(0);
    this.updatedRound = 0;
  }

  /** Returns the current estimate of each other party, in the order of `view.counterparts`. */
  getEstimates(): readonly CounterpartEstimate[] {
    const { estimates, view } = this;
    if (this.updatedRound !== view.round) for (const estimate of estimates) estimate.update();
    this.updatedRound = view.round;
    return estimates;
  }

  setTarget(target: number): Outcome {
    const { scores } = this;
    const estimates = this.getEstimates();
    const { cells, utilities, attributeCount } = this.table;
    const ownUtilityWeight = OWN_UTILITY_WEIGHT / (this.view.index.best - this.view.index.worst || 1);
    this.endCandidate = this.table.countAtLeast(Math.max(target, this.minUtility));
    this.startCandidate = Math.max(0, this.endCandidate - CANDIDATE_COUNT);
    this.bestCandidate = this.startCandidate;
    this.hasUntriedCandidate = true;
    const { startCandidate, endCandidate, minMargins, marginSums } = this;
    for (let party = 0; party < estimates.length; party++) {
      const {
        demand,
        model: { cellScores },
      } = estimates[party];
      for (let slot = 0, i = startCandidate * attributeCount; slot < endCandidate - startCandidate; slot++) {
        let margin = -demand;
        for (const end = i + attributeCount; i < end; i++) margin += cellScores[cells[i]];
        marginSums[slot] = party === 0 ? margin : marginSums[slot] + margin;
        minMargins[slot] = party === 0 ? margin : Math.min(minMargins[slot], margin);
      }
    }
    for (let candidate = startCandidate; candidate < endCandidate; candidate++) {
      const minMargin = minMargins[candidate - startCandidate];
      const marginSum = marginSums[candidate - startCandidate];
      scores[candidate] =
        minMargin +
        (MEAN_MARGIN_WEIGHT * marginSum) / estimates.length +
        ownUtilityWeight * (utilities[candidate] - utilities[0]);
      if (scores[candidate] > scores[this.bestCandidate]) this.bestCandidate = candidate;
    }
    return this.getOutcome(this.bestCandidate);
  }

  selectOffer(preferUntried: boolean): Outcome {
    const { scores, isOffered } = this;
    let selected = this.bestCandidate;
    const isExploring = preferUntried || this.view.turnsLeft > FINAL_OFFER_TURN_COUNT;
    if (isExploring && isOffered[selected] === 1 && this.hasUntriedCandidate) {
      let bestScore = -Infinity;
      for (let candidate = this.startCandidate, end = this.endCandidate; candidate < end; candidate++) {
        if (scores[candidate] <= bestScore || isOffered[candidate] === 1) continue;
        bestScore = scores[candidate];
        selected = candidate;
      }
      this.hasUntriedCandidate = bestScore > -Infinity;
    }
    isOffered[selected] = 1;
    return this.getOutcome(selected);
  }

  private getOutcome(candidate: number): Outcome {
    return this.view.index.outcomeAt(this.table.ranks[candidate]);
  }
}
