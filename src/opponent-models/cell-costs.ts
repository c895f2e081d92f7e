import { getOrCompute } from "../cache.ts";
import type { OfferIndex } from "../offer-search/offer-index.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { Utility } from "../utilities/utility.ts";

/** The number of base outcomes at which a value's effect on the agent's utility is measured. */
const BASE_OUTCOME_COUNT = 4;

/** A utility function has one ranking, so all its models share the costs. */
const costsByUtility = new WeakMap<Utility, Float64Array>();

/** Returns a cost per cell: 0 for an attribute's best value under `utility`, up to 1 for its worst. */
export function getCellCosts(utility: Utility, index: OfferIndex): Float64Array {
  return getOrCompute(costsByUtility, utility, () => computeCellCosts(utility, index));
}

function computeCellCosts(utility: Utility, index: OfferIndex): Float64Array {
  const { axes, cellCount } = utility.space;
  const costs = new Float64Array(cellCount);
  const builder = new OutcomeBuilder(utility.space);
  axes.forEach(({ levelCount: levels, binCount: bins }, attribute) => {
    const utilityByCell = new Map<number, number>();
    // Sampling 2 * bins levels covers every bin. The last two samples are the top value and the absent value.
    const sampleCount = Math.min(levels, 2 * bins);
    for (let i = 0; i < sampleCount; i++) {
      const level = i >= sampleCount - 2 ? levels - sampleCount + i : Math.floor((i * levels) / sampleCount);
      let utilitySum = 0;
      for (let base = 0; base < BASE_OUTCOME_COUNT; base++) {
        builder.copyOutcome(index.outcomeAt(Math.floor((base * index.size) / (2 * BASE_OUTCOME_COUNT))));
        builder.setLevel(attribute, level);
        utilitySum += utility.of(builder);
      }
      utilityByCell.set(builder.cells[attribute], utilitySum);
    }
    const best = Math.max(...utilityByCell.values());
    const range = best - Math.min(...utilityByCell.values());
    for (const [cell, utilitySum] of utilityByCell) costs[cell] = range > 0 ? (best - utilitySum) / range : 0;
  });
  return costs;
}
