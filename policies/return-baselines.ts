/** The number of recent episodes in `level`, the moving average of the return. */
const AVERAGING_WINDOW = 3000;

/** The storage is pairs of an episode count and a mean. The first is of all episodes, and holds `level`. */
const COUNT = 0;
const MEAN = 1;

interface PairingMean {
  readonly episodes: number;
  readonly excess: number;
}

export interface ReturnBaselinesState {
  readonly episodes: number;
  readonly level: number;
  readonly pairings: readonly (readonly [pairing: number, PairingMean])[];
}

export type ReturnBaselinesStorage = Float64Array<SharedArrayBuffer>;

/**
 * The mean excess return of each pairing of scenario, seat and opponent. Measuring from the moving average `level`
 * keeps baselines stationary as the learner improves; drifting ones would favour old estimates over new ones.
 */
export class ReturnBaselines {
  /** Shared memory, which another thread's instance can read. Replaced by a larger array when a pairing needs it. */
  storage = createStorage(getOffset(0));

  getState(): ReturnBaselinesState {
    const { storage } = this;
    const pairings: [number, PairingMean][] = [];
    for (let pairing = 0; getOffset(pairing) < storage.length; pairing++) {
      const offset = getOffset(pairing);
      if (storage[offset + COUNT] > 0)
        pairings.push([pairing, { episodes: storage[offset + COUNT], excess: storage[offset + MEAN] }]);
    }
    return { episodes: storage[COUNT], level: storage[MEAN], pairings };
  }

  restoreState({ episodes, level, pairings }: ReturnBaselinesState): void {
    this.storage.set([episodes, level]);
    for (const [pairing, mean] of pairings)
      this.reservePairing(pairing).set([mean.episodes, mean.excess], getOffset(pairing));
  }

  /** @param priorCount Shrinks the mean toward 0, as if this many more episodes had no excess return. */
  getBaseline(pairing: number, priorCount = 0): number {
    const { storage } = this;
    const offset = getOffset(pairing);
    const count = offset < storage.length ? storage[offset + COUNT] : 0;
    return count === 0 ? 0 : storage[offset + MEAN] * (count / (count + priorCount));
  }

  /** Returns the expected return of `pairing` at the learner's current level. */
  getExpectedReturn(pairing: number): number {
    return this.storage[MEAN] + this.getBaseline(pairing);
  }

  recordReturn(pairing: number, episodeReturn: number): void {
    const storage = this.reservePairing(pairing);
    const offset = getOffset(pairing);
    storage[MEAN] += (episodeReturn - storage[MEAN]) / Math.min(++storage[COUNT], AVERAGING_WINDOW);
    storage[offset + MEAN] +=
      (episodeReturn - storage[MEAN] - storage[offset + MEAN]) / ++storage[offset + COUNT];
  }

  private reservePairing(pairing: number): ReturnBaselinesStorage {
    if (getOffset(pairing) >= this.storage.length) {
      const grown = createStorage(2 * getOffset(pairing));
      grown.set(this.storage);
      this.storage = grown;
    }
    return this.storage;
  }
}

function getOffset(pairing: number): number {
  return 2 * (pairing + 1);
}

function createStorage(length: number): ReturnBaselinesStorage {
  return new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT));
}
