// The distributions of generated actions, desires and beliefs.
import type { OfferIndex } from "../offer-search/offer-index.ts";
import type { NegotiationObject } from "../outcomes/attribute.ts";
import type { Random } from "../random.ts";
import type { AgentAction } from "./agent.ts";

/** Probabilities that an agent has a given desire, and that a belief about that is false. */
export const DESIRE_PROBABILITY = 0.7;
const FALSE_BELIEF_PROBABILITY = 0.15;

export const ACTIONS = [
  { name: "refer customers", satisfies: ["new customers"], thwarts: [] },
  { name: "lend equipment", satisfies: ["spare capacity"], thwarts: [] },
  { name: "publish a complaint", satisfies: [], thwarts: ["a good name"] },
];
export const ACTION_DESIRES = ACTIONS.flatMap(({ satisfies, thwarts }) => [...satisfies, ...thwarts]);

type DesireSampler<Desire> = (random: Random, name: string) => Desire;

/** Returns `ACTIONS`, each with a sampled cost. */
export function sampleActions(random: Random): AgentAction[] {
  return ACTIONS.map((action) => ({ ...action, cost: roundToHundredths(random.nextUniform(0.03, 0.09)) }));
}

/** Samples the worth of a desire. One that no action affects is a side benefit of a deal, and is worth less. */
export function sampleWorth(random: Random, name: string): number {
  return roundToHundredths(
    ACTION_DESIRES.includes(name) ? random.nextUniform(0.15, 0.35) : random.nextUniform(0.08, 0.24),
  );
}

/** Samples an agent's desires among `names`. */
export function sampleDesires<Desire>(
  random: Random,
  names: readonly string[],
  sampleDesire: DesireSampler<Desire>,
): Desire[] {
  return names.filter(() => random.next() < DESIRE_PROBABILITY).map((name) => sampleDesire(random, name));
}

/** Samples beliefs about `desires`. A false belief omits an actual desire or adds a nonexistent one. */
export function sampleBelievedDesires<Desire extends { readonly name: string }>(
  random: Random,
  names: readonly string[],
  desires: readonly Desire[],
  sampleDesire: DesireSampler<Desire>,
): Desire[] {
  return names.flatMap((name) => {
    const actual = desires.filter((desire) => desire.name === name);
    if (random.next() >= FALSE_BELIEF_PROBABILITY) return actual;
    return actual.length > 0 ? [] : [sampleDesire(random, name)];
  });
}

/** Samples terms for a CompareO, close to the best outcome in the sender's `index`. */
export function sampleCitableTerms(random: Random, index: OfferIndex): NegotiationObject {
  return index.outcomeAt(index.nearest(random.nextUniform(0.85, 1))).toJSON();
}

/** Rounds `value` to two decimals, so that generated scenarios are readable. */
export function roundToHundredths(value: number): number {
  return Math.round(100 * value) / 100;
}
