import type { ObservationTable } from "../core/components.ts";
import { Discrete, MultiDiscrete } from "../core/spaces.ts";
import { estimateOpponentValues, findMaxKeptPoints } from "./model/demand.ts";
import { computeKeptPoints, formatItems, ITEMS, OFFERS } from "./model/moves.ts";
import { POOL_POINTS, POOLS, type Valuation } from "./model/pool.ts";
import type { SplitView } from "./model/view.ts";
import { createOpenSpielEncoder } from "./openspiel.ts";

/** Encodes a `SplitView` as features. */
export interface ObservationEncoder {
  readonly space: MultiDiscrete;
  /**
   * Creates the function that updates `features`, initially all 0, to the current state of `view`.
   * @throws InputError If this encoder does not support the game of `view`.
   */
  createWriter(view: SplitView, features: number[]): () => void;
}

const DEFAULT_TURN_COUNT = 10;

const VALUATION_FEATURES = [
  new Discrete(
    "pool",
    POOLS.map(({ counts }) => formatItems(counts)),
  ),
  ...ITEMS.map((item) => new Discrete(`${item} value`, POOL_POINTS + 1)),
];

function createMovesLeftFeature(max: number): Discrete {
  return new Discrete("moves left", [
    ...Array.from({ length: max }, (_, count) => `${count}`),
    `${max} or more`,
  ]);
}

const EXACT_ENCODER: ObservationEncoder = {
  space: new MultiDiscrete([
    createMovesLeftFeature(DEFAULT_TURN_COUNT),
    ...VALUATION_FEATURES,
    new Discrete("last offer keeps", ["no offer", ...OFFERS.map(({ keep }) => formatItems(keep))]),
  ]),
  createWriter: (view, features) => () => {
    const { valuation, movesLeft, offer } = view;
    features[0] = Math.min(movesLeft, DEFAULT_TURN_COUNT);
    writeValuation(valuation, features);
    features[5] = offer === undefined ? 0 : offer.id + 1;
  },
};

const OFFERED_POINTS_FEATURE = new Discrete("points offered", [
  "no offer",
  ...new Discrete("points", POOL_POINTS + 1).labels,
]);

/** Cap on the moves-left feature, which keeps a Q-table with states per valuation small. */
const MAX_MOVES_LEFT = 4;

const VALUATION_ENCODER: ObservationEncoder = {
  space: new MultiDiscrete([
    createMovesLeftFeature(MAX_MOVES_LEFT),
    ...VALUATION_FEATURES,
    OFFERED_POINTS_FEATURE,
  ]),
  createWriter: (view, features) => () => {
    features[0] = Math.min(view.movesLeft, MAX_MOVES_LEFT);
    writeValuation(view.valuation, features);
    features[5] = encodeOfferedPoints(view);
  },
};

const POINTS_ENCODER: ObservationEncoder = {
  space: new MultiDiscrete([
    createMovesLeftFeature(DEFAULT_TURN_COUNT),
    OFFERED_POINTS_FEATURE,
    new Discrete("points they seem to ask", POOL_POINTS + 1),
    new Discrete("most points that leave them half", POOL_POINTS + 1),
  ]),
  createWriter: (view, features) => () => {
    const { offer, session } = view;
    if (session.ending !== undefined) {
      features.fill(0);
      return;
    }
    const opponentValues = estimateOpponentValues(view);
    features[0] = Math.min(view.movesLeft, DEFAULT_TURN_COUNT);
    features[1] = encodeOfferedPoints(view);
    features[2] = offer === undefined ? 0 : Math.round(computeKeptPoints(offer, opponentValues));
    features[3] = findMaxKeptPoints(view, opponentValues, POOL_POINTS / 2);
  },
};

/** Writes the values of `VALUATION_FEATURES`, starting at index 1. */
function writeValuation({ pool, values }: Valuation, features: number[]): void {
  features[1] = pool.id;
  features[2] = values[0];
  features[3] = values[1];
  features[4] = values[2];
}

/** Returns the value of `OFFERED_POINTS_FEATURE`. */
function encodeOfferedPoints(view: SplitView): number {
  const { offer, session } = view;
  return offer === undefined || session.ending !== undefined ? 0 : 1 + view.computeReceivedPoints(offer);
}

export const OBSERVATIONS: ObservationTable<ObservationEncoder> = {
  // A demand means the same under every valuation, so it needs no valuation features.
  default: ({ schedule }) => (schedule === "demands" ? POINTS_ENCODER : VALUATION_ENCODER),
  exact: () => EXACT_ENCODER,
  openspiel: () => createOpenSpielEncoder(DEFAULT_TURN_COUNT),
};

/** Returns the encoder of `openspiel:TURNS`, which is OpenSpiel's tensor with `max_turns` set to TURNS. */
export function parseOpenSpielName(name: string): ObservationEncoder | undefined {
  const turnCount = /^openspiel:(\d+)$/.exec(name)?.[1];
  return turnCount === undefined ? undefined : createOpenSpielEncoder(Number(turnCount));
}
