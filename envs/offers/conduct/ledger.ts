import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";

/** A smaller change, as a fraction of the largest possible gain, does not count as a concession until such changes add up. */
const MIN_CONCESSION_FRACTION = 0.01;

/** What the conduct rules need of the order of a session's offers. Reads each offer once. */
export class ConcessionLedger {
  /** Whether the agent has offered the best offer received back. */
  hasAskedAgain = false;
  /** The agent's concessions, less one for each later concession of the counterpart. */
  unansweredCount = 0;
  /** The number of offers received since the best one. */
  stalledCount = 0;
  private readonly view: OffersView;
  private readonly minConcession: number;
  private sentCount = 0;
  private receivedCount = 0;
  private bestOffer: Outcome | undefined = undefined;
  private bestUtility = -Infinity;
  /** The utilities of each side's first offer or last counted concession. */
  private sentLevel = 0;
  private receivedLevel = 0;

  constructor(view: OffersView) {
    this.view = view;
    this.minConcession = MIN_CONCESSION_FRACTION * (view.index.best - view.reservation);
  }

  /** Reads the offers since the last call, and returns this ledger. */
  readNewOffers(): this {
    const { sent, received, opens } = this.view;
    for (let offerCount = sent.count + received.count; this.sentCount + this.receivedCount < offerCount;) {
      if (this.sentCount < this.receivedCount + Number(opens)) {
        const utility = sent.utilityAt(this.sentCount);
        this.hasAskedAgain ||= sent.offerAt(this.sentCount).equals(this.bestOffer);
        if (this.sentCount++ === 0) this.sentLevel = utility;
        if (utility < this.sentLevel - this.minConcession) {
          this.sentLevel = utility;
          this.unansweredCount++;
        }
      } else {
        const utility = received.utilityAt(this.receivedCount);
        this.stalledCount++;
        if (utility > this.bestUtility) {
          this.stalledCount = 0;
          this.bestOffer = received.offerAt(this.receivedCount);
          this.bestUtility = utility;
          this.hasAskedAgain = false;
        }
        if (this.receivedCount++ === 0) this.receivedLevel = utility;
        if (utility > this.receivedLevel + this.minConcession) {
          this.receivedLevel = utility;
          this.unansweredCount = Math.max(0, this.unansweredCount - 1);
        }
      }
    }
    return this;
  }
}
