import { createUnknownNameError, formatValue, InputError } from "../../../src/errors.ts";
import { Budget } from "../../../src/reasoning/logic/budget.ts";
import { createSortedSet } from "../../../src/reasoning/logic/sets.ts";
import { SupportFinder } from "../../../src/reasoning/logic/support-finder.ts";
import { Theory } from "../../../src/reasoning/logic/theory.ts";
import type { Items } from "./items.ts";
import type { BarterScenario, Plan } from "./scenario.ts";

/** Maximum number of objects, goals and plans in one scenario. */
export const MAX_ITEM_COUNT = 5_000;
/** Maximum number of kernels per goal set. A turn may compare every pair of the two sides' kernels. */
const MAX_KERNEL_COUNT = 1_000;
/** Capacity of the kernel cache. Only live counterparts that keep stating new goals reach the limit. */
const MAX_CACHED_GOAL_SETS = 2 * MAX_ITEM_COUNT;

/** A scenario's objects, goals and plans, indexed by ascending cost, and the entailment relation between them. */
export class Language {
  readonly size: number;
  readonly names: readonly string[];
  readonly costs: readonly number[];
  /** Indexed by item; `undefined` for an object or a goal. */
  private readonly plans: readonly (Plan | undefined)[];
  private readonly indexByName: ReadonlyMap<string, number>;
  private readonly budget = new Budget("finding the kernel sets");
  private readonly supports: SupportFinder;
  private readonly kernelCache = new Map<number | string, readonly Items[]>();

  constructor({ costs, plans }: Pick<BarterScenario, "costs" | "plans">) {
    const entries = [
      ...Object.entries(costs).map(([name, cost]) => ({ name, cost, plan: undefined })),
      ...Object.entries(plans).map(([name, plan]) => ({ name, cost: plan.cost, plan })),
    ].sort((a, b) => a.cost - b.cost);
    if (entries.length > MAX_ITEM_COUNT)
      throw new InputError(
        `costs and plans have ${entries.length} entries in total; the limit is ${MAX_ITEM_COUNT}`,
      );
    const duplicateName = Object.keys(plans).find((name) => Object.hasOwn(costs, name));
    if (duplicateName !== undefined)
      throw new InputError(`${formatValue(duplicateName)} names both a plan and an object or goal`);
    this.size = entries.length;
    this.names = entries.map(({ name }) => name);
    this.costs = entries.map(({ cost }) => cost);
    this.plans = entries.map(({ plan }) => plan);
    this.indexByName = new Map(this.names.map((name, item) => [name, item]));

    // Rule i is item i: a plan, or the fact of owning the item. A minimal support is therefore a set of items.
    const rules = this.plans.map((plan, item) =>
      plan === undefined
        ? { head: toLiteral(item), body: [] }
        : {
            head: toLiteral(this.getAtomIndices([plan.achieves])[0]),
            body: this.getAtomIndices(plan.needs).map(toLiteral),
          },
    );
    this.supports = new SupportFinder(new Theory(rules, toLiteral(this.size)), {
      items: rules.keys(),
      budget: this.budget,
    });
  }

  isPlan(item: number): boolean {
    return this.plans[item] !== undefined;
  }

  getItemIndices(names: readonly string[]): Items {
    return createSortedSet(
      names.map((name) => {
        const item = this.indexByName.get(name);
        if (item === undefined) throw createUnknownNameError("object, goal or plan", name, this.names);
        return item;
      }),
    );
  }

  /** Converts names to indices as `items` does, but throws an `InputError` for a plan. */
  getAtomIndices(names: readonly string[]): Items {
    const items = this.getItemIndices(names);
    const plan = items.find((item) => this.isPlan(item));
    if (plan === undefined) return items;
    throw new InputError(`expected an object or a goal, got the plan ${formatValue(this.names[plan])}`);
  }

  sumCosts(items: Items): number {
    let cost = 0;
    for (let i = 0; i < items.length; i++) cost += this.costs[items[i]];
    return cost;
  }

  /**
   * Returns every minimal set of items that entails all `goals`, smallest first. Minimality does not depend on the base,
   * so the result is cached, and the kernels of a base are those that are subsets of that base.
   */
  getKernels(goals: Items): readonly Items[] {
    const key = goals.length === 1 ? goals[0] : goals.join();
    let kernels = this.kernelCache.get(key);
    if (kernels === undefined) {
      this.budget.reset();
      kernels = this.supports.findJointSupports(goals.map(toLiteral));
      if (kernels.length > MAX_KERNEL_COUNT)
        throw new InputError(
          `goals ${formatValue(this.formatItems(goals))} have ${kernels.length} kernels (minimal sets that achieve them); the limit is ${MAX_KERNEL_COUNT}`,
        );
      if (this.kernelCache.size < MAX_CACHED_GOAL_SETS) this.kernelCache.set(key, kernels);
    }
    return kernels;
  }

  /** Tests whether the items that satisfy `hasItem` entail all `goals`. */
  entailsGoals(hasItem: (item: number) => boolean, goals: Items): boolean {
    return this.getKernels(goals).some((kernel) => kernel.every(hasItem));
  }

  /** Formats `items` as in the paper's dialogue: `[hammer, hammer & nail => hangPicture]`. */
  formatItems(items: Items): string {
    const labels = items.map((item) => {
      const plan = this.plans[item];
      return plan === undefined ? this.names[item] : `${plan.needs.join(" & ")} => ${plan.achieves}`;
    });
    return `[${labels.join(", ")}]`;
  }
}

/** Odd literals are reserved for negations, which barter does not use. */
function toLiteral(item: number): number {
  return 2 * item;
}
