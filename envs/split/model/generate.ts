import { Random } from "../../../src/random.ts";
import type { Triple } from "./moves.ts";
import { POOLS } from "./pool.ts";
import type { SplitInstance, SplitScenario } from "./scenario.ts";

const BASE_INSTANCE_COUNT = 1000;
const MIN_ITEM_COUNT = 5;

let cachedInstances: readonly SplitInstance[] | undefined;

/** Whether every item type has a positive value for at least one side, and some type for both. */
function isContested(first: Triple, second: Triple): boolean {
  return first.every((value, i) => value + second[i] > 0) && first.some((value, i) => value * second[i] > 0);
}

/** Returns every instance that meets the conditions of Deal or No Deal. */
export function getStandardInstances(): readonly SplitInstance[] {
  cachedInstances ??= POOLS.filter(({ counts }) => counts[0] + counts[1] + counts[2] >= MIN_ITEM_COUNT)
    .flatMap(({ counts: pool, valuations }) =>
      valuations.flatMap((first) =>
        valuations.map((second): SplitInstance => ({ pool, values: [first.values, second.values] })),
      ),
    )
    .filter(({ values }) => isContested(...values));
  return cachedInstances;
}

/** Samples `1000 * scale` standard instances uniformly. */
export function generateSplit(seed: number, scale = 1): Omit<SplitScenario, "name"> {
  const random = new Random(seed, "split instances");
  return {
    instances: Array.from({ length: BASE_INSTANCE_COUNT * scale }, () => random.pick(getStandardInstances())),
  };
}
