import type { NegotiationResult } from "../../envs/core/result.ts";
import { computeAverage } from "./scores.ts";

/** Means over one training iteration, including exploration. */
export interface CurvePoint {
  /** The number of episodes played by the end of the iteration. */
  readonly episode: number;
  /** The episode return under the reward scheme. */
  readonly return: number;
  readonly utility: number;
  readonly opponentUtility: number;
  readonly agreementRate: number;
  /** The number of turns per episode. */
  readonly length: number;
  /** The means of the policy as it would be saved, over separate episodes. Every fifth point of a monitored run has them. */
  readonly greedyReturn?: number;
  readonly greedyUtility?: number;
  readonly greedyAgreementRate?: number;
}

/** The part of an episode's result that the curve uses. */
export type EpisodeResult = Pick<NegotiationResult, "turns" | "utility" | "opponentUtility" | "ending">;

/** Sums over the episodes of one iteration. */
export class EpisodeTotals {
  stepCount = 0;
  turnCount = 0;
  private episodeCount = 0;
  private dealCount = 0;
  private returnSum = 0;
  private utilitySum = 0;
  private opponentUtilitySum = 0;

  addEpisode(episodeReturn: number, result: EpisodeResult): void {
    this.episodeCount++;
    this.returnSum += episodeReturn;
    this.turnCount += result.turns;
    this.utilitySum += result.utility;
    this.opponentUtilitySum += result.opponentUtility;
    this.dealCount += Number(result.ending === "deal");
  }

  /** @param other May be a structured clone. */
  addTotals(other: EpisodeTotals): void {
    this.stepCount += other.stepCount;
    this.turnCount += other.turnCount;
    this.episodeCount += other.episodeCount;
    this.dealCount += other.dealCount;
    this.returnSum += other.returnSum;
    this.utilitySum += other.utilitySum;
    this.opponentUtilitySum += other.opponentUtilitySum;
  }

  createCurvePoint(episode: number): CurvePoint {
    // An iteration in which every episode was forfeited has no means.
    const episodeCount = Math.max(1, this.episodeCount);
    return {
      episode,
      return: this.returnSum / episodeCount,
      utility: this.utilitySum / episodeCount,
      opponentUtility: this.opponentUtilitySum / episodeCount,
      agreementRate: this.dealCount / episodeCount,
      length: this.turnCount / episodeCount,
    };
  }
}

/** Computes the pointwise mean of curves of equal length. */
export function computeMeanCurve(curves: readonly (readonly CurvePoint[])[]): CurvePoint[] {
  return curves[0].map((first, i) => {
    const point = { ...first };
    for (const key of Object.keys(point) as (keyof CurvePoint)[])
      point[key] = computeAverage(curves.map((curve) => curve[i][key] ?? Number.NaN));
    return point;
  });
}
