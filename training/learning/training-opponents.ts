import type { Policy } from "../../policies/file/policy.ts";
import type { Seed } from "../../src/random.ts";
import { isUserAgent, serializeAgent } from "../setup/negotiator-spec.ts";
import type { Task } from "../setup/task.ts";
import { type OpponentMixture, OpponentPool } from "./opponent-pool.ts";
import type { ResolvedTrainingConfig } from "./training.ts";

/** The fraction of episodes against the best responses, once there is one. */
const RESPONSE_FRACTION = 0.25;

/** What one pool has gained since an earlier update. */
export interface PoolUpdate {
  readonly newPolicies: readonly Policy[];
  readonly weights: readonly number[] | undefined;
}

/** Tests whether each thread can play its own copy of every opponent. The user's code and other processes keep state. */
export function hasReplicableOpponents({ opponents, environment }: Task): boolean {
  return !opponents.some((opponent) => isUserAgent(serializeAgent(opponent, environment)));
}

/** The opponents of one learner: the task's, its own past policies, and best responses to them. */
export class TrainingOpponents {
  /** Set with the option `selfPlay`. */
  readonly pastSelves: OpponentPool | undefined;
  /** Set with the option `bestResponses`. */
  readonly responses: OpponentPool | undefined;
  /** Set if the learner is a best response to this pool, and has no other opponent. */
  readonly target: OpponentPool | undefined;
  /** All opponents but `responses`. */
  readonly baseMixture: OpponentMixture;
  private readonly pools: readonly OpponentPool[];
  private readonly responseMixtures: readonly OpponentMixture[] | undefined;

  constructor(task: Task, { selfPlay, bestResponses }: ResolvedTrainingConfig, target?: OpponentPool) {
    const { definition } = task.environment;
    const fixedMixture = target
      ? { opponents: [target], opponentWeights: undefined }
      : { opponents: task.getIsolatedOpponents(), opponentWeights: task.opponentWeights };
    const responses = bestResponses ? new OpponentPool(definition, "best responses") : undefined;
    this.target = target;
    this.pastSelves = selfPlay ? new OpponentPool(definition, "self", "past selves") : undefined;
    this.responses = responses;
    this.pools = [target, this.pastSelves, responses].filter((pool) => pool !== undefined);
    this.baseMixture = this.pastSelves?.mixWithOpponents(fixedMixture, selfPlay ?? 0) ?? fixedMixture;
    // The responses are in the list from the start, because pairing ids depend on its length.
    this.responseMixtures =
      responses &&
      [0, RESPONSE_FRACTION].map((fraction) => responses.mixWithOpponents(this.baseMixture, fraction));
  }

  get responseCount(): number {
    return this.responses?.policies.length ?? 0;
  }

  /** The current opponents and weights. It is the same object until the weights change. */
  get mixture(): OpponentMixture {
    return this.responseMixtures?.[Math.min(1, this.responseCount)] ?? this.baseMixture;
  }

  /** The number of policies in each pool. */
  get policyCounts(): number[] {
    return this.pools.map(({ policies }) => policies.length);
  }

  /** Restarts the streams from which the pools draw their policies. */
  reseed(seed: Seed): void {
    for (const pool of this.pools) pool.reseed(seed);
  }

  /** Returns what brings a replica up to date, given its `policyCounts`. */
  createUpdates(policyCounts: readonly number[]): PoolUpdate[] {
    return this.pools.map(({ policies, weights }, i) => ({
      newPolicies: policies.slice(policyCounts[i]),
      weights,
    }));
  }

  applyUpdates(updates: readonly PoolUpdate[]): void {
    for (const [i, { newPolicies, weights }] of updates.entries()) {
      for (const policy of newPolicies) this.pools[i].add(policy);
      this.pools[i].weights = weights;
    }
  }
}
