import { createDemandOffer } from "../../../envs/split/model/demand.ts";
import { ACCEPT, type Offer, type SplitMessage } from "../../../envs/split/model/moves.ts";
import { POOL_POINTS } from "../../../envs/split/model/pool.ts";
import type { SplitView } from "../../../envs/split/model/view.ts";
import type { HeuristicEntry, HeuristicSet } from "../heuristic-set.ts";

type Strategy = (view: SplitView) => SplitMessage;

const HALF_POINTS = POOL_POINTS / 2;

/**
 * Creates a strategy that demands `getTarget(view)` points, and accepts an offer of at least that many.
 * @param finalMinPoints The minimum accepted in the game's last move, when the alternative is no deal.
 */
function createBargainingStrategy(getTarget: (view: SplitView) => number, finalMinPoints: number): Strategy {
  return (view) => {
    const { offer } = view;
    const points = getTarget(view);
    const minPoints = view.movesLeft === 1 ? finalMinPoints : points;
    return offer !== undefined && view.computeReceivedPoints(offer) >= minPoints
      ? ACCEPT
      : createDemandOffer(view, points);
  };
}

/** Creates a target that falls polynomially from all points to half, by the last offer that can be accepted. */
function createPolynomialTarget(exponent: number): (view: SplitView) => number {
  return ({ session: { turns }, movesLeft }) =>
    movesLeft <= 2
      ? HALF_POINTS
      : Math.round(POOL_POINTS - HALF_POINTS * (turns / (turns + movesLeft - 2)) ** exponent);
}

/** Returns 9 points minus the opponent's concession between its first and latest offers, and at least half the pool. */
function computeTitForTatTarget(view: SplitView): number {
  const { offer, session } = view;
  const concession = offer
    ? view.computeReceivedPoints(offer) -
      view.computeReceivedPoints(session.log[session.opener === view.side ? 1 : 0] as Offer)
    : 0;
  return Math.max(HALF_POINTS, POOL_POINTS - 1 - Math.max(0, concession));
}

function sampleRandomMove({ valuation, offer, random }: SplitView): SplitMessage {
  const { offers } = valuation.pool;
  const index = random.nextInt(offer === undefined ? offers.length : offers.length + 1);
  return index < offers.length ? offers[index] : ACCEPT;
}

function createEntry(
  name: string,
  summary: string,
  strategy: Strategy,
): HeuristicEntry<SplitView, SplitMessage> {
  return { summary, factory: { name, create: (view) => ({ respond: () => strategy(view), reset() {} }) } };
}

const BARGAINERS = [
  createEntry(
    "boulware",
    "concedes late, from 10 points to 5",
    createBargainingStrategy(createPolynomialTarget(3), 1),
  ),
  createEntry(
    "linear",
    "concedes evenly, from 10 points to 5",
    createBargainingStrategy(createPolynomialTarget(1), 1),
  ),
  createEntry(
    "conceder",
    "concedes early, from 10 points to 5",
    createBargainingStrategy(createPolynomialTarget(1 / 3), 1),
  ),
  createEntry(
    "tit-for-tat",
    "concedes as many points as it has been conceded",
    createBargainingStrategy(computeTitForTatTarget, 3),
  ),
  createEntry(
    "fair",
    "asks for 6 points, and takes nothing rather than less than 5",
    createBargainingStrategy(() => HALF_POINTS + 1, HALF_POINTS),
  ),
  createEntry(
    "hardliner",
    "asks for 8 points, and takes nothing rather than less",
    createBargainingStrategy(() => 8, 8),
  ),
  createEntry(
    "ultimatum",
    "asks for everything until its last offer, which keeps 7 points",
    createBargainingStrategy(({ movesLeft }) => (movesLeft > 3 ? POOL_POINTS : 7), 1),
  ),
];

const ENTRIES = [...BARGAINERS, createEntry("random", "makes any legal move, uniformly", sampleRandomMove)];

export const HEURISTICS: HeuristicSet<SplitView, SplitMessage> = {
  entries: ENTRIES,
  groups: {
    bargainers: BARGAINERS.map(({ factory }) => factory.name),
    baselines: ENTRIES.map(({ factory }) => factory.name),
  },
};
