import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { findLowestAcceptableRank } from "../../../src/negotiators/tactics.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";

/**
 * De Jonge's MiCRO (2022): concedes one rank for each distinct offer received,
 * and otherwise repeats an earlier offer. Among several parties it follows the one with the fewest.
 */
export const MICRO: StrategyComponents = { offers: (view) => new Micro(view) };

class Micro implements OfferRule {
  aspiration = Infinity;
  private readonly view: OffersView;
  private readonly lowestRank: number;
  /** The number of distinct outcomes offered. Their ranks are 0 to `offeredCount - 1`. */
  private offeredCount = 0;

  constructor(view: OffersView) {
    this.view = view;
    this.lowestRank = findLowestAcceptableRank(view);
  }

  reset(): void {
    this.offeredCount = 0;
  }

  plan(): Outcome {
    const { index, counterparts, random } = this.view;
    let shouldConcede = true;
    for (let i = 0; i < counterparts.length; i++)
      shouldConcede &&= this.offeredCount <= counterparts[i].distinct;
    this.aspiration = index.utilityAt(
      Math.min(shouldConcede ? this.offeredCount : this.offeredCount - 1, index.size - 1),
    );
    return index.outcomeAt(
      shouldConcede && this.offeredCount <= this.lowestRank
        ? this.offeredCount++
        : random.nextInt(this.offeredCount),
    );
  }
}
