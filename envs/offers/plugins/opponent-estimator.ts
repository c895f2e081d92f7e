import { formatValue } from "../../../src/errors.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { ComponentError, IsolatedInstance } from "../../core/plugins/isolation.ts";
import type { Registration } from "../../core/plugins/registry.ts";
import type { ComponentContext, OpponentModelComponent, OpponentModelInstance } from "./types.ts";

/** Allows for rounding in a sum of weights. */
const TOLERANCE = 1e-9;

/** Runs an opponent model for one side, and passes it the offers received when an estimate is needed. */
export class OpponentEstimator {
  readonly context: ComponentContext = { estimate: (outcome) => this.estimateUtility(outcome) };
  private readonly view: OffersView;
  private readonly component: OpponentModelComponent;
  private readonly model: IsolatedInstance<OpponentModelInstance>;
  private observedCount = 0;

  constructor(registration: Registration<OpponentModelComponent>, view: OffersView) {
    this.view = view;
    this.component = registration.component;
    this.model = new IsolatedInstance(registration, (wrap) => this.component.create(wrap(view)));
  }

  reset(): void {
    this.model.reset();
    this.observedCount = 0;
  }

  private estimateUtility(outcome: Outcome): number {
    const { received } = this.view;
    const estimate = this.model.call((model, wrap) => {
      for (const { count } = received; this.observedCount < count;)
        model.observe(wrap(received.offerAt(this.observedCount++)));
      return model.estimate(wrap(outcome));
    });
    if (typeof estimate === "number" && estimate >= -TOLERANCE && estimate <= 1 + TOLERANCE) return estimate;
    throw new ComponentError(
      this.component,
      `estimated ${formatValue(estimate)}; expected a number from 0 to 1`,
    );
  }
}
