import type { OfferHistory } from "../../../../src/negotiators/offer-history.ts";
import type { Outcome } from "../../../../src/outcomes/outcome.ts";
import { OutcomeSet } from "../../../../src/outcomes/outcome-set.ts";

/** The distinct offers received, sorted lazily by descending utility. */
export class ReceivedRanking {
  private readonly received: OfferHistory;
  private readonly seen = new OutcomeSet();
  /** Maps a rank to an index in the history. Entries from `seen.size` on are stale. */
  private readonly historyIndices: number[] = [];
  private sortedCount = 0;

  constructor(received: OfferHistory) {
    this.received = received;
  }

  reset(): void {
    this.seen.clear();
    this.sortedCount = 0;
  }

  /** Counts the distinct offers above `utility`. Their ranks are 0 to count - 1. */
  countAbove(utility: number): number {
    const { received, historyIndices } = this;
    if (!(received.bestUtility > utility)) return 0;
    while (this.sortedCount < received.count) this.insert(this.sortedCount++);
    let count = 0;
    while (count < this.seen.size && received.utilityAt(historyIndices[count]) > utility) count++;
    return count;
  }

  /** @param rank Less than the last result of `countAbove`. */
  getOffer(rank: number): Outcome {
    return this.received.offerAt(this.historyIndices[rank]);
  }

  private insert(historyIndex: number): void {
    const { received, historyIndices, seen } = this;
    if (!seen.add(received.offerAt(historyIndex))) return;
    let rank = seen.size - 1;
    for (
      ;
      rank > 0 && received.utilityAt(historyIndices[rank - 1]) < received.utilityAt(historyIndex);
      rank--
    ) {
      historyIndices[rank] = historyIndices[rank - 1];
    }
    historyIndices[rank] = historyIndex;
  }
}
