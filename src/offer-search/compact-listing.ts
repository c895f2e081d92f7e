import { getOrCompute } from "../cache.ts";
import type { EncodedOutcome } from "../outcomes/outcome.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import { Random } from "../random.ts";
import { climbCoordinates } from "../utilities/formula/extremes.ts";
import type { Utility } from "../utilities/utility.ts";
import type { OutcomeListing } from "./outcome-listing.ts";

const VARIATION_COUNT = 768;
/** The variations before this index apply to the best outcome, and the others to the worst. */
const BEST_VARIATION_COUNT = 640;
/** A search for the best outcome restarts until it reaches utility 1, the most that a normalised utility has. */
const MAX_START_COUNT = 12;

/** Random changes to an outcome, which all utility functions of a space share. */
interface Variations {
  /** For each variation, a code and a cell for each attribute. The cell is -1 if the attribute is unchanged. */
  readonly codes: Float64Array;
  readonly cells: Int32Array;
  /** Uniformly drawn outcomes, from which searches start. */
  readonly starts: readonly EncodedOutcome[];
}

const variationsBySpace = new WeakMap<OutcomeSpace, Variations>();

/** Finds a best and a worst outcome by local search. The result depends only on `utility`. */
export function findExtremeOutcomes(utility: Utility): [best: EncodedOutcome, worst: EncodedOutcome] {
  const variations = getOrCompute(variationsBySpace, utility.space, createVariations);
  return [findExtreme(utility, variations, 1), findExtreme(utility, variations, -1)];
}

/**
 * Samples a space about a hundred times faster than `listSampledOutcomes`, and stores no sampled outcome: each is a
 * shared variation of `best` or `worst`. Lists `best` first, and nothing outside the utilities of the two.
 */
export function listVariedOutcomes(
  utility: Utility,
  best: EncodedOutcome,
  worst: EncodedOutcome,
): OutcomeListing {
  const loadOutcome = createLoader(
    getOrCompute(variationsBySpace, utility.space, createVariations),
    best,
    worst,
  );
  const [max, min] = [utility.of(best), utility.of(worst)];
  const builder = new OutcomeBuilder(utility.space);
  const utilities = new Float64Array(VARIATION_COUNT);
  const listingIndices = new Uint16Array(VARIATION_COUNT);
  const seenHashes = new Set<number>();
  for (let index = 0; index < VARIATION_COUNT; index++) {
    loadOutcome(index, builder);
    const value = utility.of(builder);
    const { size } = seenHashes;
    if (value > max || value < min || seenHashes.add(computeHash(builder)).size === size) continue;
    utilities[size] = value;
    listingIndices[size] = index;
  }
  return { utilities: utilities.subarray(0, seenHashes.size), listingIndices, loadOutcome };
}

/** Separate from `listVariedOutcomes`, so that the closure retains only these arguments. */
function createLoader(
  variations: Variations,
  best: EncodedOutcome,
  worst: EncodedOutcome,
): OutcomeListing["loadOutcome"] {
  return (index, { codes, cells }) => {
    const base = index < BEST_VARIATION_COUNT ? best : worst;
    for (let i = 0, offset = index * cells.length; i < cells.length; i++, offset++) {
      const cell = variations.cells[offset];
      cells[i] = cell < 0 ? base.cells[i] : cell;
      codes[i] = cell < 0 ? base.codes[i] : variations.codes[offset];
    }
  };
}

/** The first variation of each group changes nothing, and later ones change more and more attributes. */
function createVariations(space: OutcomeSpace): Variations {
  const random = new Random("offer index", "variations");
  const builder = new OutcomeBuilder(space);
  const variableIndices = [...space.axes.keys()].filter((index) => space.axes[index].levelCount > 1);
  const codes = new Float64Array(VARIATION_COUNT * space.axes.length);
  const cells = new Int32Array(codes.length).fill(-1);
  for (let index = 0; index < VARIATION_COUNT; index++) {
    const fraction =
      index < BEST_VARIATION_COUNT
        ? (index / BEST_VARIATION_COUNT) ** 1.2
        : (index - BEST_VARIATION_COUNT) / (VARIATION_COUNT - BEST_VARIATION_COUNT);
    builder.randomise(random);
    for (const i of random.shuffle(variableIndices).slice(0, Math.ceil(fraction * variableIndices.length))) {
      codes[index * space.axes.length + i] = builder.codes[i];
      cells[index * space.axes.length + i] = builder.cells[i];
    }
  }
  const starts = Array.from({ length: MAX_START_COUNT }, () => {
    builder.randomise(random);
    return builder.buildOutcome();
  });
  return { codes, cells, starts };
}

/** Finds a local maximum (`direction` 1) or minimum (-1) of `utility`. */
function findExtreme(utility: Utility, { starts }: Variations, direction: 1 | -1): EncodedOutcome {
  const { axes, cellOffsets } = utility.space;
  const attributeIndices = [...axes.keys()];
  const cells = [...cellOffsets];
  const computeScore = (codes: readonly number[]): number => {
    for (let i = 0; i < cells.length; i++) cells[i] = cellOffsets[i] + axes[i].getBin(codes[i]);
    return direction * utility.of({ codes, cells });
  };
  let extreme = starts[0];
  let bestScore = -Infinity;
  for (let start = 0; start < (direction > 0 ? MAX_START_COUNT : 1) && bestScore < 1 - 1e-9; start++) {
    const codes = [...starts[start].codes];
    climbCoordinates(codes, axes, attributeIndices, computeScore);
    const score = computeScore(codes);
    if (score > bestScore) [extreme, bestScore] = [{ codes, cells: [...cells] }, score];
  }
  return extreme;
}

/** A collision only drops a sample. The result is a small integer, which a `Set` stores without allocating. */
function computeHash({ codes, cells }: EncodedOutcome): number {
  let hash = 0;
  for (let i = 0; i < codes.length; i++)
    hash = Math.imul(hash ^ (hash >>> 15) ^ (codes[i] * 1024), 0x9e3779b1) + cells[i];
  return hash >> 2;
}
