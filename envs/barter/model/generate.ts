import { Random } from "../../../src/random.ts";
import { type BarterScenario, DEFAULT_ROUND_COST, type Plan } from "./scenario.ts";

// The costs are those of the paper's example.
const GOAL_COST = 10;
const PLAN_COST = 8;
const OBJECT_COSTS = [2, 4];
const BELIEF_PROBABILITY = 0.5;
const GOALS = ["goal1", "goal2"];

interface ResourceSetSize {
  /** At least 2. Each plan needs a pair of objects; pairs repeat only if there are fewer pairs than plans. */
  readonly objectCount: number;
  /** For each plan, the side whose goal the plan achieves. */
  readonly planSides: readonly number[];
}

/** The sizes of the sets F, S and T, which the paper does not give. */
export type ScenarioSizes = Readonly<Record<"f" | "s" | "t", ResourceSetSize>>;

/** The sizes of `generated:SEED`: 12 objects and 10 plans. Stored policies depend on them. */
const ENVIRONMENT_SIZES: ScenarioSizes = {
  f: { objectCount: 4, planSides: [0, 0, 0] },
  s: { objectCount: 4, planSides: [1, 1, 1] },
  t: { objectCount: 4, planSides: [0, 0, 1, 1] },
};

/**
 * Generates a scenario as in the paper's section 6. Three disjoint resource sets are distributed at random: F achieves
 * the first side's goal, S the second's and T both. Each side believes that the opponent owns a random subset of all
 * resources and shares its goal. A deal always exists.
 */
export function generateBarterScenario(
  seed: number,
  scale = 1,
  sizes: ScenarioSizes = ENVIRONMENT_SIZES,
): Omit<BarterScenario, "name"> {
  const random = new Random(seed, "barter scenario");
  const costs: Record<string, number> = Object.fromEntries(GOALS.map((goal) => [goal, GOAL_COST]));
  const plans: Record<string, Plan> = {};
  const owners = new Map<string, number>();

  for (const [setName, { objectCount, planSides }] of Object.entries(sizes)) {
    const objects = Array.from({ length: objectCount * scale }, (_, i) => `${setName}${i + 1}`);
    for (const object of objects) {
      costs[object] = random.pick(OBJECT_COSTS);
      owners.set(object, random.nextInt(2));
    }
    const planCount = planSides.length * scale;
    const pairs = sampleDistinctPairs(
      objects,
      Math.min(planCount, (objects.length * (objects.length - 1)) / 2),
      random,
    );
    for (let i = 0; i < planCount; i++) {
      const needs = pairs[i % pairs.length];
      const side = planSides[i % planSides.length];
      const name = `${setName}Plan${i + 1}`;
      plans[name] = { needs, achieves: GOALS[side], cost: PLAN_COST };
      // No side may achieve its goal alone.
      owners.set(
        name,
        needs.every((object) => owners.get(object) === side)
          ? GOALS.findIndex((goal) => goal !== GOALS[side])
          : random.nextInt(2),
      );
    }
  }

  const resources = [...owners.keys()];
  const parties = GOALS.map((goal, side) => ({
    name: `Ag${side + 1}`,
    resources: resources.filter((resource) => owners.get(resource) === side),
    goals: [goal],
    believes: { resources: resources.filter(() => random.next() < BELIEF_PROBABILITY), goals: [goal] },
  }));
  return { costs, plans, roundCost: DEFAULT_ROUND_COST, parties };
}

function sampleDistinctPairs(objects: readonly string[], count: number, random: Random): string[][] {
  const pairs = new Map<string, string[]>();
  while (pairs.size < count) {
    const pair = [random.pick(objects), random.pick(objects)].sort();
    if (pair[0] !== pair[1]) pairs.set(pair.join(), pair);
  }
  return [...pairs.values()];
}
