import type { Observation } from "../../envs/core/env.ts";
import { type LabelledSpace, NamedBox } from "../../envs/core/spaces.ts";
import type { QTableRow } from "../tabular/q-table.ts";
import { NetworkPlayer, type SavedNetwork } from "./player.ts";

/** A network's action counts in one discrete or summarised state. Only reports use it. */
export interface ActionHistogram {
  readonly state: readonly number[];
  /** For each action, the number of sampled observations in which the network selects it. */
  readonly choices: readonly number[];
}

/** Counts the network's greedy actions over `observations`. The histograms are sorted by state. */
export function computeActionHistograms(
  network: SavedNetwork,
  space: LabelledSpace,
  observations: readonly Observation[],
): ActionHistogram[] {
  const model = new NetworkPlayer(network, space);
  const histograms = new Map<string, { state: readonly number[]; choices: number[] }>();
  for (const observation of observations) {
    const { features, mask } = observation;
    const state = space instanceof NamedBox ? space.summariseValues(features) : features;
    const histogram = histograms.get(state.join()) ?? { state, choices: mask.map(() => 0) };
    // A continuous action counts for its interval.
    histogram.choices[model.bestAction(observation) % mask.length]++;
    histograms.set(state.join(), histogram);
  }
  return [...histograms.values()].sort(
    (a, b) => a.state.map((value, i) => value - b.state[i]).find((difference) => difference !== 0) ?? 0,
  );
}

/** Converts a histogram to a table row whose values are the actions' relative frequencies. */
export function convertHistogramToRow({ state, choices }: ActionHistogram): QTableRow {
  const total = choices.reduce((sum, count) => sum + count);
  return { state, values: choices.map((count) => count / total), visits: [...choices], memory: [] };
}
