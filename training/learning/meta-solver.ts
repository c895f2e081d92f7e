import { computeSum } from "../statistics/scores.ts";

/** Enough for an error far below the sampling noise of the payoffs, at 50 policies a side. */
const ITERATION_COUNT = 2000;

/** Each player's probability of each of its policies. */
export interface MetaStrategies {
  readonly rows: readonly number[];
  readonly columns: readonly number[];
}

/**
 * Solves the zero-sum game in which the row player maximises `payoffs[row][column]` and the column player minimises it.
 * Uses regret matching+ with alternating updates and linear averaging, which is deterministic and converges to an equilibrium.
 */
export function solveZeroSumGame(payoffs: readonly (readonly number[])[]): MetaStrategies {
  const losses = payoffs[0].map((_, column) => payoffs.map((row) => -row[column]));
  const rowPlayer = new RegretMatcher(payoffs);
  const columnPlayer = new RegretMatcher(losses);
  for (let iteration = 1; iteration <= ITERATION_COUNT; iteration++) {
    rowPlayer.update(columnPlayer.strategy, iteration);
    columnPlayer.update(rowPlayer.strategy, iteration);
  }
  return { rows: rowPlayer.getAverageStrategy(), columns: columnPlayer.getAverageStrategy() };
}

class RegretMatcher {
  strategy: number[];
  /** Indexed by this player's policy, then by the other player's. */
  private readonly payoffs: readonly (readonly number[])[];
  private regrets: number[];
  private strategySums: number[];

  constructor(payoffs: readonly (readonly number[])[]) {
    this.payoffs = payoffs;
    this.regrets = payoffs.map(() => 0);
    this.strategySums = payoffs.map(() => 0);
    this.strategy = normalizeWeights(this.regrets);
  }

  update(otherStrategy: readonly number[], averagingWeight: number): void {
    const values = this.payoffs.map((row) => computeDotProduct(row, otherStrategy));
    const expectedValue = computeDotProduct(values, this.strategy);
    this.regrets = this.regrets.map((regret, i) => Math.max(0, regret + values[i] - expectedValue));
    this.strategy = normalizeWeights(this.regrets);
    this.strategySums = this.strategySums.map((sum, i) => sum + averagingWeight * this.strategy[i]);
  }

  getAverageStrategy(): number[] {
    return normalizeWeights(this.strategySums);
  }
}

/** Scales `weights` to sum to 1. Returns equal weights if all are 0. */
function normalizeWeights(weights: readonly number[]): number[] {
  const total = computeSum(weights);
  return weights.map((weight) => (total > 0 ? weight / total : 1 / weights.length));
}

function computeDotProduct(left: readonly number[], right: readonly number[]): number {
  return left.reduce((sum, value, i) => sum + value * right[i], 0);
}
