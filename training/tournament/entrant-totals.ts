import { MEASURE_NAMES, type Measure } from "../evaluation/measures.ts";
import { MetricAccumulator } from "../evaluation/metric-accumulator.ts";
import type { AgentFactory } from "../setup/task.ts";
import { computeSum, type Scores } from "../statistics/scores.ts";
import { StratifiedMeanAccumulator } from "../statistics/stratified-mean.ts";
import type { TournamentSlot } from "./tournament.ts";

/** What a leaderboard keeps of one measure. */
interface MeasureTotals {
  /** By seed and game. NaN where no session has the measure. */
  readonly means: number[][];
  /** The number of sessions that have the measure, by game, under the first seed. */
  readonly counts: number[];
  /** Has a stratum for each pairing, if there is one seed. */
  readonly overSessions: StratifiedMeanAccumulator;
}

/** Sums one entrant's slots as they arrive. Its size does not depend on the number of pairings. */
export class EntrantTotals {
  readonly total = new MetricAccumulator();
  /** The pairings that the upper bound covers. */
  readonly coveredTotal = new MetricAccumulator();
  readonly totalByOpponent = new Map<AgentFactory, MetricAccumulator>();
  readonly measures: Readonly<Record<Measure, MeasureTotals>>;
  decisionCount = 0;
  fallbackCount = 0;
  private readonly seedCount: number;

  constructor(seedCount: number) {
    this.seedCount = seedCount;
    const createTotals = (): MeasureTotals => ({
      means: Array.from({ length: seedCount }, () => []),
      counts: [],
      overSessions: new StratifiedMeanAccumulator(),
    });
    this.measures = Object.fromEntries(MEASURE_NAMES.map((measure) => [measure, createTotals()])) as Record<
      Measure,
      MeasureTotals
    >;
  }

  /** Adds a slot. Slots must arrive in the order of their games. */
  addSlot({ cells, runIndex }: TournamentSlot, coveredOpponents: readonly AgentFactory[]): void {
    for (const { opponent, tally, decisions, fallbacks } of cells) {
      this.total.addSums(tally);
      this.totalByOpponent.getOrInsertComputed(opponent, () => new MetricAccumulator()).addSums(tally);
      if (coveredOpponents.includes(opponent)) this.coveredTotal.addSums(tally);
      this.decisionCount += decisions;
      this.fallbackCount += fallbacks;
    }
    const slotTotal = MetricAccumulator.merge(cells.map(({ tally }) => tally));
    for (const measure of MEASURE_NAMES) {
      const { means, counts, overSessions } = this.measures[measure];
      const { count, mean } = slotTotal.getStratumSummary(measure);
      means[runIndex].push(mean);
      if (runIndex === 0) counts.push(count);
      if (this.seedCount === 1)
        for (const { tally } of cells) overSessions.addStratum(tally.getStratumSummary(measure));
    }
  }

  /** Returns the means of `measure` by seed and scenario, for the scenarios that have it. Their mean is that of all sessions. */
  computeScores(measure: Measure): Scores | undefined {
    const { means, counts } = this.measures[measure];
    const games = [...counts.keys()].filter((game) => means.every((run) => !Number.isNaN(run[game])));
    if (games.length === 0) return undefined;
    // Sessions have equal weight, so a scenario's weight is proportional to its session count.
    const sessionCount = computeSum(games.map((game) => counts[game]));
    return means.map((run) =>
      games.map((game) => run[game] * ((counts[game] * games.length) / sessionCount)),
    );
  }
}
