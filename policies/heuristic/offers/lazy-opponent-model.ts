import type { OfferHistory } from "../../../src/negotiators/offer-history.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { OpponentModel } from "../../../src/opponent-models/frequency-model.ts";
import type { EncodedOutcome } from "../../../src/outcomes/outcome.ts";
import type { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";

/** Wraps an opponent model that learns only in `update`, so that an unused model costs no time. */
export class LazyOpponentModel<Model extends OpponentModel = OpponentModel> {
  /** The model as of the last `update`. */
  readonly model: Model;
  private readonly received: OfferHistory;
  private observedCount = 0;

  constructor(received: OfferHistory, model: Model) {
    this.received = received;
    this.model = model;
  }

  reset(): void {
    if (this.observedCount > 0) this.model.reset();
    this.observedCount = 0;
  }

  /** Passes the offers received since the last call to the model, and returns the model. */
  update(): Model {
    const { model, received } = this;
    while (this.observedCount < received.count) model.observe(received.offerAt(this.observedCount++));
    return model;
  }
}

/** Creates a model for each other party. With several, the estimate is the product of theirs. */
export function createOpponentModel(
  view: OffersView,
  createModel: (space: OutcomeSpace) => OpponentModel,
): LazyOpponentModel {
  const parts = view.counterparts.map((offers) => new LazyOpponentModel(offers, createModel(view.space)));
  if (parts.length === 1) return parts[0];
  return new JointOpponentModel(view, parts, new ProductModel(parts.map(({ model }) => model)));
}

/** Makes `model` learn from the offers that any other party made or accepted. */
export function createPooledModel<Model extends OpponentModel>(
  view: OffersView,
  model: Model,
): LazyOpponentModel<Model> {
  const parts = view.counterparts.map((offers) => new LazyOpponentModel(offers, model));
  return parts.length === 1 ? parts[0] : new JointOpponentModel(view, parts, model);
}

/** A model that is up to date when each of its `parts` is. */
class JointOpponentModel<Model extends OpponentModel> extends LazyOpponentModel<Model> {
  private readonly parts: readonly LazyOpponentModel[];

  constructor(view: OffersView, parts: readonly LazyOpponentModel[], model: Model) {
    super(view.received, model);
    this.parts = parts;
  }

  override reset(): void {
    for (const part of this.parts) part.reset();
  }

  override update(): Model {
    for (const part of this.parts) part.update();
    return this.model;
  }
}

class ProductModel implements OpponentModel {
  private readonly models: readonly OpponentModel[];

  constructor(models: readonly OpponentModel[]) {
    this.models = models;
  }

  reset(): void {
    for (const model of this.models) model.reset();
  }

  observe(offer: EncodedOutcome): void {
    for (const model of this.models) model.observe(offer);
  }

  estimate(outcome: EncodedOutcome): number {
    let product = 1;
    for (const model of this.models) product *= model.estimate(outcome);
    return product;
  }
}
