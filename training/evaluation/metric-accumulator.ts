import type { NegotiationResult } from "../../envs/core/result.ts";
import type { SolutionDistances } from "../../envs/offers/analysis.ts";
import type { StratumSummary } from "../statistics/stratified-mean.ts";
import type { Measure } from "./measures.ts";

/** Means over sessions, failures included. */
export interface SessionMetrics {
  readonly sessions: number;
  /** Discounted. */
  readonly utility: number;
  readonly agreementRate: number;
  readonly opponentUtility: number;
  readonly welfare: number;
  /** In undiscounted utilities. A session without a deal is located at the reservation values. */
  readonly distanceToFront: number | null;
  readonly distanceToNash: number | null;
  /** Turns in a session. */
  readonly length: number;
  /** Sessions in which the agent threw or sent an illegal message. Each pays the agent at most 0. */
  readonly forfeits: number;
  /** Sessions that the opponent forfeited. Each pays the agent its no-deal payoff. */
  readonly opponentForfeits: number;
}

/** Running sums over sessions. The field names are stored in checkpoints. */
export class MetricAccumulator {
  sessions = 0;
  turns = 0;
  forfeits = 0;
  opponentForfeits = 0;
  /** The part of the utility sum that opponents' forfeits paid. */
  opponentForfeitUtility = 0;
  private deals = 0;
  private utility = 0;
  private squares = 0;
  private opponentUtility = 0;
  private welfare = 0;
  private front = 0;
  private frontSessions = 0;
  private nash = 0;
  private nashSessions = 0;
  private opponentSquares = 0;
  private welfareSquares = 0;
  private frontSquares = 0;
  private nashSquares = 0;
  private turnSquares = 0;

  /** Sums `accumulators` into a new instance. Also accepts plain objects deserialised from JSON. */
  static merge(accumulators: Iterable<MetricAccumulator>): MetricAccumulator {
    const total = new MetricAccumulator();
    for (const accumulator of accumulators) total.addSums(accumulator);
    return total;
  }

  /** Adds the sums of `accumulator`, which may be a plain object. */
  addSums(accumulator: MetricAccumulator): void {
    this.sessions += accumulator.sessions;
    this.turns += accumulator.turns;
    this.forfeits += accumulator.forfeits;
    this.opponentForfeits += accumulator.opponentForfeits;
    // A checkpoint may lack this field.
    this.opponentForfeitUtility += accumulator.opponentForfeitUtility ?? 0;
    this.deals += accumulator.deals;
    this.utility += accumulator.utility;
    this.squares += accumulator.squares;
    this.opponentUtility += accumulator.opponentUtility;
    this.welfare += accumulator.welfare;
    this.front += accumulator.front;
    this.frontSessions += accumulator.frontSessions;
    this.nash += accumulator.nash;
    this.nashSessions += accumulator.nashSessions;
    this.opponentSquares += accumulator.opponentSquares;
    this.welfareSquares += accumulator.welfareSquares;
    this.frontSquares += accumulator.frontSquares;
    this.nashSquares += accumulator.nashSquares;
    this.turnSquares += accumulator.turnSquares;
  }

  /** Adds one session's result to the sums. */
  addSession(
    result: Pick<NegotiationResult, "ending" | "utility" | "opponentUtility" | "welfare" | "turns">,
    distances?: SolutionDistances,
  ): void {
    this.sessions++;
    this.turns += result.turns;
    this.deals += Number(result.ending === "deal");
    this.utility += result.utility;
    this.squares += result.utility * result.utility;
    this.opponentUtility += result.opponentUtility;
    this.welfare += result.welfare;
    this.opponentSquares += result.opponentUtility ** 2;
    this.welfareSquares += result.welfare ** 2;
    this.turnSquares += result.turns ** 2;
    if (distances === undefined) return;
    this.frontSquares += distances.front ** 2;
    this.nashSquares += (distances.nash ?? 0) ** 2;
    this.front += distances.front;
    this.frontSessions++;
    this.nash += distances.nash ?? 0;
    this.nashSessions += Number(distances.nash !== null);
  }

  /** Returns the mean utility of the sessions that no opponent forfeited, if an opponent forfeited some and not all. */
  getUtilityWithoutOpponentForfeits(): number | undefined {
    const { sessions, opponentForfeits, utility, opponentForfeitUtility } = this;
    if (opponentForfeits === 0 || opponentForfeits === sessions) return undefined;
    return (utility - opponentForfeitUtility) / (sessions - opponentForfeits);
  }

  /** Returns the count, mean and sample variance of `measure`. The variance is NaN for sums from an older checkpoint. */
  getStratumSummary(measure: Measure = "utility"): StratumSummary {
    const { sessions } = this;
    const [count, sum, squares] = {
      utility: [sessions, this.utility, this.squares],
      agreementRate: [sessions, this.deals, this.deals],
      opponentUtility: [sessions, this.opponentUtility, this.opponentSquares],
      welfare: [sessions, this.welfare, this.welfareSquares],
      distanceToFront: [this.frontSessions, this.front, this.frontSquares],
      distanceToNash: [this.nashSessions, this.nash, this.nashSquares],
      length: [sessions, this.turns, this.turnSquares],
    }[measure];
    const squaredDeviationSum = squares - (sum * sum) / count;
    // With equal values, the subtraction leaves a rounding error, which must not count as variance.
    return {
      count,
      mean: sum / count,
      variance: squaredDeviationSum <= squares * 1e-11 ? 0 : squaredDeviationSum / (count - 1),
    };
  }

  /** Computes the means over all added sessions. */
  computeMetrics(): SessionMetrics {
    const { sessions, forfeits, opponentForfeits } = this;
    return {
      sessions,
      utility: this.utility / sessions,
      agreementRate: this.deals / sessions,
      opponentUtility: this.opponentUtility / sessions,
      welfare: this.welfare / sessions,
      distanceToFront: this.frontSessions > 0 ? this.front / this.frontSessions : null,
      distanceToNash: this.nashSessions > 0 ? this.nash / this.nashSessions : null,
      length: this.turns / sessions,
      forfeits,
      opponentForfeits,
    };
  }
}
