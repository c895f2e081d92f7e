import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";
import { denormaliseUtility, getTolerance } from "./search/scale.ts";

const ACCEPTANCE_THRESHOLD = 0.6;
const MAX_SAMPLES = 20;

/** Accepts any normalised utility above 0.6. Draws up to 20 outcomes, and offers the first above 0.6 or else the last. */
export const RANDOM: StrategyComponents = { offers: (view) => new RandomOffers(view) };

class RandomOffers implements OfferRule {
  readonly aspiration: number;
  private readonly view: OffersView;
  private readonly acceptableCount: number;
  /** The probability that all `MAX_SAMPLES` samples are unacceptable, so that one sample can replace them. */
  private readonly failureProbability: number;

  constructor(view: OffersView) {
    this.view = view;
    this.aspiration = denormaliseUtility(view, ACCEPTANCE_THRESHOLD) + getTolerance(view);
    this.acceptableCount = view.index.countAtLeast(this.aspiration);
    this.failureProbability = (1 - this.acceptableCount / view.index.size) ** MAX_SAMPLES;
  }

  plan(): Outcome {
    const { acceptableCount } = this;
    const { index, random } = this.view;
    const hasFailed = random.next() < this.failureProbability;
    return index.outcomeAt(
      hasFailed
        ? acceptableCount + random.nextInt(index.size - acceptableCount)
        : random.nextInt(acceptableCount),
    );
  }
}
