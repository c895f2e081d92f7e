// Policy-space response oracles (PSRO): best responses to the learner's past policies, as training opponents.
import type { RewardScheme } from "../../envs/core/reward-schemes.ts";
import type { Policy } from "../../policies/file/policy.ts";
import type { Coroutine } from "../../src/maybe-promise.ts";
import { Random } from "../../src/random.ts";
import type { Task } from "../setup/task.ts";
import { runGreedyEpisodes } from "./greedy-evaluation.ts";
import { solveZeroSumGame } from "./meta-solver.ts";
import { OpponentPool } from "./opponent-pool.ts";

/** The state of a `ResponsePopulation`. Checkpoints store its keys. */
export interface ResponsePopulationState {
  readonly pastPolicies: readonly Policy[];
  readonly responses: readonly Policy[];
  /** The learner's mean utility, indexed by past policy and then by response. */
  readonly payoffs: readonly (readonly number[])[];
}

export interface ResponseSettings {
  readonly seed: number;
  /** The number of sessions that estimate one entry of the payoff matrix. */
  readonly sessionCount: number;
  /** The scheme that pays a party its own utility. */
  readonly reward: RewardScheme;
  /** Trains a policy against `target` alone. */
  trainResponse(target: OpponentPool, seed: number): Coroutine<Policy>;
}

/**
 * The weight that a meta-strategy moves from the equilibrium to the newest policy. Without it, an equilibrium that
 * does not change would give the same response again, and the policy being trained would meet none of its own.
 */
const NEWEST_POLICY_WEIGHT = 0.25;

/**
 * Grows a meta-game between the learner's past policies and best responses to them. The game is solved as zero-sum
 * in the learner's utility, because the aim is the utility that an exploiter leaves it. That solution also has a
 * unique value, while the general-sum game has many equilibria that differ in who concedes.
 */
export class ResponsePopulation {
  /** The responses, weighted by their meta-strategy. Empty until `addResponse` has run. */
  private readonly responses: OpponentPool;
  private readonly pastPolicies: OpponentPool;
  private readonly payoffs: number[][];
  private readonly task: Task;
  private readonly settings: ResponseSettings;

  constructor(
    task: Task,
    responses: OpponentPool,
    settings: ResponseSettings,
    state?: ResponsePopulationState,
  ) {
    this.task = task;
    this.settings = settings;
    this.responses = responses;
    this.pastPolicies = new OpponentPool(task.environment.definition, "past policies");
    this.payoffs = state?.payoffs.map((row) => [...row]) ?? [];
    for (const policy of state?.pastPolicies ?? []) this.pastPolicies.add(policy);
    for (const policy of state?.responses ?? []) this.responses.add(policy);
    if (this.payoffs.length > 0) this.updateResponseWeights();
  }

  /** Adds `policy` to the past policies, and a best response to their meta-strategy to `responses`. */
  *addResponse(policy: Policy): Coroutine<void> {
    const { pastPolicies, responses, payoffs, settings } = this;
    const index = payoffs.length;
    pastPolicies.add(policy);
    payoffs.push([]);
    yield* this.extendPayoffs();
    pastPolicies.weights = index === 0 ? [1] : favourNewest(solveZeroSumGame(payoffs).rows);

    const seed = new Random(settings.seed, `best response ${index}`).nextInt(2 ** 31);
    pastPolicies.reseed(seed);
    responses.add(yield* settings.trainResponse(pastPolicies, seed));
    yield* this.extendPayoffs();
    this.updateResponseWeights();
  }

  getState(): ResponsePopulationState {
    return {
      pastPolicies: [...this.pastPolicies.policies],
      responses: [...this.responses.policies],
      payoffs: structuredClone(this.payoffs),
    };
  }

  private updateResponseWeights(): void {
    this.responses.weights = favourNewest(solveZeroSumGame(this.payoffs).columns);
  }

  /** Estimates the entries that `payoffs` lacks. Overwrites the weights of `responses`. */
  private *extendPayoffs(): Coroutine<void> {
    const { task, pastPolicies, responses, payoffs, settings } = this;
    const { codec } = pastPolicies.loadedPolicies[0];
    const env = task.createEnv(codec, settings.reward, {
      opponents: [responses],
      opponentWeights: undefined,
    });
    for (const [rowIndex, row] of payoffs.entries()) {
      while (row.length < responses.policies.length) {
        responses.weights = responses.policies.map((_, column) => Number(column === row.length));
        // Every entry uses one seed, for common random numbers.
        const policy = pastPolicies.loadedPolicies[rowIndex];
        const totals = yield* runGreedyEpisodes(
          env,
          policy,
          settings.sessionCount,
          `${settings.seed}/meta-game`,
        );
        row.push(totals.createCurvePoint(0).utility);
      }
    }
  }
}

function favourNewest(weights: readonly number[]): number[] {
  return weights.map(
    (weight, i) =>
      (1 - NEWEST_POLICY_WEIGHT) * weight + (i === weights.length - 1 ? NEWEST_POLICY_WEIGHT : 0),
  );
}
