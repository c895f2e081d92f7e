import { OffersGame } from "../../envs/offers/game.ts";
import { convertToAmount, getSideUnits, type SideUnits } from "../../src/scenarios/side-units.ts";
import { clampInterval, OTHER_MEASURES, type OtherMeasure } from "../evaluation/measures.ts";
import type { SessionMetrics } from "../evaluation/metric-accumulator.ts";
import { hasUnknownCounterpart } from "../setup/session-terms.ts";
import { bootstrap } from "../statistics/bootstrap.ts";
import { estimateMean } from "../statistics/paired.ts";
import { performanceProfile } from "../statistics/performance-profile.ts";
import type { Estimate, Interval } from "../statistics/sampling-distribution.ts";
import {
  computeAverage,
  interquartileMean,
  mean,
  type SamplingDesign,
  type Scores,
} from "../statistics/scores.ts";
import type { StratifiedMeanAccumulator } from "../statistics/stratified-mean.ts";
import type { BestResponseResult } from "./best-response.ts";
import {
  type ComparedAgent,
  compareAgents,
  type FamilyOptions,
  type PairwiseComparison,
} from "./comparisons.ts";
import { checkTrueCounterpartSeen } from "./counterpart-disclosure.ts";
import type { EntrantTotals } from "./entrant-totals.ts";
import type { Entrant, Tournament } from "./tournament.ts";
import type { TournamentTotals, UpperBound } from "./tournament-totals.ts";

export interface LeaderboardRow extends SessionMetrics {
  readonly name: string;
  readonly kind: Entrant["kind"];
  /** `utility` as an amount in `Leaderboard.units`, and its excess over the walk-away value. */
  readonly value?: number;
  readonly gain?: number;
  /** The 95% interval of `utility`. `getIntervalScope` returns what it covers. */
  readonly interval: Interval | null;
  /** The intervals of the other measures that it has. Absent in 0.1.0. */
  readonly intervals?: Readonly<Partial<Record<OtherMeasure, Interval | null>>>;
  /** The mean utility of the other sessions, if opponents forfeited some. */
  readonly utilityWithoutOpponentForfeits?: number;
  /** The interquartile mean of the mean utilities per seed and scenario. */
  readonly interquartileMean: Estimate;
  /** The fraction of a policy's decisions in states not visited in training. Null for other agents. */
  readonly fallbackRate: number | null;
  /** Mean utilities, in the leaderboard's order of seeds, scenarios and opponents. */
  readonly bySeed: readonly number[];
  readonly byScenario: readonly number[];
  readonly byOpponent: readonly number[];
  /** The mean utility in the pairings that `Leaderboard.ceiling` covers. */
  readonly underCeiling: number | null;
  /** Whether it trained against the true counterpart of a scored scenario. Null if untrained; absent in 0.1.0. */
  readonly sawTrueCounterpart?: boolean | null;
  /** Null unless the option `exploit` was set. */
  readonly bestResponse: BestResponseResult | null;
}

export interface Leaderboard {
  readonly title: string;
  readonly scenarios: readonly string[];
  readonly opponents: readonly string[];
  readonly seeds: readonly number[];
  /** The session count per seed, scenario, opponent and seat. */
  readonly sessions: number;
  /** In input order. */
  readonly agents: readonly LeaderboardRow[];
  /** Each agent that is not a bundled heuristic against every other; if all are, the leader against the rest. */
  readonly comparisons: readonly PairwiseComparison[];
  /** By agent and threshold: the fraction of its mean utilities by seed and scenario above that, then any interval's bounds. */
  readonly profiles?: {
    readonly thresholds: readonly number[];
    readonly agents: readonly (readonly (readonly number[])[])[];
  };
  readonly ceiling: UpperBound | null;
  /** The scenarios whose Pareto front, and therefore whose distances, are approximate. */
  readonly approximate: readonly string[];
  /** The scenarios with one profile, if any. All of their figures are over drawn counterparts. */
  readonly drawnCounterparts?: readonly string[];
  /** Present if every session is one side of one scenario, and that side's utility is a formula. */
  readonly units?: SideUnits;
  /** The cause of the first forfeit of each agent or opponent that forfeited. */
  readonly faults: readonly { readonly agent: string; readonly cause: string }[];
}

interface ScoredEntrant {
  readonly row: Omit<LeaderboardRow, "bestResponse">;
  /** The mean utility by seed and scenario. */
  readonly means: Scores;
  readonly scores: ComparedAgent["scores"];
}

const PROFILE_THRESHOLD_COUNT = 100;
/** With fewer scores for each agent, a profile shows no more than the leaderboard does. */
const MIN_PROFILE_SCORE_COUNT = 5;

