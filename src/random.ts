import alea from "seedrandom/lib/alea.js";

export type Seed = number | string;

/**
 * A seeded stream of random numbers. Streams with the same seed and different names are independent,
 * so that sampling from one never changes another.
 */
export class Random {
  private readonly stream: string;
  private seed: Seed;
  /** Created lazily: seeding costs as much as dozens of turns, and many negotiators never sample. */
  private generator: (() => number) | undefined = undefined;

  constructor(seed: Seed, stream = "") {
    this.seed = seed;
    this.stream = stream;
  }

  /** Restarts this stream from another seed. */
  reseed(seed: Seed): void {
    this.seed = seed;
    this.generator = undefined;
  }

  /** Samples uniformly from [0, 1). */
  next(): number {
    this.generator ??= alea(`${this.seed}/${this.stream}`);
    return this.generator();
  }

  /** Samples uniformly from [min, max). */
  nextUniform(min: number, max: number): number {
    return min + (max - min) * this.next();
  }

  /** Samples an integer uniformly from 0 to `count - 1`. */
  nextInt(count: number): number {
    return Math.floor(this.next() * count);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.nextInt(items.length)];
  }

  /** Shuffles in place. */
  shuffle<Item>(items: Item[]): Item[] {
    for (let lastIndex = items.length - 1; lastIndex > 0; lastIndex--) {
      const swapIndex = this.nextInt(lastIndex + 1);
      const item = items[lastIndex];
      items[lastIndex] = items[swapIndex];
      items[swapIndex] = item;
    }
    return items;
  }
}
