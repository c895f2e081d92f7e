import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";
import { ReceivedRanking } from "./search/received-ranking.ts";
import { getUnit, normaliseUtility } from "./search/scale.ts";

/** An acceptance probability below this value is treated as 0. */
const MIN_ACCEPT_PROBABILITY = 0.1;
/** The offer search lowers its target by `TARGET_STEP`, in normalised utility, after this many failed samples. */
const SAMPLES_PER_STEP = 500;
const TARGET_STEP = 0.01;

/**
 * Kawaguchi, Fujita and Ito's AgentK: estimates the best future offer from the mean and deviation of the
 * received offers, concedes toward that estimate, and accepts stochastically.
 */
export const AGENT_K: StrategyComponents = { offers: (view) => new AgentK(view) };

class AgentK implements OfferRule {
  aspiration = Infinity;
  private readonly view: OffersView;
  private readonly ranking: ReceivedRanking;
  private sampleCount = 0;
  private mean = 0;
  /** The sum of squared deviations, by Welford's method: equal offers give exactly 0. */
  private squaredDeviationSum = 0;

  constructor(view: OffersView) {
    this.view = view;
    this.ranking = new ReceivedRanking(view.received);
  }

  reset(): void {
    this.ranking.reset();
    this.sampleCount = 0;
    this.mean = 0;
    this.squaredDeviationSum = 0;
    this.aspiration = Infinity;
  }

  plan(): Outcome {
    const { view } = this;
    const { index, received, random, time } = view;
    if (received.count === 0) return this.sampleOutcomeAbove(index.best);
    const unit = getUnit(view);
    for (const { count, lastUtility } of view.counterparts) if (count > 0) this.addSample(lastUtility);

    const spread = Math.sqrt((12 * this.squaredDeviationSum) / this.sampleCount) / unit;
    const expected = this.mean + (index.best - this.mean) * spread;
    const exponent = 3 + 6 * normaliseUtility(view, this.mean);
    const logTime = Math.log(time);
    const timeFactor = Math.exp(exponent * logTime);
    const target = computeTarget(view, timeFactor, expected, spread);
    // Utility x is accepted with probability timeFactor / 5 + (2x - expected - target) / unit. Solve for the minimum x.
    this.aspiration =
      ((Math.max(random.next(), MIN_ACCEPT_PROBABILITY) - timeFactor / 5) * unit + expected + target) / 2;

    const countAboveTarget = this.ranking.countAbove(target);
    if (countAboveTarget > 0) return this.ranking.getOffer(random.nextInt(countAboveTarget));
    const jitteredTimeFactor = Math.exp((exponent + random.nextUniform(-1, 1)) * logTime);
    return this.sampleOutcomeAbove(computeTarget(view, jitteredTimeFactor, expected, spread));
  }

  private addSample(utility: number): void {
    const deviation = utility - this.mean;
    this.mean += deviation / ++this.sampleCount;
    this.squaredDeviationSum += deviation * (utility - this.mean);
  }

  /** Samples in closed form the result of rejection sampling against a slowly decreasing `target`. */
  private sampleOutcomeAbove(target: number): Outcome {
    const { index, random } = this.view;
    // The search fails while the log probability of all failures so far exceeds the log of this uniform sample.
    let logThreshold = Math.log(1 - random.next());
    for (let minUtility = Math.min(target, index.best); ; minUtility -= TARGET_STEP * getUnit(this.view)) {
      const count = index.countAtLeast(minUtility);
      logThreshold -= SAMPLES_PER_STEP * Math.log1p(-count / index.size);
      if (logThreshold > 0) return index.outcomeAt(random.nextInt(count));
    }
  }
}

/**
 * @param timeFactor Time raised to the concession exponent.
 * @param spread In normalised utility, unlike `expected` and the result.
 */
function computeTarget(view: OffersView, timeFactor: number, expected: number, spread: number): number {
  const { index, time } = view;
  const unit = getUnit(view);
  const rawTarget = index.best - Math.min(2 * timeFactor * (index.best - expected), (spread + 0.1) * unit);
  const excess = rawTarget - expected;
  if (excess <= 0) return expected;
  return rawTarget - Math.min(excess, unit / ((excess / unit) * (400 - 300 * time * time * time)));
}
