import type { Random } from "../../src/random.ts";

/** A set of observations or actions. `sample` takes the generator as an argument, so sampling is always seeded. */
export interface Space<Value> {
  contains(value: unknown): value is Value;
  sample(random: Random): Value;
  toJSON(): SpaceJson;
}

/** A space as plain data, for clients in other languages. */
export type SpaceJson =
  | { readonly type: "discrete"; readonly name: string; readonly labels: readonly string[] }
  | { readonly type: "multi-discrete"; readonly features: readonly SpaceJson[] }
  | { readonly type: "box"; readonly length: number; readonly low: number; readonly high: number };

/** The integers from 0 to `size - 1`, each with a label. */
export class Discrete implements Space<number> {
  readonly name: string;
  readonly labels: readonly string[];
  readonly size: number;

  /** @param labels A label for each value, or the number of values. */
  constructor(name: string, labels: readonly string[] | number) {
    this.name = name;
    this.labels =
      typeof labels === "number" ? Array.from({ length: labels }, (_, value) => `${value}`) : labels;
    this.size = this.labels.length;
  }

  contains(value: unknown): value is number {
    return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < this.size;
  }

  /** Returns the index of `action` in `labels` and in a mask. Only a continuous action differs from its index. */
  getIndex(action: number): number {
    return action;
  }

  toJSON(): SpaceJson {
    return { type: "discrete", name: this.name, labels: this.labels };
  }

  /** Samples uniformly among the values that `mask` allows. @throws RangeError If `mask` allows none. */
  sample(random: Random, mask?: readonly boolean[]): number {
    for (let missCount = 0; ; missCount++) {
      const value = random.nextInt(this.size);
      if (mask === undefined || mask[value]) return value;
      if (missCount === this.size && !mask.slice(0, this.size).some(Boolean)) {
        throw new RangeError(`the mask allows no ${this.name}`);
      }
    }
  }
}

/** Arrays with one value per discrete feature. The observation space of tabular learners. */
export class MultiDiscrete implements Space<readonly number[]> {
  readonly features: readonly Discrete[];
  readonly length: number;
  /** The sum of the features' sizes. */
  readonly valueCount: number;

  constructor(features: readonly Discrete[]) {
    this.features = features;
    this.length = features.length;
    this.valueCount = features.reduce((sum, { size }) => sum + size, 0);
  }

  contains(value: unknown): value is readonly number[] {
    return (
      isArrayOfLength(value, this.length) && this.features.every((feature, i) => feature.contains(value[i]))
    );
  }

  sample(random: Random): number[] {
    return this.features.map((feature) => feature.sample(random));
  }

  toJSON(): SpaceJson {
    return { type: "multi-discrete", features: this.features.map((feature) => feature.toJSON()) };
  }

  /** Maps each feature's name to the label of its entry in `values`. */
  describe(values: readonly number[]): Record<string, string> {
    return Object.fromEntries(this.features.map(({ name, labels }, i) => [name, labels[values[i]]]));
  }
}

/** Arrays of `length` numbers from `low` to `high`. */
export class Box implements Space<readonly number[]> {
  readonly length: number;
  readonly low: number;
  readonly high: number;

  constructor(length: number, low: number, high: number) {
    this.length = length;
    this.low = low;
    this.high = high;
  }

  contains(value: unknown): value is readonly number[] {
    const isInBounds = (entry: unknown): boolean =>
      typeof entry === "number" && entry >= this.low && entry <= this.high;
    return isArrayOfLength(value, this.length) && value.every(isInBounds);
  }

  sample(random: Random): number[] {
    return Array.from({ length: this.length }, () => random.nextUniform(this.low, this.high));
  }

  toJSON(): SpaceJson {
    return { type: "box", length: this.length, low: this.low, high: this.high };
  }
}

/** Arrays of named numbers from 0 to 1. The observation space of networks. */
export class NamedBox extends Box {
  readonly names: readonly string[];
  /** A few coarse features, by which reports summarise a network's behaviour. */
  readonly summarySpace: MultiDiscrete;
  readonly summariseValues: (values: readonly number[]) => number[];

  constructor(
    names: readonly string[],
    summarySpace: MultiDiscrete,
    summariseValues: NamedBox["summariseValues"],
  ) {
    super(names.length, 0, 1);
    this.names = names;
    this.summarySpace = summarySpace;
    this.summariseValues = summariseValues;
  }

  describe(values: readonly number[]): Record<string, string> {
    return Object.fromEntries(this.names.map((name, i) => [name, `${Number(values[i].toFixed(3))}`]));
  }
}

export type ObservationSpace = MultiDiscrete | Box;

/** A space with named features, as a policy file requires. */
export type LabelledSpace = MultiDiscrete | NamedBox;

function isArrayOfLength(value: unknown, length: number): value is unknown[] {
  return Array.isArray(value) && value.length === length;
}