/** Creates the leaderboard of `tournament`, whose slots `totals` has summed. `bestResponses` is indexed by entrant, or empty. */
export function createLeaderboard(
  title: string,
  tournament: Tournament,
  totals: TournamentTotals,
  bestResponses: readonly BestResponseResult[] = [],
  family: FamilyOptions = {},
): Leaderboard {
  const { task, entrants, seeds, sessionsPerPairing: sessions } = tournament;
  const upperBound = totals.computeUpperBound();
  const scoredEntrants = entrants.map((entrant) =>
    scoreEntrant(entrant, totals.entrants.get(entrant) as EntrantTotals, upperBound),
  );
  const heuristics = new Set(task.environment.heuristics.entries.map(({ factory }) => factory.name));
  const drawnCounterparts = task.games.filter(hasUnknownCounterpart).map(getName);
  const units = findCommonUnits(tournament);
  const profiles = computeProfiles(scoredEntrants);
  return {
    title,
    scenarios: task.games.map(getName),
    opponents: task.opponents.map(getName),
    seeds,
    sessions,
    agents: scoredEntrants.map(({ row }, i) => ({
      ...row,
      ...(units && {
        value: convertToAmount(units, row.utility),
        gain: convertToAmount(units, row.utility) - units.walkAway,
      }),
      sawTrueCounterpart: checkTrueCounterpartSeen(tournament, entrants[i]),
      bestResponse: bestResponses[i] ?? null,
    })),
    comparisons: compareAgents(
      scoredEntrants.map(({ row: { name, utility, kind }, scores }) => ({
        name,
        utility,
        isHeuristic: heuristics.has(name),
        isGeneralist: kind === "generalist",
        scores,
      })),
      family,
    ),
    ...(profiles && { profiles }),
    ceiling: upperBound,
    approximate: totals.approximateScenarios,
    ...(drawnCounterparts.length > 0 && { drawnCounterparts }),
    ...(units && { units }),
    faults: [...totals.forfeitCauses].map(([agent, cause]) => ({ agent, cause })),
  };
}

function findCommonUnits({ task }: Tournament): SideUnits | undefined {
  const [game, ...otherGames] = task.games;
  const [side, ...otherSides] = new Set(task.getSeats(game).map((seat) => seat.side));
  const isOneSide = otherGames.length === 0 && otherSides.length === 0;
  return isOneSide && game instanceof OffersGame ? getSideUnits(game.scenario.profiles[side]) : undefined;
}

function scoreEntrant(
  { name, kind }: Entrant,
  totals: EntrantTotals,
  upperBound: UpperBound | null,
): ScoredEntrant {
  const { total, measures, decisionCount, fallbackCount } = totals;
  const { means, counts, overSessions } = measures.utility;
  const scores = totals.computeScores("utility") as Scores;
  const otherScores = OTHER_MEASURES.flatMap((measure) => {
    const measureScores = totals.computeScores(measure);
    return measureScores === undefined ? [] : [[measure, measureScores] as const];
  });
  const design = { correlated: kind === "generalist" };
  const { interval } = scores.length > 1 ? bootstrap(scores, mean, design) : overSessions.computeEstimate();
  const utilityWithoutOpponentForfeits = total.getUtilityWithoutOpponentForfeits();
  const row = {
    name,
    kind,
    ...total.computeMetrics(),
    ...(utilityWithoutOpponentForfeits !== undefined && { utilityWithoutOpponentForfeits }),
    interval,
    intervals: Object.fromEntries(
      otherScores.map(([measure, measureScores]) => [
        measure,
        computeMeasureInterval(measure, measureScores, measures[measure].overSessions, design),
      ]),
    ),
    interquartileMean: bootstrap(means, interquartileMean, design),
    fallbackRate: decisionCount > 0 ? fallbackCount / decisionCount : null,
    bySeed: scores.map(computeAverage),
    byScenario: counts.map((_, game) => computeAverage(means.map((run) => run[game]))),
    byOpponent: [...totals.totalByOpponent.values()].map((sums) => sums.computeMetrics().utility),
    underCeiling: upperBound && totals.coveredTotal.computeMetrics().utility,
  };
  return { row, means, scores: { utility: scores, ...Object.fromEntries(otherScores) } };
}

/** Returns the interval of a measure other than utility: over seeds if there are several, and otherwise over sessions. */
function computeMeasureInterval(
  measure: OtherMeasure,
  scores: Scores,
  overSessions: StratifiedMeanAccumulator,
  design: SamplingDesign,
): Interval | null {
  const { interval } = scores.length > 1 ? estimateMean(scores, design) : overSessions.computeEstimate();
  if (interval === null || !interval.every(Number.isFinite)) return null;
  return clampInterval(measure, interval);
}

/** Computes each agent's performance profile, at thresholds that span the scores of all. */
function computeProfiles(entrants: readonly ScoredEntrant[]): Leaderboard["profiles"] {
  const scores = Float64Array.from(entrants.flatMap(({ means }) => means.flat())).sort();
  const [min, max] = [scores[0], scores[scores.length - 1]];
  if (scores.length < MIN_PROFILE_SCORE_COUNT * entrants.length || min === max) return undefined;
  // The first threshold is below every score, and the last above.
  const step = (max - min) / (PROFILE_THRESHOLD_COUNT - 2);
  const thresholds = Array.from({ length: PROFILE_THRESHOLD_COUNT }, (_, i) => min + (i - 0.5) * step);
  const roundFraction = (fraction: number): number => Number(fraction.toFixed(4));
  const agents = entrants.map(({ means, row }) =>
    performanceProfile(means, thresholds, { correlated: row.kind === "generalist" }).map(
      ({ value, interval }) => [value, ...(interval ?? [])].map(roundFraction),
    ),
  );
  return { thresholds, agents };
}

function getName({ name }: { readonly name: string }): string {
  return name;
}
