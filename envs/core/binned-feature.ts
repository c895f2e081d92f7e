import { Discrete } from "./spaces.ts";

/** Discretises a number: bin i holds the values that exceed exactly i of the edges. */
export class BinnedFeature extends Discrete {
  /** The bin of each hundredth from the first edge on. A lookup is much faster than comparisons. */
  private readonly binByHundredth: Uint8Array;
  private readonly firstEdge: number;

  /** @param edges Ascending multiples of 0.01. */
  constructor(name: string, edges: readonly number[]) {
    super(name, [...edges.map((edge) => `up to ${edge}`), `over ${edges.at(-1)}`]);
    const scaledEdges = edges.map((edge) => Math.round(100 * edge));
    this.firstEdge = scaledEdges[0];
    this.binByHundredth = new Uint8Array(scaledEdges[scaledEdges.length - 1] - this.firstEdge + 2);
    for (const [bin, scaledEdge] of scaledEdges.entries())
      this.binByHundredth.fill(bin + 1, scaledEdge - this.firstEdge + 1);
  }

  getBin(value: number): number {
    // The 1e-7 tolerance keeps a value that rounding pushed just above an edge in the lower bin.
    const index = 100 * value - this.firstEdge + (1 - 1e-7);
    const lastIndex = this.binByHundredth.length - 1;
    return this.binByHundredth[index > 0 ? (index < lastIndex ? index | 0 : lastIndex) : 0];
  }
}
