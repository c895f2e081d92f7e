import type { OffersView } from "../../../../src/negotiators/offers-view.ts";
import type { OpponentModel } from "../../../../src/opponent-models/frequency-model.ts";
import { OutcomeBuilder } from "../../../../src/outcomes/outcome-builder.ts";
import { listCandidateLevels } from "./concessions.ts";

/** Tracks the Nash point of the agent's utility and a changing `model` by local search, from the agent's best outcome. */
export class NashEstimate {
  private readonly view: OffersView;
  private readonly model: OpponentModel;
  private readonly levels: readonly (readonly number[])[];
  private readonly point: OutcomeBuilder;
  private readonly trial: OutcomeBuilder;

  constructor(view: OffersView, model: OpponentModel) {
    this.view = view;
    this.model = model;
    this.levels = view.space.axes.map(listCandidateLevels);
    this.point = new OutcomeBuilder(view.space);
    this.trial = new OutcomeBuilder(view.space);
    this.reset();
  }

  reset(): void {
    this.point.copyOutcome(this.view.index.outcomeAt(0));
  }

  /** Moves each attribute in turn to its best value, and returns the viewer's utility at the point reached. */
  refineEstimate(): number {
    const { point, trial, levels } = this;
    trial.copyOutcome(point);
    let bestProduct = this.computeNashProduct(-Infinity);
    for (let attribute = 0; attribute < levels.length; attribute++) {
      for (const level of levels[attribute]) {
        trial.setLevel(attribute, level);
        if (trial.codes[attribute] === point.codes[attribute]) continue;
        const product = this.computeNashProduct(bestProduct);
        if (product <= bestProduct) continue;
        bestProduct = product;
        point.copyAttribute(attribute, trial);
      }
      trial.copyAttribute(attribute, point);
    }
    return this.view.utility.of(point);
  }

  /** Computes the Nash product, with an opponent reservation value of 0, or `lowerBound` if that cannot be exceeded. */
  private computeNashProduct(lowerBound: number): number {
    const gain = this.view.utility.of(this.trial) - this.view.reservation;
    return gain > lowerBound ? gain * this.model.estimate(this.trial) : lowerBound;
  }
}
