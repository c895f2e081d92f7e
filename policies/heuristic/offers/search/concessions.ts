import type { OffersView } from "../../../../src/negotiators/offers-view.ts";
import type { Axis } from "../../../../src/outcomes/axis.ts";
import { OutcomeBuilder } from "../../../../src/outcomes/outcome-builder.ts";

const MAX_SAMPLED_LEVELS = 128;

/** The levels of one attribute by ascending cost: the utility lost if only that level replaces the best outcome's. */
export interface Concessions {
  readonly levels: readonly number[];
  readonly costs: Float64Array;
}

/** Computes the concessions per attribute. An additive utility equals the best utility minus the sum of the costs. */
export function computeConcessions({ space, index, utility }: OffersView): Concessions[] {
  const builder = new OutcomeBuilder(space);
  return space.axes.map((axis, attribute) => {
    builder.copyOutcome(index.outcomeAt(0));
    const options = listCandidateLevels(axis).map((level) => {
      builder.setLevel(attribute, level);
      return { level, cost: index.best - utility.of(builder) };
    });
    options.sort((left, right) => left.cost - right.cost);
    return {
      levels: options.map(({ level }) => level),
      costs: Float64Array.from(options, ({ cost }) => cost),
    };
  });
}

/** Lists every level or, for a wide numeric axis, evenly spaced levels that include both ends. */
export function listCandidateLevels({ levelCount: levels, isBinned: wide }: Axis): number[] {
  const length = wide ? Math.min(levels, MAX_SAMPLED_LEVELS) : levels;
  return Array.from({ length }, (_, i) => i && Math.round((i / (length - 1)) * (levels - 1)));
}
