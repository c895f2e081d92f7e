import type { OutcomeListing } from "../offer-search/outcome-listing.ts";
import { sortDescending } from "../offer-search/sort.ts";

/** Indexed complete or partial outcomes, each with a utility for every party. */
export class PointSet {
  readonly size: number;
  /** By party, then by point. */
  readonly columns: readonly Float64Array[];
  readonly load: OutcomeListing["loadOutcome"];
  /** Whether the computation covered every outcome. */
  readonly exact: boolean;

  constructor(columns: readonly Float64Array[], load: PointSet["load"], exact: boolean) {
    this.size = columns[0].length;
    this.columns = columns;
    this.load = load;
    this.exact = exact;
  }

  getUtilities(index: number): number[] {
    return this.columns.map((column) => column[index]);
  }

  /** Computes the Euclidean distance from `utilities` to the nearest point. */
  computeDistance(utilities: readonly number[]): number {
    const { columns, size } = this;
    let minSquared = Infinity;
    for (let index = 0; index < size && minSquared > 0; index++) {
      let squared = 0;
      for (let party = 0; party < columns.length && squared < minSquared; party++) {
        const difference = columns[party][index] - utilities[party];
        squared += difference * difference;
      }
      if (squared < minSquared) minSquared = squared;
    }
    return Math.sqrt(minSquared);
  }

  /**
   * Computes the Pareto front. Utilities within `tolerance` are equal, and of equal points only one is kept.
   * If the front has more than `maxSize` points, the tolerance is raised until it fits, and the result is inexact.
   */
  computeFront(maxSize: number, tolerance: number): PointSet {
    const { columns, load } = this;
    const sums = columns.reduce((total, column) => total.map((sum, index) => sum + column[index]));
    const order = sortDescending(sums).indices;
    const ranges = columns.map(
      (column) => column.reduce((a, b) => Math.max(a, b)) - column.reduce((a, b) => Math.min(a, b)),
    );
    // Each party's tolerance is a fraction of its range, since the parties' scales may differ.
    for (let fraction = 0; ; fraction = 1.5 * fraction || 1 / maxSize) {
      const tolerances = ranges.map((range) => tolerance + fraction * range);
      const indices = this.selectUndominated(order, tolerances, maxSize);
      if (indices === undefined) continue;
      return new PointSet(
        columns.map((column) => Float64Array.from(indices, (index) => column[index])),
        (index, builder) => load(indices[index], builder),
        this.exact && fraction === 0,
      );
    }
  }

  /**
   * Returns the points that no earlier one weakly dominates, or `undefined` if there are more than `maxSize`.
   * @param order By descending sum of utilities, so that no point dominates an earlier one.
   */
  private selectUndominated(
    order: Uint32Array,
    tolerances: readonly number[],
    maxSize: number,
  ): number[] | undefined {
    const { columns } = this;
    const { length: partyCount } = columns;
    const selected: number[] = [];
    const selectedUtilities = new Float64Array(Math.min(maxSize, this.size) * partyCount);
    const minUtilities = new Float64Array(partyCount);
    for (const index of order) {
      for (let party = 0; party < partyCount; party++)
        minUtilities[party] = columns[party][index] - tolerances[party];
      let party = 0;
      const end = selected.length * partyCount;
      for (let offset = 0; offset < end && party < partyCount; offset += partyCount) {
        party = 0;
        while (party < partyCount && selectedUtilities[offset + party] >= minUtilities[party]) party++;
      }
      if (party === partyCount) continue;
      if (selected.length === maxSize) return undefined;
      selectedUtilities.set(this.getUtilities(index), end);
      selected.push(index);
    }
    return selected;
  }
}
