import { RandomWalk } from "../offer-search/random-walk.ts";
import { type EncodedOutcome, Outcome } from "../outcomes/outcome.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import { Random } from "../random.ts";
import { RectanglesUtility, tabulateSums } from "../utilities/rectangles.ts";
import type { Utility } from "../utilities/utility.ts";
import { buildFrontOutcome, computeFront, type Front, findMaxUtility } from "./front.ts";
import { UtilityPairCache } from "./utility-pair-cache.ts";

export interface SearchBudget {
  /** The number of annealing runs. The first side's weight goes from 0 to 1 across them. */
  readonly directionCount: number;
  /** The number of random mutations of front points that are evaluated after annealing. */
  readonly mutationCount: number;
}

const FULL_BUDGET: SearchBudget = { directionCount: 24, mutationCount: 1_000_000 };
/** For one of hundreds of fronts whose distances are averaged. */
export const SMALL_BUDGET: SearchBudget = { directionCount: 6, mutationCount: 20_000 };
/** New outcomes are merged into the front once they outnumber its points by this many. */
const MERGE_BATCH_SIZE = 64;

/**
 * Approximates the front of any two utilities. Anneals on weighted sums of `a` and `b`, then mutates front points
 * to reach the non-convex regions that no weighted sum favours.
 * The seed is fixed, so the result is deterministic.
 */
export function searchFront(a: Utility, b: Utility, { directionCount, mutationCount } = FULL_BUDGET): Front {
  const { space } = a;
  for (const utility of [a, b]) if (utility instanceof RectanglesUtility) tabulateSums(utility);
  const random = new Random("front");
  const archive = new ParetoArchive(a, b, mutationCount);
  for (let direction = 0; direction < directionCount; direction++) {
    const weight = direction / (directionCount - 1);
    new RandomWalk({ space, of: (outcome) => archive.addOutcome(outcome, weight) }, random).anneal(1);
  }

  const builder = new OutcomeBuilder(space);
  for (let mutation = 0; mutation < mutationCount; mutation++) {
    archive.front.load(random.nextInt(archive.front.first.length), builder);
    mutateOutcome(builder, space, random);
    archive.addOutcome(builder, 0);
  }
  return archive.updateFront();
}

/** Sets one to three random attributes of `builder` to random levels. */
export function mutateOutcome(builder: OutcomeBuilder, { axes }: OutcomeSpace, random: Random): void {
  for (let changeCount = 1 + random.nextInt(3); changeCount > 0; changeCount--) {
    const attribute = random.nextInt(axes.length);
    builder.setLevel(attribute, random.nextInt(axes[attribute].levelCount));
  }
}

/** The front of the outcomes visited so far. */
class ParetoArchive {
  front: Front;
  private readonly a: Utility;
  private readonly b: Utility;
  private readonly cache: UtilityPairCache;
  /** The front's outcomes, followed by the outcomes that are not yet merged. */
  private outcomes: Outcome[];

  constructor(a: Utility, b: Utility, mutationCount: number) {
    this.cache = new UtilityPairCache(a, b, mutationCount / 2);
    this.a = a;
    this.b = b;
    this.outcomes = [new OutcomeBuilder(a.space).buildOutcome()];
    this.front = this.updateFront();
  }

  /** Stores `outcome` unless the front weakly dominates it. Returns `weight * first + (1 - weight) * second`. */
  addOutcome(outcome: EncodedOutcome, weight: number): number {
    this.cache.evaluateOutcome(outcome);
    const { first, second } = this.cache;
    if (first > findMaxUtility(this.front, 0, second)) {
      this.outcomes.push(new Outcome(this.a.space, outcome.codes.slice(), outcome.cells.slice()));
      if (this.outcomes.length >= 2 * this.front.first.length + MERGE_BATCH_SIZE) this.updateFront();
    }
    return weight * first + (1 - weight) * second;
  }

  updateFront(): Front {
    const { a, b, outcomes } = this;
    const first = Float64Array.from(outcomes, (outcome) => a.of(outcome));
    const second = Float64Array.from(outcomes, (outcome) => b.of(outcome));
    this.front = computeFront(
      { first, second, load: (index, builder) => builder.copyOutcome(outcomes[index]) },
      false,
    );
    this.outcomes = Array.from(this.front.first, (_, index) => buildFrontOutcome(this.front, index, a.space));
    return this.front;
  }
}
