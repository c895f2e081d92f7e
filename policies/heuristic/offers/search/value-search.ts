import type { OffersView } from "../../../../src/negotiators/offers-view.ts";
import type { EncodedOutcome, Outcome } from "../../../../src/outcomes/outcome.ts";
import { OutcomeBuilder } from "../../../../src/outcomes/outcome-builder.ts";
import { type Concessions, computeConcessions } from "./concessions.ts";
import { findBandEnd } from "./ranks.ts";
import { getTolerance } from "./scale.ts";

/** Atlas3's offer search, which builds an outcome attribute by attribute instead of reading the ranking. */
export class ValueSearch {
  private readonly view: OffersView;
  private readonly bestOutcome: Outcome;
  private readonly concessions: readonly Concessions[];
  /** For each attribute, the index of the selected level in its `concessions`. */
  private readonly selectedIndices: Int32Array;
  private readonly attributeOrder: number[];
  private readonly builder: OutcomeBuilder;
  /** For each attribute, the code and the cost of the last opponent value evaluated. */
  private readonly cachedCodes: Float64Array;
  private readonly cachedCosts: Float64Array;
  private readonly trial: OutcomeBuilder;

  constructor(view: OffersView) {
    const { length } = view.space.axes;
    this.view = view;
    this.bestOutcome = view.index.outcomeAt(0);
    this.concessions = computeConcessions(view);
    this.selectedIndices = new Int32Array(length);
    this.attributeOrder = new Array(length).fill(0);
    this.builder = new OutcomeBuilder(view.space);
    this.cachedCodes = new Float64Array(length).fill(Number.NaN);
    this.cachedCosts = new Float64Array(length);
    this.trial = new OutcomeBuilder(view.space);
  }

  /**
   * Samples an outcome with a utility of at least `threshold`.
   * @param modalOffers For each attribute, an offer whose value replaces the sampled one if it costs no more.
   */
  sampleOutcome(threshold: number, modalOffers: readonly (EncodedOutcome | undefined)[]): Outcome {
    const { view, builder, selectedIndices, concessions } = this;
    const budget = view.index.best - threshold + getTolerance(view);
    if (!this.selectNeighbour(budget)) this.sampleWithinBudget(budget);
    for (let attribute = 0; attribute < selectedIndices.length; attribute++) {
      const { levels, costs } = concessions[attribute];
      const modalOffer = modalOffers[attribute];
      if (modalOffer && this.getValueCost(attribute, modalOffer) <= costs[selectedIndices[attribute]]) {
        builder.copyAttribute(attribute, modalOffer);
      } else builder.setLevel(attribute, levels[selectedIndices[attribute]]);
    }
    if (view.utility.of(builder) >= threshold - getTolerance(view)) return builder.buildOutcome();
    // Costs add up only under an additive utility.
    return view.index.outcomeAt(view.random.nextInt(findBandEnd(view, threshold)));
  }

  /** Samples an outcome, then changes the one attribute that uses the most of `budget`. Returns false if none fits. */
  private selectNeighbour(budget: number): boolean {
    const { selectedIndices, concessions } = this;
    let slack = budget;
    for (let attribute = 0; attribute < selectedIndices.length; attribute++) {
      const { costs } = concessions[attribute];
      selectedIndices[attribute] = this.view.random.nextInt(costs.length);
      slack -= costs[selectedIndices[attribute]];
    }
    let minSlack = Infinity;
    let changedAttribute = -1;
    let newIndex = 0;
    for (let attribute = 0; attribute < selectedIndices.length; attribute++) {
      const { costs } = concessions[attribute];
      const maxCost = slack + costs[selectedIndices[attribute]];
      const index = countWithinBudget(costs, maxCost) - 1;
      if (index < 0 || maxCost - costs[index] >= minSlack) continue;
      minSlack = maxCost - costs[index];
      changedAttribute = attribute;
      newIndex = index;
    }
    if (changedAttribute >= 0) selectedIndices[changedAttribute] = newIndex;
    return changedAttribute >= 0;
  }

  /** Samples a level within the remaining `budget` for each attribute, in random order. */
  private sampleWithinBudget(budget: number): void {
    const { selectedIndices, attributeOrder, concessions } = this;
    const { random } = this.view;
    for (let attribute = 0; attribute < attributeOrder.length; attribute++)
      attributeOrder[attribute] = attribute;
    let remainingBudget = budget;
    for (const attribute of random.shuffle(attributeOrder)) {
      const { costs } = concessions[attribute];
      const affordableCount = countWithinBudget(costs, remainingBudget);
      selectedIndices[attribute] = affordableCount > 1 ? random.nextInt(affordableCount) : 0;
      remainingBudget -= costs[selectedIndices[attribute]];
    }
  }

  private getValueCost(attribute: number, offer: EncodedOutcome): number {
    const { cachedCodes, cachedCosts, trial, view } = this;
    if (cachedCodes[attribute] !== offer.codes[attribute]) {
      trial.copyOutcome(this.bestOutcome);
      trial.copyAttribute(attribute, offer);
      cachedCodes[attribute] = offer.codes[attribute];
      cachedCosts[attribute] = view.index.best - view.utility.of(trial);
    }
    return cachedCosts[attribute];
  }
}

function countWithinBudget(costs: Float64Array, budget: number): number {
  let count = 0;
  while (count < costs.length && costs[count] <= budget) count++;
  return count;
}
