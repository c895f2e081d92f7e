// The inputs of a fitted agent's models. Fitting and playing share them. Utilities are normalised: the best is 1.
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../src/negotiators/tactics.ts";
import { normaliseUtility } from "../heuristic/offers/search/scale.ts";

/** Stage 0 is the first round. Each of these times starts another stage, and so does each turn of the endgame. */
const STAGE_START_TIMES = [0, 0.1, 0.3, 0.5, 0.7, 0.85];
const ENDGAME_TURN_COUNT = 3;
export const FIRST_ENDGAME_STAGE = 1 + STAGE_START_TIMES.length;
export const STAGE_COUNT = FIRST_ENDGAME_STAGE + ENDGAME_TURN_COUNT;

/** The inputs of the offer model, in the order of its weights. */
export const OFFER_FEATURES = [
  "intercept",
  "time",
  "opens",
  "minUtility",
  "discountLoss",
  "medianUtility",
  "utilityAtRound",
  "utilityAtDistinctReceived",
  "firstReceived",
  "meanReceived",
  "bestReceived",
  "lastReceived",
] as const;

/** The inputs of a decision about one received offer, in the order of its weights. */
export const DECISION_FEATURES = [
  "intercept",
  "time",
  "opens",
  "minUtility",
  "discountLoss",
  "utility",
  "gainOverTarget",
  "gainOverLowestSent",
  "lossFromBestReceived",
] as const;

/** The number of leading features that both lists share. */
const SHARED_FEATURE_COUNT = 5;
/** Centres `utility`, so that its weight and the intercept are nearly independent. */
const TYPICAL_UTILITY = 0.7;

/** What an agent knows in one turn. */
export interface TurnState {
  stage: number;
  /** From 0 in the first round to 1 in the last. */
  time: number;
  /** The greater of the reservation value, the worst utility and 0. */
  minUtility: number;
  lastReceived: number;
  bestReceived: number;
  lowestSent: number;
  /** The values of `OFFER_FEATURES`. */
  readonly features: number[];
}

/** Computes the `TurnState` of a view, in constant time. */
export class TurnStateTracker {
  private readonly view: OffersView;
  private readonly state: TurnState = {
    stage: 0,
    time: 0,
    minUtility: 0,
    lastReceived: 0,
    bestReceived: 0,
    lowestSent: 1,
    features: OFFER_FEATURES.map(() => 0),
  };
  private receivedSum = 0;

  constructor(view: OffersView) {
    this.view = view;
  }

  reset(): void {
    this.receivedSum = 0;
    this.state.lowestSent = 1;
  }

  /** Returns the current state, always in the same object. Call exactly once in each of the agent's turns. */
  update(): TurnState {
    const { view, state } = this;
    const { index, round, rounds, turnsLeft, sent } = view;
    const { count, distinct, firstUtility, bestUtility, lastUtility } = view.received.summary;
    const { features } = state;
    state.time = rounds > 1 ? (round - 1) / (rounds - 1) : 1;
    state.stage = turnsLeft <= ENDGAME_TURN_COUNT ? STAGE_COUNT - turnsLeft : countStartedStages(state.time);
    state.minUtility = Math.max(0, normaliseUtility(view, getMinUtility(view)));
    state.lastReceived = count > 0 ? normaliseUtility(view, lastUtility) : 0;
    state.bestReceived = count > 0 ? normaliseUtility(view, bestUtility) : 0;
    if (sent.count > 0)
      state.lowestSent = Math.min(state.lowestSent, normaliseUtility(view, sent.lastUtility));
    this.receivedSum += state.lastReceived;
    features[0] = 1;
    features[1] = state.time;
    features[2] = view.opens ? 1 : 0;
    features[3] = state.minUtility;
    features[4] = 1 - view.discount;
    features[5] = this.getUtilityAtRank(index.size >> 1);
    features[6] = this.getUtilityAtRank(round - 1);
    features[7] = this.getUtilityAtRank(distinct);
    features[8] = count > 0 ? normaliseUtility(view, firstUtility) : 0;
    features[9] = this.receivedSum / Math.max(1, count);
    features[10] = state.bestReceived;
    features[11] = state.lastReceived;
    return state;
  }

  private getUtilityAtRank(rank: number): number {
    const { view } = this;
    return normaliseUtility(view, view.index.utilityAt(Math.min(rank, view.index.size - 1)));
  }
}

function countStartedStages(time: number): number {
  let count = 0;
  while (count < STAGE_START_TIMES.length && time > STAGE_START_TIMES[count]) count++;
  return count;
}

/**
 * Writes the `DECISION_FEATURES` of a received offer to `output`, and returns `output`.
 * @param target The offer model's mean for this turn.
 */
export function writeDecisionFeatures(
  state: TurnState,
  utility: number,
  target: number,
  output: number[],
): number[] {
  for (let i = 0; i < SHARED_FEATURE_COUNT; i++) output[i] = state.features[i];
  output[5] = utility - TYPICAL_UTILITY;
  output[6] = utility - target;
  output[7] = utility - state.lowestSent;
  output[8] = state.bestReceived - utility;
  return output;
}
