import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { createBase } from "../../../../envs/barter/model/items.ts";
import { Language } from "../../../../envs/barter/model/language.ts";
import type { Proposal } from "../../../../envs/barter/model/proposal.ts";
import { readBarterScenario } from "../../../../envs/barter/model/read.ts";

export const readBundledText = (name: string) =>
  readFileSync(new URL(`../../../../scenarios/barter/${name}.yaml`, import.meta.url), "utf8");

export const parseScenario = (text: string) =>
  readBarterScenario({ name: "s.yaml", bytes: new TextEncoder().encode(text) });

export const HOME_IMPROVEMENT = parseScenario(readBundledText("home-improvement"));

/** Creates a proposal from space-separated item names. */
export function createProposal(
  language: Language,
  asks: string,
  offers: string,
  uses: string,
  goals: string,
): Proposal {
  const parseItems = (names: string) => language.getItemIndices(names.split(" ").filter(Boolean));
  return {
    primitive: "Propose",
    asks: parseItems(asks),
    offers: parseItems(offers),
    uses: parseItems(uses),
    goals: parseItems(goals),
  };
}

export const listSubsets = (items: readonly number[]): number[][] =>
  Array.from({ length: 2 ** items.length }, (_, bits) => items.filter((_, index) => (bits >> index) & 1));

const ATOMS = ["a", "b", "c", "d", "e"];
const PLANS = ["p", "q", "r"];
const cost = fc.integer({ min: 1, max: 6 });
const plan = fc.record({
  needs: fc.subarray(ATOMS, { maxLength: 2 }),
  achieves: fc.constantFrom(...ATOMS),
  cost,
});
const createStateArbitrary = (minGoalCount: number) =>
  fc.record({
    resources: fc.subarray([...ATOMS, ...PLANS], { minLength: 2, maxLength: 6 }),
    goals: fc.subarray(ATOMS, { minLength: minGoalCount, maxLength: 2 }),
  });

/** Small enough for brute force, with plans that may chain and form cycles. */
export const worlds = fc
  .record({
    costs: fc.record(Object.fromEntries(ATOMS.map((atom) => [atom, cost]))),
    plans: fc.record(Object.fromEntries(PLANS.map((name) => [name, plan]))),
    states: fc.tuple(
      createStateArbitrary(1),
      createStateArbitrary(0),
      createStateArbitrary(1),
      createStateArbitrary(0),
    ),
  })
  .map(({ costs, plans, states }) => {
    const language = new Language({ costs, plans });
    const [first, firstBelief, second, secondBelief] = states.map(({ resources, goals }) => ({
      resources: createBase(language.getItemIndices(resources), language.size),
      goals: language.getItemIndices(goals),
    }));
    /** Tests entailment by naive forward chaining, independently of the kernel search. */
    const entailsGoals = (items: readonly number[], goals: readonly number[]) => {
      const derived = new Set(items.map((item) => language.names[item]));
      for (const _ of PLANS) {
        for (const [name, { needs, achieves }] of Object.entries(plans))
          if (derived.has(name) && needs.every((need) => derived.has(need))) derived.add(achieves);
      }
      return goals.every((goal) => derived.has(language.names[goal]));
    };
    return {
      language,
      entailsGoals,
      agent: { ...first, believes: firstBelief },
      opponent: { ...second, believes: secondBelief },
    };
  });

/** Returns a kernel search over a chain with two plans per step, so the kernel count doubles with each step. */
export function createChainSearch(stepCount: number) {
  const atoms = Array.from({ length: stepCount + 1 }, (_, step) => `a${step}`);
  const plans = atoms
    .slice(1)
    .flatMap((achieves, step) =>
      ["p", "q"].map((kind) => [kind + step, { needs: [atoms[step]], achieves, cost: 1 }]),
    );
  const language = new Language({
    costs: Object.fromEntries(atoms.map((atom) => [atom, 1])),
    plans: Object.fromEntries(plans),
  });
  return () => language.getKernels(language.getItemIndices([`a${stepCount}`]));
}
