import type { EncodedOutcome } from "../outcomes/outcome.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import type { OpponentModel } from "./frequency-model.ts";

/** An opponent model that scores an outcome by the frequency of its values in the received offers. */
export class ValueCounts implements OpponentModel {
  /** For each attribute, an offer with the most frequent value. A tie goes to the first to reach that count. */
  readonly modalOffers: (EncodedOutcome | undefined)[];
  /** Indexed by cell. */
  private readonly counts: Int32Array;
  private readonly maxCounts: Int32Array;
  private totalCount = 0;

  constructor(space: OutcomeSpace) {
    this.modalOffers = space.axes.map(() => undefined);
    this.counts = new Int32Array(space.cellCount);
    this.maxCounts = new Int32Array(space.axes.length);
  }

  reset(): void {
    this.modalOffers.fill(undefined);
    this.counts.fill(0);
    this.maxCounts.fill(0);
    this.totalCount = 0;
  }

  observe(offer: EncodedOutcome): void {
    const { counts, maxCounts, modalOffers } = this;
    const { cells } = offer;
    for (let i = 0; i < cells.length; i++) {
      if (++counts[cells[i]] <= maxCounts[i]) continue;
      maxCounts[i]++;
      if (modalOffers[i]?.cells[i] !== cells[i]) modalOffers[i] = offer;
    }
    this.totalCount += cells.length;
  }

  estimate({ cells }: EncodedOutcome): number {
    const { counts } = this;
    let sum = 0;
    for (let i = 0; i < cells.length; i++) sum += counts[cells[i]];
    return sum / (this.totalCount || 1);
  }
}
