import type { EncodedOutcome } from "../outcomes/outcome.ts";
import type { Utility } from "../utilities/utility.ts";

const codeFloat = new Float64Array(1);
const codeWords = new Int32Array(codeFloat.buffer);

/**
 * A direct-mapped cache of two utilities by outcome. A local search visits most outcomes several times.
 * The key is a 64-bit hash, so a search of a million outcomes has a collision with a probability below 1e-7.
 */
export class UtilityPairCache {
  /** The utilities of the outcome that was evaluated last. */
  first = 0;
  second = 0;
  private readonly a: Utility;
  private readonly b: Utility;
  /** Two entries for each slot. */
  private readonly hashes: Int32Array;
  private readonly utilities: Float64Array;
  private readonly slotMask: number;

  constructor(a: Utility, b: Utility, minSlotCount: number) {
    const slotCount = 2 ** Math.ceil(Math.log2(Math.max(1, minSlotCount)));
    this.a = a;
    this.b = b;
    this.hashes = new Int32Array(2 * slotCount);
    this.utilities = new Float64Array(2 * slotCount);
    this.slotMask = slotCount - 1;
  }

  /** Sets `first` and `second` to the utilities of `outcome`. */
  evaluateOutcome(outcome: EncodedOutcome): void {
    const { hashes, utilities } = this;
    let low = 1;
    let high = 2;
    for (const code of outcome.codes) {
      codeFloat[0] = code;
      low = mixWord(mixWord(low, codeWords[0], 0x85ebca6b), codeWords[1], 0x9e3779b1);
      high = mixWord(mixWord(high, codeWords[0], 0xc2b2ae35), codeWords[1], 0x27d4eb2f);
    }
    const offset = 2 * (low & this.slotMask);
    if (hashes[offset] !== low || hashes[offset + 1] !== high) {
      hashes[offset] = low;
      hashes[offset + 1] = high;
      utilities[offset] = this.a.of(outcome);
      utilities[offset + 1] = this.b.of(outcome);
    }
    this.first = utilities[offset];
    this.second = utilities[offset + 1];
  }
}

function mixWord(hash: number, word: number, multiplier: number): number {
  const product = Math.imul(hash ^ word, multiplier);
  return product ^ (product >>> 15);
}
