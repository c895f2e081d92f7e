import { getOrCompute } from "../../src/cache.ts";
import { CandidateTable } from "../../src/offer-search/candidate-table.ts";
import { blurProfile, sampleCounterpart } from "../../src/scenarios/counterpart.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Counterpart, Scenario } from "../../src/scenarios/scenario.ts";
import { getDefaultCounterpartName } from "../../src/scenarios/sides.ts";
import type { CounterpartDraw } from "../core/game.ts";

/**
 * A scenario with two or more profiles, and their compiled forms. It is a class because V8 allocates an object literal
 * in the old generation once many have survived, which would keep the offer indexes of every temporary game too.
 */
export class CompiledScenario {
  readonly scenario: Scenario;
  readonly preferences: readonly Preferences[];

  constructor(scenario: Scenario, preferences: readonly Preferences[]) {
    this.scenario = scenario;
    this.preferences = preferences;
  }
}

/** A draw's offer index is costly to build and large, so games share it for as long as any of them is in use. */
const drawCache = new WeakMap<CompiledScenario["preferences"], Map<string, WeakRef<CompiledScenario>>>();

/** Returns a scenario of one profile with a drawn second one. The result keeps `counterpart`, which marks it so. */
export function completeScenario(scenario: Scenario, own: Preferences): CompiledScenario {
  const { counterpart = { name: getDefaultCounterpartName(own.name) } } = scenario;
  return addCounterpart({ ...scenario, counterpart }, own, counterpart, { side: 1, seed: "example" });
}

/** Returns `compiled` with a drawn profile for `draw.side`. The other side's offer index is shared. */
export function drawCounterpart(compiled: CompiledScenario, draw: CounterpartDraw): CompiledScenario {
  const { scenario, preferences } = compiled;
  const cache = getOrCompute(drawCache, preferences, () => new Map());
  const key = JSON.stringify(draw);
  const result =
    cache.get(key)?.deref() ??
    addCounterpart(scenario, preferences[1 - draw.side], describeCounterpart(scenario, draw), draw);
  cache.set(key, new WeakRef(result));
  return result;
}

function describeCounterpart(
  { name, profiles, counterpart }: Scenario,
  { side, knowledge }: CounterpartDraw,
): Counterpart {
  if (typeof knowledge === "object")
    return blurProfile(profiles[side], knowledge.rangeWidth, `${name}/${side}`);
  return (knowledge === undefined && side === 1 && counterpart) || { name: profiles[side].name };
}

function addCounterpart(
  scenario: Scenario,
  own: Preferences,
  counterpart: Counterpart,
  { side, seed, maxGainFraction }: CounterpartDraw,
): CompiledScenario {
  const { space } = own.utility;
  const drawn = sampleCounterpart(counterpart, own, `${scenario.name}/${side}/${seed}`);
  const unclamped = new Preferences(space, drawn);
  const reservation =
    maxGainFraction === undefined || counterpart.reservation !== undefined
      ? drawn.reservation
      : findBestUtilityAtGain(unclamped, own, maxGainFraction);
  // Every side must have an outcome to offer.
  const profile = { ...drawn, reservation: Math.min(reservation, unclamped.index.best) };
  const ownProfile = scenario.profiles[1 - side];
  return new CompiledScenario(
    { ...scenario, profiles: [ownProfile].toSpliced(side, 0, profile) },
    [own].toSpliced(side, 0, new Preferences(space, profile, unclamped)),
  );
}

/** Finds the best utility for `other` in a sample of the outcomes that give `own` at least `gainFraction` of its largest gain. */
function findBestUtilityAtGain(
  other: Preferences,
  { index, reservation }: Preferences,
  gainFraction: number,
): number {
  const endRank = Math.max(1, index.countAtLeast(reservation + gainFraction * (index.best - reservation)));
  const ranks = CandidateTable.getShared(index).ranks.filter((rank) => rank < endRank);
  return Math.max(...Array.from(ranks, (rank) => other.utility.of(index.outcomeAt(rank))));
}
